// Encodings, in streams and in whole files, and the width of text.
#include "tests/test_read.h"

#include "base/encoding.h"
#include "paste/source.h"

#include <stdlib.h>
#include <sys/socket.h>

#define CP949_KEY "\xc5\xb0"                  // 키, and in UTF-8 Ű
#define CP949_LOCK "\xc0\xda\xb9\xb0\xbc\xe8" // 자물쇠
#define CP949_TABLE "\xc7\xa5"                // 표, and in UTF-8 ǥ
#define LOCK_FIRST_UTF8 "자물쇠 = " LOCK "\n키 = " KEY "\n"
#define LOCK_FIRST_CP949 CP949_LOCK " = " LOCK "\n" CP949_KEY " = " KEY "\n"

// Only the labels can put the grids of these texts in the right order.
static void check_examples(reading result, int count) {
    assert_string_equal(result.error, "");
    assert_int_equal(result.count, count);
    assert_true(holds_only_the_example(&result));
}

// Each read of such a socket returns one packet, so the reader gets exactly these pieces.
static reading read_in_pieces(const char *bytes, size_t length, size_t piece) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    pid_t writer = fork();
    if (writer == 0) {
        for (size_t at = 0; at < length; at += piece) {
            send(ends[1], bytes + at, piece < length - at ? piece : length - at, 0);
        }
        _exit(0);
    }
    close(ends[1]);
    reading result = read_to_end(ends[0]);
    assert_int_equal(kf_wait(writer), 0);
    return result;
}

TEST(characters_may_be_split_across_reads) {
    static const char *const texts[] = {
        STORED LOCK_FIRST_UTF8,
        STORED LOCK_FIRST_CP949,
        CP949_KEY " = " KEY "\n" CP949_LOCK " = " LOCK "\n" LOCK_FIRST_CP949,
        "3×3\n" STORED LOCK_FIRST_UTF8,
    };
    static const uint16_t wide[] = u"\uFEFF🔑\n" STORED LOCK_FIRST_UTF8;
    for (size_t piece = 1; piece <= 9; piece++) {
        for (int i = 0; i < KF_COUNT(texts); i++) {
            check_examples(read_in_pieces(texts[i], strlen(texts[i]), piece), 2);
        }
        check_examples(read_in_pieces((const char *)wide, sizeof wide - sizeof *wide, piece), 2);
    }
}

TEST(a_label_may_lie_across_the_end_of_a_read) {
    static const char *const texts[] = {LOCK_FIRST_UTF8, LOCK_FIRST_CP949};
    static char padded[KF_READ_SIZE + sizeof LOCK_FIRST_UTF8];
    for (int i = 0; i < KF_COUNT(texts); i++) {
        for (size_t start = KF_READ_SIZE - 10; start <= KF_READ_SIZE; start++) {
            memset(padded, '\n', start);
            memcpy(padded + start, texts[i], strlen(texts[i]) + 1);
            check_examples(read_text(padded), 1);
        }
    }
}

TEST(no_word_decides_how_the_others_are_read) {
    check_examples(read_text(CP949_TABLE "\n" LOCK_FIRST_CP949), 1);
    check_examples(read_text("lock = " LOCK "\n" CP949_KEY " = " KEY "\n"), 1);
    check_examples(read_text("Ű\n" LOCK_FIRST_UTF8), 1);
    check_examples(read_text("caf\xe9 1\n" LOCK_FIRST_UTF8), 1);
}

TEST(files_in_two_encodings_may_be_joined) {
    check_examples(read_text(LOCK_FIRST_UTF8 "\n" LOCK_FIRST_CP949), 2);
    check_examples(read_text(LOCK_FIRST_CP949 "\n" LOCK_FIRST_UTF8), 2);
}

// Runs a script on the file $1, with $0 as keyfit.
static outcome with_file_of(const char *text, const char *script) {
    const char *path = write_file(fresh_folder(), "it's a.txt", text);
    return keyfit_in_script(script, path);
}

