#include "base/scratch.h"

#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX "keyfit-scratch-"

static kf_text root;
static pid_t owner;

static void remove_root(void) {
    if (getpid() == owner) {
        kf_remove_tree(root.text); // NOLINT(bugprone-signal-handler): see on_closed_pipe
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
    DIR *entries = opendir(parent);
    for (struct dirent *entry; entries && (entry = readdir(entries));) {
        kf_text path = kf_format("%s/%s", parent, entry->d_name);
        int file = kf_starts_with(entry->d_name, PREFIX) ? lock(path.text, LOCK_EX | LOCK_NB) : -1;
        if (file >= 0) {
            kf_remove_tree(path.text);
            close(file);
        }
    }
    if (entries) {
        closedir(entries);
    }
}

kf_text kf_scratch_in(const char *parent) {
    static int count;
    if (owner != getpid()) {
        kf_make_folder(parent);
        int turn =
            lock(parent, LOCK_EX); // or another's sweep could come between making and locking
        sweep(parent);
        root = kf_format("%s/" PREFIX "XXXXXX", parent);
        if (!mkdtemp(root.text)) {
            kf_die("cannot create a folder in %s: %s", parent, strerror(errno));
        }
        lock(root.text, LOCK_EX);
        if (turn >= 0) {
            close(turn);
        }
        owner = getpid();
        atexit(remove_root);
        if (signal(SIGPIPE, on_closed_pipe) == SIG_IGN) {
            signal(SIGPIPE, SIG_IGN);
        }
    }
    kf_text folder = kf_format("%s/%d", root.text, count++);
    kf_make_folder(folder.text);
    return folder;
}
