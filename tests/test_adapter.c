// Files that are builds as they stand: of any name, and written for the judge.
#include "tests/answers.h"

#include "base/array.h"
#include "base/json.h"
#include "base/pattern.h"
#include "plugin/adapter/entry.h"

#include <unistd.h>

#define HEADER "#include \"keyfit.h\"\n"
#define SAYS(answer) SIGNATURE " { (void)key, (void)lock; return " #answer "; }\n"
#define BRIEFLY "--family", "late_hole", "--processes", "2", "--brief"

static int in_a_new_folder(void **state) {
    return start_afresh(state) || chdir(fresh_folder());
}

#define FOLDER_TEST(name) cmocka_unit_test_setup(name, in_a_new_folder)

static const char *checks_in(const char *path, const char *code) {
    g_autoptr(GPtrArray) checks = kf_checks_in(code, path);
    g_autofree char *names = g_strjoinv(" ", (GStrv)checks->pdata);
    return g_intern_string(names);
}

TEST(checks_are_told_from_other_functions) {
    static const char three[] =
        "bool kf_help" SAYS(1) "bool solution" SAYS(1) "bool kf_a_b" SAYS(1);
    assert_string_equal(checks_in("some/a-b.c", three), "kf_a_b solution kf_help");
    assert_string_equal(checks_in("my idea.c", three), "solution kf_help kf_a_b");
    static const char *const others[] = {
        "// bool kf_x" SAYS(1),
        "/*\nbool kf_x" SAYS(1) "*/",
        "#define X \\\n bool kf_x" SAYS(1),
        "char quote = '\"', *text = \"/*\";",
        "bool kf_x" SIGNATURE ";",
        "static inline bool\nkf_x" SAYS(1),
        "void kf_x(kf_grid *to, const kf_grid *from) {}",
        "bool kf_x(const kf_grid *a, const kf_grid *b, int turn) {}",
        "int kf_min(int a, int b) { if (solution(a, b)) {} }",
        "bool my_solution" SAYS(1) "\xff",
        "static bool solution(int turn) {}",
    };
    for (int i = 0; i < KF_COUNT(others); i++) {
        const char *code =
            kf_intern("%s\nbool kf_b(const kf_grid *a,\n const kf_grid *b)\n{} /**/", others[i]);
        assert_string_equal(checks_in("a.c", code), "kf_b");
    }
    assert_string_equal(checks_in("a.c", "static bool kf_x" SAYS(1)), "kf_x");
    assert_string_equal(checks_in("a.c", "typedef const kf_grid *G; bool kf_x(G a, G b) {}"),
                        "kf_x");
    assert_string_equal(kf_with_its_class("f", "class Solution { int f() {} }; int f() {}"), "f");
    assert_string_equal(kf_with_its_class("f", "class Solution {}; int Solution::f() {}"),
                        "Solution.f");
    assert_string_equal(kf_with_its_class("f", "\nclass Solution {"), "Solution.f");
    assert_string_equal(kf_with_its_class("A.f", "class Solution {"), "A.f");
    assert_string_equal(kf_with_its_class("f", "/*\nclass Solution {*/"), "f");
}

// In each, only the right function says true.
TEST(a_file_of_any_name_is_built_for_its_one_check) {
    static const char *const files[][2] = {
        {"2nd try.v2.c", HEADER "#if 0\nbool kf_old" SAYS(0) "#endif\nbool kf_new" SAYS(1)},
        {"my-idea.c", HEADER "bool kf_other" SAYS(0) "bool kf_my_idea" SAYS(1)},
        {"solution.c", HEADER "bool kf_other" SAYS(0) "bool solution" SAYS(1)},
        {"by_macro.c", HEADER "bool kf_other" SAYS(0) "bool KF_ENTRY" SAYS(1)},
        {"aliased.c", HEADER "bool kf_other" SAYS(0) "bool right" SAYS(
                          1) "bool kf_aliased" SIGNATURE " __attribute__((alias(\"right\")));"},
        {"skyline.c", HEADER RIGHT "bool kf_mine" SIGNATURE "{ return kf_skyline(key, lock); }"},
        {"in c++.CPP", HEADER "bool kf_mine" SAYS(1) "int main() { __builtin_trap(); }"},
        {"headless.c", "bool kf_headless" SIGNATURE "{ return memcmp(key, lock, 9) < INT_MAX; }"},
        {"a\"\n#error.c",
         "#include \"pch.h\"\n" HEADER "static bool solution" SAYS(1) "void main() {}"},
        {"renamed.c", HEADER "#define solution solve\nbool solve" SAYS(1)},
        {"legacy.c", HEADER "int \xb0\xa1 = 1;\r\nbool solution" SIGNATURE "{ return \xb0\xa1; }"},
    };
    for (int i = 0; i < KF_COUNT(files); i++) {
        assert_answer(write_file(".", files[i][0], files[i][1]), "true");
    }
    assert_status(shell("sed 's/bool /bool\xc2\xa0/' 2nd* | iconv -f UTF-8 -t UTF-16 >wide.c"), 0);
    assert_answer("wide.c", "true");
}

