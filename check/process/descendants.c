#include "check/process/descendants.h"

#include "base/process.h"

#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct {
    pid_t id, parent, group;
    size_t pages;
} process;

static bool read_process(const char *id, process *found) {
    enum { PARENT = 4, GROUP = 5, PAGES = 24 }; // fields of /proc/ID/stat, from 1
    g_autofree char *path = g_strconcat("/proc/", id, "/stat", NULL);
    g_autofree char *text = NULL;
    char *at = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    if (!at) {
        return false;
    }
    long fields[PAGES + 1] = {0};
    at += strlen(") S");
    for (int i = PARENT; i <= PAGES; i++) {
        fields[i] = strtol(at, &at, 10);
    }
    *found = (process){.id = (pid_t)strtol(id, NULL, 10),
                       .parent = (pid_t)fields[PARENT],
                       .group = (pid_t)fields[GROUP],
                       .pages = (size_t)fields[PAGES]};
    return true;
}

// `proc` lists /proc, or is NULL if that cannot be read.
static bool next_process(GDir *proc, process *found) {
    for (const char *name; proc && (name = g_dir_read_name(proc));) {
        if (g_ascii_isdigit(*name) && read_process(name, found)) {
            return true;
        }
    }
    return false;
}

// The ids of the children that the shell left us, as for `> >(tee log)`. They are not ours to kill.
static GHashTable *inherited;

void kf_adopt_orphans(void) {
    if (inherited) {
        return;
    }
    inherited = g_hash_table_new(g_int_hash, g_int_equal);
    g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
    for (process each; next_process(proc, &each);) {
        if (each.parent == getpid()) {
            g_hash_table_add(inherited, g_memdup2(&each.id, sizeof each.id));
        }
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void kf_kill_descendants(void) {
    bool any = inherited != NULL;
    while (any) { // the children of those killed become ours in turn
        any = false;
        g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
        for (process each; next_process(proc, &each);) {
            if (each.parent == getpid() && !g_hash_table_contains(inherited, &each.id) &&
                kill(each.id, SIGKILL) == 0) {
                kf_wait(each.id);
                any = true;
            }
        }
    }
}

size_t kf_group_memory(pid_t group) {
    size_t pages = 0;
    g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
    for (process each; next_process(proc, &each);) {
        pages += each.group == group ? each.pages : 0;
    }
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}
