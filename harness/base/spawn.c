#include "base/spawn.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

void kf_add_words(GStrvBuilder *command, const char *flags) {
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    for (char **word = words; *word; word++) {
        if (**word) {
            g_strv_builder_add(command, *word);
        }
    }
}

typedef struct {
    const kf_launch *launch;
    pid_t parent;
    struct sigaction hangup;
} new_child;

static void set_up(void *context) {
    const new_child *child = context;
    kf_die_with_parent(child->parent);
    if (child->hangup.sa_handler == SIG_IGN) { // as under nohup, which GLib undoes
        signal(SIGHUP, SIG_IGN);
    }
    if (child->launch->prepare) {
        child->launch->prepare(child->launch->context);
    }
}

static bool start(const kf_launch *launch, pid_t *pid, GError **error) {
    int ours[KF_MOST_PASSED_FILES];
    int theirs[KF_MOST_PASSED_FILES];
    for (int i = 0; i < launch->file_count; i++) {
        ours[i] = launch->files[i].ours;
        theirs[i] = launch->files[i].theirs;
    }
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDIN_FROM_DEV_NULL;
    if (launch->output < 0) {
        flags |= G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    }
    new_child child = {launch, .parent = getpid()};
    sigaction(SIGHUP, NULL, &child.hangup);
    kf_flush_all();
    signal(SIGCHLD, SIG_DFL); // if it is ignored, a child leaves no exit status
    return g_spawn_async_with_pipes_and_fds(
        launch->folder, (const char *const *)launch->argv, NULL, flags, set_up, &child, -1,
        launch->output, launch->output, ours, theirs, (size_t)launch->file_count, pid, NULL, NULL,
        NULL, error);
}

// Stands in for a program that could not be run, so that its watcher has no second case to handle.
static pid_t start_failing_child(const kf_launch *launch, const char *why) {
    enum { CANNOT_RUN = 127 };
    int errors = launch->output;
    for (int i = 0; i < launch->file_count; i++) {
        if (launch->files[i].theirs == STDERR_FILENO) {
            errors = launch->files[i].ours;
        }
    }
    pid_t child = kf_fork(errors);
    if (child == 0) {
        dprintf(STDERR_FILENO, "cannot run %s: %s\n", launch->argv[0], why);
        _exit(CANNOT_RUN);
    }
    return child;
}

pid_t kf_spawn(const kf_launch *launch) {
    g_autoptr(GError) error = NULL;
    pid_t child = 0;
    if (start(launch, &child, &error)) {
        return child;
    }
    if (error->domain != G_SPAWN_ERROR || error->code == G_SPAWN_ERROR_FORK) { // it is our trouble
        kf_die("cannot start a process: %s", error->message);
    }
    return start_failing_child(launch, error->message);
}

int kf_run(const kf_launch *launch) {
    return kf_wait(kf_spawn(launch));
}

int kf_run_capturing(GStrv argv, char **output) {
    int file = kf_memory_file();
    int status = kf_run(&(kf_launch){argv, .output = file});
    *output = kf_memory_file_text(file);
    close(file);
    return status;
}

char *kf_filter(GStrv argv, const char *input) {
    g_autofd int from = kf_memory_file();
    g_autofd int to = kf_memory_file();
    if (pwrite(from, input, strlen(input), 0) != (ssize_t)strlen(input)) {
        kf_die("cannot give %s its input: %s", argv[0], strerror(errno));
    }
    kf_run(&(kf_launch){argv, .output = -1, .files = {{from, STDIN_FILENO}, {to, STDOUT_FILENO}},
                        .file_count = 2});
    return kf_memory_file_text(to);
}

const char *kf_binary_tool(const char *name) {
    const char *llvm_name = kf_intern("llvm-%s", name);
    g_autofree char *llvm = g_find_program_in_path(llvm_name);
    g_autofree char *gnu = g_find_program_in_path(name);
    if (!llvm && !gnu) {
        kf_die("this needs %s or %s, and neither is on PATH", llvm_name, name);
    }
    return llvm ? llvm_name : name;
}

const char *kf_first_line(GStrv argv) {
    g_autofree char *text = NULL;
    return kf_run_capturing(argv, &text) == 0 ? kf_intern("%.*s", (int)strcspn(text, "\n"), text)
                                              : "";
}

char *kf_memory_file_text(int file) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

const char *kf_memory_file_path(int file) {
    return kf_intern("/proc/%d/fd/%d", (int)getpid(), file);
}
