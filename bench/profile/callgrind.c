#include "bench/profile/callgrind.h"

#include "base/files.h"
#include "base/spawn.h"
#include "bench/profile/steps.h"
#include "plugin/fetch.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// On AArch64 callgrind takes a plain jump for a call, and so loses track of the depth.
#ifdef __x86_64__
#define SEES_EVERY_RETURN true
#else
#define SEES_EVERY_RETURN false
#endif

static const char *valgrind(void) {
    static kf_text path;
    kf_text found;
    if (!path.text[0]) {
        if (!kf_old_found(kf_fetch("profile", "valgrind"), &found) &&
            !kf_find_program("valgrind", &found)) {
            kf_die("profile needs valgrind, which is not on PATH. Install it%s.",
                   kf_run_would_fetch() ? ", or use ./run, which fetches it" : "");
        }
        path = kf_absolute_path(found.text);
    }
    return path.text;
}

// The depth of a recursion is cheap to follow, but belongs to one thread. Parts hold the work of
// all threads, but callgrind writes out every instruction again for each puzzle.
static kf_text options_for(kf_division division) {
    if (division == KF_BY_PART) {
        return kf_format("--dump-before=kf_mark --combine-dumps=yes");
    }
    return kf_format("--toggle-collect=kf_counted --separate-recs%d=kf_walk --separate-threads=yes",
                     KF_MOST_PROFILED);
}

// By depth, a build that has other threads gives only `threaded`.
static kf_counts run_callgrind(kf_build *build, const kf_profiled_calls *calls,
                               kf_division division) {
    kf_text out = kf_format("%s/callgrind.out", kf_scratch_folder());
    kf_driver driver = {build, calls, .out_path = out.text,
                        .task = division == KF_BY_PART ? KF_MARK_CALLS : KF_JUST_CALL};
    kf_argv_add(&driver.under, valgrind());
    kf_argv_split(&driver.under, "--tool=callgrind --command-line-only=yes --vgdb=no "
                                 "--branch-sim=yes --dump-instr=yes --compress-strings=no "
                                 "--compress-pos=no --callgrind-out-file=%q{OUT}");
    kf_argv_split(&driver.under, options_for(division).text);
    kf_start_driver(&driver);
    int status = kf_await_driver(&driver);
    char *said = kf_memory_file_text(driver.log);
    // Each separate thread has a file, whose name ends in its number.
    char *text =
        kf_read_file(kf_format("%s%s", out.text, division == KF_BY_DEPTH ? "-01" : "").text, NULL);
    kf_counts counts = {.build = build};
    if (!text || !kf_driver_passed(&driver, status)) {
        if (!KF_CAN_STEP) {
            kf_die_of_driver(&driver, "under valgrind", status);
        }
        counts.why_stepped = strstr(said, "unhandled instruction")
                                 ? "valgrind lacks some of its instructions"
                                 : "it fails under valgrind";
    } else if (kf_exists(kf_format("%s-02", out.text).text)) {
        counts.threaded = true;
    } else {
        counts = kf_read_counts(build, text, calls->script.count - calls->warm_up, division);
        text = NULL;
    }
    free(text);
    free(said);
    kf_driver_free(&driver);
    return counts;
}

// valgrind shows a program a CPU of its own, so code that asks cpuid may pick another function
// there. To find out, the calls are made again on the real CPU, with traps in place of all the code
// that did not run under valgrind.
static bool runs_the_same_code(const kf_counts *counts, const kf_profiled_calls *calls) {
    kf_shared shared = kf_share((size_t)counts->code_count * sizeof(kf_code_place));
    kf_code_place *places = shared.memory;
    for (int i = 0; i < counts->code_count; i++) {
        struct stat object;
        if (stat(counts->code[i].object, &object) == 0) {
            places[i] = (kf_code_place){object.st_ino, counts->code[i].address};
        }
    }
    kf_driver driver = {counts->build, calls, .task = KF_SET_TRAPS, .task_file = shared.file};
    kf_start_driver(&driver);
    bool same = kf_driver_passed(&driver, kf_await_driver(&driver));
    kf_driver_free(&driver);
    kf_unshare(&shared);
    return same;
}

kf_counts kf_count_by_callgrind(kf_build *build, const kf_profiled_calls *calls) {
    kf_counts counts = run_callgrind(build, calls, KF_BY_DEPTH);
    bool threaded = counts.threaded;
    if (threaded || !SEES_EVERY_RETURN) {
        kf_counts_free(&counts);
        counts = run_callgrind(build, calls, KF_BY_PART);
        counts.threaded = threaded;
    }
    if (!counts.puzzles) {
        return counts;
    }
    for (int i = 0; i < calls->script.count - calls->warm_up; i++) {
        if (counts.puzzles[i].instructions <= 0) {
            kf_die("callgrind's file has no count for puzzle %d of %s", i + 1, build->label);
        }
    }
    if (KF_CAN_STEP && !runs_the_same_code(&counts, calls)) {
        kf_counts_free(&counts);
        counts.why_stepped = "under valgrind it runs other code than on this CPU";
    }
    return counts;
}
