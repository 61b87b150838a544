// check runs files as people save them, and names the cause when it cannot.
#include "tests/solution_files.h"

#include "base/array.h"

#include <unistd.h>

#define EXAMPLE "[[0,0,0],[1,0,0],[0,1,1]], [[1,1,1],[1,1,0],[1,0,1]]"
#define CP949_KEY "\xbf\xad\xbc\xe8" // 열쇠

static const char *with_crlf(const char *source) {
    GString *result = g_string_new(source);
    g_string_replace(result, "\n", "\r\n", 0);
    return result->str;
}

TEST(python_may_read_print_and_call_at_top_level) {
    const char *source = between("import sys, no_such_test_library\n"
                                 "sys.stdin = open('input.txt')\n"
                                 "input = sys.stdin.readline\n"
                                 "count = int(input())\n"
                                 "while input() != 'end':\n    pass\n",
                                 python_with("    print('false'); print(key, file=sys.stderr)"),
                                 "def main():\n    solution(" EXAMPLE ")\n    while True: pass\n"
                                 "main()\nprint(solution(" EXAMPLE "))\nexit()\n");
    passes(saved("a.py", source), "[]");
}

TEST(each_call_gets_fresh_arguments) {
    passes(saved("a.py", edited(right("py"), "return True", "lock[0].clear(); return True")), "[]");
}

TEST(python_may_use_numpy_and_return_its_booleans) {
    if (!getenv("KEYFIT_RUN")) {
        skip_because("Only ./run promises numpy.");
    }
    const char *source = edited(right("py"), "return True", "return np.all(np.array(lock) < 2)");
    passes(saved("numpy.py", between("import numpy as np\n", source, "")), "[]");
}

TEST(encodings_and_line_ends_do_not_matter) {
    passes(saved("a.PY", between("\xef\xbb\xbf", python_with("\xc2\xa0\xc2\xa0  pass"), "")), "[]");
    const char *source = right("js");
    char wide[8192] = "\xff\xfe";
    size_t length = strlen(source);
    for (size_t i = 0; i < length; i++) {
        wide[2 + 2 * i] = source[i];
    }
    passes(write_bytes(fresh_folder(), "a.js", wide, 2 + 2 * length), "[]");
}

// The second name passes for a sign in UTF-8, and the third is in Latin-1.
TEST(a_name_in_a_legacy_encoding_is_still_a_name) {
    const char *names = "    " CP949_KEY " = \xc2\xa6 = caf\xe9 = key; key = " CP949_KEY;
    passes(saved("a.py", with_crlf(between("# " CP949_KEY "\n", python_with(names), ""))), "[]");
    const char *said = fails_at_once(saved("a.py", python_with("    " CP949_KEY)), "crash").json;
    assert_has(said, "'_xBF_xAD_xBC_xE8'");
    assert_has(said, "iconv -f CP949 -t UTF-8 <");
}

TEST(utf_16_without_its_mark_is_refused_with_the_line_that_mends_it) {
    const char *path = write_bytes(fresh_folder(), "a.py", u"def solution", 24);
    outcome result = keyfit("check", path);
    assert_status(result, 2);
    assert_has(result.out, "iconv -f UTF-16LE -t UTF-8 <");
}

TEST(names_stay_text_and_the_folder_is_left_alone) {
    const char *folder = fresh_folder();
    const char *writes =
        between("import random, helper\n", python_with("    open('log', 'w')"), "");
    const char *const files[] = {
        write_file(folder, "helper.py", ""),
        write_file(folder, "random.py", edited(writes, "'w')", "'w'); random.random()")),
        write_file(folder, "자물쇠와\xe2\x80\x85열쇠 $(touch x); '\"\xff\n.js", right("js")),
    };
    for (int i = 1; i < KF_COUNT(files); i++) {
        passes(files[i], "[]");
    }
    for (int i = 0; i < KF_COUNT(files); i++) {
        assert_int_equal(unlink(files[i]), 0);
    }
    assert_int_equal(rmdir(folder), 0);
}

