// The solutions in Markdown posts and Jupyter notebooks.
#include "tests/solution_files.h"

#include "base/array.h"
#include "check/languages/languages.h"

#include <signal.h>

#define STUB "def solution(key, lock):\n    return turned(key)\n"

static kf_solution **parts_of(const char *name, const char *text, int expected) {
    GPtrArray *parts = kf_read_solutions(saved(name, text), NULL);
    assert_int_equal(parts->len, expected);
    assert_null(((kf_solution *)parts->pdata[0])->error);
    return (kf_solution **)parts->pdata;
}

// Where the first line of its code that holds the text came from.
static kf_location location_of(const kf_solution *part, const char *text) {
    const char *at = strstr(part->source, text);
    assert_non_null(at);
    int line = 1;
    for (; at > part->source; at--) {
        line += at[-1] == '\n';
    }
    return kf_locate(part, line);
}

TEST(the_code_in_a_post_or_a_notebook_is_checked) {
    const char *const names[] = {"post.md", "notebook.ipynb"};
    for (int i = 0; i < 2; i++) {
        outcome result = check_to_pass("--json", stuck(names[i]));
        json_decref(report_of(result, 0, "pass"));
        assert_lacks(result.out, "\"part\"");
    }
}

TEST(each_solution_gets_a_line_with_the_files_own_line_numbers) {
    const char *post =
        kf_intern("First:\n```js\nfunction solution(key, lock) {\n  return oops;\n}\n```\n"
                  "Then:\n```\n%s```\n",
                  right("js"));
    outcome result = check_to_fail("--json", saved("a.md", post));
    assert_status(result, 1);
    char *second = strchr(result.out, '\n');
    assert_non_null(second);
    *second++ = '\0';
    assert_has(result.out, "\"part\":1");
    assert_has(result.out, "at a.md:4");
    assert_has(result.out, "\"line\":4");
    assert_has(second, "\"verdict\":\"pass\"");
    assert_has(second, "\"part\":2");
}

TEST(code_is_found_however_a_blog_marks_it) {
    const char *const posts[] = {
        "a\r\n~~~ c\r\ndef solution(key, lock):\r\n    return 1 < 2\r\n~~~\r\n",
        "a\n1. ```python\n   def solution(key, lock):\n       return 1 < 2\n   ```\n",
        "a\n> ```\n> def solution(key, lock):\n>     return 1 < 2\n> ```\n",
        "<details>\n```py\ndef solution(key, lock):\n    return 1 < 2```\nprose",
        "a\n{% highlight c %}\ndef solution(key, lock):\n    return 1 < 2\n{% endhighlight %}\n",
        "a\nb\n<pre><code>def solution(key, lock):\n    return 1 &lt; 2\n</code></pre>\nprose",
        "a\n\n    def solution(key, lock):\n        return 1 < 2\nprose",
        "```inline``` code\n````\ndef solution(key, lock):\n    return 1 < 2\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(posts); i++) {
        const kf_solution *part = *parts_of("a.md", posts[i], 1);
        assert_ptr_equal(part->language, &kf_python);
        assert_has(part->source, "\ndef solution(key, lock):\n    return 1 < 2\n");
        assert_lacks(part->source, "prose");
        assert_int_equal(location_of(part, "return").line, 4);
    }
}

TEST(the_language_comes_from_the_code) {
    kf_solution **parts =
        parts_of("a.md",
                 "```c\nbool solution(vector<vector<int>> key, vector<vector<int>> lock) {}\n```\n"
                 "```c\npublic boolean solution(int[][] key,\n int[][] lock) {}\n```\n"
                 "```c\nfun solution(key: Array<IntArray>, lock: Array<IntArray>) = true\n```\n"
                 "```c\nfunc solution(_ key:[[Int]], _ lock:[[Int]]) -> Bool {}\n```\n"
                 "```c\nconst solution = (key, lock) => true\n```\n"
                 "```c\nbool solution(const kf_grid *key, const kf_grid *lock) {}\n```\n",
                 6);
    const kf_language *const expected[] = {&kf_cpp,   &kf_java,       &kf_kotlin,
                                           &kf_swift, &kf_javascript, &kf_c};
    for (int i = 0; i < 6; i++) {
        assert_ptr_equal(parts[i]->language, expected[i]);
    }
}

