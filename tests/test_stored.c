// Reading stored results: today's in results/, and those of each release in tests/released/.
#include "tests/made_up.h"

#include "base/array.h"
#include "bench/result/json.h"
#include "bench/result/stored.h"

#include <glob.h>

#define BENCH "keyfit-bench"
#define COMPARE "keyfit-compare"
#define LAST_RELEASE "tests/released/7fedf0e/results/"

static const char *json_of(const GPtrArray *results) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (guint i = 0; i < results->len; i++) {
        kf_print_json(out, results->pdata[i]);
    }
    fclose(out);
    return text;
}

// These become warnings, or are checked by the tests of the page. A worst puzzle is one puzzle,
// though early releases counted its copies. A rank needs the other lines of its comparison.
static bool is_not_written_back(const char *path) {
    static const char *const endings[] = {".quiet",       ".repeat_gain",   ".beside",
                                          ".plain_ratio", ".worst.puzzles", ".rank"};
    for (int i = 0; i < KF_COUNT(endings); i++) {
        if (g_str_has_suffix(path, endings[i])) {
            return true;
        }
    }
    return false;
}

// Returns how many values it has compared.
static int assert_kept(json_t *stored, const json_t *written, const char *path) {
    int count = 0;
    const char *name;
    json_t *member;
    json_object_foreach(stored, name, member) {
        count +=
            assert_kept(member, json_object_get(written, name), g_strconcat(path, ".", name, NULL));
    }
    size_t index;
    json_array_foreach(stored, index, member) {
        bool is_row = json_object_get(member, "name");
        const json_t *other = json_array_get(written, index);
        if (is_row) {
            other =
                row_named(json_pack("{s:O}", "implementations", written), string(member, "name"));
        }
        count += assert_kept(member, other, path);
    }
    if (json_is_object(stored) || json_is_array(stored) || is_not_written_back(path)) {
        return count;
    }
    double value = json_number_value(stored);
    bool is_kept = json_is_number(stored)
                       ? json_is_number(written) &&
                             G_APPROX_VALUE(json_number_value(written), value, 2e-5 * value + 1e-12)
                       : json_equal(stored, written);
    if (!is_kept) {
        fail_msg("%s is not kept", path);
    }
    return 1;
}

TEST(every_field_of_every_stored_result_is_kept) {
    glob_t found;
    assert_int_equal(glob("{results,tests/released/results,tests/released/*/results}/"
                          "{bench,sizes,pools,hyperfine,compare,compilers,calibration}.json*",
                          GLOB_BRACE, NULL, &found),
                     0);
    assert_true(found.gl_pathc >= 6 + 4 + 5 + 3);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        json_t *stored = lines_in(".", path);
        GPtrArray *results = kf_read_results(path, string(stored, "0.format"));
        json_t *written = lines_of((outcome){.out = json_of(results)});
        assert_int_equal(json_array_size(written), json_array_size(stored));
        assert_true(assert_kept(stored, written, path) > 20);
        for (guint run = 0; run < results->len; run++) {
            const char *text = screen_of(results->pdata[run]);
            assert_has(text, "overall");
            assert_lacks(text, "nan");
            assert_lacks(text, "inf");
        }
    }
}

TEST(the_first_release_gets_what_it_left_out) {
    const kf_result *bench = kf_read_results("tests/released/results/bench.json", BENCH)->pdata[0];
    assert_int_equal(bench->key_size, 6);
    assert_string_equal(bench->baseline, "naive_padding");
    assert_string_equal(kf_row_labelled(bench, "kf_opens")->compiler, "clang 22.1.0");
    assert_lacks(screen_of(bench), "fastest");

    GPtrArray *runs = kf_read_results("tests/released/results/calibration.jsonl", COMPARE);
    assert_int_equal(runs->len, 3);
    const kf_result *run = runs->pdata[2];
    assert_string_equal(run->rows[1].label, "busier_bitset_rows.c");
    assert_has(screen_of(run), "Time per puzzle at 20×20, over 16 processes");
    assert_within(kf_ns(&run->rows[0], KF_OVERALL), 8500, 0.1);
    assert_has(screen_of(run), "is slower than bitset_rows: it takes 1.10× as long");
}