// just refuses an argument that is not UTF-8, so ./run must not go through it.
TEST(a_name_in_cp949_gets_through_run) {
    const char *path = saved(CP949_KEY ".js", "");
    outcome result = run_program(NULL, (const char *const[]){"./run", "check", path, NULL});
    assert_has(result.out, "the file is empty");
}

TEST(java_may_have_a_package_any_class_a_main_and_tests) {
    const char *source = edited(right("java"), "class Solution {",
                                "package kakao.blind2020;\n"
                                "import org.junit.jupiter.api.Test;\n"
                                "import static org.junit.Assert.*;\n"
                                "public class " CP949_KEY " {\n"
                                "  @Test void example() { assertTrue(true); }\n"
                                "  public static void main(String[] args) { System.exit(3); }\n"
                                "  static class Inner { int calls; char mark = '\xa1\xe1';");
    source = edited(source, "public boolean solution(int[][] key, int[][] lock) {",
                    "boolean solution(int[][] key, int[][] lock) {\n"
                    "System.out.println(false); if (calls++ > 0) return false;");
    passes(saved("자물쇠와 열쇠.JAVA", with_crlf(between("", source, "}\n"))), "[]");
}

TEST(java_may_be_bare_methods_under_another_name) {
    const char *source = edited(right("java"), "class Solution {", "import java.util.List;");
    source = edited(source, "} // Solution",
                    "static boolean same(int[][] a, int[][] b) { return Arrays.equals(a, b); }");
    source = edited(source, "public boolean solution(int[][] key, int[][] lock) {",
                    "static boolean opens(int[][] lock, int[][] key) { same(key, lock);");
    passes(saved("blog.java", source), "[]");
}

TEST(javascript_may_be_an_arrow_after_a_top_level_that_fails) {
    const char *source = edited(right("js"), "function solution(key, lock) {",
                                "const solution = (key, lock) => {\n  console.log(false);");
    passes(saved("a.js", between("const fs = require('fs')\nconst { test } = require('no-such')\n"
                                 "const input = JSON.parse(fs.readFileSync(0, 'utf8'))\n",
                                 source, "console.log(solution(" EXAMPLE "))\nprocess.exit(1)\n")),
           "[]");
    source = edited(right("js"), "function solution", "export default function solution");
    passes(saved("a.mjs", between("import { ok as check } from 'assert';\n",
                                  edited(source, "return false", "check(1); return false"), "")),
           "[]");
}

TEST(what_does_not_compile_is_refused_with_its_line) {
    is_refused(saved("a.py", edited(right("py"), "lock):", "lock)")), "a.py:5");
    is_refused(saved("a.js", edited(right("js"), "const m", "const 1")), "a.js:4");
    is_refused(saved("a.java", edited(right("java"), "= key.length", "= kye.length")), "a.java:3");
}

TEST(a_missing_entry_point_is_named) {
    is_refused(saved("a.py", between("def other(a, b): pass\n",
                                     edited(right("py"), "def solution", "def solve"), "")),
               "--entry NAME: other, solve");
    is_refused(saved("a.py", "def solution(board): pass"), "no entry point");
    is_refused(saved("a.js", " \n"), "no entry point: the file is empty");
    is_refused(saved("a.py", "# a\n'''\ndef solution(key, lock): pass\n'''\n"), "commented out");
    is_refused(saved("a.java", between("/*", right("java"), "*/ // old")), "commented out");
    is_refused(saved("a.java", "class A {}"), "no entry point");
}

TEST(the_function_that_no_other_calls_is_the_entry_point) {
    passes(saved("a.py", between("def same(a, b): return a == b\n",
                                 edited(python_with("    same(key, lock)"),
                                        "def solution(key, lock)", "def opens(lock, key)"),
                                 "def main(): opens(" EXAMPLE "); exit()\nmain()\n")),
           "[]");
    const char *js =
        edited(right("js"), "function solution(key, lock) {",
               "const same = (a, b) => a === b;\nfunction opens(lock, key) { same(key, lock);");
    passes(saved("a.js", between("", js, "console.log(opens(" EXAMPLE "));\n")), "[]");
    is_refused(saved("a.js", between("function other(a, b) {}\n", js, "")),
               "--entry NAME: other, opens");
}

