#include "bench/profile/callgrind.h"

#include "base/spawn.h"
#include "bench/profile/driver.h"
#include "bench/profile/steps.h"
#include "plugin/fetch.h"
#include "plugin/places.h"

#include <string.h>
#include <sys/stat.h>

static const char *valgrind(void) {
    static const char *path;
    path = path ? path : kf_fetch("profile", "valgrind");
    path = path ? path : g_find_program_in_path("valgrind");
    if (!path) {
        kf_die("profile needs valgrind, which is not on PATH. Install it%s.",
               kf_run_would_fetch() ? ", or use ./run, which fetches it" : "");
    }
    return path;
}

// The depth of a recursion is cheap to follow, but belongs to one thread. Parts hold the work of
// all threads, but callgrind writes out every instruction again for each puzzle.
static GStrv command_for(kf_division division) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, valgrind());
    kf_add_words(command, "--tool=callgrind --command-line-only=yes --vgdb=no --branch-sim=yes "
                          "--dump-instr=yes --compress-strings=no --compress-pos=no "
                          "--callgrind-out-file=%q{OUT}");
    kf_add_words(command, division == KF_BY_PART
                              ? "--dump-before=kf_mark --combine-dumps=yes"
                              : "--toggle-collect=kf_counted --separate-threads=yes "
                                "--separate-recs" G_STRINGIFY(KF_MOST_PROFILED) "=kf_walk");
    return g_strv_builder_end(command);
}

// Sets the counts or `why_stepped`. But by depth, a build that has other threads gets neither, and
// then this returns true.
static bool run_callgrind(kf_counts *counts, const kf_profile_calls *calls, kf_division division) {
    g_autofree char *out = g_build_filename(kf_scratch_folder(), "callgrind.out", NULL);
    g_auto(GStrv) command = command_for(division);
    g_auto(kf_driver) driver = {.build = counts->build,
                                .task = division == KF_BY_PART ? KF_MARK_CALLS : KF_JUST_CALL,
                                .under = command,
                                .out_path = out};
    kf_start_driver(&driver, calls);
    int status = kf_await_driver(&driver);

    // Each separate thread has a file, whose name ends in its number.
    const char *first = division == KF_BY_DEPTH ? kf_intern("%s-01", out) : out;
    g_autofree char *text = NULL;
    if (!kf_driver_passed(&driver, status) || !g_file_get_contents(first, &text, NULL, NULL)) {
        if (!KF_ON_X86_64) {
            kf_die_of_driver(&driver, "under valgrind", status);
        }
        g_autofree char *said = kf_memory_file_text(driver.log);
        counts->why_stepped = strstr(said, "unhandled instruction")
                                  ? "valgrind lacks some of its instructions"
                                  : "it fails under valgrind";
    } else if (g_file_test(kf_intern("%s-02", out), G_FILE_TEST_EXISTS)) {
        return true;
    } else {
        kf_read_counts(counts, text, calls->count, division);
    }
    return false;
}

// valgrind shows a program a CPU of its own, so code that asks cpuid may pick another function
// there. To find out, the calls are made again on the real CPU, with traps in place of all the code
// that did not run under valgrind.
static bool runs_the_same_code(const kf_counts *counts, const kf_profile_calls *calls) {
    kf_shared shared = kf_share((size_t)counts->code_count * sizeof(kf_code_place));
    kf_code_place *places = shared.memory;
    for (int i = 0; i < counts->code_count; i++) {
        struct stat object;
        if (stat(counts->code[i].object, &object) == 0) {
            places[i] = (kf_code_place){.inode = object.st_ino, .address = counts->code[i].address};
        }
    }
    g_auto(kf_driver)
        driver = {.build = counts->build, .task = KF_SET_TRAPS, .task_file = shared.file};
    kf_start_driver(&driver, calls);
    kf_unshare(&shared);
    return kf_driver_passed(&driver, kf_await_driver(&driver));
}

void kf_count_by_callgrind(kf_counts *counts, const kf_profile_calls *calls) {
    kf_clear_counts(counts, 0);
    bool threaded = run_callgrind(counts, calls, KF_BY_DEPTH);
    // On AArch64 callgrind takes a plain jump for a call, and so loses track of the depth.
    if (threaded || !KF_ON_X86_64) {
        run_callgrind(counts, calls, KF_BY_PART);
    }
    if (counts->why_stepped) {
        return;
    }
    counts->threaded = threaded;
    for (int i = 0; i < calls->count; i++) {
        if (counts->costs[KF_INSTRUCTIONS][i] <= 0) {
            kf_die("callgrind's file has no count for puzzle %d of %s", i + 1,
                   counts->build->label);
        }
    }
    if (KF_ON_X86_64 && !runs_the_same_code(counts, calls)) {
        kf_clear_counts(counts, 0);
        counts->why_stepped = "under valgrind it runs other code than on this CPU";
    }
}