TEST(a_solution_gets_the_blocks_that_it_needs_and_no_others) {
    const kf_solution *part =
        *parts_of("a.md",
                  "```\ndef solution(words, queries): pass\n```\n```\nimport numpy as np\n```\n"
                  "```\nfor each key, pseudo code\n```\n```\n" STUB "```\n"
                  "```\ndef turned(grid): return np.rot90(grid)\n```\n```\nkey = [[1]]\n```\n",
                  1);
    assert_int_equal(location_of(part, "import numpy").line, 5);
    assert_int_equal(location_of(part, "def turned").line, 15);
    assert_lacks(part->source, "queries");
    assert_lacks(part->source, "pseudo");
    assert_lacks(part->source, "[[1]]");
    part = *parts_of("a.md",
                     "```\nbool solution(G key, G lock) { return fits(key); }\n```\n```\nbool "
                     "fits(G key) { }\n```\n",
                     1);
    assert_true(strstr(part->source, "bool fits") < strstr(part->source, "bool solution"));
    assert_int_equal(location_of(part, "bool solution").line, 2);
}

TEST(a_notebooks_lines_are_given_by_cell_and_in_the_file) {
    static const char notebook[] =
        "{\"cells\": [\n"
        "{\"cell_type\": \"markdown\", \"source\": [\"def solution(key, lock): "
        "\\\"source\\\":\"]},\n"
        "{\"cell_type\": \"code\", \"outputs\": [{\"source\": \"a\"}], \"source\": [\n"
        "\"%%time\\n\",\n"
        "\"def turned(grid):\\n\",\n"
        "\"    return 1 \", \"/ 0\"]},\n"
        "{\"cell_type\": \"code\", \"source\": \"def solution(key, lock):\\n    return "
        "turned(key)\"},\n"
        "{\"cell_type\": \"code\", \"source\": \"def solution(key, lock):\\n    return True\"}]}\n";
    kf_location location = location_of(*parts_of("a.ipynb", notebook, 2), "return 1 / 0");
    assert_int_equal(location.line, 6);
    assert_int_equal(location.cell, 2);
    assert_int_equal(location.line_in_cell, 3);
    outcome result = check_to_fail(saved("a.ipynb", notebook));
    assert_status(result, 1);
    assert_has(result.out, "a.ipynb, part 1 (cell 3): crash");
    assert_has(result.out, "cell 2, line 3: return 1 / 0");
    assert_has(result.out, "a.ipynb, part 2 (cell 4): wrong");
}

TEST(a_file_without_a_solution_is_explained) {
    is_refused(saved("a.md", "```\nprint(1)\n```\n"), "1 code block, and none defines solution");
    is_refused(saved("a.ipynb", "{\"cells\": [\n{"), "JSON breaks at line 2");
    is_refused(saved("a.ipynb", "[]"), "no list of cells");
    is_refused(saved("a.ipynb", "{\"cells\": [1, {\"cell_type\": \"code\", \"source\": [2]}]}"),
               "none defines");
}

TEST(solve_says_that_the_grids_are_in_comments) {
    outcome result = keyfit("solve", stuck("commented_puzzle.txt"));
    assert_status(result, 2);
    assert_has(result.err, "only grids are in comments");
}

// The code of a notebook with one cell, whose source is given as in JSON.
static const char *cell_as_read(const char *source) {
    const char *notebook =
        kf_intern("{\"cells\": [{\"cell_type\": \"code\", \"source\": \"%s\"}]}", source);
    return parts_of("a.ipynb", notebook, 1)[0]->source;
}

