#include "commands.h"

#include "campaign.h"
#include "fuzz.h"
#include "shared_options.h"

#include <time.h>
#include <unistd.h>

static int run(const kf_command *command, int argc, char **argv) {
    kf_random fresh = {(uint64_t)time(NULL) << 22 | (uint64_t)getpid()};
    kf_fuzz_options fuzz = {.seconds = 30,
                            .shrink_seconds = KF_SHRINK_SECONDS,
                            .seed = (uint64_t)kf_below(&fresh, 1000000),
                            .jobs = 1};
    const kf_option options[] = {
        kf_only_option(&fuzz.only),
        {"--seconds", "S", "how long to fuzz (default: 30)", .number = &fuzz.seconds, .low = 0.1,
         .high = 1e8},
        {"--seed", "N", "where the random puzzles start (default: a new one each run)",
         .count = &fuzz.seed},
        {"--jobs", "J", "processes to fuzz in (default: 1)", .integer = &fuzz.jobs, .low = 1,
         .high = KF_MAX_JOBS},
        {"--replay", "FILE", "run the puzzles in this file instead of fuzzing",
         .text = &fuzz.replay},
        kf_timeout_option(&fuzz.timeout),
        {"--shrink-seconds", "S", "how long to shrink each failure (default: 10)",
         .number = &fuzz.shrink_seconds, .low = 0, .high = 1e6},
        {0},
    };
    fuzz.count = kf_parse_options(command, options, argc, argv);
    fuzz.words = argv;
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