TEST(what_a_release_warned_of_is_still_said) {
    const char *text = screen_of(kf_read_results(LAST_RELEASE "bench.json", BENCH)->pdata[0]);
    assert_has(text, "remembers keeps data between calls, and is 102× as fast");
    assert_has(text, "not timed: broken says true");
    assert_has(row_of(text, "remembers"), " 1.00×");
    assert_lacks(text, "Other work");
    text = screen_of(
        kf_read_results("tests/released/d7a51a1/results/compilers.jsonl", COMPARE)->pdata[0]);
    assert_has(text, "Other work shared the CPU's core for 97% of this run.");
}

TEST(the_lines_of_one_comparison_make_one_result) {
    GPtrArray *results = kf_read_results(LAST_RELEASE "compare.json", COMPARE);
    assert_int_equal(results->len, 1);
    const char *text = screen_of(results->pdata[0]);
    assert_has(row_of(text, "d7a51a1"), "0.997  0.985 to 1.009  tied");
    assert_has(text, "Tied for first");
}

TEST(a_file_may_be_saved_by_any_editor) {
    const char *clean = json_of(kf_read_results(LAST_RELEASE "compare.json", COMPARE));
    GString *text = g_string_new(file_in(LAST_RELEASE, "compare.json"));
    g_string_replace(text, "\n", "\r\n\r\n", 0);
    g_string_replace(text, ", \"", ",\r\n  \"", 0);
    assert_true(g_string_replace(text, "[133, ", "[133.0, ", 0));
    g_string_prepend(text, "\uFEFF");
    const char *path = write_file(fresh_folder(), "compare.json", text->str);
    assert_string_equal(json_of(kf_read_results(path, COMPARE)), clean);
}

static int read_as_bench(const void *path) {
    kf_read_results(path, BENCH);
    return KF_EXIT_OK;
}

TEST(a_damaged_file_is_named_with_its_fault) {
    static const char *const cases[][3] = {
        {"\"version\": 1", "\"version\": 2", "record 1 is not version 1 of keyfit-bench"},
        {"}]}", "}", "record 1 is not JSON"},
        {"\"geomean\"", "\"mean\"", "expected a time for each build"},
        {"\"implementations\"", "\"rows\"", "expected some implementations"},
        {"\"families\": [", "\"families\": [\"a\", \"b\", \"c\", ", "up to 8 families"},
        {"\"key\": [", "\"key\": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ",
         "20 rows"},
    };
    for (int i = 0; i < KF_COUNT(cases); i++) {
        GString *text = g_string_new(file_in(LAST_RELEASE, "bench.json"));
        assert_true(g_string_replace(text, cases[i][0], cases[i][1], 0));
        const char *path = write_file(fresh_folder(), "bench.json", text->str);
        outcome result = run_in_child(NULL, read_as_bench, path);
        assert_status(result, KF_EXIT_UNABLE);
        assert_has(result.err, path);
        assert_has(result.err, cases[i][2]);
    }
}

TEST(a_missing_file_has_no_results_but_an_unreadable_one_is_named) {
    assert_int_equal(kf_read_results("results/missing.json", BENCH)->len, 0);
    outcome result = run_in_child(NULL, read_as_bench, "results/worst");
    assert_status(result, KF_EXIT_UNABLE);
    assert_has(result.err, "cannot read results/worst: Is a directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_every_stored_result_is_kept),
        cmocka_unit_test(the_first_release_gets_what_it_left_out),
        cmocka_unit_test(what_a_release_warned_of_is_still_said),
        cmocka_unit_test(the_lines_of_one_comparison_make_one_result),
        cmocka_unit_test(a_file_may_be_saved_by_any_editor),
        cmocka_unit_test(a_damaged_file_is_named_with_its_fault),
        cmocka_unit_test(a_missing_file_has_no_results_but_an_unreadable_one_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
