// Slow solutions. Most sleep for their time, and --timeout scales the judge's limit down, so that
// the tests take little of a processor and do not depend on its speed.
#include "solution_files.h"

#include "pace.h"

// Right but for the lines in `fault`. It sleeps `at_20` seconds at 20×20, as N⁴.
static kf_text sleeper(double at_20, const char *fault) {
    kf_text lines = kf_format("%s\n    time.sleep(%g * (n / 20) ** 4)", fault, at_20);
    return saved("a.py", between("import time\n", python_with(lines.text), ""));
}

TEST(the_pace_is_predicted_from_smaller_sizes_and_ignores_one_stall) {
    kf_pace pace = {.timed = {[4] = 0.01, [8] = 0.08}};
    assert_float_equal(kf_pace_expected(&pace, 16), 0.64, 1e-6);
    kf_pace_add(&pace, 16, 5);
    assert_float_equal(kf_pace_expected(&pace, 16), 0.64, 1e-6);
    kf_pace_add(&pace, 16, 2);
    assert_float_equal(kf_pace_expected(&pace, 16), 2, 1e-6);
}

TEST(a_slow_solution_passes_with_its_times_and_hottest_line) {
    outcome result = keyfit("check", "--strict", "--seconds", "0.05", "--timeout", "1",
                            stuck("slow_pass.py").text);
    assert_status(result, 1);
    assert_has(result.out, "slow_pass.py: pass");
    assert_has(result.out, "Note (slow)");
    assert_has(result.out, "N  slowest call");
    assert_has(result.out, "%  line 13: b = deepcopy(board)");
    assert_has(
        result.out,
        "take too long:\n  a small key in the far corner of the largest lock\n  a clash far");
}

TEST(one_that_is_on_course_to_be_slow_is_not_waited_for) {
    outcome result = keyfit("check", "--json", "--seconds", "0.01", sleeper(60, "").text);
    json_t *report = report_of(result, 0, "pass");
    assert_has(result.out, "\"notes\":[\"slow\"]");
    double slowest = json_real_value(json_object_get(report, "slowest"));
    assert_true(slowest > 0.5 && slowest < 10);
    json_decref(report);
}

TEST(a_hang_that_smaller_sizes_do_not_predict_is_a_timeout) {
    kf_text path = saved(
        "a.js", edited(right("js"), "  for (let turn", "  while (n === 20) {}\n  for (let turn"));
    failure found = failure_in(
        keyfit("check", "--json", "--seconds", "0.01", "--timeout", "1", path.text), "timeout");
    assert_int_equal(found.puzzle.lock.size, 20);
}

// Only a key of 17 columns or more shows it, and the search draws none in so short a time.
TEST(a_slow_solution_that_packs_a_row_into_16_bits_is_caught) {
    kf_text path = sleeper(0.2, "    key = [row[:16] + [0] * (m - 16) for row in key]");
    failure found = failure_in(keyfit("check", "--json", "--seconds", "0.3", path.text), "wrong");
    assert_true(found.puzzle.key.size >= 17);
}

TEST(a_slow_solution_meets_the_large_puzzles_that_show_its_fault) {
    failure found = failure_in(
        keyfit("check", "--json", "--seconds", "1.5", stuck("cell_name_collision.py").text),
        "wrong");
    assert_int_equal(found.puzzle.lock.size, 12);
    assert_has(found.json, "\"hints\":[\"large_only\"]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pace_is_predicted_from_smaller_sizes_and_ignores_one_stall),
        cmocka_unit_test(a_slow_solution_passes_with_its_times_and_hottest_line),
        cmocka_unit_test(one_that_is_on_course_to_be_slow_is_not_waited_for),
        cmocka_unit_test(a_hang_that_smaller_sizes_do_not_predict_is_a_timeout),
        cmocka_unit_test(a_slow_solution_that_packs_a_row_into_16_bits_is_caught),
        cmocka_unit_test(a_slow_solution_meets_the_large_puzzles_that_show_its_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
