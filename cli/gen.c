#include "cli/commands.h"

#include "cli/shared_options.h"
#include "puzzle/family.h"
#include "puzzle/write.h"

static int run(const kf_command *command, int argc, char **argv) {
    const char *names = NULL;
    int size = KF_MAX_SIZE;
    uint64_t count = 10;
    uint64_t seed = KF_USUAL_SEED;
    const kf_option options[] = {
        kf_families_option(&names),
        kf_size_option(&size),
        {"--count", "C", "how many puzzles (default: 10)", .count = &count},
        {"--seed", "N", "a seed gives the same puzzles on every machine (default: 1)",
         .count = &seed},
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    kf_family_list families = kf_parse_families(names);
    kf_random randoms[KF_FAMILIES];
    for (int i = 0; i < KF_FAMILIES; i++) {
        randoms[i] = kf_seed_family(i, seed);
    }
    for (uint64_t i = 0; i < count && !ferror(stdout); i++) {
        int drawn = families.at[i % (uint64_t)families.count];
        kf_puzzle puzzle = kf_sample_puzzle(&randoms[drawn], drawn, size, size);
        kf_write_puzzle(stdout, &puzzle, NULL);
    }
    return KF_EXIT_OK;
}

const kf_command kf_gen_command = {
    .name = "gen",
    .operands = "",
    .summary = "Write random puzzles, one line of JSON each.",
    .details =
        "The headline families are uniform, planted, near_miss, sparse, one_hole and late_hole.\n"
        "The middle four are the searched ones. There are also mirrored and small_key.\n"
        "Several families take turns.",
    .example = "gen --family planted --size 5 --count 3",
    .run = run,
};
