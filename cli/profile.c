#include "cli/commands.h"

#include "bench/profile/profile.h"
#include "cli/shared_options.h"

static int run(const kf_command *command, int argc, char **argv) {
    kf_profile_options profile = {.words = argv, .steps = 150000};
    const char *families = NULL;
    const kf_option options[] = {
        kf_families_option(&families),
        kf_size_option(&profile.size),
        {"--puzzles", "FILE", "your own puzzles instead", .text = &profile.file},
        {"--asm", NULL, "also show the assembly, with its counts", .flag = &profile.assembly},
        {"--steps", "N", "single steps, where callgrind cannot count (default: 150000)",
         .integer = &profile.steps, .low = 100, .high = 1e7},
        kf_timeout_option(&profile.timeout),
        kf_json_option(&profile.json),
        {0},
    };
    profile.count = kf_parse_options(command, options, argc, argv);
    if (profile.file && (families || profile.size)) {
        kf_die("--puzzles gives the puzzles itself; expected it without --family or --size");
    }
    if (profile.assembly && profile.json) {
        kf_note("the JSON has no assembly, so --asm is left out");
    }
    profile.families = kf_parse_families(families);
    profile.size = profile.size ? profile.size : KF_MAX_SIZE;
    return kf_profile(&profile);
}

const kf_command kf_profile_command = {
    .name = "profile",
    .operands = "A [B]",
    .summary = "Count where the work goes, by line and by puzzle; with B, what changed.",
    .details = KF_BUILD_HELP,
    .example = "profile my_idea@HEAD my_idea --family planted",
    .fewest = 1,
    .most = 2,
    .run = run,
};
