#include "check/report.h"

#include "check/options.h"
#include "check/puzzles.h"
#include "puzzle/draw.h"
#include "puzzle/write.h"
#include "reference/reference.h"

#include <stdlib.h>
#include <string.h>

// Names and messages are the user's, and must not move the cursor.
static void put_text(const char *text, const char *line_break) {
    g_autoptr(GString) shown = g_string_new_take(g_utf8_make_valid(text, -1));
    kf_make_printable(shown->str, true);
    g_string_replace(shown, "\n", line_break, 0);
    fputs(shown->str, stdout);
}

// Our own prose, broken into lines. All but the first are indented.
static void put_paragraph(const char *text) {
    enum { WIDTH = 100 };
    for (const char *space; strlen(text) > WIDTH && (space = memrchr(text, ' ', WIDTH));) {
        printf("%.*s\n  ", (int)(space - text), text);
        text = space + 1;
    }
    puts(text);
}

static kf_word seconds_text(double seconds) {
    return kf_duration(seconds * 1e9);
}

static void print_source_line(const kf_solution *solution, int line) {
    kf_location location = kf_locate(solution, line);
    if (location.cell) {
        printf("cell %d, line %d: ", location.cell, location.line_in_cell);
    } else {
        printf("line %d: ", location.line);
    }
    g_autofree char *code = kf_source_line(solution, line);
    put_text(code, "");
    putchar('\n');
}

static void print_slow(const kf_solution *solution, const kf_check_result *result) {
    printf("Note (slow): a 20×20 puzzle may take it %s or more, and the judge's usual limit is %g "
           "s.\n",
           seconds_text(result->expected_at_largest).text, KF_JUDGE_SECONDS);
    kf_table table = {.alignment = "rr"};
    kf_cells(&table, "N|slowest call");
    double longest = 0;
    for (int size = KF_MIN_SIZE; size <= KF_MAX_SIZE; size++) {
        if (result->slowest[size] > longest) { // the other sizes met only easy puzzles
            longest = result->slowest[size];
            kf_cell(&table, "%d", size);
            kf_cell(&table, "%s%s", result->cut_off[size] ? "over " : "",
                    seconds_text(longest).text);
        }
    }
    kf_table_print(&table, stdout, false);
    char *rest = (char *)result->hottest;
    if (!rest || !*rest) {
        return;
    }
    puts("  Where the time goes:");
    for (long line = strtol(rest, &rest, 10); line > 0; line = strtol(rest, &rest, 10)) {
        printf("  %3ld%%  ", strtol(rest, &rest, 10));
        print_source_line(solution, (int)line);
    }
}

static void print_pass(const kf_solution *solution, const kf_check_result *result) {
    int largest = result->largest_answered;
    printf("No fault showed in %s puzzles, from 3×3 to %d×%d. That is evidence, not proof.\n",
           kf_commas(result->tried).text, largest, largest);
    if (result->no_hole) {
        put_paragraph("Note (no_hole): it says false for a lock with no holes if all four corners "
                      "of the key are bumps. The rule says true, since the key may lie wholly off "
                      "the lock. The judge has accepted "
                      "solutions that miss only this case.");
    }
    if (result->keeps_state) {
        put_paragraph(
            "Note (keeps_state): it can fail on a later call in one process, so something outlives "
            "a call. The judge has accepted that. The puzzles counted were each a first call.");
    }
    if (result->slow) {
        print_slow(solution, result);
    }
}

static void print_message(const kf_solution *solution, const kf_reply *reply, bool quotes_source) {
    g_autofree char *message = kf_reply_text(solution, reply);
    put_text(message, "\n  ");
    putchar('\n');
    int line = kf_line_named(solution, reply->message);
    if (line > 0 && !quotes_source) {
        fputs("\n  ", stdout);
        print_source_line(solution, line);
    }
}

static void print_circumstances(const kf_counterexample *failure) {
    const kf_puzzle *puzzle = &failure->puzzle;
    printf("The rule says %s. M = %d, N = %d",
           kf_reference(&puzzle->key, &puzzle->lock) ? "true" : "false", puzzle->key.size,
           puzzle->lock.size);
    if (failure->first_key_size != puzzle->key.size ||
        failure->first_lock_size != puzzle->lock.size) {
        printf(", shrunk from M = %d, N = %d", failure->first_key_size, failure->first_lock_size);
    }
    puts(failure->confirmed ? ". Confirmed in a fresh process." : ".");
    if (!failure->confirmed && failure->verdict != KF_CHECK_TIMEOUT &&
        !failure->reply.while_loading) {
        puts("A fresh process did not repeat it, so the answer may vary from run to run.");
    } else if (!failure->fully_shrunk && puzzle->lock.size > KF_MIN_SIZE) {
        puts("Shrinking stopped early, so a smaller puzzle may fail too.");
    }
    if (failure->reply.optimised) {
        puts("Only the optimised build fails, which points to undefined behaviour.");
    }
    if (failure->offsets.one_grid) {
        puts("One grid was passed as both key and lock.");
    }
    if (failure->offsets.key_offset || failure->offsets.lock_offset) {
        printf("It fails with the key %d bytes, and the lock %d, past a multiple of 64.\n",
               failure->offsets.one_grid ? failure->offsets.lock_offset
                                         : failure->offsets.key_offset,
               failure->offsets.lock_offset);
    }
    if (!kf_has_holes(puzzle)) {
        puts("This lock has no holes, so the answer must be true: the key may lie wholly off it.\n"
             "Authors report that the judge's tests 2, 4 and 12 are such locks.");
    }
}

