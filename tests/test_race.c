// race times what passes, and only that.
#include "tests/solution_files.h"

#include "base/hyperfine.h"
#include "check/race.h"

#define race(...) keyfit("race", "--seconds", "0.01", "--timing", "0.01", __VA_ARGS__)

static const char *table_in(outcome result) {
    const char *table = strstr(result.out, "per puzzle  ");
    assert_non_null(table);
    return table;
}

TEST(files_that_pass_are_timed_beside_kf_opens) {
    const char *odd = saved("it's $(a) {b}.js", right("js"));
    const char *keeps_state = saved("a.c", "bool solution(const kf_grid *a, const kf_grid *b) {\n"
                                           "    static bool found;\n"
                                           "    return found |= kf_opens(a, b);\n}\n");
    outcome result = race(odd, keeps_state);
    assert_status(result, 0);
    const char *table = table_in(result);
    assert_has(table, "start-up");
    assert_has(table, "\n  kf_opens ");
    assert_has(table, "it's $(a) {b}.js");

    assert_true(g_regex_match_simple("/a\\.c .*includes isolating each call", table, 0, 0));
    assert_false(g_regex_match_simple("(\\.js|kf_opens) .*isolating", table, 0, 0));
}

TEST(nothing_is_timed_if_nothing_passes) {
    outcome result = race("absent.py");
    assert_status(result, 2);
    assert_has(result.out, "nothing was timed");
    result = race(saved("wrong.py", "def solution(key, lock): return True"));
    assert_status(result, 1);
    assert_has(result.out, "wrong.py: wrong");
    assert_has(result.out, "nothing was timed");
}

static double a_hundred_times_as_long(const kf_puzzle *puzzle) {
    return 100 * usual_seconds(puzzle);
}

static int race_as_slow(const void *path) {
    kf_check_options options = {
        .seconds = 0.05, .timeout = 1, .seed = 1, .simulated_seconds = a_hundred_times_as_long};
    return kf_race((char *[]){(char *)path}, 1, &options, 0.05);
}

// The check, on the simulated clock, passes it as slow and never waits for it at 20×20.
TEST(a_solution_too_slow_to_time_leaves_the_job_undone) {
    const char *path =
        saved("a.py", python_with("    if len(lock) == 20: import time; time.sleep(1000)"));
    outcome result = run_in_child(NULL, race_as_slow, path);
    assert_status(result, KF_EXIT_UNABLE);
    assert_has(result.err, "a.py is not timed: it is too slow");
}

TEST(a_missing_hyperfine_is_named) {
    outcome result = run_program(
        NULL, (const char *const[]){"env", "PATH=/no/such", keyfit_path(), "race", "a.py", NULL});
    assert_status(result, 2);
    assert_has(result.err, "hyperfine");
}

TEST(hyperfine_gets_words_as_arguments) {
    const char *input = saved("in put", "it's $(a) \"b\"\n");
    GStrv command = KF_WORDS("grep", "-qxF", "it's $(a) \"b\"", input);
    kf_wall_time time;
    assert_true(kf_hyperfine(command, 0.01, &time));
    assert_true(time.fastest > 0 && time.fastest <= time.mean);
    assert_int_equal(remove(input), 0);
    assert_false(kf_hyperfine(command, 0.01, &time));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_pass_are_timed_beside_kf_opens),
        cmocka_unit_test(nothing_is_timed_if_nothing_passes),
        cmocka_unit_test(a_solution_too_slow_to_time_leaves_the_job_undone),
        cmocka_unit_test(a_missing_hyperfine_is_named),
        cmocka_unit_test(hyperfine_gets_words_as_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