// The bytes come from iconv, and so check those in the reader's vocabulary.
TEST(each_korean_word_counts_in_cp949) {
    static const char *const texts[] = {
        "자물쇠들,열쇠들\n" LOCK "," KEY "\n기댓값 〉 false",
        "락 목록\t키 배열\t결과\n" LOCK "\t" KEY "\n기대값: false",
        "락은 " LOCK "이고 키가 " KEY "\n정답: false",
        "락는 " LOCK "이고 열쇠의 모양 " KEY "\n정답: false",
        "입력 자물쇠 (3×3)\n" LOCK_ROWS "키 2차원 행렬 값：\n" KEY_ROWS "출력 false",
        "자물쇠와 열쇠\n자물쇠랑 열쇠\n락과 키\n자물쇠 및 열쇠\n" KEY LOCK "\n결과 false",
        "자물쇠 크기 3\n열쇠 크기 3\n자물쇠 먼저\n입력값 〉 " KEY LOCK "\n기댓값 〉 false",
    };
    for (int i = 0; i < KF_COUNT(texts); i++) {
        outcome result = with_file_of(texts[i], "iconv -t CP949 \"$1\" | \"$0\" solve --explain");
        assert_status(result, 0);
        assert_has(result.out, ". . .    # # #");
        assert_has(result.err, "the text states false");
    }
}

TEST(a_refusal_gives_the_line_that_mends_the_file) {
    static const char *const cases[][2] = {
        {"UTF-16LE", LOCK_FIRST_UTF8},
        {"UTF-16BE", STORED},
        {"CP949", "[[０,0,0],[1,0,0],[0,1,1]]" LOCK},
        {"CP949", "０ ０ ０\n１ ０ ０\n０ １ １\n\n" LOCK_ROWS},
        {"CP949", "0\u30000\u30000\n1\u30000\u30000\n0\u30001\u30001\n\n" LOCK_ROWS},
    };
    for (int i = 0; i < KF_COUNT(cases); i++) {
        const char *script = kf_intern("cd \"${1%%/*}\" && iconv -t %s \"$1\" >\"$1.txt\" || exit;"
                                       "said=$(\"$0\" solve \"$1.txt\" 2>&1) && exit 9;"
                                       "eval \"${said##*mends it: }\" && \"$0\" solve utf8-*",
                                       cases[i][0]);
        outcome result = with_file_of(cases[i][1], script);
        assert_status(result, 0);
        assert_string_equal(result.out, "true\n");
    }
}

static void check_decoded(const void *bytes, size_t length, const char *expected) {
    char *text = kf_decode_text(bytes, length);
    assert_non_null(text);
    assert_string_equal(text, expected);
    free(text);
}

#define CHECK_DECODED(literal, expected)                                                           \
    check_decoded(literal, sizeof(literal) - sizeof *(literal), expected)

TEST(a_whole_file_is_utf_8_unless_its_mark_says_otherwise) {
    CHECK_DECODED("", "");
    CHECK_DECODED("# 키 🔑", "# 키 🔑");
    CHECK_DECODED("# " CP949_TABLE CP949_LOCK, "# " CP949_TABLE CP949_LOCK);
    CHECK_DECODED(u"\uFEFF# 키 🔑", "# 키 🔑");
    CHECK_DECODED("\xfe\xff\0#\xd0\xa4\xd8\0\0!\0", "#키\uFFFD!");
    assert_null(kf_decode_text((const char *)u"# no mark", 18));
    assert_null(kf_decode_text("a\0b", 3));
    assert_null(kf_decode_text((const char *)U"\uFEFFab", 12));
}

TEST(widths_are_those_of_a_terminal) {
    assert_int_equal(kf_text_width("57 µs ±4% 2×"), 12);
    assert_int_equal(kf_text_width("열쇠"), 4);
    assert_int_equal(kf_text_width("Ａ🔑"), 4);
    assert_int_equal(kf_text_width("e\u0301"), 1);
    assert_int_equal(kf_text_width("a\xff\xe9"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_may_be_split_across_reads),
        cmocka_unit_test(a_label_may_lie_across_the_end_of_a_read),
        cmocka_unit_test(no_word_decides_how_the_others_are_read),
        cmocka_unit_test(files_in_two_encodings_may_be_joined),
        cmocka_unit_test(each_korean_word_counts_in_cp949),
        cmocka_unit_test(a_refusal_gives_the_line_that_mends_the_file),
        cmocka_unit_test(a_whole_file_is_utf_8_unless_its_mark_says_otherwise),
        cmocka_unit_test(widths_are_those_of_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
