// Slow solutions. Their calls are slow on the simulated clock only, so nothing is waited for.
#include "tests/solution_files.h"

#include "check/pace.h"

static double a_minute_at_20(const kf_puzzle *puzzle) {
    return 0.002 + 60 * pow(puzzle->lock.size / 20.0, 4);
}

static double a_second_at_20(const kf_puzzle *puzzle) {
    return 0.002 + pow(puzzle->lock.size / 20.0, 4);
}

static double a_fifth_of_a_second_at_20(const kf_puzzle *puzzle) {
    return 0.002 + 0.2 * pow(puzzle->lock.size / 20.0, 4);
}

static double endless_at_20(const kf_puzzle *puzzle) {
    return puzzle->lock.size == 20 ? INFINITY : a_fifth_of_a_second_at_20(puzzle);
}

static double endless(const kf_puzzle *puzzle) {
    (void)puzzle;
    return INFINITY;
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
    outcome result = check_taking(a_minute_at_20, "--strict", "--seconds", "0.05", "--timeout", "1",
                                  stuck("slow_pass.py"));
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
    outcome result = check_built(stand_in(), "", .simulated_seconds = a_minute_at_20);
    assert_passed(result, "[\"slow\"]");
    json_auto_t *report = report_of(result, 0, "pass");
    double slowest = json_real_value(json_object_get(report, "slowest"));
    assert_true(slowest > 0.5 && slowest < 10);
}

TEST(a_hang_that_smaller_sizes_do_not_predict_is_a_timeout) {
    outcome result = check_built(stand_in(), "", .timeout = 1, .simulated_seconds = endless_at_20);
    assert_int_equal(failure_in(result, "timeout").puzzle.lock.size, 20);
}

TEST(a_hang_on_every_puzzle_is_shown_on_the_smallest) {
    failure found =
        failure_in(check_taking(endless, "--json", "tests/solutions/right.js"), "timeout");
    assert_has(found.json, "time limit");
    assert_int_equal(found.puzzle.lock.size, 3);
}

// Only a key of 17 columns or more shows it, and the search draws none in so short a time.
TEST(a_slow_solution_that_packs_a_row_into_16_bits_is_caught) {
    outcome result = check_built(stand_in(), "16_bits", .seconds = 0.3,
                                 .simulated_seconds = a_fifth_of_a_second_at_20);
    assert_true(failure_in(result, "wrong").puzzle.key.size >= 17);
}

TEST(a_slow_solution_meets_the_large_puzzles_that_show_its_fault) {
    failure found = failure_in(
        check_taking(a_second_at_20, "--json", "--seconds", "1.5", stuck("cell_name_collision.py")),
        "wrong");
    assert_int_equal(found.puzzle.lock.size, 12);
    assert_has(found.json, "\"hints\":[\"large_only\"]");
}

// This one is on the real clock. keyfit is stopped in the middle of one call, for longer than the
// limit.
TEST(a_pause_of_keyfits_own_is_no_calls_time) {
    const char *once = saved("once", "");
    const char *lines = kf_intern("    if len(lock) == 20 and os.path.exists('%s'):\n"
                                  "        os.remove('%s'); os.kill(os.getppid(), signal.SIGSTOP)\n"
                                  "        time.sleep(3.5); os.kill(os.getppid(), signal.SIGCONT)",
                                  once, once);
    const char *path = saved("a.py", between("import os, signal, time\n", python_with(lines), ""));
    outcome result =
        keyfit("check", "--json", "--strict", "--seconds", "0.05", "--timeout", "3", path);
    json_t *report = report_of(result, 0, "pass");
    assert_false(g_file_test(once, G_FILE_TEST_EXISTS));
    assert_true(json_real_value(json_object_get(report, "slowest")) < 3);
    json_decref(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pace_is_predicted_from_smaller_sizes_and_ignores_one_stall),
        cmocka_unit_test(a_slow_solution_passes_with_its_times_and_hottest_line),
        cmocka_unit_test(one_that_is_on_course_to_be_slow_is_not_waited_for),
        cmocka_unit_test(a_hang_that_smaller_sizes_do_not_predict_is_a_timeout),
        cmocka_unit_test(a_hang_on_every_puzzle_is_shown_on_the_smallest),
        cmocka_unit_test(a_slow_solution_that_packs_a_row_into_16_bits_is_caught),
        cmocka_unit_test(a_slow_solution_meets_the_large_puzzles_that_show_its_fault),
        cmocka_unit_test(a_pause_of_keyfits_own_is_no_calls_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
