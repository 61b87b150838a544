#include "cli/check.h"

#include "check/check.h"
#include "check/check_json.h"
#include "check/check_report.h"
#include "check/sources/load.h"
#include "cli/commands.h"
#include "cli/shared_options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    kf_check_options settings;
    bool strict, json;
    bool several; // solutions are checked, so a table sums them up
    kf_table table;
    int status;
} check_run;

static void check_one(check_run *s, kf_solution *solution) {
    kf_build_solution(solution);
    kf_check_result *result = kf_check_solution(solution, &s->settings);
    if (result->verdict == KF_CHECK_INTERRUPTED) {
        kf_note("interrupted, so %s has no verdict", kf_solution_label(solution).text);
    } else {
        if (s->json) {
            kf_check_print_json(solution, result);
        } else {
            kf_check_print(solution, result);
            if (s->several) {
                putchar('\n');
            }
        }
        kf_flush_output();
        kf_check_row(&s->table, solution, result);
        s->status = kf_check_status(s->status, result, s->strict);
    }
    free(result);
}

static void check_file(check_run *s, const char *path) {
    int count = 0;
    kf_solution *solutions = kf_read_solutions(path, s->settings.entry, &count);
    s->several |= count > 1;
    for (int i = 0; i < count; i++) {
        if (!kf_interrupted()) {
            check_one(s, &solutions[i]);
        }
        kf_solution_free(&solutions[i]);
    }
    free(solutions);
}

int kf_run_check(kf_check_options defaults, int argc, char **argv) {
    const kf_command *command = &kf_check_command;
    check_run s = {.settings = defaults, .table = kf_check_table()};
    const char *shell_command = NULL;
    const kf_option options[] = {
        {"--command", "CMD", "check a command that answers each line of JSON with true or false",
         .text = &shell_command},
        {"--entry", "NAME", "the function to call, if it is not named solution",
         .text = &s.settings.entry},
        {"--seconds", "S", "how long to search, for each solution (default: 8)",
         .number = &s.settings.seconds, .low = 0.01, .high = 86400},
        kf_solution_timeout_option(&s.settings.timeout),
        {"--seed", "N", "draw other puzzles (default: 1)", .count = &s.settings.seed},
        {"--strict", NULL, "exit with 1 on a note too", .flag = &s.strict},
        {"--json", NULL, "print a line of JSON for each solution", .flag = &s.json},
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
    if (shell_command && s.settings.entry) {
        kf_die("--entry names a function in a file, so it cannot go with --command");
    }
    kf_vet_entry(s.settings.entry);
    kf_catch_interrupts();
    s.several = files > 1;
    if (shell_command) {
        kf_solution solution = kf_solution_from_command(shell_command);
        check_one(&s, &solution);
        kf_solution_free(&solution);
    }
    for (int i = 0; i < files && !kf_interrupted(); i++) {
        check_file(&s, argv[i]);
    }
    if (s.several && !s.json) {
        kf_table_print(&s.table, stdout, false);
    }
    return s.status ? s.status : kf_exit_status(false);
}

static int run(const kf_command *command, int argc, char **argv) {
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
    .run = run,
};
