// bench, compare and worst. Their options are read here, and only read from here on.
#include "cli/commands.h"

#include "bench/bench.h"
#include "bench/compare.h"
#include "bench/worst.h"
#include "cli/shared_options.h"
#include "plugin/select.h"

#include <stdlib.h>
#include <string.h>

// The lists among the options of a workload, as they were typed.
typedef struct {
    const char *families, *sizes;
} typed_lists;

// clang-format off
#define WORKLOAD_OPTIONS(workload, lists)                                                          \
    {"--size", "N,…", "the sizes of key and lock (default: 20)", .text = &(lists).sizes},         \
    {"--key-size", "M", "the size of the key (default: that of the lock)",                         \
     .integer = &(workload).key_size, .low = KF_MIN_SIZE, .high = KF_MAX_SIZE},                    \
    kf_families_option(&(lists).families),                                                         \
    {"--puzzles", "FILE", "your own puzzles instead", .text = &(workload).file},                   \
    {"--pool", "P", "puzzles held in memory at once (default: 1024)",                              \
     .integer = &(workload).pool, .low = 1, .high = KF_LARGEST_POOL}

#define CALL_OPTIONS(timing)                                                                       \
    {"--latency", NULL, "have each call wait for the answer of the last",                          \
     .flag = &(timing).latency},                                                                   \
    kf_timeout_option(&(timing).timeout)

#define OUTPUT_OPTIONS(output)                                                                     \
    kf_json_option(&(output).json),                                                                \
    {"--markdown", NULL, "print a report to paste into a pull request",                            \
     .flag = &(output).markdown},                                                                  \
    {"--csv", NULL, "print a row for each build, size and family", .flag = &(output).csv},         \
    {"--report", "FOLDER", "also write index.html there, a page with charts",                      \
     .text = &(output).report}
// clang-format on

// Sizes parted by commas, or none if `text` is NULL. Each counts once.
static int parse_sizes(const char *text, int sizes[KF_SIZES]) {
    int count = 0;
    bool listed[KF_MAX_SIZE + 1] = {false};
    g_autofree char *copy = g_strdup(text);
    for (char *rest = copy; rest;) {
        int size = kf_parse_integer("--size", strsep(&rest, ","), KF_MIN_SIZE, KF_MAX_SIZE);
        if (!listed[size]) {
            listed[size] = true;
            sizes[count++] = size;
        }
    }
    return count;
}

// Adds the lists and the defaults.
static kf_workload_choice complete_workload(kf_workload_choice choice, typed_lists given) {
    if (choice.file && (given.families || given.sizes || choice.key_size || choice.pool)) {
        kf_die("--puzzles gives the puzzles itself; expected it without --family, --size, "
               "--key-size or --pool");
    }
    choice.families = kf_parse_families(given.families);
    choice.size_count = parse_sizes(given.sizes, choice.sizes);
    if (!choice.size_count) {
        choice.sizes[choice.size_count++] = KF_MAX_SIZE;
    }
    for (int i = 0; i < choice.size_count; i++) {
        if (choice.key_size > choice.sizes[i]) {
            kf_die("--key-size %d is more than --size %d; expected a key no larger than its lock",
                   choice.key_size, choice.sizes[i]);
        }
    }
    choice.pool = choice.pool ? choice.pool : KF_USUAL_POOL;
    return choice;
}

static void refuse_two_formats(const kf_output *output) {
    if (output->json + output->markdown + output->csv > 1) {
        kf_die("%s and %s both choose what is printed; expected only one",
               output->json ? "--json" : "--markdown",
               output->json && output->markdown ? "--markdown" : "--csv");
    }
}

// Moves Google Benchmark's flags out of the arguments, and returns them.
static GStrv take_library_flags(int *argc, char **argv) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    int left = 0;
    for (int i = 0; i < *argc; i++) {
        if (g_str_has_prefix(argv[i], "--benchmark_")) {
            g_strv_builder_add(flags, argv[i]);
        } else {
            argv[left++] = argv[i];
        }
    }
    *argc = left;
    return g_strv_builder_end(flags);
}

