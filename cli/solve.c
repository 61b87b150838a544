#include "cli/commands.h"

#include "base/cleanup.h"
#include "cli/shared_options.h"
#include "puzzle/draw.h"
#include "reference/reference.h"
#include "runner/guard.h"

static FILE *answers;

static void flush_answers(void) {
    kf_flush_to(answers);
}

static int run(const kf_command *command, int argc, char **argv) {
    const char *name = "kf_opens";
    bool explain = false;
    double timeout;
    const kf_option options[] = {
        {"--impl", "BUILD", "the build that answers (default: kf_opens)", .text = &name},
        {"--explain", NULL, "draw the placement that opens the lock, or the closest one",
         .flag = &explain},
        kf_timeout_option(&timeout),
        {0},
    };
    g_auto(kf_argv) again = {0};
    kf_argv_split(&again, "keyfit solve");
    kf_argv_extend(&again, &(kf_argv){argv, argc});
    int operands = kf_parse_options(command, options, argc, argv);
    answers = kf_guard(name, timeout, &again);
    kf_input input = kf_input_open(operands ? argv[0] : NULL);
    kf_reader_converse(input.reader, flush_answers);
    bool colour = kf_wants_colour(answers);
    kf_record record;
    while (!ferror(answers) && kf_input_next(&input, &record)) {
        bool answer = kf_guarded_call(&record);
        fputs(answer ? "true\n" : "false\n", answers);
        if (explain) {
            fputc('\n', answers);
            kf_draw(answers, &record.puzzle, colour);
            if (answer != kf_reference(&record.puzzle.key, &record.puzzle.lock)) {
                fprintf(
                    answers,
                    "\n%s is wrong here: its answer contradicts the drawing. The rule says %s.\n",
                    kf_word_to_paste(name).text, answer ? "false" : "true");
            }
            fputc('\n', answers);
        }
    }
    kf_input_close(&input);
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
