#include "cli/commands.h"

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
    return kf_dispatch("keyfit fuzzes and times solutions of the Lock and Key puzzle.", commands,
                       argc, argv);
}
