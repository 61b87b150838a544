#include "commands.h"

#include "check_report.h"
#include "shared_options.h"

#include <limits.h>
#include <string.h>

static int run(const kf_command *command, int argc, char **argv) {
    kf_check_options settings = KF_CHECK_DEFAULTS;
    const char *shell_command = NULL;
    bool strict = false;
    bool json = false;
    const kf_option options[] = {
        {"--command", "CMD", "check a command that answers each line of JSON with true or false",
         .text = &shell_command},
        {"--seconds", "S", "how long to search, for each file (default: 8)",
         .number = &settings.seconds, .low = 0.01, .high = 86400},
        kf_solution_timeout_option(&settings.timeout),
        {"--seed", "N", "draw other puzzles (default: 1)", .count = &settings.seed},
        {"--strict", NULL, "exit with 1 on a note too", .flag = &strict},
        {"--json", NULL, "print a line of JSON for each file", .flag = &json},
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
    kf_catch_interrupts();
    kf_table table = kf_check_table();
    int status = KF_EXIT_OK;
    for (int i = 0; i < kf_max(files, 1) && !kf_interrupted(); i++) {
        kf_solution solution = shell_command ? kf_solution_from_command(shell_command)
                                             : kf_solution_from_file(argv[i]);
        kf_check_result result = kf_check_solution(&solution, &settings);
        if (result.verdict == KF_CHECK_INTERRUPTED) {
            kf_note("interrupted, so %s has no verdict", solution.name);
        } else {
            (json ? kf_check_print_json : kf_check_print)(&solution, &result);
            fputs(files > 1 && !json ? "\n" : "", stdout);
            kf_flush_output();
            kf_check_row(&table, &solution, &result);
            status = kf_check_status(status, &result, strict);
        }
        kf_solution_free(&solution);
    }
    if (files > 1 && !json) {
        kf_table_print(&table, stdout, false);
    }
    return status ? status : kf_exit_status(false);
}

const kf_command kf_check_command = {
    .name = "check",
    .operands = "FILE…",
    .summary = "Find the smallest puzzle that your own solution gets wrong.",
    .details =
        "A file is C, C++, Java, Python or JavaScript with the judge's solution(key, lock),\n"
        "just as you saved it. It is never written to. Its code runs with your rights.",
    .example = "check my_solution.py",
    .most = INT_MAX,
    .run = run,
};
