// keyfit-dev: what the project's own recipes need. It is not installed.
#include "base/files.h"
#include "base/json.h"
#include "base/options.h"
#include "bench/worst.h"
#include "cli/tools/cover.h"
#include "cli/tools/page.h"
#include "cli/tools/scorecard.h"
#include "plugin/places.h"
#include "plugin/plugin.h"

static const kf_option no_options[] = {{0}};

static int run_scorecard(const kf_command *command, int argc, char **argv) {
    const char *planted = kf_source_path("fuzz/faults");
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
    json_t *scorecard = kf_scorecard(folder ? folder : planted, seeds, budget);
    kf_print_scorecard(stdout, scorecard, false);
    if (!folder) {
        kf_draft draft = kf_draft_open(kf_source_path("results/scorecard.json"));
        json_dumpf(scorecard, draft.stream, 0);
        fputc('\n', draft.stream);
        kf_draft_commit(&draft);
        draft = kf_draft_open(kf_source_path("results/scorecard.md"));
        fputs("# The fuzzer's scorecard\n\nWritten by `just scorecard`, with "
              "[scorecard.json](scorecard.json). "
              "The method is in [docs/fuzzing.md](../docs/fuzzing.md#the-scorecard).\n\n",
              draft.stream);
        kf_print_scorecard(draft.stream, scorecard, true);
        kf_draft_commit(&draft);
    }
    const json_t *ours = json_object_get(json_object_get(scorecard, "overall"), "keyfit");
    bool missed = kf_number_at(ours, "caught") < kf_number_at(ours, "runs");
    json_decref(scorecard);
    return kf_exit_status(missed);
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
        &(kf_command){"scorecard", "", "Measure the fuzzer against the planted faults.", NULL,
                      "scorecard --faults my_faults --seeds 3", 0, 0, run_scorecard},
        &(kf_command){"cover", "PUZZLES", "Fuzz impl/, and print the branches taken.", NULL,
                      "cover 20000", 1, 1, run_cover},
        &(kf_command){"page", "RESULTS", "Write the page and charts in RESULTS.", NULL,
                      "page results", 1, 1, run_page},
        &(kf_command){"worst", "FOLDER", "Replace the worst puzzles in FOLDER that can be beaten.",
                      NULL, "worst results/worst", 1, 1, run_worst},
        &(kf_command){"prebuild", "FOLDER", "Build the implementations that an install carries.",
                      NULL, "prebuild plugins", 1, 1, run_prebuild},
        NULL,
    };
    return kf_dispatch("keyfit-dev serves the project's own recipes.", commands, argc, argv);
}
