#include "check/json.h"

#include "reference/reference.h"

#include <jansson.h>

static json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static void set_text(json_t *object, const char *name, const char *text) {
    if (text && *text) {
        json_object_set_new(object, name, json_text(text));
    }
}

static void set_number(json_t *object, const char *name, int number) {
    if (number) {
        json_object_set_new(object, name, json_integer(number));
    }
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

static void add_message(json_t *object, const kf_solution *solution, const kf_reply *reply) {
    kf_location location = kf_locate(solution, kf_line_named(solution, reply->message));
    g_autofree char *message = kf_reply_text(solution, reply);
    set_text(object, "message", message);
    set_number(object, "line", location.line);
    set_number(object, "cell", location.cell);
    set_number(object, "cell_line", location.line_in_cell);
}

static json_t *json_failure(const kf_solution *solution, const kf_counterexample *failure) {
    const kf_puzzle *puzzle = &failure->puzzle;
    kf_reply_kind said = failure->reply.kind;
    json_t *object =
        json_pack("{ss so so sb so}", "verdict", kf_verdict_name(failure->verdict), "key",
                  json_grid(&puzzle->key), "lock", json_grid(&puzzle->lock), "expected",
                  kf_reference(&puzzle->key, &puzzle->lock), "got",
                  kf_is_answer(said) ? json_boolean(said == KF_SAID_TRUE) : json_null());
    add_message(object, solution, &failure->reply);
    return object;
}

// Those that are drawn, and then the named cases that are not among them.
static json_t *json_failures(const kf_solution *solution, const kf_check_result *result) {
    json_t *list = json_array();
    for (int i = 0; i < result->failure_count; i++) {
        json_array_append_new(list, json_failure(solution, &result->failures[i]));
    }
    for (int i = 0; i < result->named_count; i++) {
        const kf_named_case *named = &result->named[i];
        if (!kf_is_fault(named->call.verdict)) {
            continue;
        }
        int index = 0;
        while (index < result->failure_count &&
               !kf_puzzle_equal(&result->failures[index].puzzle, &named->call.puzzle)) {
            index++;
        }
        if (index == result->failure_count) {
            index = (int)json_array_size(list);
            json_array_append_new(list, json_failure(solution, &named->call));
        }
        set_text(json_array_get(list, (size_t)index), "case", named->name);
    }
    return list;
}

static void add_first_failure(json_t *object, const kf_solution *solution,
                              const kf_check_result *result) {
    json_t *hints = json_array();
    for (int i = 0; i < result->hint_count; i++) {
        json_array_append_new(hints, json_string(result->hints[i].name));
    }
    json_object_update_new(object, json_failure(solution, &result->failures[0]));
    json_object_set_new(object, "confirmed", json_boolean(result->failures[0].confirmed));
    json_object_set_new(object, "hints", hints);
}

// JSON lets the control characters from U+007F to U+009F stand as they are, but a terminal acts on
// them.
static void put_json(const json_t *object) {
    g_autofree char *text = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(6));
    for (const unsigned char *at = (const unsigned char *)text; at && *at; at++) {
        if (*at == 0x7f) {
            fputs("\\u007f", stdout);
        } else if (*at == 0xc2 && at[1] < 0xa0) { // in UTF-8, the second byte is the code itself
            at++;
            printf("\\u%04x", *at);
        } else {
            putchar(*at);
        }
    }
    putchar('\n');
}

void kf_check_print_json(const kf_solution *solution, const kf_check_result *result) {
    json_t *notes = json_array();
    const char *names[KF_MOST_NOTES];
    for (int i = 0; i < kf_note_names(result, names); i++) {
        json_array_append_new(notes, json_string(names[i]));
    }
    json_auto_t *object = json_pack("{so ss so sI}", "file", json_text(solution->name), "verdict",
                                    kf_verdict_name(result->verdict), "notes", notes, "tried",
                                    (json_int_t)result->tried);
    set_number(object, "part", solution->part);
    if (kf_is_fault(result->verdict)) {
        add_first_failure(object, solution, result);
    } else {
        add_message(object, solution, &(kf_reply){.message = result->error});
    }
    json_object_set_new(object, "slowest", json_real(result->slowest[kf_slowest_size(result)]));
    set_text(object, "runtime", result->greeting.runtime);
    if (solution->optimised) {
        json_object_set_new(object, "sanitizers", json_boolean(solution->has_sanitizers));
    }
    g_autofree char *remarks = kf_remarks(solution, result);
    set_text(object, "remarks", remarks);
    json_t *skipped = json_array();
    for (int i = 0; i < result->named_count; i++) {
        if (result->named[i].call.verdict == KF_CHECK_SKIPPED) {
            json_array_append_new(skipped, json_string(result->named[i].name));
        }
    }
    json_object_set_new(object, "skipped", skipped);
    json_object_set_new(object, "failures", json_failures(solution, result));
    put_json(object);
}
