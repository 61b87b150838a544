// What only C and C++ solutions can get wrong, and what must never be blamed on a solution.
#include "tests/solution_files.h"

#include "base/array.h"
#include "plugin/adapter/unit.h"

#define ENTRY "bool solution(const kf_grid *key, const kf_grid *lock)"

#define RIGHT ENTRY " { return kf_opens(key, lock); }"
#define OVERRUN                                                                                    \
    "int seen[7];\n" ENTRY " { int *volatile at = seen; return kf_opens(key, lock) + at[7]; }"

static const char *c_file(const char *text) {
    return saved("a.c", kf_intern("#include \"keyfit.h\"\n%s", text));
}

static kf_solution *planted(void) {
    static kf_solution *solution;
    solution = solution ? solution : built("tests/solutions/c/planted.c");
    return solution;
}

static double a_twentieth(const kf_puzzle *puzzle) {
    return 0.05 + usual_seconds(puzzle);
}

TEST(undefined_behaviour_in_either_build_is_wrong) {
    const char *const faults[] = {"alias", "align8", "uninit", "uninit_local"};
    for (int i = 0; i < KF_COUNT(faults); i++) {
        outcome result =
            check_built(planted(), faults[i], .seconds = 8, .simulated_seconds = a_twentieth);
        assert_has(failure_in(result, "wrong").json, "\"confirmed\":true");
    }
}

// The search ends at the fault, so its length matters only if the fault is missed.
TEST(grids_come_at_every_address) {
    outcome result = check_built(planted(), "address", .seconds = 60);
    assert_int_equal(failure_in(result, "wrong").puzzle.lock.size, 3);
    assert_has(result.err, "the key 60 bytes, and the lock 36,");
}

TEST(one_grid_as_both_is_shrunk_and_reported) {
    failure found = failure_in(check_built(planted(), "one_grid", .seconds = 60), "wrong");
    assert_int_equal(found.puzzle.lock.size, 5);
    assert_memory_equal(&found.puzzle.key, &found.puzzle.lock, sizeof(kf_grid));
    assert_true(kf_grid_count(&found.puzzle.lock, KF_HOLE) <= 1);
}

TEST(a_read_outside_an_array_is_a_crash_with_its_line) {
    failure found =
        failure_in(check_built(planted(), "overrun", .simulated_seconds = a_twentieth), "crash");
    assert_has(found.json, "\"line\":16");
    assert_int_equal(found.puzzle.lock.size, 7);
}

TEST(kept_state_is_a_note) {
    assert_passed(check_built(planted(), "state", .seconds = 0.05), "[\"keeps_state\"]");
}

TEST(a_failure_is_drawn_with_literals_in_its_own_language) {
    const char *text = check_built(planted(), "always_true", .simulated_seconds = a_twentieth).err;
    assert_has(text, "It says true.\nThe rule says false. M = 3, N = 3");
    assert_has(text, "closest placement");
    assert_has(text, "lock = {{1,1,1},{1,0,1},{1,1,1}}");
    assert_has(text, "lock = [[1,1,1],[1,0,1],[1,1,1]]");
}

TEST(an_exit_status_is_not_a_signal) {
    assert_has(
        failure_in(check_built(planted(), "exit", .simulated_seconds = a_second), "crash").json,
        "exited with status 255");
    const char *kills =
        python_with("    if " IS_THE_EXAMPLE ": import os; os.kill(os.getpid(), 15)");
    assert_has(fails_at_once(saved("a.py", kills), "crash").json, "killed by a signal");
}

// It lacks its header too, and has a main.
TEST(a_static_function_that_may_write_gets_two_grids) {
    const char *path =
        saved("my idea.C",
              "static bool mine(kf_grid *a, kf_grid *b) {\n"
              "    static void *volatile lost; lost = malloc(9); // a leak is no fault here\n"
              "    return a != b && kf_opens(a, b);\n}\n"
              "int main(void) { return 1; }");
    assert_passed(check("--json", "--seconds", "0.3", "--entry", "mine", path), "[]");
}

TEST(what_cannot_be_built_is_refused_with_its_cause) {
    is_refused(saved("a.c", "\nint solution(void) { return oops; }"), "a.c:2");
    is_refused(saved("a.c", "int solution(int a) { return a; }"), "no entry point");
    is_refused(saved("a.cpp", "int main() {}"), "no entry point");
}

TEST(cpp_passes_or_crashes_with_its_line_and_its_folder_is_left_alone) {
    const char *source = edited(right("cpp"), "x < m;", "x < m + overrun;");
    source =
        edited(source, "using namespace std;\n\n",
               "#include <cstdlib>\nusing namespace std; int overrun = !!*getenv(\"FAULT\");\n");
    const char *folder = fresh_folder();
    const char *path = write_file(folder, "열쇠 $(touch x); '\".CPP", source);
    kf_solution *solution = built(path);
    assert_passed(check_built(solution, "", .simulated_seconds = a_quarter_second), "[]");
    assert_has(
        failure_in(check_built(solution, "overrun", .simulated_seconds = a_second), "crash").json,
        "\"line\":10");
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0);
}

