#include "check/process/descendants.h"

#include "base/process.h"

#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// 0 after the last. `proc` lists /proc, or is NULL if that cannot be read.
static pid_t next_process(GDir *proc) {
    for (const char *name; proc && (name = g_dir_read_name(proc));) {
        if (g_ascii_isdigit(*name)) {
            return (pid_t)strtol(name, NULL, 10);
        }
    }
    return 0;
}

static bool is_child(pid_t process) {
    return waitid(P_PID, (id_t)process, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// The children that the shell left us, as for `> >(tee log)`. They are not ours to kill.
static GHashTable *inherited;

void kf_adopt_orphans(void) {
    if (inherited) {
        return;
    }
    inherited = g_hash_table_new(g_int_hash, g_int_equal);
    g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
    for (pid_t each; (each = next_process(proc));) {
        if (is_child(each)) {
            g_hash_table_add(inherited, g_memdup2(&each, sizeof each));
        }
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void kf_kill_descendants(void) {
    bool any = inherited != NULL;
    while (any) { // the children of those killed become ours in turn
        any = false;
        g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
        for (pid_t each; (each = next_process(proc));) {
            if (is_child(each) && !g_hash_table_contains(inherited, &each) &&
                kill(each, SIGKILL) == 0) {
                kf_wait(each);
                any = true;
            }
        }
    }
}

static size_t resident_pages(pid_t process) {
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", (int)process);
    g_autofree char *sizes = NULL; // all pages, the resident ones…
    bool lives = g_file_get_contents(path, &sizes, NULL, NULL);
    return lives ? strtoul(sizes + strcspn(sizes, " "), NULL, 10) : 0;
}

size_t kf_group_memory(pid_t group) {
    size_t pages = 0;
    g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
    for (pid_t each; (each = next_process(proc));) {
        pages += getpgid(each) == group ? resident_pages(each) : 0;
    }
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}
