#include "cli/commands.h"

#include "base/spawn.h"
#include "cli/shared_options.h"
#include "runner/solve.h"

static int run(const kf_command *command, int argc, char **argv) {
    kf_solve_options solve = {.build = "kf_opens"};
    const kf_option options[] = {
        {"--impl", "BUILD", "the build that answers (default: kf_opens)", .text = &solve.build},
        {"--explain", NULL, "draw the placement that opens the lock, or the closest one",
         .flag = &solve.explain},
        kf_timeout_option(&solve.timeout),
        {0},
    };
    // Parsing moves the words, so they are copied first.
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    kf_add_words(words, "keyfit solve");
    g_strv_builder_addv(words, (const char **)argv);
    g_auto(GStrv) again = g_strv_builder_end(words);
    solve.path = kf_parse_options(command, options, argc, argv) ? argv[0] : NULL;
    kf_solve(&solve, again);
    return KF_EXIT_OK;
}

const kf_command kf_solve_command = {
    .name = "solve",
    .operands = "[FILE]",
    .summary = "Print true or false for each puzzle in a file or on standard input.",
    .details =
        "A puzzle is a line of JSON, {\"key\":[[…]],\"lock\":[[…]]}, or pasted text: a call,\n"
        "the problem's table, rows of digits, or a drawing. docs/puzzles.md lists the forms.",
    .example = "solve --explain puzzle.txt",
    .most = 1,
    .run = run,
};
