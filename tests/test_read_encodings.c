// The choice of encoding, in streams and in whole files, and the width of text.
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
    kf_puzzle example = {grid_of("... #.. .##"), grid_of("### ##. #.#")};
    assert_string_equal(result.error.text, "");
    assert_int_equal(result.count, count);
    for (int i = 0; i < count; i++) {
        assert_true(kf_puzzle_equal(&result.records[i].puzzle, &example));
    }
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
    static const uint16_t wide[] = u"🔑\n" STORED LOCK_FIRST_UTF8;
    for (size_t piece = 1; piece <= 9; piece++) {
        for (int i = 0; i < KF_COUNT(texts); i++) {
            check_examples(read_in_pieces(texts[i], strlen(texts[i]), piece), 2);
        }
        check_examples(read_in_pieces((const char *)wide, sizeof wide - sizeof *wide, piece), 2);
    }
}

TEST(the_first_word_beyond_ascii_may_lie_across_the_end_of_a_block) {
    static const char *const texts[] = {LOCK_FIRST_UTF8, LOCK_FIRST_CP949};
    static char padded[KF_RAW_ROOM + sizeof LOCK_FIRST_UTF8];
    for (int i = 0; i < KF_COUNT(texts); i++) {
        for (size_t start = KF_RAW_ROOM - 10; start <= KF_RAW_ROOM; start++) {
            memset(padded, '\n', start);
            memcpy(padded + start, texts[i], strlen(texts[i]) + 1);
            check_examples(read_text(padded), 1);
        }
    }
}

TEST(the_whole_block_decides) {
    check_examples(read_text(CP949_TABLE "\n" LOCK_FIRST_CP949), 1);
    check_examples(read_text("lock = " LOCK "\n" CP949_KEY " = " KEY "\n"), 1);
    check_examples(read_text("Ű\n" LOCK_FIRST_UTF8), 1);
    check_examples(read_text("caf\xe9 1\n" LOCK_FIRST_UTF8), 1);
}

TEST(a_label_in_a_second_encoding_is_refused_and_not_lost) {
    static const char *const texts[] = {LOCK_FIRST_UTF8 "\n" LOCK_FIRST_CP949,
                                        LOCK_FIRST_CP949 "\n" LOCK_FIRST_UTF8};
    for (int i = 0; i < KF_COUNT(texts); i++) {
        assert_has(read_text(texts[i]).error.text, "a word that cannot be decoded");
        reading result = read_in_pieces(texts[i], strlen(texts[i]), 16);
        assert_int_equal(result.count, 1);
        assert_has(result.error.text, "line 4: a word that cannot be decoded");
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

TEST(a_whole_file_is_decoded_by_the_same_choice) {
    CHECK_DECODED("", "");
    CHECK_DECODED("# 키 🔑", "# 키 🔑");
    CHECK_DECODED("# " CP949_KEY, "# 키");
    CHECK_DECODED("# " CP949_TABLE CP949_LOCK, "# 표자물쇠");
    CHECK_DECODED("# 키 caf\xe9 1", "# 키 caf\uFFFD 1");
    CHECK_DECODED(u"\uFEFF# 키 🔑", "\uFEFF# 키 🔑");
    CHECK_DECODED("\xfe\xff\0#\xd0\xa4\xd8\0\0!\0", "\uFEFF#키\uFFFD!\uFFFD");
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
        cmocka_unit_test(the_first_word_beyond_ascii_may_lie_across_the_end_of_a_block),
        cmocka_unit_test(the_whole_block_decides),
        cmocka_unit_test(a_label_in_a_second_encoding_is_refused_and_not_lost),
        cmocka_unit_test(a_whole_file_is_decoded_by_the_same_choice),
        cmocka_unit_test(widths_are_those_of_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