TEST(an_escape_is_known_by_its_place_in_a_logical_line) {
    static const char *const cells[][2] = {
        {"! pip install it's(", "None"},
        {"!pip install \\\\\\n  numpy", "None\n"},
        {"t = %timeit -o f(a=1)\\na, b = !ls", "t = None\na, b = None"},
        {"zip?\\n?zip\\nnp.rot90?? ", "None\nNone\nNone"},
        {"if a:\\n    %pwd", "if a:\n    None"},
        {"%time a = f()\\nb = %time f()", "a = f()\nb = f()"},
        {"\\n%%time\\na\\u00a0= 1\\r", "\n\na = 1"},
        {"  !ls\\n  a = 1", "None\na = 1"},
        {"a = (1\\n  %m) # (why?\\n!ls", "a = (1\n  %m) # (why?\nNone"},
        {"a = b \\\\\\n  != c", "a = b \\\n  != c"},
        {"a = '''\\n!b\\nc?\\n''' %d", "a = '''\n!b\nc?\n''' %d"},
        {"a %= '\\\\'(= !'\\n!ls", "a %= '\\'(= !'\nNone"},
    };
    for (int i = 0; i < KF_COUNT(cells); i++) {
        assert_string_equal(
            cell_as_read(kf_intern("%s\\ndef solution(key, lock): pass", cells[i][0])),
            kf_intern("%s\ndef solution(key, lock): pass\n", cells[i][1]));
    }
}

TEST(only_python_has_escapes) {
    assert_string_equal(cell_as_read("%%js\\n// why?\\nconst solution = (key, lock) =>\\n  !lock"),
                        "\n// why?\nconst solution = (key, lock) =>\n  !lock\n");
}

TEST(numbered_references_are_decoded) {
    const kf_solution *part =
        *parts_of("a.md",
                  "<pre>def solution&#40;key, lock&#X29;:&#13;&#10;&#160;a = &#x27;&#xD0A4;&#39;\n"
                  " b = '&amp;#39; &#; &#0; &#xd800; &#99999999999999999999;'</pre>",
                  1);
    assert_string_equal(part->source, "def solution(key, lock):\n a = '키'\n"
                                      " b = '&#39; &#; \ufffd \ufffd \ufffd'\n");
    assert_int_equal(location_of(part, "b =").line, 2);
}

// Each block calls the one before it.
static const char *chained_post(int count) {
    GString *post = g_string_new(NULL);
    for (int i = 1; i <= count; i++) {
        g_string_append_printf(post, "```\ndef f%d(x): return f%d(x)\n```\n", i, i - 1);
    }
    g_string_append_printf(post, "```\ndef solution(key, lock): return f%d(key)\n```\n", count);
    return post->str;
}

TEST(a_long_chain_of_blocks_is_joined) {
    const kf_solution *part = *parts_of("a.md", chained_post(300), 1);
    assert_int_equal(location_of(part, "def f1(").line, 2);
    assert_int_equal(location_of(part, "def solution").line, 902);
}

TEST(an_interrupt_ends_the_joining) {
    const char *post = saved("a.md", chained_post(3));
    pid_t child = kf_fork(-1);
    if (child == 0) {
        kf_catch_interrupts();
        raise(SIGINT);
        const kf_solution *file = kf_read_solutions(post, NULL)->pdata[0];
        _exit(file->language != NULL);
    }
    assert_int_equal(kf_wait(child), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_code_in_a_post_or_a_notebook_is_checked),
        cmocka_unit_test(each_solution_gets_a_line_with_the_files_own_line_numbers),
        cmocka_unit_test(code_is_found_however_a_blog_marks_it),
        cmocka_unit_test(the_language_comes_from_the_code),
        cmocka_unit_test(a_solution_gets_the_blocks_that_it_needs_and_no_others),
        cmocka_unit_test(a_notebooks_lines_are_given_by_cell_and_in_the_file),
        cmocka_unit_test(a_file_without_a_solution_is_explained),
        cmocka_unit_test(solve_says_that_the_grids_are_in_comments),
        cmocka_unit_test(an_escape_is_known_by_its_place_in_a_logical_line),
        cmocka_unit_test(only_python_has_escapes),
        cmocka_unit_test(numbered_references_are_decoded),
        cmocka_unit_test(a_long_chain_of_blocks_is_joined),
        cmocka_unit_test(an_interrupt_ends_the_joining),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
