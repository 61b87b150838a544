// keyfit-dev: what the project's own recipes need. It is not installed.
#include "base/options.h"
#include "bench/worst.h"
#include "cli/tools/page.h"
#include "cli/tools/scorecard.h"
#include "plugin/plugin.h"

static const kf_option no_options[] = {{0}};

static int run_scorecard(const kf_command *command, int argc, char **argv) {
    const char *folder = NULL;
    int seeds = 10;
    uint64_t budget = 100000;
    const kf_option options[] = {
        {"--faults", "FOLDER", "other faults; results/ is then left alone", .text = &folder},
        {"--seeds", "K", "seeds for each fault (default: 10)", .integer = &seeds, .low = 1,
         .high = 1000},
        {"--budget", "P", "puzzles a run (default: 100000)", .count = &budget},
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    return kf_scorecard(folder, seeds, budget);
}

static int run_cover(const kf_command *command, int argc, char **argv) {
    kf_parse_options(command, no_options, argc, argv);
    return kf_cover((uint64_t)kf_parse_integer("PUZZLES", argv[0], 1, 1000000000));
}

static int run_page(const kf_command *command, int argc, char **argv) {
    kf_parse_options(command, no_options, argc, argv);
    kf_write_page(argv[0]);
    return KF_EXIT_OK;
}

static int run_worst(const kf_command *command, int argc, char **argv) {
    kf_worst_options worst = {.seconds = 10, .timeout = 1, .seed = 1};
    const kf_option options[] = {
        {"--seconds", "S", "how long to search for each (default: 10)", .number = &worst.seconds,
         .low = 0.1, .high = 1e6},
        {0},
    };
    kf_parse_options(command, options, argc, argv);
    return kf_renew_worst(argv[0], &worst);
}

static int run_prebuild(const kf_command *command, int argc, char **argv) {
    kf_parse_options(command, no_options, argc, argv);
    kf_prebuild(argv[0]);
    return KF_EXIT_OK;
}

int main(int argc, char **argv) {
    const kf_command *const commands[] = {
        &(kf_command){.name = "scorecard",
                      .operands = "",
                      .summary = "Measure the fuzzer against the planted faults.",
                      .example = "scorecard --faults my_faults --seeds 3",
                      .run = run_scorecard},
        &(kf_command){.name = "cover",
                      .operands = "PUZZLES",
                      .fewest = 1,
                      .most = 1,
                      .summary = "Fuzz impl/, and print the branches taken.",
                      .example = "cover 20000",
                      .run = run_cover},
        &(kf_command){.name = "page",
                      .operands = "RESULTS",
                      .fewest = 1,
                      .most = 1,
                      .summary = "Write the page and charts in RESULTS.",
                      .example = "page results",
                      .run = run_page},
        &(kf_command){.name = "worst",
                      .operands = "FOLDER",
                      .fewest = 1,
                      .most = 1,
                      .summary = "Replace the worst puzzles in FOLDER that can be beaten.",
                      .example = "worst results/worst",
                      .run = run_worst},
        &(kf_command){.name = "prebuild",
                      .operands = "FOLDER",
                      .fewest = 1,
                      .most = 1,
                      .summary = "Build the implementations that an install carries.",
                      .example = "prebuild plugins",
                      .run = run_prebuild},
        NULL,
    };
    return kf_dispatch("keyfit-dev serves the project's own recipes.", commands, argc, argv);
}