TEST(several_checks_or_none_are_listed) {
    write_file(".", "two.c", HEADER "bool kf_a" SAYS(1) "bool solution" SAYS(1));
    assert_has(refusal_of("two.c").err, "two.c defines several checks: solution, kf_a.");
    write_file(".", "none.c", HEADER "bool solve" SAYS(1) "int main(void) { if (1) {} }");
    assert_has(refusal_of("none.c").err, "none.c defines no check, only solve, main.");
    write_file(".", "odd.c", HEADER "int solution(int a) { return a; }");
    assert_has(refusal_of("odd.c").err,
               "odd.c has no solution that can be called as bool solution(");
    // A header of an implementation's own may hold its settings, so nothing stands in for it.
    answer_with(".", "unset", "#include \"knobs.h\"", "true");
    assert_has(refusal_of("unset.c").err, "knobs.h");
}

TEST(the_name_of_its_check_can_ask_for_an_instruction_set) {
    assert_string_equal(kf_isa_of_file("a b.c", "", "kf_x_avx2").suffix, "_avx2");
    assert_string_equal(kf_isa_of_file("a b_neon.c", "", "kf_x_avx2").suffix, "_neon");
    const char *foreign = kf_isa_of("_neon", "").runs ? "avx2" : "neon";
    write_file(".", "a b.c", kf_intern(HEADER "bool kf_x_%s" SAYS(1), foreign));
    assert_has(refusal_of("a b.c").err, "this CPU lacks");
}

// tests/solutions/right.cpp with a main, and a first statement on line 15.
static const char *solution_that(const char *name, const char *statement) {
    g_autoptr(GString) text = g_string_new(text_of(kf_source_path("tests/solutions/right.cpp")));
    g_string_replace(text, "> lock) {", kf_intern("> lock) { %s", statement), 0);
    g_string_append(text, "int main(int count, char **) { if (count) __builtin_trap(); }\n");
    return write_file(".", name, text->str);
}

static outcome replay(const char *build, const char *puzzles) {
    return keyfit("fuzz", build, "--replay", write_file(".", "puzzles", puzzles), "--timeout", "9");
}

#define ANY_SMALL_PUZZLE(key, lock) "[" key ",[0,0,0]," key "] [[1,1,1]," lock ",[1,1,1]]\n"
#define NO_HOLES(key_row) ANY_SMALL_PUZZLE(key_row, "[1,1,1]")

TEST(a_solution_is_fuzzed_with_its_own_lines_and_a_failure_that_the_judge_overlooks_says_so) {
    solution_that("내 풀이.cpp", "if (key.size() > 20) return false;");
    assert_status(shell("git init -q && git add -A && git commit -qm t"), 0);
    assert_status(shell("sed -i 's/= -m;/= 1 - m;/' *.cpp && cp *.cpp .short.cpp"), 0);
    outcome result = keyfit("fuzz", "내 풀이.cpp@HEAD", "--runs", "200", "--seed", "1");
    assert_verdict(result, "내 풀이@HEAD", "agrees");
    assert_has(result.out, "내 풀이.cpp:15  never true  bool solution(");
    assert_lacks(result.out, "main");
    assert_lacks(result.out, ".inc");

    result = replay(".short.cpp", NO_HOLES("[1,1,1]"));
    assert_verdict(result, ".short", "WRONG");
    assert_has(result.out,
               "The judge lets this very failure pass, and `check` only notes it, as no_hole");
    assert_int_equal(files_saved_in("fuzz/failures"), 1);
    const char *mend = kf_first_group("with this line:\n\n(.*)", result.out);
    assert_status(shell(kf_intern("sed 's/> lock) {/& %s/' .short.cpp >mended.cpp", mend)), 0);
    result = keyfit_with_input(NO_HOLES("[1,1,1]") ANY_SMALL_PUZZLE("[1,1,1]", "[1,0,1]"), "solve",
                               "--impl", "mended.cpp");
    assert_string_equal(result.out, "true\nfalse\n");
}

