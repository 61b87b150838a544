// Kotlin has a program to itself, since its compiler is so slow. One build serves both checks.
#include "tests/solution_files.h"

TEST(kotlin_goes_through_the_jvm) {
    const char *source = edited(right("kt"), "old[m - 1 - c]", "old[m - step - c]");
    source = edited(source, "val m = key.size",
                    "val m = key.size; val step = if (System.getenv(\"FAULT\") == \"\") 1 else 0");
    if (!g_file_test(".pixi/envs/kotlin", G_FILE_TEST_EXISTS)) {
        unsetenv("KEYFIT_RUN"); // it is a large download, which is left to CI
    }
    kf_solution *solution = built(saved("a.kt", source));
    if (solution->error && strstr(solution->error, "needs kotlinc") && !kf_may_fetch()) {
        skip_because("kotlinc is not on PATH. `harness/scripts/fetch-env kotlin` fetches it.");
    }
    outcome result = check_built(solution, "", .simulated_seconds = a_quarter_second);
    assert_passed(result, "[]");
    assert_has(result.out, "\"runtime\":\"Kotlin ");
    assert_has(
        failure_in(check_built(solution, "index", .simulated_seconds = a_second), "crash").json,
        "\"line\":14");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(kotlin_goes_through_the_jvm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
