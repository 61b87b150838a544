// Running bench and compare on a simulated clock, and reading what they print with --json.
#ifndef KF_TEST_RESULTS_H
#define KF_TEST_RESULTS_H

#include "tests/ideas.h"

#include "base/json.h"

#include <glib.h>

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
    g_autofree char *copy = g_strdup(path);
    for (char *rest = copy; rest;) {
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

// The implementation of that name, in a line of bench.
static inline const json_t *row_named(const json_t *line, const char *name) {
    size_t index;
    const json_t *row;
    json_array_foreach(at(line, "implementations"), index, row) {
        if (strcmp(string(row, "name"), name) == 0) {
            return row;
        }
    }
    fail_msg("no row is named %s", name);
    return NULL;
}

static inline const char *file_in(const char *folder, const char *name) {
    return text_of(kf_intern("%s/%s", folder, name));
}

// What a run with `--report FOLDER` stored there, as lines_of gives it.
static inline json_t *lines_in(const char *folder, const char *name) {
    return lines_of((outcome){.out = file_in(folder, name)});
}

// With a space for each end of a line, since a terminal's sentences are wrapped.
static inline const char *unwrapped(const char *text) {
    return g_strdelimit(g_strdup(text), "\n", ' ');
}

// A setup function. The commands that follow time by tests/simulated_clock.c, on which a build's
// call takes what it says that it does.
static inline int simulate_the_clock(void **state) {
    setenv("LD_PRELOAD", kf_prefix_path("libsimulated_clock.so"), 1);
    return start_afresh(state);
}

static inline int restore_the_clock(__attribute__((unused)) void **state) {
    return unsetenv("LD_PRELOAD");
}

#define SIMULATED_TEST(name)                                                                       \
    cmocka_unit_test_setup_teardown(name, simulate_the_clock, restore_the_clock)

// The build of that name in tests/spenders.c.
static inline const char *spender(const char *name) {
    static const char *folder;
    static char *bytes;
    static size_t length;
    if (!folder) {
        folder = kf_intern("%s/spenders", fresh_folder());
        const char *all = kf_prefix_path("tests/spenders.so");
        assert_true(g_file_get_contents(all, &bytes, &length, NULL));
    }
    const char *file = kf_intern("%s.so", name);
    const char *path = kf_intern("%s/%s", folder, file);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? path : write_bytes(folder, file, bytes, length);
}

// Where a test needs a source: a right check that runs `statements`, in which spend(NS) moves the
// simulated clock.
static inline const char *drop_spender(const char *name, const char *statements) {
    const char *declared =
        kf_intern("extern void spend(int64_t) __attribute__((weak)); %s", statements);
    return drop_idea(fresh_folder(), name, declared);
}

// Few puzzles, which are listed at once. A large family takes half a second.
#define FEW "--family", "late_hole", "--size", "9"

#define assert_within(value, expected, share)                                                      \
    assert_double_equal(value, expected, (share) * (expected))

#endif