static int run_bench(const kf_command *command, int argc, char **argv) {
    g_auto(GStrv) library_flags = take_library_flags(&argc, argv);
    kf_bench_options bench = {.library_flags = library_flags};
    const kf_output *output = &bench.output;
    typed_lists lists = {0};
    const char *only = NULL;
    const kf_option options[] = {
        kf_only_option(&only),
        WORKLOAD_OPTIONS(bench.timing.workload, lists),
        {"--processes", "K", "fresh processes of each build (default: 6)",
         .integer = &bench.processes, .low = 2, .high = 1000},
        {"--brief", NULL, "leave out worst puzzles and hyperfine", .flag = &bench.brief},
        CALL_OPTIONS(bench.timing),
        {"--full", NULL, "print every table, however wide", .flag = &bench.output.full},
        OUTPUT_OPTIONS(bench.output),
        {0},
    };
    int operands = kf_parse_options(command, options, argc, argv);
    if (library_flags[0] && (output->json || output->markdown || output->csv || output->report ||
                             output->full || bench.processes)) {
        kf_die("%s hands the run to Google Benchmark; expected it without --json, --markdown, "
               "--csv, --report, --full or --processes",
               library_flags[0]);
    }
    refuse_two_formats(output);
    bench.timing.workload = complete_workload(bench.timing.workload, lists);
    bench.seeks_worst = !bench.brief && !bench.timing.workload.file && !lists.families;
    kf_builds builds = kf_select_with_opens(only, argv, operands);
    int status = kf_bench(&builds, &bench);
    free(builds.items);
    return status;
}

static int run_compare(const kf_command *command, int argc, char **argv) {
    kf_compare_options compare = {.words = argv, .seconds = 30};
    double percent = 100 * KF_USUAL_MARGIN;
    typed_lists lists = {0};
    const kf_option options[] = {
        WORKLOAD_OPTIONS(compare.timing.workload, lists),
        {"--margin", "PERCENT", "the least difference that matters (default: 5)",
         .number = &percent, .low = 0, .high = 90},
        {"--seconds", "S", "give up as unsure after timing this long (default: 30)",
         .number = &compare.seconds, .low = 0.1, .high = 1e6},
        {"--fail-if-slower", NULL, "exit 1 if a build is slower than A, and 2 if it seems so",
         .flag = &compare.fail_if_slower},
        CALL_OPTIONS(compare.timing),
        OUTPUT_OPTIONS(compare.output),
        {0},
    };
    compare.count = kf_parse_options(command, options, argc, argv);
    refuse_two_formats(&compare.output);
    compare.margin = percent / 100;
    compare.timing.workload = complete_workload(compare.timing.workload, lists);
    return kf_compare(&compare);
}

static int run_worst(const kf_command *command, int argc, char **argv) {
    kf_worst_options worst = {.seconds = 10, .seed = 1};
    const kf_option options[] = {
        {"--seconds", "S", "how long to search (default: 10)", .number = &worst.seconds, .low = 0.1,
         .high = 1e6},
        {"--seed", "N", "where the search starts (default: 1)", .count = &worst.seed},
        {"--from", "FILE", "start from these puzzles too", .text = &worst.from},
        kf_timeout_option(&worst.timeout),
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    return kf_worst(argv[0], &worst);
}

const kf_command kf_bench_command = {
    .name = "bench",
    .operands = "[BUILD…]",
    .summary = "Time implementations on each family of puzzles, once their answers are checked.",
    .details = "With any of Google Benchmark's flags, such as --benchmark_filter=planted, the "
               "library\nitself runs the benchmarks and prints them.\n\n" KF_BUILD_HELP,
    .example = "bench naive_padding my_idea.c --size 10,20",
    .most = KF_MAX_BUILDS - 1,
    .run = run_bench,
};

const kf_command kf_compare_command = {
    .name = "compare",
    .operands = "A B [C…]",
    .summary = "Say whether B is faster than A, slower, or tied; with more builds, rank them.",
    .details = KF_BUILD_HELP,
    .example = "compare kf_opens my_idea.c",
    .fewest = 2,
    .most = KF_MAX_BUILDS,
    .run = run_compare,
};

const kf_command kf_worst_command = {
    .name = "worst",
    .operands = "BUILD",
    .summary = "Search for the puzzle on which an implementation is slowest.",
    .details = KF_BUILD_HELP,
    .example = "worst sieve --seconds 30",
    .fewest = 1,
    .most = 1,
    .run = run_worst,
};
