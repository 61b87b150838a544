#include "decode.h"

#include "encoding.h"

enum { UNKNOWN = 0xfffd, SHORTEST_PUZZLE = 24, LONGEST_SAMPLE = 256 };

kf_encoding kf_detect_encoding(const uint8_t *bytes, size_t length, bool ended) {
    if (length >= 2 && bytes[0] + bytes[1] == 0xff + 0xfe) {
        return bytes[0] == 0xff ? KF_UTF16_LE : KF_UTF16_BE;
    }
    // In UTF-16, the high byte of every ASCII character is zero.
    size_t zeros[2] = {0};
    bool enough = false;
    for (size_t i = 0; i < length && !enough; i++) {
        zeros[i % 2] += bytes[i] == 0;
        enough = i + 1 == LONGEST_SAMPLE || (i + 1 >= SHORTEST_PUZZLE && bytes[i] == '\n');
    }
    if (!enough && !ended) {
        return KF_UNDECIDED;
    }
    if (zeros[1] > 2 * zeros[0] + 1) {
        return KF_UTF16_LE;
    }
    return zeros[0] > 2 * zeros[1] + 1 ? KF_UTF16_BE : KF_BYTES;
}

static size_t from_bytes(const uint8_t *bytes, size_t length, bool ended, uint32_t *code) {
    if (bytes[0] < 0x80 || bytes[0] == 0xa0) { // alone, A0 is Latin-1's no-break space
        *code = bytes[0];
        return 1;
    }
    if (length < 2) {
        *code = UNKNOWN;
        return ended;
    }
    int used = kf_utf8_character((const char *)bytes, length, code);
    if (used == KF_CUT_SHORT && !ended) {
        return 0;
    }
    // The bytes of 키 in CP949 are also the UTF-8 of Ű, a letter that no puzzle holds.
    if (used > 0 && *code != u'Ű') {
        return (size_t)used;
    }
    if (bytes[1] <= 0x80 || !kf_cp949_character((const char *)bytes, code)) {
        *code = UNKNOWN;
    }
    return bytes[1] > 0x80 ? 2 : 1;
}

size_t kf_decode_char(kf_encoding encoding, const uint8_t *bytes, size_t length, bool ended,
                      uint32_t *code) {
    if (length == 0 || encoding == KF_BYTES) {
        return length ? from_bytes(bytes, length, ended, code) : 0;
    }
    *code = UNKNOWN;
    if (length < 2) {
        return ended;
    }
    int high = encoding == KF_UTF16_LE;
    if ((bytes[high] & 0xf8) != 0xd8) { // no surrogate pair means anything to the reader
        *code = (uint32_t)bytes[high] << 8 | bytes[!high];
    }
    return 2;
}

static bool is_invisible(uint32_t code) {
    return code == 0xfeff || code == 0xad || code == 0x1a || code == 0x2060 ||
           (code >= 0x200b && code <= 0x200f) || (code >= 0x202a && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static uint32_t plain(uint32_t code) {
    if (code == 0xa0 || code == '\f' || code == '\v' || (code >= 0x2000 && code <= 0x200a) ||
        code == 0x2028 || code == 0x2029 || code == 0x202f || code == 0x205f || code == 0x3000) {
        return ' ';
    }
    if ((code > 0 && code < ' ' && code != '\t' && code != '\n') || (code >= 0x7f && code < 0xa0)) {
        return UNKNOWN;
    }
    switch (code) {
    case u'“':
    case u'”':
    case u'＂':
        return KF_CURLY_DOUBLE;
    case u'‘':
    case u'’':
    case u'＇':
        return KF_CURLY_SINGLE;
    case u'＼':
        return code;
    case u'〉':
    case 0x232a:
    case u'→':
        return '>';
    case u'×':
        return 'x';
    default:
        return code >= 0xff01 && code <= 0xff5e ? code - 0xff01 + '!' : code;
    }
}

size_t kf_fold_char(uint32_t code, char *out) {
    if (is_invisible(code)) {
        return 0;
    }
    code = plain(code);
    if (code < 0x80) {
        *out = (char)code;
        return 1;
    }
    size_t length = 2U + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = length - 1; i > 0; i--, code >>= 6) {
        out[i] = (char)(0x80 | (code & 0x3f));
    }
    out[0] = (char)(0xff00U >> length | code);
    return length;
}
