#include "base/encoding.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

// The C library's own. The toolchain's <iconv.h> is GNU libiconv's, which renames these and would
// be one more library for an installed keyfit to carry.
void *iconv_open(const char *to, const char *from);
size_t iconv(void *converter, char **from, size_t *left, char **to, size_t *room);
int iconv_close(void *converter);

static const struct {
    const char *name;
    size_t unit; // bytes in the shortest character
} encodings[] = {
    [KF_UTF8] = {"UTF-8", 1},
    [KF_CP949] = {"CP949", 1},
    [KF_UTF16_LE] = {"UTF-16LE", 2},
    [KF_UTF16_BE] = {"UTF-16BE", 2},
};

kf_decoder kf_decoder_open(kf_encoding encoding) {
    void *converter = iconv_open("UTF-8", encodings[encoding].name);
    if ((intptr_t)converter == -1) {
        kf_die("cannot read text in %s: iconv: %s. Save the file as UTF-8",
               encodings[encoding].name, strerror(errno));
    }
    return (kf_decoder){encoding, converter};
}

void kf_decoder_close(kf_decoder *decoder) {
    iconv_close(decoder->converter);
}

size_t kf_decode_block(const kf_decoder *decoder, const char *bytes, size_t *left, bool is_last,
                       char *text) {
    char *from = (char *)bytes;
    char *to = text;
    size_t room = KF_MOST_GROWTH * *left;
    while (*left && iconv(decoder->converter, &from, left, &to, &room) == (size_t)-1) {
        bool is_cut_short = errno == EINVAL;
        if (is_cut_short && !is_last) {
            break;
        }
        size_t skipped = is_cut_short ? *left : encodings[decoder->encoding].unit;
        from += skipped;
        *left -= skipped;
        *to++ = (char)KF_UNDECODABLE;
        room--;
    }
    return (size_t)(to - text);
}

static bool is_valid_in(kf_encoding encoding, const char *bytes, size_t length) {
    kf_decoder decoder = kf_decoder_open(encoding);
    char *text = kf_allocate(length + 1, KF_MOST_GROWTH);
    size_t written = kf_decode_block(&decoder, bytes, &length, false, text);
    bool is_valid = !memchr(text, KF_UNDECODABLE, written);
    free(text);
    kf_decoder_close(&decoder);
    return is_valid;
}

// The label 키 in CP949 is also the letter Ű in UTF-8, so it is no sign of UTF-8.
static bool only_key_is_beyond_ascii(const char *bytes, size_t length) {
    static const char key[] = "\xc5\xb0";
    bool found = false;
    for (size_t i = 0; i < length; i++) {
        if (i + 1 < length && memcmp(bytes + i, key, 2) == 0) {
            found = true;
            i++;
        } else if ((unsigned char)bytes[i] >= 0x80) {
            return false;
        }
    }
    return found;
}

kf_encoding kf_utf8_or_cp949(const char *bytes, size_t length) {
    if (is_valid_in(KF_UTF8, bytes, length) && !only_key_is_beyond_ascii(bytes, length)) {
        return KF_UTF8;
    }
    return is_valid_in(KF_CP949, bytes, length) ? KF_CP949 : KF_UTF8;
}

bool kf_is_utf16(const char *bytes, size_t length, kf_encoding *encoding) {
    // Without a byte-order mark, it shows in the zero that is the high byte of an ASCII character.
    size_t zeros[2] = {0}; // at even and at odd offsets
    for (size_t i = 0; i < length && i < KF_UTF16_SAMPLE; i++) {
        if (bytes[i] == 0) {
            zeros[i % 2]++;
        }
    }
    bool marked_little = length >= 2 && memcmp(bytes, "\xff\xfe", 2) == 0;
    bool marked_big = length >= 2 && memcmp(bytes, "\xfe\xff", 2) == 0;
    if (marked_little || (!marked_big && zeros[1] > 2 * zeros[0] + 1)) {
        *encoding = KF_UTF16_LE;
    } else if (marked_big || zeros[0] > 2 * zeros[1] + 1) {
        *encoding = KF_UTF16_BE;
    } else {
        return false;
    }
    return true;
}

char *kf_decode_text(const char *bytes, size_t length) {
    kf_encoding encoding;
    if (!kf_is_utf16(bytes, length, &encoding)) {
        encoding = kf_utf8_or_cp949(bytes, length);
    }
    kf_decoder decoder = kf_decoder_open(encoding);
    char *text = kf_allocate(length + 1, KF_MOST_GROWTH);
    size_t written = kf_decode_block(&decoder, bytes, &length, true, text);
    kf_decoder_close(&decoder);
    char *valid = memchr(text, '\0', written) ? NULL : kf_valid_utf8(text);
    free(text);
    return valid;
}

int kf_utf8_character(const char *text, size_t length, uint32_t *code) {
    enum { LONGEST = 4 };
    utf8proc_int32_t found = 0;
    utf8proc_ssize_t used =
        utf8proc_iterate((const utf8proc_uint8_t *)text,
                         length < LONGEST ? (utf8proc_ssize_t)length : LONGEST, &found);
    *code = (uint32_t)found;
    return used < 0 ? 0 : (int)used;
}

char *kf_valid_utf8(const char *text) {
    char *valid = kf_allocate(strlen(text) + 1, KF_MOST_GROWTH);
    char *to = valid;
    while (*text) {
        uint32_t code = 0;
        int length = kf_utf8_character(text, SIZE_MAX, &code);
        if (length) {
            to = mempcpy(to, text, (size_t)length);
            text += length;
        } else {
            to = stpcpy(to, "\uFFFD");
            text++;
        }
    }
    return valid;
}

kf_text kf_as_utf8(const char *text) {
    char *valid = kf_valid_utf8(text);
    kf_text copy = kf_format("%s", valid);
    free(valid);
    return copy;
}
