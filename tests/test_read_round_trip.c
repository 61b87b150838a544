// Random puzzles, written in a random form and encoding, must read back as they were.
#include "base/array.h"
#include "tests/spelling.h"
#include "tests/test_read.h"

#include "puzzle/draw.h"
#include "puzzle/family.h"

#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

// In `layout`, K and L stand for the grids and S for their sizes. D is the drawing, and C the same
// in colour.
typedef struct {
    const char *layout;
    spelling grids;
} form;

static const form forms[] = {
    {"{\"key\":K,\"lock\":L}\n", COMPACT},
    {"{\"key\": K, \"lock\": L, \"opens\": false}\n", SPACED},
    {"{\"name\":\"a key [[2]] 키\",\"key\":K,\"lock\":L,\"opens\":true}\n", COMPACT},
    {"{\n \"lock\": L,\n \"key\": K\n}\n", {"01", "[\n", " [\n  ", ",\n  ", "\n ]", ",\n", "\n]"}},
    {"key\tlock\tresult\nK\tL\ttrue\n", SPACED},
    {"입력값 〉 K, L\n기댓값 〉 true\n", SPACED},
    {"print(solution(K,\nL))\n", {"01", "[", "[", ", ", ",],", "\n", "]"}},
    {"int[][] lock = L;\nint[][] key = K;\n",
     {"01", "new int[][]{", "new int[]{", ",", "}", ",", "}"}},
    {"K\nL\n", ROWS("01", "")},
    {"K,,,\nL,,,\n", ROWS("01", ",")},
    {"S\nKL", ROWS("01", " ")},
    {"S\nKL", ROWS("01", "")},
    {"자물쇠\nL키\nK", ROWS("01", "\t")},
    {"열쇠:\nK\n자물쇠:\nL", ROWS("01", ";")},
    {"K\nL\n", ROWS(".#", " ")},
    {"lock\nLkey\nK", ROWS(".#", "")},
    {"true\n\nD\n", COMPACT},
    {"C", COMPACT},
    {"my_idea says true; the rule says false.\nShrunk from the first puzzle that failed, whose key "
     "was 17×17 and lock 19×19.\n\nD\n  key  = K\n  lock = L\n",
     COMPACT},
    {"my_idea says true; the rule says false.   Shrunk from 17×19 to 3×3.\n\nD\n  key  = K\n"
     "  lock = L\n\nSaved. Run it again with: just fuzz --replay lock_idea-3f2a.json\n",
     COMPACT},
};

static void put_puzzle(FILE *out, const form *style, const kf_puzzle *puzzle) {
    for (const char *at = style->layout; *at; at++) {
        if (*at == 'K' || *at == 'L') {
            put_grid(out, &style->grids, *at == 'K' ? &puzzle->key : &puzzle->lock);
        } else if (*at == 'S' && at[1] == '\n') {
            fprintf(out, "%d %d", puzzle->key.size, puzzle->lock.size);
        } else if (*at == 'D' || *at == 'C') {
            kf_draw(out, puzzle, *at == 'C');
        } else {
            fputc(*at, out);
        }
    }
}

typedef enum { UTF8, UTF16_LE, UTF16_BE, CP949, ENCODINGS } encoding;

static void put_character(FILE *out, encoding as, wchar_t code) {
    static const wchar_t korean[] = L"입력값기댓〉열쇠자물키와×";
    static const char cp949[] = "\xc0\xd4\xb7\xc2\xb0\xaa\xb1\xe2\xb4\xf1\xa1\xb5\xbf\xad\xbc\xe8"
                                "\xc0\xda\xb9\xb0\xc5\xb0\xbf\xcd\xa1\xbf";
    if (as == UTF16_LE || as == UTF16_BE) {
        fputc(as == UTF16_LE ? code & 0xff : code >> 8, out);
        fputc(as == UTF16_LE ? code >> 8 : code & 0xff, out);
    } else if (as == CP949 && code >= 0x80) {
        fwrite(cp949 + 2 * (wcschr(korean, code) - korean), 1, 2, out);
    } else {
        fprintf(out, "%lc", (wint_t)code);
    }
}

static reading read_as_saved(kf_random *random, const char *text) {
    encoding as = (encoding)kf_below(random, ENCODINGS);
    bool crlf = kf_percent(random, 30);
    bool no_break = as != CP949 && kf_percent(random, 20);
    char *bytes = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&bytes, &length);
    if (as == UTF16_LE || as == UTF16_BE || (as == UTF8 && kf_percent(random, 50))) {
        put_character(out, as, 0xfeff);
    }
    while (*text) {
        wchar_t code = 0;
        text += mbtowc(&code, text, 4);
        if (code == '\n' && crlf) {
            put_character(out, as, '\r');
        }
        put_character(out, as, code == ' ' && no_break ? 0xa0 : code);
    }
    fclose(out);
    reading result = read_bytes(bytes, length);
    free(bytes);
    return result;
}

TEST(every_form_and_encoding) {
    static const char *const titles[] = {"", "", "\n\n", "자물쇠와 열쇠\n", "Programmers 60059\n"};
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    kf_random random = {1};
    for (int round = 0; round < 100 * KF_COUNT(forms); round++) {
        kf_puzzle puzzles[3];
        int count = kf_between(&random, 1, KF_COUNT(puzzles));
        char *text = NULL;
        size_t length = 0;
        FILE *out = open_memstream(&text, &length);
        fputs(KF_PICK(&random, titles), out);
        for (int i = 0; i < count; i++) {
            int lock_size = kf_between(&random, KF_MIN_SIZE, KF_MAX_SIZE);
            int key_size = kf_between(&random, KF_MIN_SIZE, lock_size);
            int family = kf_below(&random, KF_FAMILIES);
            puzzles[i] = kf_sample_puzzle(&random, family, key_size, lock_size);
            put_puzzle(out, &forms[round % KF_COUNT(forms)], &puzzles[i]);
        }
        fclose(out);
        reading result = read_as_saved(&random, text);
        bool same = result.count == count && !*result.error;
        for (int i = 0; same && i < count; i++) {
            same = kf_puzzle_equal(&result.records[i].puzzle, &puzzles[i]);
        }
        if (!same) {
            fail_msg("round %d: %d puzzles, %s\n%s", round, result.count, result.error, text);
        }
        free(text);
    }
}

// A space before a line keeps it off the fast path.
TEST(the_fast_path_agrees_on_damaged_lines) {
    kf_random random = {2};
    for (int round = 0; round < 3000; round++) {
        int size = kf_percent(&random, 50) ? KF_MAX_SIZE : kf_between(&random, 3, KF_MAX_SIZE);
        kf_puzzle puzzle = kf_sample_puzzle(&random, 0, size, size);
        char text[4096] = STORED " ";
        char *line = text + strlen(text);
        FILE *out = fmemopen(line, sizeof text - strlen(text), "w");
        put_puzzle(out, &forms[round % 3], &puzzle);
        fclose(out);
        char *damaged = &line[kf_below(&random, (int)strlen(line))];
        *damaged = (char)(*damaged ^ 1 << kf_below(&random, 8));
        reading general = read_text(text);
        memmove(line - 1, line, strlen(line) + 1);
        reading fast = read_text(text);
        assert_string_equal(fast.error, general.error);
        assert_int_equal(fast.count, general.count);
        assert_true(kf_puzzle_equal(&fast.records[fast.count - 1].puzzle,
                                    &general.records[fast.count - 1].puzzle));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_and_encoding),
        cmocka_unit_test(the_fast_path_agrees_on_damaged_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
