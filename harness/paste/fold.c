#include "paste/fold.h"

#include <utf8proc.h>

// Byte-order marks, soft hyphens, DOS's end of file, joiners, and marks of the text's direction.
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
        return KF_REPLACEMENT; // a control character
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
    case u'＼': // as a backslash it would escape the quote after it
        return code;
    case u'〉':
    case 0x232a:
    case u'→':
        return '>';
    case u'×':
        return 'x';
    default:
        break;
    }
    bool is_full_width = code >= u'！' && code <= u'～';
    return is_full_width ? code - u'！' + '!' : code;
}

size_t kf_fold_char(uint32_t code, char *out) {
    if (is_invisible(code)) {
        return 0;
    }
    return (size_t)utf8proc_encode_char((utf8proc_int32_t)plain(code), (utf8proc_uint8_t *)out);
}
