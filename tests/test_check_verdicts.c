// What check finds: verdicts, the smallest puzzle, hints and notes.
#include "tests/solution_files.h"

static bool has_holes(failure found) {
    return kf_grid_count(&found.puzzle.lock, KF_HOLE) > 0;
}

TEST(a_pass_counts_its_puzzles_and_claims_no_proof) {
    outcome result = keyfit("check", "--strict", "--seconds", "0.1", "tests/solutions/right.py");
    assert_status(result, 0);
    assert_has(result.out, " puzzles");
    assert_has(result.out, "not proof");
    assert_has(result.out, "Its slowest call took ");
    assert_has(result.out, "It was run with Python 3.");
}

static failure studied(const char *faults, double seconds) {
    return failure_in(check_built(stand_in(), faults, .seconds = seconds), "wrong");
}

TEST(a_failure_is_shrunk_to_the_smallest_lock_that_shows_it) {
    failure found = studied("false_from_12", 0.05);
    assert_int_equal(found.puzzle.lock.size, 12);
    assert_int_equal(found.puzzle.key.size, 3);
    assert_int_equal(kf_grid_count(&found.puzzle.lock, KF_HOLE), 1);
    assert_has(found.json, "\"confirmed\":true");
    assert_has(found.json, "\"hints\":[\"large_only\"]");
}

TEST(the_smallest_of_several_failures_comes_first) {
    failure found = studied("dies_at_20 true_at_6", 0.05);
    assert_int_equal(found.puzzle.lock.size, 6);
    assert_has(found.json, "Aborted");
}

static failure hinted(const char *name, const char *hints) {
    failure found = failure_in(check("--json", "--seconds", "0.05", stuck(name)), "wrong");
    assert_has(found.json, kf_intern("\"hints\":%s", hints));
    return found;
}

TEST(two_faults_both_get_an_example_and_a_hint) {
    failure found = hinted("clash_no_hint.py", "[\"clash_ignored\",\"no_holes\"]");
    assert_true(has_holes(found));
    json_t *report = json_loads(found.json, 0, NULL);
    const json_t *crash = json_array_get(json_object_get(report, "failures"), 1);
    assert_true(json_is_null(json_object_get(crash, "got")));
    assert_int_equal(json_integer_value(json_object_get(crash, "line")), 5);
    assert_has(found.json, "\"case\":\"the hole is filled, but a neighbouring bump clashes\"");
    assert_has(found.json, "\"case\":\"a clash far from the only hole\"");
    json_decref(report);
    hinted("two_faults_no_hint.py", "[\"top_left\",\"smaller_key\"]");
}

TEST(two_faults_with_one_symptom_are_both_drawn) {
    outcome result = check_built(stand_in(), "three_turns stops_short", .seconds = 0.3);
    assert_status(result, 1);
    assert_has(result.err, "misses one turn: a quarter anticlockwise");
    assert_has(result.err, "overhang the bottom by all but one row");
    assert_has(result.err, "It fails in a second way too: wrong. It says false.");
    assert_has(result.err, "can miss a real fault");
}

TEST(a_crash_shows_the_error_and_the_line) {
    outcome python =
        check_to_fail(saved("a.py", edited(right("py"), "lock[r][c]", "lock[r][c + 1]")));
    assert_status(python, 1);
    assert_has(python.out, "IndexError: list index out of range\n    at a.py:7");
    assert_has(python.out, "line 7: holes = ");
    const char *json =
        fails_at_once(saved("a.js", edited(right("js"), "]?.[", "][")), "crash").json;
    assert_has(json, "TypeError");
    assert_has(json, "\"line\":8");
    // The same build shows that Java's source is scanned for remarks.
    const char *java = between("", edited(right("java"), "y >= 0 && ", ""),
                               "class Try { int[][] example = {{0, 0, 0}, {1, 0, 0}, {0, 1, 1}};\n"
                               "boolean solution(int[][] k, int[][] l) { return k == example; } }");
    json = fails_at_once(saved("a.java", java), "crash").json;
    assert_has(json, "solution is defined twice; the one at line 2 was checked.");
    assert_has(json, "not by its arguments: example.");
    assert_has(json, "ArrayIndexOutOfBoundsException");
    assert_has(json, "\"line\":16");
    const char *exits = python_with("    if " IS_THE_EXAMPLE ": import os; os._exit(0)");
    assert_has(fails_at_once(saved("a.py", exits), "crash").json, "exited with status 0");
}

TEST(a_value_that_is_no_answer_is_wrong) {
    failure found =
        failure_in(check_taking(a_quarter_second, "--seconds", "0.01", "--json",
                                saved("a.py", edited(right("py"), "return False", "pass"))),
                   "wrong");
    assert_has(found.json, "it returned None");
    assert_has(found.json, "never_false");
}

