// Solutions for the tests of check and race: those in tests/solutions/ are right, and each test
// edits one into the form or the fault that it is about.
#ifndef KF_TEST_SOLUTION_FILES_H
#define KF_TEST_SOLUTION_FILES_H

#include "tests/support.h"

#include "check/check.h"
#include "check/json.h"
#include "check/languages/program.h"
#include "check/languages/runtime.h"
#include "check/report.h"
#include "check/sources/load.h"
#include "cli/check.h"
#include "plugin/fetch.h"
#include "reference/reference.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// What a call takes on the simulated clock: as N⁴, like the usual solution.
static inline double usual_seconds(const kf_puzzle *puzzle) {
    return 0.002 + 0.03 * pow(puzzle->lock.size / 20.0, 4);
}

// The longer a call is taken to be, the fewer are made. At this pace each named case is still tried
// both ways, but there is no time for much else.
static inline double a_quarter_second(const kf_puzzle *puzzle) {
    (void)puzzle;
    return 0.25;
}

// At this one a failure is found and confirmed, but hardly shrunk or studied.
static inline double a_second(const kf_puzzle *puzzle) {
    (void)puzzle;
    return 1;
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

// The Python of pixi.toml is the same everywhere.
__attribute__((constructor)) static void prefer_fetched_python(void) {
    const char *python = kf_fetch("python", "python3");
    const char *folder = fresh_folder();
    if (python && symlink(python, kf_intern("%s/python3", folder)) == 0) {
        setenv("PATH", kf_intern("%s:%s", folder, getenv("PATH")), 1);
    }
}

// A process looks for each tool once, so doing that here spares each child.
static inline void find_tool_for(const char *path) {
    if (kf_is_source(kf_language_of(path))) {
        kf_find_program_compiler(kf_language_of(path));
    } else if (g_str_has_suffix(path, ".py")) {
        kf_find_python(false);
    } else if (g_str_has_suffix(path, ".js")) {
        kf_find_node();
    }
}

// Runs `keyfit check` in a child, on a simulated clock. What it finds then depends on the seed and
// on `seconds`, and not on the machine. A test of real time runs the program, with `keyfit`.
static inline outcome check_on_clock(double (*seconds)(const kf_puzzle *), const char **words) {
    clocked_check wanted = {.seconds = seconds, .words = words};
    for (; words[wanted.count]; wanted.count++) {
        find_tool_for(words[wanted.count]);
    }
    return run_in_child(NULL, run_clocked_check, &wanted);
}

#define check_taking(seconds, ...) check_on_clock(seconds, (const char *[]){__VA_ARGS__, NULL})
#define check(...) check_taking(usual_seconds, __VA_ARGS__)
#define check_to_pass(...) check_taking(a_quarter_second, "--seconds", "0.01", __VA_ARGS__)
#define check_to_fail(...) check_taking(a_second, "--seconds", "0.01", __VA_ARGS__)

// For a file that is checked several times, since a build may cost far more than a check.
static inline kf_solution *built(const char *path) {
    kf_solution *solution = kf_read_solutions(path, NULL)->pdata[0];
    kf_build_solution(solution);
    return solution;
}

typedef struct {
    kf_solution *solution;
    kf_check_options options;
} built_check;

static inline int run_built_check(const void *context) {
    const built_check *wanted = context;
    kf_check_result *result = kf_check_solution(wanted->solution, &wanted->options, NULL);
    kf_check_print_json(wanted->solution, result);
    kf_flush_output();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    kf_check_print(wanted->solution, result);
    return kf_check_status(KF_EXIT_OK, result, false);
}

// The solution finds `fault` in $FAULT. The outcome's `out` is the JSON, and its `err` the text.
static inline outcome check_with(kf_solution *solution, const char *fault,
                                 kf_check_options options) {
    built_check wanted = {.solution = solution, .options = options};
    wanted.options.seed = 1;
    wanted.options.seconds = options.seconds > 0 ? options.seconds : 0.05;
    wanted.options.simulated_seconds =
        options.simulated_seconds ? options.simulated_seconds : usual_seconds;
    setenv("FAULT", fault, 1);
    return run_in_child(NULL, run_built_check, &wanted);
}

#define check_built(solution, fault, ...)                                                          \
    check_with(solution, fault, (kf_check_options){.entry = NULL, __VA_ARGS__})

// A solution that costs next to nothing to start, to isolate and to call.
static inline kf_solution *stand_in(void) {
    static kf_solution *solution;
    if (!solution) {
        solution = kf_solution_new("stand_in", NULL);
        solution->program = g_strdupv(KF_WORDS(kf_prefix_path("tests/stand_in")));
    }
    return solution;
}

static inline const char *right(const char *ending) {
    return text_of(kf_intern("tests/solutions/right.%s", ending));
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
    return write_file(fresh_folder(), name, source);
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

// `notes` is the JSON list.
static inline void assert_passed(outcome result, const char *notes) {
    json_decref(report_of(result, 0, "pass"));
    assert_has(result.out, kf_intern("\"notes\":%s", notes));
}

// The named cases are always tried, however short the search.
static inline void passes(const char *path, const char *notes) {
    assert_passed(check_to_pass("--json", path), notes);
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
    return (failure){.puzzle = puzzle, .json = result.out};
}

// For a fault that a small named case shows.
static inline failure fails_at_once(const char *path, const char *verdict) {
    return failure_in(check_to_fail("--json", path), verdict);
}

// One of the files on which people got stuck.
static inline const char *stuck(const char *name) {
    return kf_intern("tests/solutions/stuck/%s", name);
}

static inline void is_refused(const char *path, const char *cause) {
    outcome result = check_to_fail("--json", path);
    json_decref(report_of(result, 2, "error"));
    assert_has(result.out, cause);
}

#endif
