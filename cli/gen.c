#include "cli/commands.h"

#include "cli/shared_options.h"
#include "puzzle/family.h"
#include "puzzle/write.h"

static int run(const kf_command *command, int argc, char **argv) {
    const char *family_name = NULL;
    int size = KF_MAX_SIZE;
    uint64_t count = 10;
    kf_random random = {1};
    const kf_option options[] = {
        {"--family", "F", "the family (default: the six headline ones in turn)",
         .text = &family_name},
        kf_size_option(&size),
        {"--count", "C", "how many puzzles (default: 10)", .count = &count},
        {"--seed", "N", "a seed gives the same puzzles on every machine (default: 1)",
         .count = &random.state},
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    int family = family_name ? kf_parse_family(family_name) : -1;
    for (uint64_t i = 0; i < count && !ferror(stdout); i++) {
        int drawn = family < 0 ? (int)(i % KF_HEADLINE_FAMILIES) : family;
        kf_puzzle puzzle = kf_families[drawn].draw(&random, size, size);
        kf_write_puzzle(stdout, &puzzle, NULL);
    }
    return KF_EXIT_OK;
}

const kf_command kf_gen_command = {
    .name = "gen",
    .operands = "",
    .summary = "Write random puzzles, one line of JSON each.",
    .details =
        "Families: uniform, planted, near_miss, sparse, one_hole, late_hole; and beside the\n"
        "headline six, mirrored and small_key.",
    .example = "gen --family planted --size 5 --count 3",
    .run = run,
};
