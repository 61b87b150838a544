#include "cli/commands.h"

#include "base/process.h"
#include "cli/shared_options.h"
#include "fuzz/fuzz.h"
#include "fuzz/libfuzzer.h"
#include "plugin/select.h"
#include "runner/pool.h"

#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// The words before --libfuzzer are keyfit's, and can only choose builds.
static _Noreturn void hand_over(const kf_command *command, int count, char **argv) {
    const char *only = NULL;
    kf_command with_flag = *command;
    with_flag.name = "fuzz with --libfuzzer";
    const kf_option options[] = {kf_only_option(&only), {0}};
    int words = kf_parse_options(&with_flag, options, count, argv);
    kf_builds builds = kf_select_with_opens(only, argv, words);
    kf_become_libfuzzer(&builds, argv + count + 1);
}

static int run(const kf_command *command, int argc, char **argv) {
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--libfuzzer") == 0) {
            hand_over(command, i, argv);
        }
    }
    bool libfuzzer = false; // for the help: that word never gets this far
    kf_random fresh = {(uint64_t)time(NULL) << 22 | (uint64_t)getpid()};
    kf_fuzz_options fuzz = {.judge = {.shrink_seconds = KF_SHRINK_SECONDS, .out = stdout},
                            .seed = (uint64_t)kf_below(&fresh, 1000000)};
    const kf_option options[] = {
        kf_only_option(&fuzz.only),
        {"--seconds", "S", "how long to fuzz (default: 30)", .number = &fuzz.seconds, .low = 0.1,
         .high = 1e8},
        {"--runs", "N", "fuzz this many puzzles instead; with --seed, the run repeats exactly",
         .integer = &fuzz.runs, .low = 1, .high = INT32_MAX},
        {"--seed", "N", "where the random puzzles start (default: a new one each run)",
         .count = &fuzz.seed},
        {"--jobs", "J", "cores to fuzz on (default: all; with --runs, 1)", .integer = &fuzz.jobs,
         .low = 1, .high = KF_MAX_JOBS},
        {"--replay", "FILE", "run this file's puzzles, or libFuzzer's crash, instead of fuzzing",
         .text = &fuzz.replay},
        kf_timeout_option(&fuzz.judge.timeout),
        {"--shrink-seconds", "S", "how long to shrink each failure (default: 10)",
         .number = &fuzz.judge.shrink_seconds, .low = 0, .high = 1e6},
        {"--libfuzzer", NULL, "hand the rest of the line to an ordinary libFuzzer program",
         .flag = &libfuzzer},
        {0},
    };
    fuzz.count = kf_parse_options(command, options, argc, argv);
    fuzz.words = argv;
    if (fuzz.runs && fuzz.seconds > 0) {
        kf_die("--runs and --seconds both say how long to fuzz; expected only one");
    }
    if (fuzz.runs) {
        fuzz.seconds = INFINITY;
    } else if (fuzz.seconds == 0) {
        fuzz.seconds = 30;
    }
    if (!fuzz.jobs) {
        fuzz.jobs = fuzz.runs ? 1 : kf_min(kf_cores(), KF_MAX_JOBS);
    }
    return kf_fuzz(&fuzz);
}

const kf_command kf_fuzz_command = {
    .name = "fuzz",
    .operands = "[BUILD…]",
    .most = KF_MAX_BUILDS,
    .summary = "Fuzz implementations against the reference, under sanitizers.",
    .details = "A failure is shrunk, drawn and saved. Saved failures are run again "
               "first.\n\n" KF_BUILD_HELP,
    .example = "fuzz my_idea.c --seconds 10",
    .run = run,
};
