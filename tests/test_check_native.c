// What only C and C++ solutions can get wrong, and what must never be blamed on a solution.
#include "tests/solution_files.h"

#define ENTRY "bool solution(const kf_grid *key, const kf_grid *lock)"

#define OVERRUN                                                                                    \
    "int seen[7];\n" ENTRY " { int *volatile at = seen; return kf_opens(key, lock) + at[7]; }"

static const char *c_file(const char *text) {
    return saved("a.c", kf_intern("#include \"keyfit.h\"\n%s", text));
}

TEST(undefined_behaviour_in_either_build_is_wrong) {
    const char *const names[] = {"alias", "align8", "uninit", "uninit_local"};
    for (int i = 0; i < 4; i++) {
        failure found = failure_in(
            check("--json", "--seconds", "0.3", kf_intern("tests/solutions/c/%s.c", names[i])),
            "wrong");
        assert_has(found.json, "\"confirmed\":true");
    }
}

TEST(grids_come_at_every_address) {
    outcome result = check("--seconds", "60",
                           c_file(ENTRY " { return kf_opens(key, lock) != ((uintptr_t)key % 64 == "
                                        "60 && (uintptr_t)lock % 64 == 36); }"));
    assert_status(result, 1);
    assert_has(result.out, "N = 3");
    assert_has(result.out, "the key 60 bytes, and the lock 36,");
}

TEST(one_grid_as_both_is_shrunk_and_reported) {
    failure found =
        fails(c_file(ENTRY " { return kf_opens(key, lock) && !(key == lock && key->size > 4); }"),
              "wrong");
    assert_int_equal(found.puzzle.lock.size, 5);
    assert_memory_equal(&found.puzzle.key, &found.puzzle.lock, sizeof(kf_grid));

    assert_true(kf_grid_count(&found.puzzle.lock, KF_HOLE) <= 1);
}

TEST(a_solution_that_may_write_gets_two_grids) {
    const char *path = c_file("bool solution(kf_grid *key, kf_grid *lock) { return key != lock && "
                              "kf_opens(key, lock); }");
    assert_status(check("--seconds", "0.3", path), 0);
}

TEST(an_exit_status_is_not_a_signal) {
    const char *json =
        fails_at_once(c_file("#include <stdlib.h>\n" ENTRY " { exit(-1); }"), "crash").json;
    assert_has(json, "exited with status 255");
    json = fails_at_once(saved("a.py", python_with("    if " IS_THE_EXAMPLE
                                                   ": import os; os.kill(os.getpid(), 15)")),
                         "crash")
               .json;
    assert_has(json, "killed by a signal");
}

// The sanitizer calls this function as it starts, before it can serve any call of the C library.
static const char *dying_sanitizer(const char *when) {
    return c_file(kf_intern("__attribute__((no_sanitize(\"address\", \"undefined\")))\n"
                            "const char *__asan_default_options(void) {\n"
                            "    if (%s) __builtin_trap();\n    return \"\";\n}\n" ENTRY
                            " { return kf_opens(key, lock); }",
                            when));
}

#ifdef __x86_64__
#define TICKS "__builtin_ia32_rdtsc()"
#else
#define TICKS "({ long t; __asm__ volatile(\"mrs %0, cntvct_el0\" : \"=r\"(t)); t; })"
#endif

TEST(a_sanitizer_that_dies_as_it_starts_is_not_the_solution) {
    passes(dying_sanitizer(TICKS " / 1024 % 3 == 0"), "[]");
    is_refused(dying_sanitizer("1"), "runtime does not start");
}

