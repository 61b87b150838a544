#include "cli/commands.h"

#include "bench/profile/profile.h"
#include "cli/shared_options.h"
#include "paste/puzzles.h"

static int run(const kf_command *command, int argc, char **argv) {
    kf_profile_options profile = {.words = argv, .steps = 150000};
    kf_profile_source *source = &profile.source;
    const char *families = NULL;
    const char *file = NULL;
    const kf_option options[] = {
        kf_families_option(&families),
        kf_size_option(&source->size),
        {"--puzzles", "FILE", "your own puzzles instead", .text = &file},
        {"--asm", NULL, "also show the assembly, and a model of its hottest loop",
         .flag = &profile.assembly},
        {"--steps", "N", "single steps, where callgrind cannot count (default: 150000)",
         .integer = &profile.steps, .low = 100, .high = 1e7},
        kf_timeout_option(&profile.timeout),
        kf_json_option(&profile.json),
        {0},
    };
    profile.count = kf_parse_options(command, options, argc, argv);
    if (file && (families || source->size)) {
        kf_die("--puzzles gives the puzzles itself; expected it without --family or --size");
    }
    if (profile.assembly && profile.json) {
        kf_note("the JSON has no assembly, so --asm is left out");
    }
    source->families = kf_parse_families(families);
    source->size = source->size ? source->size : KF_MAX_SIZE;
    g_autofree kf_puzzle *own =
        file ? kf_load_puzzles(file, KF_MOST_LOADED, &source->own_count) : NULL;
    source->own = own;
    return kf_profile(&profile);
}

const kf_command kf_profile_command = {
    .name = "profile",
    .operands = "A [B]",
    .summary = "Count where the work goes, by function and line; with B, what changed.",
    .details = KF_BUILD_HELP,
    .example = "profile my_idea@HEAD my_idea --family planted",
    .fewest = 1,
    .most = 2,
    .run = run,
};
