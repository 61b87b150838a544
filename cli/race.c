#include "cli/commands.h"

#include "check/race.h"
#include "check/sources/load.h"
#include "cli/shared_options.h"

#include <limits.h>

static int run(const kf_command *command, int argc, char **argv) {
    kf_check_options settings = KF_CHECK_DEFAULTS;
    double timing = 2;
    const kf_option options[] = {
        {"--entry", "NAME", "the function to call, if it is not named solution",
         .text = &settings.entry},
        {"--seconds", "S", "how long to check each file first (default: 8)",
         .number = &settings.seconds, .low = 0.01, .high = 86400},
        {"--timing", "S", "about how long to time each file (default: 2)", .number = &timing,
         .low = 0.01, .high = 3600},
        kf_solution_timeout_option(&settings.timeout),
        {"--seed", "N", "draw other puzzles (default: 1)", .count = &settings.seed},
        {0},
    };
    int files = kf_parse_options(command, options, argc, argv);
    kf_vet_entry(settings.entry);
    g_autofree char *hyperfine = g_find_program_in_path("hyperfine");
    if (!hyperfine) {
        kf_die(
            "race needs hyperfine, which is not on PATH. Install it, or use ./run in a checkout.");
    }
    kf_catch_interrupts();
    return kf_race(argv, files, &settings, timing);
}

const kf_command kf_race_command = {
    .name = "race",
    .operands = "FILE…",
    .summary = "Check solutions, then time those that pass beside kf_opens.",
    .details = "It takes the files that check takes. Their code runs with your rights.",
    .example = "race mine.py theirs.cpp",
    .fewest = 1,
    .most = INT_MAX,
    .run = run,
};
