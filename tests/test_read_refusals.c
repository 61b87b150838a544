// Bad texts: what the reader says, and how many good puzzles it returns first.
#include "tests/test_read.h"

#define FOUR "[[1,1,1,1],[1,1,1,1],[1,1,1,1],[1,1,1,1]]"

typedef struct {
    int good;
    const char *text, *message;
} refusal;

static const refusal refusals[] = {
    {0, "", "line 1: no puzzle: the input is empty"},
    {0, "Lock and Key\n\n", "line 2: no puzzle in the text"},
    {0, "# problem 10110\n", "line 1: no puzzle in the text"},
    {0, "\n// key = " KEY "\n// lock = " LOCK "\n",
     "line 2: no puzzle: the only grids are in comments"},
    {0, "/*\n" KEY_ROWS "\n" LOCK_ROWS "*/", "line 1: no puzzle: the only grids are in comments"},
    {0, "# 0 0 0\n# 1 0 0\n# 0 1 1\n", "line 1: no puzzle: the only grids are in comments"},

    {2, STORED STORED "not json\n" STORED, "line 3: \"not json\" is not a puzzle"},
    {1, STORED "\n# fine\noops", "line 4: \"oops\" is not a puzzle"},
    {2, STORED STORED "{\"key\":[[0,0,0],[1,0],[0,1,1]],\"lock\":" LOCK "}\n" STORED,
     "line 3: row 2 of the key has 2 cells, but row 1 has 3"},
    {0, KEY_ROWS "\n1 1 1\n1 1 0 1\n1 0 1\n", "line 6: row 2 of the lock has 4 cells"},
    {0, KEY_ROWS "\n111\n110\n10\n", "line 7: row 3 of the lock has 2 cells"},
    {0, "0 0 0\n1 0 0\n\n" LOCK_ROWS, "line 1: the key has 2 rows of 3 cells; it must be square"},
    {0, KEY ",[[1,1,1],[1,1,1],[1,1,1],[1,1,1]]", "the lock has 4 rows of 3 cells"},

    {0, KEY ",\n[[1,1,1],\n[1,2,0],[1,0,1]]",
     "line 3: the lock has the cell \"2\"; a cell must be 0 or 1"},
    {0, "[[-1,0,0]]", "the cell \"-1\""},
    {0, "[[0,n/a,0]]", "the cell \"n/a\""},
    {0, "[[\"a\",0,0]]", "the cell \"a\""},
    {0, "0,0,0\nabout 1,0,0\n", "line 2: the key has the cell \"about\""},
    {0, "[[0,10,0]]", "the cell \"10\""},
    {0, "[[0,0.5,0]]", "the cell \"0.5\""},
    {0, "[[true,false,true]]", "the cell \"true\""},
    {0, "[[0,\a\xff,0]]", "the cell \"?\uFFFD\""},
    {0, "[[0,가나다라마바사아자차카타]]", "the cell \"가나다라마바사아자차…\""},
    {0, "[[0,,0]]", "\",\" in the key; expected a cell, 0 or 1"},
    {0, "0 0 0\n1 x 0\n0 1 1\n\n" LOCK_ROWS, "line 2: the key has the cell \"x\""},
    {0, "0O0\n100\n011\n\n" LOCK_ROWS, "line 1: the key has the cell \"O\""},
    {0, "2 2 2\n2 2 2\n2 2 2\n", "line 1: the key has the cell \"2\""},
    {0, KEY_ROWS "\n" LOCK_ROWS "1 2 1\n", "line 8: "},
    {0, "...\n#o.\n.##\n", "line 2: the key has the cell \"o\"; a cell must be . or #"},
    {0, "0,0,0\n1,,0,0\n0,1,1\n", "line 2: ambiguous layout: row 2 of the key has an empty cell"},

    {0, "[[0,1],[1,0]]," LOCK, "line 1: the key is 2×2; its size must be 3 to 20"},
    {0, "0 1\n1 0\n\n" LOCK_ROWS, "the key is 2×2; its size must be 3 to 20"},
    {0, "10\n01\n\n" LOCK_ROWS, "3 to 20"},
    {0, "key = []\nlock = " LOCK, "the key is 0×0"},
    {0, "key = [0,0,0,1,0,0,0,1,1]", "\"0\" in the key; expected a row"},
    {0, "3 21\n" KEY_ROWS, "line 1: the lock's size is given as 21; it must be 3 to 20"},
    {0, "3 4\n" KEY_ROWS LOCK_ROWS, "line 1: the sizes are given as 3 and 4, but"},
    {1, STORED "{\"key\":" FOUR ",\"lock\":" LOCK "}\n",
     "line 2: the key is 4×4, larger than the 3×3 lock"},

    {0, KEY_ROWS, "line 1: the lock is missing"},
    {0, "lock = " LOCK, "line 1: the key is missing"},
    {0, "{\"key\":" KEY "}\n" STORED, "line 1: the lock is missing"},
    {0, "{\"key\":" KEY ",\"lock\":null}", "line 1: the lock is missing"},
    {0, "solution(" KEY ")\nsolution(" KEY "," LOCK ")", "line 1: the lock is missing"},
    {0, KEY "\ttrue\n" KEY "\t" LOCK "\ttrue\n", "line 1: the lock is missing"},
    {0, "key\n" KEY_ROWS "key\n" KEY_ROWS "lock\n" LOCK_ROWS, "line 2: the lock is missing"},
    {1, STORED "{\"name\":\"x\"}\n" STORED, "line 2: the key and the lock are missing"},
    {1, "3 3\n" KEY_ROWS LOCK_ROWS "3 3\n", "line 8: the key and the lock are missing"},

    {0, KEY_ROWS LOCK_ROWS, "line 4: ambiguous layout"},
    {0, KEY_ROWS "\n" LOCK_ROWS "1 1 1\n", "line 8: ambiguous layout"},
    {0, "3 3\n" KEY_ROWS LOCK_ROWS "1 1 1\n", "line 8: ambiguous layout"},
    {0, KEY LOCK LOCK, "ambiguous layout: a third grid"},
    {0, KEY "\n" KEY LOCK, "line 2: ambiguous layout: a third grid"},
    {0, "lock\n" LOCK_ROWS "\n" KEY_ROWS, "ambiguous layout: the first grid is labelled lock"},
    {0, "key  lock\n...  ###\n#..  ##.\n.##  #.#\n...  ###\n", "line 5: ambiguous layout"},
    {0, "{\"key\":" KEY ",\"lock\":" LOCK ",\"key\":" KEY "}", "a second \"key\""},

    {1, STORED "{\"key\":[[0,0,0],[1,0", "line 2: the text ends before the key's brackets close"},
    {0, "{\"key\":" KEY ",\"lock\":" LOCK, "line 1: \"{\" is never closed"},
    {1, STORED "{\"ke", "line 2: \"{\" is never closed"},
    {0, "Lock,Key\n" KEY_ROWS "\n" LOCK_ROWS, "line 2: ambiguous layout: a header names the lock"},
    {1, "[" STORED ",", "line 1: \"[\" is never closed"},
    {0, "{\"name\":\"x,\n\"key\":" KEY "}", "line 1: a string is not closed"},
    {1, KEY LOCK "\n/* " KEY LOCK, "line 2: a comment opens"},
};

