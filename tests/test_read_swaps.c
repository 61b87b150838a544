// Puzzles whose answer changes when the grids change places, in every form, in both orders and
// with varied labels. The reader may refuse one that is oddly labelled, but never swaps its grids.
#include "tests/test_read.h"

#include "base/array.h"
#include "puzzle/family.h"
#include "reference/reference.h"
#include "tests/spelling.h"

#include <stdlib.h>

// @1 and @2 are the grids in the order of the text, and @a and @b their names. @= draws them side
// by side.
typedef struct {
    const char *layout;
    spelling grids;
    bool is_code; // so a name is one word
} form;

static const form forms[] = {
    {"{\"@a\":@1,\"@b\":@2}\n", COMPACT, false},
    {"[{name: 'x', @a: @1, @b: @2}]\n", COMPACT, true},
    {"@a,@b\n\"@1\",\"@2\"\n", COMPACT, false},
    {"\"id\";\"@a\";\"@b\"\n7;\"@1\";\"@2\"\n", COMPACT, false},
    {"@a\t@b\tresult\n@1\t@2\t\n", COMPACT, false},
    {"| # | @a | @b |\n|---|---|---|\n| 1 | `@1` | `@2` |\n", COMPACT, false},
    {"@a\n@b\n@1\n@2\n", COMPACT, false},
    {"@a: @1\n@b: @2\n", COMPACT, false},
    {"@a = @1\n@b = np.array(@2)\n", COMPACT, true},
    {"int[][] @a = @1; int[][] @b = new int[][]@2;\n", BRACES, true},
    {"print(solution(@a=@1,\n  @b=@2))\n", COMPACT, true},
    {"@a, @b = @1, @2\n", COMPACT, true},
    {"def solution(@a, @b):\n    pass\nsolution(@1, @2)\n", COMPACT, true},
    {"bool opens(Grid @a, Grid @b);\nint main() {\n  opens(@1, @2);\n}\n", BRACES, true},
    {"parametrize(\"@a,@b,want\", [\n    (@1, @2, None),\n])\n", COMPACT, true},
    {"for @a, @b in [(@1, @2)]:\n    pass\n", COMPACT, true},
    {"@a\n@1@b\n@2", ROWS("01", ""), false},
    {"@a:\n@1\n@b:\n@2\n", ROWS("01", " "), false},
    {"@a,,\n@1,,\n@b,,\n@2", ROWS("01", ","), false},
    {"@a\n@1\n@b\n@2", ROWS(".#", " "), false},
    {"@a    @b\n@=", ROWS("01", " "), false},
    {"@a    @b\n@=", ROWS(".#", " "), false},
};

static const char *const labels[][2] = {
    {"key", "lock"},
    {"Key", "Lock"},
    {"KEY", "LOCK"},
    {"열쇠", "자물쇠"},
    {"키", "락"},
    {"\xbf\xad\xbc\xe8", "\xc0\xda\xb9\xb0\xbc\xe8"}, // in CP949
    {"\xc5\xb0", "\xb6\xf4"},
};

typedef struct {
    const char *format;
    bool is_word, is_understood;
} naming;

static const naming namings[] = {
    {"%s", true, true},          {"%s_grid", true, true},      {"my_%s", true, true},
    {"%s2", true, true},         {"sample_%s_a", true, true},  {"%s (N×N)", false, true},
    {"%s[20][20]", false, true}, {"%s: int[][]", false, true}, {"the %s matrix", false, true},
    {"%ss", true, false},        {"%s_list", true, false},     {"%s pattern", false, false},
    {"big %s", false, false},    {"%s(bumps)", false, false},  {"first %s", false, false},
};

static const char *const titles[] = {
    "",
    "",
    "Lock and Key\n",
    "자물쇠와 열쇠\n",
    "# lock, key\n",
    "// the key and its lock go here\n",
    "Programmers 60059: Lock & Key\n\n",
    "def test_lock():\n",
};

static void put_text(FILE *out, const form *style, const kf_grid *grids[2],
                     const char *const names[2]) {
    for (const char *at = style->layout; *at; at++) {
        if (*at != '@') {
            fputc(*at, out);
            continue;
        }
        at++;
        if (*at == 'a' || *at == 'b') {
            fputs(names[*at - 'a'], out);
        } else if (*at != '=') {
            put_grid(out, &style->grids, grids[*at - '1']);
        } else {
            for (int row = 0; row < grids[0]->size; row++) {
                put_cells(out, &style->grids, grids[0], row);
                fputs("    ", out);
                put_cells(out, &style->grids, grids[1], row);
                fputc('\n', out);
            }
        }
    }
}

// Its grids are of one size, so that only the text tells which is the key.
static kf_puzzle lopsided_puzzle(kf_random *random) {
    for (;;) {
        int size = kf_between(random, KF_MIN_SIZE, 8);
        kf_puzzle puzzle = kf_sample_puzzle(random, kf_below(random, KF_FAMILIES), size, size);
        if (puzzle.key.size == puzzle.lock.size &&
            kf_reference(&puzzle.key, &puzzle.lock) != kf_reference(&puzzle.lock, &puzzle.key)) {
            return puzzle;
        }
    }
}

TEST(the_grids_never_change_places) {
    kf_random random = {3};
    for (int round = 0; round < 400 * KF_COUNT(forms); round++) {
        const form *style = &forms[round % KF_COUNT(forms)];
        naming named = KF_PICK(&random, namings);
        while (style->is_code && !named.is_word) {
            named = KF_PICK(&random, namings);
        }
        const char *const *label = KF_PICK(&random, labels);
        kf_puzzle puzzle = lopsided_puzzle(&random);
        int key = kf_below(&random, 2);
        const kf_grid *grids[] = {key ? &puzzle.lock : &puzzle.key,
                                  key ? &puzzle.key : &puzzle.lock};
        const char *const names[] = {kf_intern(named.format, label[key]),
                                     kf_intern(named.format, label[1 - key])};

        char *text = NULL;
        size_t length = 0;
        FILE *out = open_memstream(&text, &length);
        fputs(KF_PICK(&random, titles), out);
        put_text(out, style, grids, names);
        fclose(out);
        reading result = read_text(text);
        bool is_read = result.count == 1 && !*result.error;
        bool is_refused = result.count == 0 && *result.error;
        if (!holds_only(&result, &puzzle) || !(is_read || (is_refused && !named.is_understood))) {
            fail_msg("round %d: %d puzzles, %s\n%s", round, result.count, result.error, text);
        }
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grids_never_change_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
