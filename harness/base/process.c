#include "base/process.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

void kf_argv_add(kf_argv *argv, const char *word) {
    size_t size = strlen(word) + 1;
    argv->words =
        (char **)kf_reallocate((void *)argv->words, (size_t)argv->count + 2, sizeof(char *));
    argv->words[argv->count++] = memcpy(kf_allocate(size, 1), word, size);
    argv->words[argv->count] = NULL;
}

bool kf_argv_has(const kf_argv *argv, const char *word) {
    for (int i = 0; i < argv->count; i++) {
        if (strcmp(argv->words[i], word) == 0) {
            return true;
        }
    }
    return false;
}

void kf_argv_extend(kf_argv *argv, const kf_argv *more) {
    for (int i = 0; i < more->count; i++) {
        kf_argv_add(argv, more->words[i]);
    }
}

void kf_argv_split(kf_argv *argv, const char *flags) {
    kf_text copy = kf_format("%s", flags);
    char *rest = NULL;
    for (char *word = strtok_r(copy.text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        kf_argv_add(argv, word);
    }
}

void kf_argv_free(kf_argv *argv) {
    for (int i = 0; i < argv->count; i++) {
        free(argv->words[i]);
    }
    free((void *)argv->words);
    *argv = (kf_argv){0};
}

static bool can_run(const char *path) {
    return kf_is_file(path) && access(path, X_OK) == 0;
}

bool kf_find_program(const char *name, kf_text *path) {
    if (strchr(name, '/')) {
        *path = kf_format("%s", name);
        return can_run(name);
    }
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin"; *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        *path = kf_format("%.*s/%s", length, at, name);
        if (length > 0 && can_run(path->text)) {
            return true;
        }
        at += length;
    }
    return false;
}

pid_t kf_fork(int output) {
    kf_flush_all();
    signal(SIGCHLD, SIG_DFL); // if it is ignored, a child leaves no exit status
    pid_t parent = getpid();
    pid_t child = fork();
    if (child < 0) {
        kf_die("cannot start a process: %s", strerror(errno));
    }
    if (child == 0) {
        int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (nothing < 0 || getppid() != parent) {
            _exit(KF_EXIT_UNABLE);
        }
        dup2(output < 0 ? nothing : output, STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        dup2(nothing, STDIN_FILENO);
        close(nothing);
    }
    return child;
}

int kf_wait(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

// All move out of the way first, since one may hold the number that another needs.
static bool pass_files(const kf_passed_file *files, int count) {
    int highest = STDERR_FILENO;
    for (int i = 0; i < count; i++) {
        highest = files[i].theirs > highest ? files[i].theirs : highest;
    }
    int moved[KF_MOST_PASSED_FILES];
    for (int i = 0; i < count; i++) {
        moved[i] = fcntl(files[i].ours, F_DUPFD_CLOEXEC, highest + 1);
    }
    for (int i = 0; i < count; i++) {
        if (moved[i] < 0 || dup2(moved[i], files[i].theirs) < 0) {
            return false;
        }
    }
    return true;
}

pid_t kf_spawn(const kf_launch *launch) {
    pid_t child = kf_fork(launch->output);
    if (child != 0) {
        return child;
    }
    char **words = launch->argv->words;
    if (pass_files(launch->files, launch->file_count) &&
        (!launch->folder || chdir(launch->folder) == 0)) {
        if (launch->prepare) {
            launch->prepare(launch->context);
        }
        execvp(words[0], words);
    }
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", words[0], strerror(errno));
    _exit(127);
}

int kf_run(const kf_argv *argv, int output) {
    return kf_wait(kf_spawn(&(kf_launch){argv, .output = output}));
}

int kf_run_capturing(const kf_argv *argv, char **output) {
    int file = kf_memory_file();
    int status = kf_run(argv, file);
    *output = kf_memory_file_text(file);
    close(file);
    return status;
}

kf_text kf_first_line(const kf_argv *argv) {
    char *text = NULL;
    bool ran = kf_run_capturing(argv, &text) == 0;
    kf_text line = {0};
    kf_append(&line, "%.*s", ran ? (int)strcspn(text, "\n") : 0, text);
    free(text);
    return line;
}

int kf_memory_file(void) {
    // By number, since the C libraries that we build against may predate its wrapper.
    int file = (int)syscall(SYS_memfd_create, "keyfit", 1U /* MFD_CLOEXEC */);
    if (file < 0) {
        kf_die("cannot create a file in memory: %s", strerror(errno));
    }
    return file;
}

kf_text kf_memory_file_path(int file) {
    return kf_format("/proc/%d/fd/%d", (int)getpid(), file);
}

char *kf_memory_file_text(int file) {
    char *text = kf_read_file(kf_format("/proc/self/fd/%d", file).text, NULL);
    return text ? text : kf_allocate(1, 1);
}

void *kf_map(int file, size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        kf_die("cannot map memory to share with a worker: %s", strerror(errno));
    }
    return memory;
}

kf_shared kf_share(size_t size) {
    int file = kf_memory_file();
    if (ftruncate(file, (off_t)size) != 0) {
        kf_die("cannot size memory to share with a worker: %s", strerror(errno));
    }
    return (kf_shared){kf_map(file, size), size, file};
}

kf_shared kf_share_with_children(size_t size) {
    enum { ABOVE_PASSED_FILES = 10 };
    kf_shared shared = kf_share(size);
    int inherited = fcntl(shared.file, F_DUPFD, ABOVE_PASSED_FILES);
    if (inherited < 0) {
        kf_die("cannot share memory with a worker: %s", strerror(errno));
    }
    close(shared.file);
    shared.file = inherited;
    return shared;
}

void kf_unshare(kf_shared *shared) {
    if (shared->memory) {
        munmap(shared->memory, shared->size);
        close(shared->file);
    }
    *shared = (kf_shared){0};
}

long kf_own_pages(pid_t process) {
    char text[128] = ""; // all pages, the resident ones, the shared ones…
    int file = open(kf_format("/proc/%d/statm", (int)process).text, O_RDONLY | O_CLOEXEC);
    long pages = 0;
    if (file >= 0 && read(file, text, sizeof text - 1) > 0) {
        char *at = text + strcspn(text, " ");
        pages = strtol(at, &at, 10);
        pages -= strtol(at, NULL, 10);
    }
    if (file >= 0) {
        close(file);
    }
    return pages;
}

long kf_memory_mb(pid_t process) {
    return kf_own_pages(process) * sysconf(_SC_PAGESIZE) >> 20;
}

int kf_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}