static const char *c_solution_that(const char *name, const char *statement) {
    return write_file(
        ".", name,
        kf_intern(
            HEADER
            "#include <stdlib.h>\n" RIGHT
            "\nbool solution(kf_grid *key, kf_grid *lock) {\n%s\nreturn kf_skyline(key, lock); }",
            statement));
}

TEST(the_judge_is_said_to_overlook_only_what_it_does) {
    static const char puzzles[] = NO_HOLES("[1,0,1]") NO_HOLES("[0,0,0]");
    outcome result =
        replay(c_solution_that("state.c", "static int calls; if (calls++) return 0;"), puzzles);
    assert_verdict(result, "state", "WRONG after earlier calls");
    assert_has(result.out, "only notes it, as keeps_state");
    assert_lacks(result.out, "no_hole");

    result = replay(c_solution_that("never.c", "if (key->size) return 0;"), puzzles);
    assert_verdict(result, "never", "WRONG");
    assert_lacks(result.out, "judge");

    static const char corners[] =
        "if (key->cell[0][0] & key->cell[0][2] & key->cell[2][0] & key->cell[2][2]) return 0;";
    result = replay(c_solution_that("corners.c", corners), puzzles);
    const char *mend = kf_first_group("as no_hole(?s:.*)with this line:\n\n(.*)", result.out);
    assert_status(replay(c_solution_that("mended.c", kf_intern("%s %s", mend, corners)), puzzles),
                  0);
}

TEST(a_solution_in_c_may_write_to_grids_that_are_not_const) {
    const char *writes = c_solution_that(
        "writes.c", "key->size++; __asm__(\"\" ::\"r\"(key) : \"memory\"); key->size--;");
    assert_status(replay(writes, OPENS), 0);
}

TEST(a_sanitizer_names_the_line_of_a_solution_however_long_its_signature) {
    outcome result = replay(
        solution_that("past.cpp", "int *volatile at = key[0].data(); if (at[3]) return 1;"), OPENS);
    assert_has(result.out, "/past.cpp:15:");
    assert_lacks(result.out, "kf_call_solution");
}

TEST(the_cost_of_the_vectors_is_told_once) {
    const char *path = kf_source_path("tests/solutions/right.cpp");
    outcome result = keyfit("bench", path, "--size", "3,4", BRIEFLY, "--report", "report");
    assert_status(result, 0);
    const char *told = strstr(result.out, "an empty one takes ");
    assert_non_null(told);
    assert_has(told, " at 3×3.");
    assert_lacks(told + 1, "an empty one takes ");
    json_auto_t *stored = json_load_file("report/bench.json", JSON_DISABLE_EOF_CHECK, NULL);
    assert_true(kf_number_at(stored, "empty_solution_ns") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_are_told_from_other_functions),
        FOLDER_TEST(a_file_of_any_name_is_built_for_its_one_check),
        FOLDER_TEST(several_checks_or_none_are_listed),
        FOLDER_TEST(the_name_of_its_check_can_ask_for_an_instruction_set),
        FOLDER_TEST(
            a_solution_is_fuzzed_with_its_own_lines_and_a_failure_that_the_judge_overlooks_says_so),
        FOLDER_TEST(the_judge_is_said_to_overlook_only_what_it_does),
        FOLDER_TEST(a_solution_in_c_may_write_to_grids_that_are_not_const),
        FOLDER_TEST(a_sanitizer_names_the_line_of_a_solution_however_long_its_signature),
        FOLDER_TEST(the_cost_of_the_vectors_is_told_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
