// Solutions for the tests of check and race: those in tests/solutions/ are right, and each test
// edits one into the form or the fault that it is about.
#ifndef KF_TEST_SOLUTION_FILES_H
#define KF_TEST_SOLUTION_FILES_H

#include "tests/support.h"

#include "adapter/program.h"
#include "cli/check.h"
#include "reference/reference.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// What a call takes on the simulated clock: as N⁴, like the usual solution.
static inline double usual_seconds(const kf_puzzle *puzzle) {
    return 0.002 + 0.03 * pow(puzzle->lock.size / 20.0, 4);
}

typedef struct {
    double (*seconds)(const kf_puzzle *);
    int count;
    const char **words;
} clocked_check;

static inline int run_clocked_check(const void *context) {
    const clocked_check *wanted = context;
    kf_check_options options = KF_CHECK_DEFAULTS;
    options.simulated_seconds = wanted->seconds;
    return kf_run_check(options, wanted->count, (char **)wanted->words);
}

// Runs `keyfit check` in a child, on a simulated clock. What it finds then depends on the seed and
// on `seconds`, and not on the machine. A test of real time runs the program, with `keyfit`.
static inline outcome check_on_clock(double (*seconds)(const kf_puzzle *), const char **words) {
    int count = 0;
    for (; words[count]; count++) {
        // A process tries its compiler's sanitizers once, so doing that here spares each child.
        kf_language_kind language = kf_language_of(words[count]);
        if (kf_is_source(language)) {
            kf_find_program_compiler(language);
        }
    }
    return run_in_child(NULL, run_clocked_check, &(clocked_check){seconds, count, words});
}

#define check_taking(seconds, ...) check_on_clock(seconds, (const char *[]){__VA_ARGS__, NULL})
#define check(...) check_taking(usual_seconds, __VA_ARGS__)

static inline const char *right(const char *ending) {
    char *source = kf_read_file(kf_intern("tests/solutions/right.%s", ending), NULL);
    assert_non_null(source);
    const char *text = kf_intern("%s", source);
    free(source);
    return text;
}

static inline const char *edited(const char *source, const char *old, const char *replacement) {
    const char *at = strstr(source, old);
    assert_non_null(at);
    return kf_intern("%.*s%s%s", (int)(at - source), source, replacement, at + strlen(old));
}

static inline const char *between(const char *before, const char *source, const char *after) {
    return kf_intern("%s%s%s", before, source, after);
}

// The right Python solution, with these lines at the start of its function.
static inline const char *python_with(const char *lines) {
    return edited(right("py"), "    holes =", kf_intern("%s\n    holes =", lines));
}

// A condition in Python, for a fault that would be costly to meet on every puzzle.
#define IS_THE_EXAMPLE "(key, lock) == ([[0,0,0],[1,0,0],[0,1,1]], [[1,1,1],[1,1,0],[1,0,1]])"

// In a folder of its own.
static inline const char *saved(const char *name, const char *source) {
    return write_file(kf_scratch_folder(), name, source);
}

static inline json_t *report_of(outcome result, int status, const char *verdict) {
    assert_status(result, status);
    assert_has(result.out, kf_intern("\"verdict\":\"%s\"", verdict));
    json_t *report = json_loads(result.out, 0, NULL);
    assert_non_null(report);
    assert_string_equal(json_string_value(json_object_get(report, "verdict")), verdict);
    return report;
}

static inline kf_grid grid_in(const json_t *report, const char *name) {
    const json_t *rows = json_object_get(report, name);
    kf_grid grid = {.size = (int)json_array_size(rows)};
    for (size_t row = 0; row < json_array_size(rows); row++) {
        for (size_t column = 0; column < json_array_size(rows); column++) {
            const json_t *cell = json_array_get(json_array_get(rows, row), column);
            grid.cell[row][column] = (uint8_t)json_integer_value(cell);
        }
    }
    return grid;
}

// `notes` is the JSON list. The named cases are always tried, however short the search.
static inline void passes(const char *path, const char *notes) {
    outcome result = check("--json", "--seconds", "0.05", path);
    json_decref(report_of(result, 0, "pass"));
    assert_has(result.out, kf_intern("\"notes\":%s", notes));
}

typedef struct {
    kf_puzzle puzzle;
    const char *json;
} failure;

static inline failure failure_in(outcome result, const char *verdict) {
    json_t *report = report_of(result, 1, verdict);
    kf_puzzle puzzle = {grid_in(report, "key"), grid_in(report, "lock")};
    assert_null(kf_invalid(&puzzle.key, &puzzle.lock));
    bool opens = kf_reference(&puzzle.key, &puzzle.lock);
    assert_ptr_equal(json_object_get(report, "expected"), json_boolean(opens));
    assert_non_null(json_object_get(report, "got"));
    assert_ptr_not_equal(json_object_get(report, "got"), json_boolean(opens));
    json_decref(report);
    return (failure){puzzle, result.out};
}

// The search ends at the fault, so its length matters only if the fault is missed.
static inline failure fails(const char *path, const char *verdict) {
    return failure_in(check("--json", "--seconds", "60", path), verdict);
}

// For a fault that a named, timed or listed puzzle shows, so that the search can be short.
static inline failure fails_at_once(const char *path, const char *verdict) {
    return failure_in(check("--json", "--seconds", "0.05", path), verdict);
}

// One of the files on which people got stuck.
static inline const char *stuck(const char *name) {
    return kf_intern("tests/solutions/stuck/%s", name);
}

static inline void is_refused(const char *path, const char *cause) {
    outcome result = check("--json", path);
    json_decref(report_of(result, 2, "error"));
    assert_has(result.out, cause);
}

#endif