static void print_failure(const kf_solution *solution, const kf_counterexample *failure) {
    if (kf_is_answer(failure->reply.kind)) {
        printf("It says %s.\n", failure->reply.kind == KF_SAID_TRUE ? "true" : "false");
    } else {
        fputs("On the puzzle below:\n  ", stdout);
        print_message(solution, &failure->reply, false);
        putchar('\n');
    }
    print_circumstances(failure);
    putchar('\n');
    kf_draw(stdout, &failure->puzzle, kf_wants_colour(stdout));
    putchar('\n');
    const char *brackets = solution->language ? solution->language->brackets : "[]";
    kf_write_literals(stdout, &failure->puzzle, brackets);
    if (*brackets != '[') {
        puts("\nFor the judge's \"add a test case\" form:");
        kf_write_literals(stdout, &failure->puzzle, "[]");
    }
    putchar('\n');
}

static void print_failing_cases(const kf_check_result *result) {
    static const char *const outcomes[] = {
        [KF_SAID_FALSE] = "says false",         [KF_SAID_TRUE] = "says true",
        [KF_SAID_OTHER] = "says neither",       [KF_DIED] = "crashes",
        [KF_USED_MEMORY] = "out of memory",     [KF_USED_TIME] = "no answer",
        [KF_USED_OUTPUT] = "prints without end"};
    int listed = 0;
    for (int i = 0; i < result->named_count; i++) {
        const kf_named_case *named = &result->named[i];
        if (kf_is_fault(named->call.verdict)) {
            if (listed++ == 0) {
                puts("Named cases that it fails:");
            }
            printf("  %s (%s)\n", named->name, outcomes[named->call.reply.kind]);
        }
    }
    if (listed) {
        putchar('\n');
    }
}

static void print_failures(const kf_solution *solution, const kf_check_result *result) {
    for (int i = 0; i < result->failure_count; i++) {
        if (i > 0) {
            printf("It fails in %s way too: %s. ", i == 1 ? "a second" : "a third",
                   kf_verdict_name(result->failures[i].verdict));
        }
        print_failure(solution, &result->failures[i]);
    }
    print_failing_cases(result);
    for (int i = 0; i < result->hint_count; i++) {
        const char *text = result->hints[i].text;
        bool has_stop = g_str_has_suffix(text, ".") || g_str_has_suffix(text, "?");
        g_autofree char *hint = g_strconcat("Hint: ", text, has_stop ? "" : ".", NULL);
        put_paragraph(hint);
    }
    if (result->verdict == KF_CHECK_WRONG) {
        puts("The judge's tests can miss a real fault, so it may have accepted this solution.");
    }
}

static void print_footer(const kf_solution *solution, const kf_check_result *result) {
    int listed = 0;
    for (int i = 0; i < result->named_count; i++) {
        if (result->named[i].call.verdict == KF_CHECK_SKIPPED) {
            if (listed++ == 0) {
                puts("Named cases that were skipped, since they would take too long:");
            }
            printf("  %s\n", result->named[i].name);
        }
    }
    g_autofree char *remarks = kf_remarks(solution, result);
    if (*remarks) {
        put_text(remarks, "\n");
        putchar('\n');
    }
    int size = kf_slowest_size(result);
    const char *runtime = result->greeting.runtime;
    if (size) {
        printf("Its slowest call %s %s, at N = %d.%s",
               result->cut_off[size] ? "was cut off after" : "took",
               seconds_text(result->slowest[size]).text, size, runtime ? " " : "\n");
    }
    if (runtime) {
        fputs("It was run with ", stdout);
        put_text(runtime, "");
        puts(".");
    }
}

void kf_check_print(const kf_solution *solution, const kf_check_result *result) {
    put_text(kf_solution_label(solution), "?");
    printf(": %s. ", kf_verdict_name(result->verdict));
    if (result->verdict == KF_CHECK_PASS) {
        print_pass(solution, result);
    } else if (kf_is_fault(result->verdict)) {
        print_failures(solution, result);
    } else {
        fputs("It cannot be checked:\n  ", stdout);
        print_message(solution, &(kf_reply){.message = result->error},
                      solution->language && solution->language->compiled);
    }
    print_footer(solution, result);
}

kf_table kf_check_table(void) {
    kf_table table = {.alignment = "llrrl"};
    kf_cells(&table, "file|verdict|puzzles|slowest|finding");
    return table;
}

void kf_check_row(kf_table *table, const kf_solution *solution, const kf_check_result *result) {
    g_autoptr(GString) finding = g_string_new(NULL);
    const char *notes[KF_MOST_NOTES];
    for (int i = 0; i < kf_note_names(result, notes); i++) {
        kf_list_item(finding, notes[i]);
    }
    if (kf_is_fault(result->verdict)) {
        const kf_puzzle *puzzle = &result->failures[0].puzzle;
        g_string_printf(finding, "at M = %d, N = %d", puzzle->key.size, puzzle->lock.size);
        for (int i = 0; i < result->hint_count; i++) {
            g_string_append_printf(finding, "%s%s", i ? ", " : ": ", result->hints[i].name);
        }
    } else if (result->error) {
        g_string_append_len(finding, result->error, (gssize)strcspn(result->error, ":.\n"));
    }
    int size = kf_slowest_size(result);
    g_autofree char *label = g_utf8_make_valid(kf_solution_label(solution), -1);
    kf_cell(table, "%s", label);
    kf_cell(table, "%s", kf_verdict_name(result->verdict));
    kf_cell(table, "%s", result->tried ? kf_commas(result->tried).text : "");
    kf_cell(table, "%s", size ? seconds_text(result->slowest[size]).text : "");
    kf_cell(table, "%s", finding->str);
}