static outcome check_entry(const char *entry, const char *path) {
    return check_to_fail("--json", "--entry", entry, path);
}

TEST(entry_picks_a_function) {
    const char *numbered = stuck("numbered_names.py");
    is_refused(numbered, "solution1, solution2");
    assert_status(check_entry("solution1", numbered), 0);
    assert_status(check_entry("solution2", numbered), 1);
    assert_has(check_entry("solution3", numbered).out, "expected def solution3(key, lock)");
    assert_has(check_entry("a();", numbered).err, "--entry expects the name of a function");
    assert_status(
        check_entry("mine", saved("a.js", between("function solution(a, b) {}\n",
                                                  edited(right("js"), "solution", "mine"), ""))),
        0);
}

TEST(sizes_that_come_from_standard_input_are_an_error) {
    is_refused(stuck("stdin_sizes.py"), "uses m, n, which the file reads");
    is_refused(
        saved("a.js",
              between("const input = require('fs').readFileSync(0, 'utf8');\nconst [m, n] = "
                      "input.split(' ').map(Number);\n",
                      edited(right("js"), "const m = key.length, n = lock.length;", ""), "")),
        "uses m, n, which");
    // A fault of its own is not put down to what the top level reads.
    fails_at_once(saved("a.py", between("m, n = map(int, input().split())\n",
                                        python_with("    return m < n"), "")),
                  "wrong");
}

TEST(python_that_the_judge_may_lack_is_mentioned) {
    const char *path = saved("a.py", edited(right("py"), "(grid)", "(grid: list[list[int]])"));
    assert_has(check_to_pass(path).out, "a.py:1 uses list[...] as a type, which Python 3.8 lacks");
}

TEST(other_obstacles_are_named) {
    is_refused(saved("a.rb", right("py")), "unknown language");
    is_refused(saved("a.swift", "func solution() {}"), "serve.swift | swiftc");
    is_refused("no/such.py", "No such file");
    is_refused(fresh_folder(), "a folder");
    is_refused(write_bytes(fresh_folder(), "a.py", "a\0b", 3), "not text");
    is_refused(saved("a.py", between("import no_such\n", python_with("    no_such.f()"), "")),
               "No module named 'no_such'");
}

TEST(a_missing_runtime_is_named) {
    outcome result = run_program(
        NULL, (const char *const[]){"env", "-u", "KEYFIT_RUN", "PATH=/no/such", keyfit_path(),
                                    "check", "tests/solutions/right.py", "tests/solutions/right.js",
                                    "tests/solutions/right.java", NULL});
    assert_status(result, 2);
    assert_has(result.out, "needs python3");
    assert_has(result.out, "needs node");
    assert_has(result.out, "needs javac");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(python_may_read_print_and_call_at_top_level),
        cmocka_unit_test(each_call_gets_fresh_arguments),
        cmocka_unit_test(python_may_use_numpy_and_return_its_booleans),
        cmocka_unit_test(encodings_and_line_ends_do_not_matter),
        cmocka_unit_test(a_name_in_a_legacy_encoding_is_still_a_name),
        cmocka_unit_test(utf_16_without_its_mark_is_refused_with_the_line_that_mends_it),
        cmocka_unit_test(names_stay_text_and_the_folder_is_left_alone),
        cmocka_unit_test(a_name_in_cp949_gets_through_run),
        cmocka_unit_test(java_may_have_a_package_any_class_a_main_and_tests),
        cmocka_unit_test(java_may_be_bare_methods_under_another_name),
        cmocka_unit_test(javascript_may_be_an_arrow_after_a_top_level_that_fails),
        cmocka_unit_test(what_does_not_compile_is_refused_with_its_line),
        cmocka_unit_test(a_missing_entry_point_is_named),
        cmocka_unit_test(the_function_that_no_other_calls_is_the_entry_point),
        cmocka_unit_test(entry_picks_a_function),
        cmocka_unit_test(sizes_that_come_from_standard_input_are_an_error),
        cmocka_unit_test(python_that_the_judge_may_lack_is_mentioned),
        cmocka_unit_test(other_obstacles_are_named),
        cmocka_unit_test(a_missing_runtime_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
