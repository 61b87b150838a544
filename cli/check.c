#include "cli/check.h"

#include "check/check.h"
#include "check/json.h"
#include "check/report.h"
#include "check/sources/load.h"
#include "cli/commands.h"
#include "cli/shared_options.h"

#include <limits.h>
#include <string.h>

typedef struct {
    const kf_check_options *settings;
    bool strict, json;
    bool several; // solutions are checked, so a table sums them up
    kf_table table;
    int status;
} check_run;

static void check_one(check_run *run, kf_solution *solution) {
    kf_build_solution(solution);
    g_autofree kf_check_result *result = kf_check_solution(solution, run->settings, NULL);
    if (result->verdict == KF_CHECK_INTERRUPTED) {
        kf_note("interrupted, so %s has no verdict", kf_solution_label(solution));
        return;
    }
    if (run->json) {
        kf_check_print_json(solution, result);
    } else {
        kf_check_print(solution, result);
        fputs(run->several ? "\n" : "", stdout);
    }
    kf_flush_output();
    kf_check_row(&run->table, solution, result);
    run->status = kf_check_status(run->status, result, run->strict);
}

static void check_file(check_run *run, const char *path) {
    g_autoptr(GPtrArray) solutions = kf_read_solutions(path, run->settings->entry);
    run->several |= solutions->len > 1;
    for (guint i = 0; i < solutions->len && !kf_interrupted(); i++) {
        check_one(run, solutions->pdata[i]);
    }
}

int kf_run_check(kf_check_options settings, int argc, char **argv) {
    const kf_command *command = &kf_check_command;
    check_run run = {.settings = &settings, .table = kf_check_table()};
    const char *shell_command = NULL;
    const kf_option options[] = {
        {"--command", "CMD", "check a command that answers each line of JSON with true or false",
         .text = &shell_command},
        {"--entry", "NAME", "the function to call, if it is not named solution",
         .text = &settings.entry},
        {"--seconds", "S", "how long to search, for each solution (default: 8)",
         .number = &settings.seconds, .low = 0.01, .high = 86400},
        kf_solution_timeout_option(&settings.timeout),
        {"--seed", "N", "draw other puzzles (default: 1)", .count = &settings.seed},
        {"--strict", NULL, "exit with 1 on a note too", .flag = &run.strict},
        {"--json", NULL, "print a line of JSON for each solution", .flag = &run.json},
        {0},
    };
    int files = kf_parse_options(command, options, argc, argv);
    if ((files > 0) == (shell_command != NULL)) {
        kf_die("check expects FILE… or --command CMD%s. For example: keyfit %s",
               files ? ", not both" : "", command->example);
    }
    if (shell_command && !shell_command[strspn(shell_command, " \t\n")]) {
        kf_die("--command is empty; expected a command to run");
    }
    if (shell_command && settings.entry) {
        kf_die("--entry names a function in a file, so it cannot go with --command");
    }
    kf_vet_entry(settings.entry);
    kf_catch_interrupts();
    run.several = files > 1;
    if (shell_command) {
        kf_solution *solution = kf_solution_from_command(shell_command);
        check_one(&run, solution);
        kf_solution_free(solution);
    }
    for (int i = 0; i < files && !kf_interrupted(); i++) {
        check_file(&run, argv[i]);
    }
    if (run.several && !run.json) {
        kf_table_print(&run.table, stdout, false);
    }
    return run.status ? run.status : kf_exit_status(false);
}

static int run_command(const kf_command *command, int argc, char **argv) {
    (void)command;
    return kf_run_check((kf_check_options)KF_CHECK_DEFAULTS, argc, argv);
}

const kf_command kf_check_command = {
    .name = "check",
    .operands = "FILE…",
    .summary = "Find the smallest puzzle that your own solution gets wrong.",
    .details =
        "A file is Python, Java, C++, JavaScript or Kotlin with the judge's solution(key, lock),\n"
        "just as you saved it, or a Markdown post or Jupyter notebook that holds one. In C it\n"
        "defines bool solution(const kf_grid *key, const kf_grid *lock), from keyfit.h.\n"
        "The file is never written to. Its code runs with your rights.",
    .example = "check my_solution.py",
    .most = INT_MAX,
    .run = run_command,
};
