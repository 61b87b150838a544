#include "check/process/descendants.h"

#include "base/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { MOST_INHERITED = 64 };

// Children that the shell left us, as for `> >(tee log)`. They are not ours to kill.
static pid_t inherited[MOST_INHERITED];
static int inherited_count = -1;

typedef struct {
    pid_t id, parent, group;
    size_t pages;
} process;

static bool read_process(const char *id, process *found) {
    enum { PARENT = 4, GROUP = 5, PAGES = 24 }; // fields of /proc/ID/stat, from 1
    char path[300];
    char text[1024] = {0};
    snprintf(path, sizeof path, "/proc/%s/stat", id);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    char *at = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    if (!at) {
        return false;
    }
    long fields[PAGES + 1] = {0};
    at += strlen(") S");
    for (int i = PARENT; i <= PAGES; i++) {
        fields[i] = strtol(at, &at, 10);
    }
    *found = (process){(pid_t)strtol(id, NULL, 10), (pid_t)fields[PARENT], (pid_t)fields[GROUP],
                       (size_t)fields[PAGES]};
    return true;
}

// `list` comes from opendir("/proc"), and is closed at its end.
static bool next_process(DIR *list, process *found) {
    if (!list) {
        return false;
    }
    for (const struct dirent *entry = readdir(list); entry; entry = readdir(list)) {
        if (entry->d_name[0] > '0' && entry->d_name[0] <= '9' &&
            read_process(entry->d_name, found)) {
            return true;
        }
    }
    closedir(list);
    return false;
}

void kf_adopt_orphans(void) {
    if (inherited_count >= 0) {
        return;
    }
    inherited_count = 0;
    process each;
    DIR *list = opendir("/proc");
    while (next_process(list, &each)) {
        if (each.parent == getpid() && inherited_count < MOST_INHERITED) {
            inherited[inherited_count++] = each.id;
        }
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool is_ours(const process *each) {
    for (int i = 0; i < inherited_count; i++) {
        if (inherited[i] == each->id) {
            return false;
        }
    }
    return each->parent == getpid();
}

void kf_kill_descendants(void) {
    bool any = inherited_count >= 0;
    while (any) { // the children of those killed become ours in turn
        any = false;
        process each;
        DIR *list = opendir("/proc");
        while (next_process(list, &each)) {
            if (is_ours(&each) && kill(each.id, SIGKILL) == 0) {
                kf_wait(each.id);
                any = true;
            }
        }
    }
}

size_t kf_group_memory(pid_t group) {
    size_t pages = 0;
    process each;
    DIR *list = opendir("/proc");
    while (next_process(list, &each)) {
        if (each.group == group) {
            pages += each.pages;
        }
    }
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

void kf_die_with_pipe(int read_end) {
    fcntl(read_end, F_SETOWN, -getpid());
    fcntl(read_end, F_SETSIG, SIGKILL);
    fcntl(read_end, F_SETFL, O_ASYNC);
}
