#include "cli/commands.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/resource.h>

// A command may have a worker for each build and core, and each worker takes a few files.
static void allow_many_files(void) {
    enum { PLENTY = 1 << 16 };
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < PLENTY) {
        files.rlim_cur = files.rlim_max < PLENTY ? files.rlim_max : PLENTY;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

// An empty entry of PATH stands for the current folder, which may hold other people's files.
static void drop_empty_entries_of_path(void) {
    const char *path = getenv("PATH");
    if (path) {
        g_autoptr(GRegex) empty = g_regex_new("^:+|:+(?=:|$)", G_REGEX_RAW, 0, NULL);
        g_autofree char *rest = g_regex_replace_literal(empty, path, -1, 0, "", 0, NULL);
        setenv("PATH", *rest ? rest : "/dev/null", 1);
    }
}

int main(int argc, char **argv) {
    static const kf_command *const commands[] = {
        &kf_fuzz_command,
        &kf_exhaust_command,
        &kf_bench_command,
        &kf_compare_command,
        &kf_worst_command,
        &kf_profile_command,
        &kf_check_command,
        &kf_race_command,
        &kf_solve_command,
        &kf_gen_command,
        NULL,
    };
    // Or the symbolizers and valgrind that keyfit starts would ask those servers, and wait.
    unsetenv("DEBUGINFOD_URLS");
    allow_many_files();
    drop_empty_entries_of_path();
    return kf_dispatch("keyfit fuzzes and times solutions of the Lock and Key puzzle.", commands,
                       argc, argv);
}