TEST(each_refusal_names_its_line_and_cause) {
    int wrong = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        reading result = read_text(refusals[i].text);
        if (result.count != refusals[i].good || !strstr(result.error, refusals[i].message)) {
            print_error("%s\n=> %d puzzles, %s\n\n", refusals[i].text, result.count, result.error);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(a_grid_past_the_limit_is_measured) {
    GString *text = g_string_new(kf_intern(KEY_ROWS "\n"));
    for (int row = 0; row < 21; row++) {
        g_string_append_printf(text, "%021d\n", 1);
    }
    assert_string_equal(read_text(text->str).error,
                        "line 5: the lock is 21×21; its size must be 3 to 20");
}

TEST(a_binary_file_is_named) {
    static const char zip[] = "PK\3\4\24\0\0\0";
    assert_has(read_bytes(zip, sizeof zip).error, "line 1: a NUL byte; expected text");
}

TEST(solve_answers_the_good_puzzles_and_exits_2) {
    outcome result = keyfit_with_input(STORED "[[2]]\n" STORED, "solve");
    assert_status(result, 2);
    assert_string_equal(result.out, "true\n");
    assert_has(result.err, "standard input: line 2: the key has the cell \"2\"");

    result = keyfit("solve", "tests");
    assert_status(result, 2);
    assert_has(result.err, "Is a directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_names_its_line_and_cause),
        cmocka_unit_test(a_grid_past_the_limit_is_measured),
        cmocka_unit_test(a_binary_file_is_named),
        cmocka_unit_test(solve_answers_the_good_puzzles_and_exits_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
