// What check says of a solution's source, and of a runtime that is too old for it.
#include "tests/solution_files.h"

#include "base/array.h"
#include "check/languages/findings.h"
#include "check/languages/languages.h"

static const char *report_on(const char *name, const char *source) {
    return check_to_fail("--json", saved(name, source)).out;
}

TEST(the_definition_that_was_checked_is_named) {
    static const char *const files[][3] = {
        {"a.md", "a\n```\ndef solution(key, lock): return 0\ndef solution(key, lock): 1 / 0\n```\n",
         "solution is defined twice; the one at line 4 was checked."},
        {"a.py",
         "solution = lambda k, l: 0\ndef solution(k, l): 1 / 0\ndef solution(k: no, l): 1\n",
         "solution is defined 3 times; the one at line 2 was checked."},
        {"a.js", "// a\nvar solution = (k, l) => no;\nfunction solution(k, l) {}\n",
         "solution is defined twice; the one at line 2 was checked."},
    };
    for (int i = 0; i < KF_COUNT(files); i++) {
        assert_has(report_on(files[i][0], files[i][1]), files[i][2]);
    }
    assert_lacks(report_on("a.py", "def solution(k, l): 1 / 0\nsolution = staticmethod(solution)"),
                 "is defined");
}

static kf_solution *solution_of(const kf_language *language, const char *source) {
    kf_solution *solution = kf_solution_new("a", NULL);
    solution->language = language;
    solution->source = g_strdup(source);
    return solution;
}

static kf_findings scanned(const kf_language *language, const char *entry, const char *source) {
    kf_solution *solution = solution_of(language, source);
    kf_scan_globals(solution);
    kf_scan_definitions(solution, entry);
    return solution->findings;
}

TEST(a_compiled_definition_is_told_by_its_scope) {
    static const char cpp[] =
        "bool solution(G k, G l);\nnamespace old { bool solution(G k, G l) {} }\n"
        "bool solution(G k, G l, int turn) {}\nbool solution(G k, G l) {}\n";
    kf_findings found = scanned(&kf_cpp, "solution", cpp);
    assert_int_equal(found.definitions, 2);
    assert_int_equal(found.checked_line, 4);
    found =
        scanned(&kf_kotlin, "A.solution",
                "fun solution(k: G, l: G) = true\nclass A {\nfun solution(k: G, l: G) = true }");
    assert_int_equal(found.checked_line, 3);
    found = scanned(&kf_cpp, "solution",
                    "#if 0\nbool solution(G k, G l) {}\n#endif\nbool solution(G k, G l) {}");
    assert_int_equal(found.definitions, 0);
}

TEST(a_size_that_only_main_reads_comes_from_standard_input) {
#define JAVA_MAIN "static void main(String[] a) { n = new Scanner(System.in).nextInt(); } }"
    static const char reads[] =
        "class A { static int n;\nboolean f() { return n > 0; }\n" JAVA_MAIN;
    static const char sets[] = "class A { static int n;\nboolean f() { n = 3; }\n" JAVA_MAIN;
    static const char cpp[] =
        "int m, n;\nbool f() { return m < n; }\nint main() { cin >> m >> n; }";
    assert_string_equal(scanned(&kf_java, "f", reads).input_globals, "n");
    assert_null(scanned(&kf_java, "f", sets).input_globals);
    assert_string_equal(scanned(&kf_cpp, "f", cpp).input_globals, "m, n");
}

#define ROWS "[[0, 0, 0], [1, 0, 0], [0, 1, 1]]"

// With the time to look for hints.
static const char *studied(const char *name, const char *source) {
    return check_taking(a_quarter_second, "--json", "--seconds", "0.01", saved(name, source)).out;
}

TEST(reading_the_example_gets_a_remark_and_no_hint) {
    const char *json =
        studied("a.py", "key = " ROWS "\nm = len(key)\ndef fits(): return m == len(key)\n"
                        "def solution(key, lock): return fits()\n");
    assert_has(json, "\"hints\":[]");
    assert_has(json, "not by its arguments: key, m.");
    json = studied("a.js", "const key = " ROWS ";\nconst fits = () => key.length > 0;\n"
                           "function solution(key, lock) { return fits(); }\n");
    assert_has(json, "\"hints\":[]");
    assert_has(json, "not by its arguments: key.");
    json = studied("a.py", "key = " ROWS "\ndef solution(key, lock): return len(key) > 0\n");
    assert_has(json, "\"hints\":[\"always_true\"]");
    assert_lacks(json, "remarks");
}