static bool check_syntax(const kf_unit *unit, void *solution, char **output) {
    g_autoptr(GStrvBuilder) command =
        kf_program_command(kf_find_program_compiler(KF_CXX), KF_TIMED);
    kf_add_words(command, kf_dialect_of(unit));
    g_strv_builder_add_many(command, "-fsyntax-only", "-I.", "-I", kf_source_path("include"), NULL);
    kf_add_unit(command, unit);
    g_strv_builder_add(command, kf_source_path("check/drivers/serve.c"));
    return kf_solution_tool(solution, command, output);
}

// All the standard headers take seconds to parse, so one stands in for them, if they are there.
TEST(cpp_may_be_a_class_have_a_main_and_lack_its_headers) {
    kf_solution *solution = kf_solution_new("a.cc", NULL);
    solution->folder = fresh_folder();
    write_file(solution->folder, "bits/stdc++.h",
               "#if __has_include_next(<bits/stdc++.h>)\n#include <vector>\n#endif\n");
    write_file(
        solution->folder, "a.cc",
        "#include \"pch.h\"\n"
        "struct A { bool f(vector<vector<int>> &k, vector<vector<int>> l) { return true; } };\n"
        "int main() {}\n");
    kf_unit unit = {.language = KF_CXX, .file = "a.cc", .home = ".", .call = "A.f"};
    g_autofree char *output = NULL;
    assert_true(kf_adapt_unit(&unit, check_syntax, solution, &output));
    assert_has(kf_tell_of_missing_headers(&unit), "pch.h was not found");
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
    const char *overrun = c_file(OVERRUN);
    const char *asserts = saved("a.py", "def solution(key, lock): assert False");
    const char *hostile =
        "--ignore-signal=CHLD ASAN_OPTIONS=report_globals=0 LSAN_OPTIONS=no_such\\ x "
        "UBSAN_OPTIONS=no_such\\ x JAVA_TOOL_OPTIONS=-XX:+UseG1GC _JAVA_OPTIONS=-Xmx1k "
        "JDK_JAVA_OPTIONS=-no-such NODE_OPTIONS=--no-such PYTHONOPTIMIZE=1 PYTHONSAFEPATH=1 "
        "PYTHONHOME=/no/such";
    const char *script =
        kf_intern("env %s \"$0\" check --json --seconds 0.01 %s %s \"$1\".{java,js}", hostile,
                  kf_word_to_paste(overrun), kf_word_to_paste(asserts));
    outcome result = keyfit_in_script(script, "tests/solutions/right");
    assert_status(result, 1);
    const char *at = result.out;
    for (int i = 0; i < 4; i++) {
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
    outcome result = check_to_fail(path, "no\033such.py");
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
    const char *folder = fresh_folder();
    outcome result = check_with_full(folder, c_file(RIGHT));
    assert_passed(result, "[]");
    assert_has(result.out, "\"sanitizers\":true");
    result = check_with_full(kf_cache_folder(), kf_source_path("tests/solutions/right.cpp"));
    assert_status(result, 2);
    assert_has(result.err, kf_intern("%s, is full", kf_cache_folder()));
}

// Sanitizers cannot start under a cap on address space.
TEST(a_check_without_sanitizers_says_so) {
#ifdef __SANITIZE_ADDRESS__
    skip_because("This keyfit is sanitised, so it cannot start under the cap either.");
#endif
    const char *path = c_file(ENTRY " { return true; }");
    static const char script[] = "ulimit -v 4000000; \"$0\" check --json --seconds 0.01 \"$1\"";
    outcome result = keyfit_in_script(script, path);
    assert_has(result.out, "\"verdict\":\"wrong\"");
    assert_has(result.out, "\"sanitizers\":false");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undefined_behaviour_in_either_build_is_wrong),
        cmocka_unit_test(grids_come_at_every_address),
        cmocka_unit_test(one_grid_as_both_is_shrunk_and_reported),
        cmocka_unit_test(a_read_outside_an_array_is_a_crash_with_its_line),
        cmocka_unit_test(kept_state_is_a_note),
        cmocka_unit_test(a_failure_is_drawn_with_literals_in_its_own_language),
        cmocka_unit_test(an_exit_status_is_not_a_signal),
        cmocka_unit_test(a_static_function_that_may_write_gets_two_grids),
        cmocka_unit_test(what_cannot_be_built_is_refused_with_its_cause),
        cmocka_unit_test(cpp_passes_or_crashes_with_its_line_and_its_folder_is_left_alone),
        cmocka_unit_test(cpp_may_be_a_class_have_a_main_and_lack_its_headers),
        cmocka_unit_test(a_sanitizer_that_dies_as_it_starts_is_not_the_solution),
        cmocka_unit_test(the_environment_changes_no_verdict),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
        cmocka_unit_test(a_full_disk_does_not_pass_for_a_lack_of_sanitizers),
        cmocka_unit_test(a_check_without_sanitizers_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
