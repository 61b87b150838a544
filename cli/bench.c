// bench, compare and worst.
#include "commands.h"

#include "bench.h"
#include "compare.h"
#include "shared_options.h"

typedef struct {
    const char *family;
    kf_pool_choice choice;
} pool_arguments;

static kf_option family_option(pool_arguments *given) {
    return (kf_option){"--family", "F", "one family (default: the six headline ones)",
                       .text = &given->family};
}

static kf_option puzzles_option(pool_arguments *given) {
    return (kf_option){"--puzzles", "FILE", "your own puzzles instead",
                       .text = &given->choice.file};
}

static kf_option pool_option(pool_arguments *given) {
    return (kf_option){"--pool",
                       "P",
                       "puzzles a family (default: 1024)",
                       .integer = &given->choice.count,
                       .low = 1,
                       .high = KF_LARGEST_POOL};
}

static kf_pool_choice choose_pools(pool_arguments given) {
    kf_pool_choice choice = given.choice;
    if (choice.file && (given.family || choice.size || choice.count)) {
        kf_die(
            "--puzzles gives the puzzles itself; expected it without --family, --size or --pool");
    }
    choice.family = given.family ? kf_parse_family(given.family) : -1;
    choice.size = choice.size ? choice.size : KF_MAX_SIZE;
    choice.count = choice.count ? choice.count : KF_POOL_SIZE;
    return choice;
}

static int run_bench(const kf_command *command, int argc, char **argv) {
    kf_bench_options bench = {.processes = 8};
    pool_arguments pools = {0};
    const kf_option options[] = {
        kf_only_option(&bench.only),
        kf_size_option(&pools.choice.size),
        family_option(&pools),
        puzzles_option(&pools),
        pool_option(&pools),
        {"--processes", "K", "fresh processes to time in (default: 8)", .integer = &bench.processes,
         .low = 2, .high = 1000},
        {"--brief", NULL, "leave out worst puzzles and hyperfine", .flag = &bench.brief},
        kf_timeout_option(&bench.timeout),
        kf_json_option(&bench.json),
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    bench.pools = choose_pools(pools);
    return kf_bench(&bench);
}

static int run_compare(const kf_command *command, int argc, char **argv) {
    kf_compare_options compare = {.seconds = 30};
    double percent = 5;
    pool_arguments pools = {0};
    const kf_option options[] = {
        kf_size_option(&pools.choice.size),
        family_option(&pools),
        puzzles_option(&pools),
        pool_option(&pools),
        {"--margin", "PERCENT", "a smaller difference is a tie (default: 5)", .number = &percent,
         .low = 0, .high = 90},
        {"--seconds", "S", "give up as unsure after this long (default: 30)",
         .number = &compare.seconds, .low = 0.1, .high = 1e6},
        kf_timeout_option(&compare.timeout),
        kf_json_option(&compare.json),
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    compare.a = argv[0];
    compare.b = argv[1];
    compare.margin = percent / 100;
    compare.pools = choose_pools(pools);
    return kf_compare(&compare);
}

static int run_worst(const kf_command *command, int argc, char **argv) {
    kf_climb_options climb = {.largest = KF_MAX_SIZE, .seconds = 10, .seed = 1};
    const kf_option options[] = {
        {"--seconds", "S", "how long to search (default: 10)", .number = &climb.seconds, .low = 0.1,
         .high = 1e6},
        {"--seed", "N", "where the search starts (default: 1)", .count = &climb.seed},
        kf_timeout_option(&climb.timeout),
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    return kf_worst(argv[0], &climb);
}

const kf_command kf_bench_command = {
    .name = "bench",
    .operands = "",
    .summary = "Time implementations on each family of puzzles, once their answers are checked.",
    .example = "bench --only naive_padding,my_idea.c",
    .run = run_bench,
};

const kf_command kf_compare_command = {
    .name = "compare",
    .operands = "A B",
    .summary = "Say whether B is faster than A, slower, or tied.",
    .details = "A and B are implementations, by name or .c file.",
    .example = "compare kf_opens my_idea.c",
    .fewest = 2,
    .most = 2,
    .run = run_compare,
};

const kf_command kf_worst_command = {
    .name = "worst",
    .operands = "NAME",
    .summary = "Search for the puzzle on which an implementation is slowest.",
    .example = "worst sieve --seconds 30",
    .fewest = 1,
    .most = 1,
    .run = run_worst,
};