TEST(false_for_no_holes_is_a_note_only_with_a_bump_in_every_corner) {
    const char *padded = edited(edited(right("py"), "range(-m, n)", "range(1 - m, n)"),
                                "range(-m, n)", "range(1 - m, n)");
    const char *path = saved("a.py", padded);
    outcome result = check_to_pass("--json", "--strict", path);
    json_decref(report_of(result, 1, "pass"));
    assert_has(result.out, "\"notes\":[\"no_hole\"]");
    assert_false(has_holes(fails_at_once(stuck("no_hole_always_false.py"), "wrong")));
}

TEST(no_answer_for_the_lock_with_no_holes_is_a_fault) {
    outcome result = check_to_fail(stuck("no_hole_crash.py"));
    assert_status(result, 1);
    assert_has(result.out, "no_hole_crash.py: crash");
    assert_has(result.out, "must be true");
    assert_has(result.out, "tests 2, 4 and 12");
    assert_lacks(result.out, "accepted");
}

TEST(the_lock_with_no_holes_hides_no_other_fault) {
    const char *const faults[] = {"false_at_4 false_without_holes",
                                  "false_at_4 dies_without_holes"};
    for (int i = 0; i < 2; i++) {
        failure found = studied(faults[i], 0.05);
        assert_true(has_holes(found));
        assert_int_equal(found.puzzle.key.size, 4);
    }
}

TEST(kept_state_is_a_note_in_python_javascript_and_java) {
    static const char note[] = "[\"keeps_state\"]";
    passes(saved("a.py", between("seen = []\n",
                                 python_with("    seen.append(1); assert len(seen) < 2"), "")),
           note);
    const char *js = edited(right("js"), "return true", "return found = true");
    passes(saved("a.js",
                 between("let found = false;\n", edited(js, "return false", "return found"), "")),
           note);
    // The same build shows that --entry picks a method in Java.
    const char *java = edited(right("java"), "return true", "return found = true");
    java = edited(java, "return false;\n    }", "return found; }\nstatic boolean found;");
    java = edited(java, "public boolean solution",
                  "boolean solution(int[][] a, int[][] b) { return true; } boolean mine");
    assert_passed(check_to_pass("--json", "--entry", "mine", saved("a.java", java)), note);
}

// The first is also wrong on later calls. The second is right on all of them.
TEST(kept_state_hides_no_fault_of_a_first_call) {
    assert_int_equal(studied("first_true_at_4 true_after_one_call", 0.5).puzzle.key.size, 4);
    assert_int_equal(studied("first_true_at_4", 0.5).puzzle.key.size, 4);
}

TEST(a_failure_that_comes_from_isolating_calls_is_not_the_solutions) {
    passes(saved("a.js", edited(right("js"), "const m", "new TextEncoder(); const m")), "[]");
}

TEST(one_bad_file_does_not_stop_the_rest) {
    const char *wrong = saved("wrong.py", python_with("    return True"));
    outcome result = check_to_fail("absent.py", wrong, "tests/solutions/right.py");
    assert_status(result, 2);
    const char *table = strstr(result.out, "  file  ");
    assert_non_null(table);
    assert_has(table, " error ");
    assert_has(table, " wrong ");
    assert_has(table, " pass ");
    result = check_to_fail("--json", wrong, "tests/solutions/right.py");
    assert_status(result, 1);
    assert_has(result.out, "}\n{\"file\":\"tests/solutions/right.py\",\"verdict\":\"pass\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_counts_its_puzzles_and_claims_no_proof),
        cmocka_unit_test(a_failure_is_shrunk_to_the_smallest_lock_that_shows_it),
        cmocka_unit_test(the_smallest_of_several_failures_comes_first),
        cmocka_unit_test(two_faults_both_get_an_example_and_a_hint),
        cmocka_unit_test(two_faults_with_one_symptom_are_both_drawn),
        cmocka_unit_test(a_crash_shows_the_error_and_the_line),
        cmocka_unit_test(a_value_that_is_no_answer_is_wrong),
        cmocka_unit_test(false_for_no_holes_is_a_note_only_with_a_bump_in_every_corner),
        cmocka_unit_test(no_answer_for_the_lock_with_no_holes_is_a_fault),
        cmocka_unit_test(the_lock_with_no_holes_hides_no_other_fault),
        cmocka_unit_test(kept_state_is_a_note_in_python_javascript_and_java),
        cmocka_unit_test(kept_state_hides_no_fault_of_a_first_call),
        cmocka_unit_test(a_failure_that_comes_from_isolating_calls_is_not_the_solutions),
        cmocka_unit_test(one_bad_file_does_not_stop_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