TEST(the_environment_changes_no_verdict) {
    const char *leaky = c_file("#include <stdlib.h>\nvoid *volatile lost;\n" ENTRY
                               " { lost = malloc(1); return kf_opens(key, lock); }");
    const char *overrun = c_file(OVERRUN);
    const char *asserts = saved("a.py", python_with("    assert n < 3"));
    outcome result = run_program(NULL, (const char *const[]){"env",
                                                             "--ignore-signal=CHLD",
                                                             "ASAN_OPTIONS=report_globals=0",
                                                             "LSAN_OPTIONS=no such",
                                                             "UBSAN_OPTIONS=no such",
                                                             "JAVA_TOOL_OPTIONS=-XX:+UseG1GC",
                                                             "_JAVA_OPTIONS=-Xmx1k",
                                                             "JDK_JAVA_OPTIONS=-no-such",
                                                             "NODE_OPTIONS=--no-such",
                                                             "PYTHONOPTIMIZE=1",
                                                             "PYTHONSAFEPATH=1",
                                                             "PYTHONHOME=/no/such",
                                                             keyfit_path(),
                                                             "check",
                                                             "--json",
                                                             "--seconds",
                                                             "0.05",
                                                             overrun,
                                                             asserts,
                                                             leaky,
                                                             "tests/solutions/right.java",
                                                             "tests/solutions/right.js",
                                                             NULL});
    assert_status(result, 1);
    const char *at = result.out;
    for (int i = 0; i < 5; i++) {
        at = strstr(at, "\"verdict\":");
        assert_non_null(at);
        at += strlen("\"verdict\":");
        assert_memory_equal(at, i < 2 ? "\"crash" : "\"pass\"", 6);
        at = strchr(at, '\n');
    }
}

TEST(control_characters_never_reach_the_terminal) {
    const char *path = saved("a\033[2J\xc2\x9b.py",
                             python_with("    raise ValueError('\\x1b[2J\\x9b\\r') # \033[1m"));
    outcome result = check("--seconds", "0.05", path, "no\033such.py");
    assert_status(result, 2);
    assert_null(strpbrk(result.out, "\033\r\x9b"));
    assert_null(strpbrk(result.err, "\033\r\x9b"));
}

// The folder is a disk too small for a compiler, which only this command sees.
static outcome check_with_full(const char *folder, const char *path) {
    if (run_program(NULL, (const char *const[]){"unshare", "-Urm", "true", NULL}).status != 0) {
        skip_because("No user namespace can be made here.");
    }
    static const char script[] = "mount -t tmpfs -o size=16k none \"$1\" && cd / && "
                                 "TMPDIR=$1 \"$0\" check --json --seconds 0.01 \"$2\"";
    return run_program(NULL, (const char *const[]){"unshare", "-Urm", "sh", "-c", script,
                                                   keyfit_path(), folder, path, NULL});
}

TEST(a_full_disk_does_not_pass_for_a_lack_of_sanitizers) {
    const char *folder = kf_scratch_folder();
    outcome result = check_with_full(folder, c_file(OVERRUN));
    assert_has(failure_in(result, "crash").json, "\"sanitizers\":true");
    result = check_with_full(kf_cache_folder(), kf_source_path("tests/solutions/right.cpp"));
    assert_status(result, 2);
    assert_has(result.err, kf_intern("%s, is full", kf_cache_folder()));
}

// Sanitizers cannot start under a cap on address space.
TEST(a_check_without_sanitizers_says_so) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // nor can this keyfit
#endif
    const char *path = c_file(ENTRY " { return true; }");
    static const char script[] = "ulimit -v 4000000; \"$0\" check --json --seconds 0.01 \"$1\"";
    outcome result = keyfit_in_script(script, path);
    assert_has(failure_in(result, "wrong").json, "\"sanitizers\":false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undefined_behaviour_in_either_build_is_wrong),
        cmocka_unit_test(grids_come_at_every_address),
        cmocka_unit_test(one_grid_as_both_is_shrunk_and_reported),
        cmocka_unit_test(a_solution_that_may_write_gets_two_grids),
        cmocka_unit_test(an_exit_status_is_not_a_signal),
        cmocka_unit_test(a_sanitizer_that_dies_as_it_starts_is_not_the_solution),
        cmocka_unit_test(the_environment_changes_no_verdict),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
        cmocka_unit_test(a_full_disk_does_not_pass_for_a_lack_of_sanitizers),
        cmocka_unit_test(a_check_without_sanitizers_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
