#include "check_report.h"

#include "checker.h"
#include "draw.h"
#include "encoding.h"
#include "process/crash_text.h"
#include "reference.h"
#include "write.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char *const verdict_names[] = {[KF_CHECK_PASS] = "pass",
                                            [KF_CHECK_WRONG] = "wrong",
                                            [KF_CHECK_CRASH] = "crash",
                                            [KF_CHECK_TIMEOUT] = "timeout",
                                            [KF_CHECK_ERROR] = "error"};

static bool expected(const kf_check_result *result) {
    return kf_reference(&result->puzzle.key, &result->puzzle.lock);
}

static kf_text message_of(const kf_solution *solution, const kf_check_result *result) {
    const kf_reply *reply = &result->reply;
    if (reply->kind == KF_SAID_OTHER) {
        return kf_format("it returned %.200s, which is neither true nor false",
                         reply->message.text);
    }
    kf_text message = {0};
    kf_append(&message, "%s%s",
              reply->while_loading && kf_check_failed(result) ? "in its top-level code, " : "",
              kf_in_users_terms(solution, reply->message.text).text);
    return message;
}

// Names and messages are the user's, and must not move the cursor.
static void put_text(const char *text, const char *line_break) {
    char *valid = kf_valid_utf8(text);
    kf_make_printable(valid, true);
    for (const char *at = valid; *at; at++) {
        fputs(*at == '\n' ? line_break : (char[]){*at, '\0'}, stdout);
    }
    free(valid);
}

static void print_pass(const kf_check_result *result) {
    printf("No fault showed in %s puzzles, from 3×3 to 20×20. That is evidence, not proof.\n",
           kf_commas(result->tried).text);
    if (result->no_hole) {
        puts("  Note (no_hole): it can say false for a lock with no holes. The rule says true, "
             "since\n"
             "  the key may lie wholly off the lock. The judge has accepted either answer.");
    }
    if (result->keeps_state) {
        puts("  Note (keeps_state): it can fail on a later call in one process, so something "
             "outlives\n"
             "  a call. The judge has accepted that. The puzzles counted were each a first call.");
    }
}

static void print_message(const kf_solution *solution, const kf_check_result *result) {
    put_text(message_of(solution, result).text, "\n  ");
    putchar('\n');
    int line = kf_line_named(solution, result->reply.message.text);
    bool is_quoted = result->verdict == KF_CHECK_ERROR && line > 0 && solution->language->compiled;
    if (line > 0 && !is_quoted) {
        printf("\n  line %d: ", line);
        put_text(kf_source_line(solution, line).text, "");
        putchar('\n');
    }
}

static void print_history(const kf_check_result *result) {
    const kf_puzzle *from = &result->first_found;
    const kf_puzzle *to = &result->puzzle;
    printf("The rule says %s. M = %d, N = %d", expected(result) ? "true" : "false", to->key.size,
           to->lock.size);
    if (from->key.size != to->key.size || from->lock.size != to->lock.size) {
        printf(", shrunk from M = %d, N = %d", from->key.size, from->lock.size);
    }
    puts(result->confirmed ? ". Confirmed in a fresh process." : ".");
    if (!result->confirmed && result->reply.kind != KF_USED_TIME && !result->reply.while_loading) {
        puts("A fresh process got it right, so the answer varies from run to run.");
    } else if (!result->fully_shrunk && to->lock.size > KF_MIN_SIZE) {
        puts("Shrinking stopped early, so a smaller puzzle may fail too.");
    }
    if (result->reply.optimised) {
        puts("Only the optimised build fails, which points to undefined behaviour.");
    }
    if (result->addresses.one_grid) {
        puts("One grid was passed as both key and lock.");
    }
    if (kf_has_odd_address(result->addresses)) {
        printf("It fails with the key %d bytes, and the lock %d, past a multiple of 64.\n",
               result->addresses.key_offset, result->addresses.lock_offset);
    }
    if (!kf_has_holes(to)) {
        puts("This lock has no holes. The judge has accepted true and false there, but it needs "
             "one.");
    }
}

