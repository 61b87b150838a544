// Reading what bench and compare print with --json.
#ifndef KF_TEST_RESULTS_H
#define KF_TEST_RESULTS_H

#include "ideas.h"

#include "json.h"

// An array with an object for each line. It lives until the program ends.
static inline json_t *lines_of(outcome result) {
    json_t *lines = json_array();
    for (const char *line = result.out; *line; line += strcspn(line, "\n") + 1) {
        json_t *object = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        assert_non_null(object);
        json_array_append_new(lines, object);
    }
    return lines;
}

// The member at a path such as "0.families.sparse.ns"; NULL if there is none.
static inline const json_t *at(const json_t *value, const char *path) {
    kf_text copy = kf_format("%s", path);
    for (char *rest = copy.text; rest;) {
        const char *step = strsep(&rest, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(step, NULL, 10))
                                     : json_object_get(value, step);
    }
    return value;
}

static inline double number(const json_t *value, const char *path) {
    assert_true(json_is_number(at(value, path)));
    return json_number_value(at(value, path));
}

static inline const char *string(const json_t *value, const char *path) {
    assert_true(json_is_string(at(value, path)));
    return json_string_value(at(value, path));
}

// Statements for drop_idea that take some tens of microseconds: a thousand times what kf_opens
// does, so that no noise can turn a verdict.
#define DAWDLE "for (volatile int i = 0; i < 60000; i++) {}"

#endif
