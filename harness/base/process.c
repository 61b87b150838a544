#include "base/process.h"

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

void kf_die_with_parent(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(KF_EXIT_UNABLE);
    }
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
        kf_die_with_parent(parent);
        if (nothing < 0) {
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

int kf_memory_file(void) {
    // By number, since the C libraries that we build against may predate its wrapper.
    int file = (int)syscall(SYS_memfd_create, "keyfit", 1U /* MFD_CLOEXEC */);
    if (file < 0) {
        kf_die("cannot create a file in memory: %s", strerror(errno));
    }
    return file;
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
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/statm", (int)process);
    int file = open(path, O_RDONLY | O_CLOEXEC);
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