static void print_failure(const kf_solution *solution, const kf_check_result *result) {
    if (kf_is_answer(result->reply.kind)) {
        printf("It says %s.\n", result->reply.kind == KF_SAID_TRUE ? "true" : "false");
    } else {
        fputs("On the puzzle below:\n  ", stdout);
        print_message(solution, result);
        putchar('\n');
    }
    print_history(result);
    putchar('\n');
    kf_draw(stdout, &result->puzzle, kf_wants_colour(stdout));
    putchar('\n');
    const char *brackets = solution->language ? solution->language->brackets : "[]";
    kf_write_literals(stdout, &result->puzzle, brackets);
    if (*brackets != '[') {
        puts("\nFor the judge's \"add a test case\" form:");
        kf_write_literals(stdout, &result->puzzle, "[]");
    }
    for (int i = 0; i < result->hint_count; i++) {
        printf("%sHint: %s.\n", i ? "" : "\n", result->hints[i].text);
    }
}

void kf_check_print(const kf_solution *solution, const kf_check_result *result) {
    put_text(solution->name, "?");
    printf(": %s. ", verdict_names[result->verdict]);
    if (result->verdict == KF_CHECK_PASS) {
        print_pass(result);
    } else if (kf_check_failed(result)) {
        print_failure(solution, result);
    } else {
        fputs("It cannot be checked:\n  ", stdout);
        print_message(solution, result);
    }
}

static json_t *json_text(const char *text) {
    char *valid = kf_valid_utf8(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

static json_t *json_grid(const kf_grid *grid) {
    json_t *rows = json_array();
    for (int row = 0; row < grid->size; row++) {
        json_t *cells = json_array();
        for (int column = 0; column < grid->size; column++) {
            json_array_append_new(cells, json_integer(grid->cell[row][column]));
        }
        json_array_append_new(rows, cells);
    }
    return rows;
}

static void add_failure(json_t *object, const kf_check_result *result) {
    kf_reply_kind said = result->reply.kind;
    json_t *hints = json_array();
    for (int i = 0; i < result->hint_count; i++) {
        json_array_append_new(hints, json_string(result->hints[i].name));
    }
    json_t *got = kf_is_answer(said) ? json_boolean(said == KF_SAID_TRUE) : json_null();
    json_object_update_new(
        object, json_pack("{so so sb so sb so}", "key", json_grid(&result->puzzle.key), "lock",
                          json_grid(&result->puzzle.lock), "expected", expected(result), "got", got,
                          "confirmed", result->confirmed, "hints", hints));
}

void kf_check_print_json(const kf_solution *solution, const kf_check_result *result) {
    json_t *notes = json_pack("[s* s*]", result->no_hole ? "no_hole" : NULL,
                              result->keeps_state ? "keeps_state" : NULL);
    json_t *object = json_pack("{so ss so sI}", "file", json_text(solution->name), "verdict",
                               verdict_names[result->verdict], "notes", notes, "tried",
                               (json_int_t)result->tried);
    if (kf_check_failed(result)) {
        add_failure(object, result);
    }
    if (result->reply.message.text[0]) {
        json_object_set_new(object, "message", json_text(message_of(solution, result).text));
    }
    int line = kf_line_named(solution, result->reply.message.text);
    if (line > 0) {
        json_object_set_new(object, "line", json_integer(line));
    }
    json_dumpf(object, stdout, JSON_COMPACT);
    putchar('\n');
    json_decref(object);
}

kf_table kf_check_table(void) {
    kf_table table = {.alignment = "llrl"};
    kf_cells(&table, "file|verdict|puzzles|finding");
    return table;
}

void kf_check_row(kf_table *table, const kf_solution *solution, const kf_check_result *result) {
    kf_text finding = {0};
    if (result->verdict == KF_CHECK_PASS) {
        kf_append(&finding, "%s%s%s", result->no_hole ? "no_hole" : "",
                  result->no_hole && result->keeps_state ? ", " : "",
                  result->keeps_state ? "keeps_state" : "");
    } else if (kf_check_failed(result)) {
        kf_append(&finding, "at M = %d, N = %d", result->puzzle.key.size, result->puzzle.lock.size);
    } else {
        const char *message = result->reply.message.text;
        kf_append(&finding, "%.*s", (int)strcspn(message, ":.\n"), message);
    }
    kf_cell(table, "%s", kf_as_utf8(solution->name).text);
    kf_cell(table, "%s", verdict_names[result->verdict]);
    kf_cell(table, "%s", result->tried ? kf_commas(result->tried).text : "");
    kf_cell(table, "%s", finding.text);
}

int kf_check_status(int status, const kf_check_result *result, bool strict) {
    if (result->verdict == KF_CHECK_ERROR) {
        return KF_EXIT_UNABLE;
    }
    bool fails = kf_check_failed(result) || (strict && (result->no_hole || result->keeps_state));
    return kf_max(status, fails ? KF_EXIT_WRONG : KF_EXIT_OK);
}