TEST(a_compiled_solution_may_read_its_example_too) {
#define FIELD "class A { int[][] key = {\n{0, 0, 0},\n{1, 0, 0}, {0, 1, 1}};\n"
    static const struct {
        const kf_language *language;
        const char *source, *names;
    } files[] = {
        {&kf_java, FIELD "boolean fits() { return key[0][0] > 0; } }", "key"},
        {&kf_java, FIELD "boolean fits(int[][] key) { return key[0][0] > 0; } }", ""},
        {&kf_java, FIELD "int f() { return key[0][0]; } void g(int[][] k) { key = k; } }", ""},
        {&kf_java, FIELD "int f() { return key[0][0]; } void g(int[][] key) { this.key = key; } }",
         ""},
        {&kf_cpp, "int key[3][3] = {{0,0,0},{1,0,0},{0,1,1}};\nint f() { return key[0][0]; }",
         "key"},
        {&kf_cpp,
         "G key = {{0,0,0},{1,0,0},{0,1,1}};\nint f(G &key) { return key[0][0]; }\nint main() { "
         "f(key); }",
         ""},
        {&kf_cpp, "int step[4][2] = {{0,1},{1,0},{0,0},{1,1}};\nint f() { return step[0][0]; }",
         ""},
        {&kf_kotlin,
         "val key: G = arrayOf(intArrayOf(0, 0, 0), intArrayOf(1, 0, 0))\nfun f(): Int { return "
         "key.size }",
         "key"},
    };
    for (int i = 0; i < KF_COUNT(files); i++) {
        const char *names = scanned(files[i].language, "f", files[i].source).example_globals;
        assert_string_equal(names ? names : "", files[i].names);
    }
}

TEST(only_what_a_runtime_lacks_is_put_down_to_its_age) {
    static const struct {
        const char *version, *error, *source;
        bool too_old;
    } cases[] = {
        {"Node.js 18.20.4", "TypeError: a.toReversed is not a function", "", true},
        {"Node.js 20.0.0", "TypeError: a.toReversed is not a function", "", false},
        {"Node.js 18.20.4", "", "try { a.toSorted() } catch {}", true},
        {"Node.js 20.1.0", "TypeError: a.map is not a function", "a.map(f)", false},
        {"Node.js 20.1.0", "TypeError: a.map is not a function", "a = b.keys()", true},
        {"Python 3.8.18", "TypeError: 'type' object is not subscriptable", "", true},
        {"Python 3.8.18", "TypeError: 'int' object is not subscriptable", "", false},
        {"Python 3.9.1", "AttributeError: 'int' object has no attribute 'bit_count'", "", true},
        {"Python 3.11.7", "AttributeError: 'list' object has no attribute 'bit_count'", "", false},
        {"Python 3.11.7", "SyntaxError: invalid syntax", "def f(a) a", false},
        {"Python 3.11.7", "SyntaxError: expected '('", "def f[T](a): a", true},
        {"Python 3.13.0", "AttributeError: module 'math' has no attribute 'sqr'", "", false},
    };
    for (int i = 0; i < KF_COUNT(cases); i++) {
        const kf_solution *solution =
            solution_of(*cases[i].version == 'P' ? &kf_python : &kf_javascript, cases[i].source);
        assert_int_equal(kf_runtime_is_too_old(solution, cases[i].version, cases[i].error),
                         cases[i].too_old);
    }
}

// The Python on PATH is made to stand in for an old one. This test comes last, since it changes the
// environment.
TEST(an_old_runtime_is_replaced_or_named) {
    const char *folder = fresh_folder();
    write_file(folder, "sitecustomize.py",
               "import math, sys\nif not sys.executable.endswith('/envs/python/bin/python3'):\n"
               "    sys.version = '3.8.1'\n    vars(math).pop('lcm', None)\n");
    setenv("PYTHONPATH", folder, 1);
    const char *path =
        saved("a.py", between("import math\n", python_with("    math.lcm(m, n)"), ""));
    if (kf_may_fetch()) {
        outcome result = check_to_fail("--json", path);
        assert_passed(result, "[]");
        assert_lacks(result.out, "3.8.1");
    }
    unsetenv("KEYFIT_RUN");
    is_refused(path, "Python 3.8.1 may be too old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_definition_that_was_checked_is_named),
        cmocka_unit_test(a_compiled_definition_is_told_by_its_scope),
        cmocka_unit_test(a_size_that_only_main_reads_comes_from_standard_input),
        cmocka_unit_test(reading_the_example_gets_a_remark_and_no_hint),
        cmocka_unit_test(a_compiled_solution_may_read_its_example_too),
        cmocka_unit_test(only_what_a_runtime_lacks_is_put_down_to_its_age),
        cmocka_unit_test(an_old_runtime_is_replaced_or_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
