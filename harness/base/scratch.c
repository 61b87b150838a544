#include "base/scratch.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX "keyfit-scratch-"

static char *root;
static pid_t owner;

static void remove_root(void) {
    if (getpid() == owner) {
        kf_remove_tree(root); // NOLINT(bugprone-signal-handler): see on_closed_pipe
    }
}

// SIGPIPE comes only from a write, so no allocation is half done.
static void on_closed_pipe(int number) {
    remove_root();
    signal(number, SIG_DFL);
    raise(number);
}

// A folder is locked for as long as its owner lives. -1 if it is taken.
static int lock(const char *folder, int how) {
    int file = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file >= 0 && flock(file, how) != 0) {
        close(file);
        return -1;
    }
    return file;
}

static void sweep(const char *parent) {
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        int file = g_str_has_prefix(name, PREFIX) ? lock(path, LOCK_EX | LOCK_NB) : -1;
        if (file >= 0) {
            kf_remove_tree(path);
            close(file);
        }
    }
}

const char *kf_scratch_in(const char *parent) {
    static int count;
    if (owner != getpid()) {
        kf_make_folder(parent);
        // Or another's sweep could come between making and locking.
        int guard = lock(parent, LOCK_EX);
        sweep(parent);
        root = g_build_filename(parent, PREFIX "XXXXXX", NULL);
        if (!mkdtemp(root)) {
            kf_die("cannot create a folder in %s: %s", parent, strerror(errno));
        }
        lock(root, LOCK_EX);
        if (guard >= 0) {
            close(guard);
        }
        owner = getpid();
        atexit(remove_root);
        if (signal(SIGPIPE, on_closed_pipe) == SIG_IGN) {
            signal(SIGPIPE, SIG_IGN);
        }
    }
    const char *folder = kf_intern("%s/%d", root, count++);
    kf_make_folder(folder);
    return folder;
}
