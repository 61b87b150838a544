#include "cli/commands.h"

#include "base/spawn.h"
#include "cli/shared_options.h"
#include "puzzle/draw.h"
#include "reference/reference.h"
#include "runner/guard.h"

static FILE *answers;

static void flush_answers(void) {
    kf_flush_to(answers);
}

typedef struct {
    const char *name, *path;
    bool explain, colour;
    bool answer; // to the last puzzle
} solver;

static bool solve(const kf_record *record, void *context) {
    solver *solving = context;
    const kf_puzzle *puzzle = &record->puzzle;
    solving->answer = kf_guarded_call(record);
    fputs(solving->answer ? "true\n" : "false\n", answers);
    if (solving->explain) {
        fputc('\n', answers);
        kf_draw(answers, puzzle, solving->colour);
        if (solving->answer != kf_reference(&puzzle->key, &puzzle->lock)) {
            fprintf(answers,
                    "\n%s is wrong here: its answer contradicts the drawing. The rule says %s.\n",
                    kf_word_to_paste(solving->name), solving->answer ? "false" : "true");
        }
        fputc('\n', answers);
    }
    return !ferror(answers);
}

// The reference takes fifty times as long as all else on a stored line, which cannot be misread. So
// there it is asked only if the build and the line disagree.
static void check_answer(const kf_record *record, void *context) {
    const solver *solving = context;
    if (!record->is_stored || record->opens != solving->answer) {
        kf_check_stated_answer(solving->path, record);
    }
}

static int run(const kf_command *command, int argc, char **argv) {
    solver solving = {.name = "kf_opens"};
    double timeout;
    const kf_option options[] = {
        {"--impl", "BUILD", "the build that answers (default: kf_opens)", .text = &solving.name},
        {"--explain", NULL, "draw the placement that opens the lock, or the closest one",
         .flag = &solving.explain},
        kf_timeout_option(&timeout),
        {0},
    };
    g_auto(kf_argv) again = {0};
    kf_argv_split(&again, "keyfit solve");
    kf_argv_extend(&again, &(kf_argv){argv, argc});
    int operands = kf_parse_options(command, options, argc, argv);
    answers = kf_guard(solving.name, timeout, &again);
    solving.path = operands ? argv[0] : NULL;
    solving.colour = kf_wants_colour(answers);
    kf_listener listener = {solve, check_answer, flush_answers, &solving};
    g_autofree char *error = kf_read_file_of_puzzles(solving.path, &listener);
    if (error) {
        kf_die("%s", error);
    }
    flush_answers();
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
