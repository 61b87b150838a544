#include "base/encoding.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#define REPLACEMENT "\uFFFD"

// The C library's own. The toolchain's <iconv.h> is GNU libiconv's, which renames these and would
// be one more library for a worker to load.
void *iconv_open(const char *to, const char *from);
size_t iconv(void *converter, char **from, size_t *left, char **to, size_t *room);
int iconv_close(void *converter);

kf_utf16 *kf_utf16_open(const char *start, size_t length) {
    if (length < KF_MARK_LENGTH || (memcmp(start, "\xff\xfe", KF_MARK_LENGTH) != 0 &&
                                    memcmp(start, "\xfe\xff", KF_MARK_LENGTH) != 0)) {
        return NULL;
    }
    void *converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        kf_die("cannot read text in UTF-16: iconv: %s. Save the file as UTF-8", strerror(errno));
    }
    return converter;
}

void kf_utf16_close(kf_utf16 *converter) {
    if (converter) {
        iconv_close(converter);
    }
}

size_t kf_utf16_convert(kf_utf16 *converter, const char *bytes, size_t *left, char *text) {
    char *from = (char *)bytes;
    char *to = text;
    size_t room = 2 * *left;
    while (iconv(converter, &from, left, &to, &room) == (size_t)-1 && errno == EILSEQ) {
        from += sizeof(uint16_t); // half of a surrogate pair
        *left -= sizeof(uint16_t);
        to = stpcpy(to, REPLACEMENT);
        room -= strlen(REPLACEMENT);
    }
    return (size_t)(to - text);
}

char *kf_decode_text(const char *bytes, size_t length) {
    char *text = kf_allocate(length + 1, 2);
    kf_utf16 *converter = kf_utf16_open(bytes, length);
    if (converter) {
        length = kf_utf16_convert(converter, bytes, &(size_t){length}, text);
    } else {
        memcpy(text, bytes, length);
    }
    kf_utf16_close(converter);
    if (strlen(text) < length) {
        free(text);
        return NULL;
    }
    return text;
}

// The copy lies beside the file, and keeps its ending.
static kf_text how_to_mend(const char *condition, const char *encoding, const char *path) {
    kf_text advice = kf_format("If it is %s, %s: iconv -f %s -t UTF-8", condition,
                               path ? "this mends it" : "pipe it through", encoding);
    if (path) {
        const char *name = basename(path);
        kf_text copy = {0};
        kf_append(&copy, "%.*sutf8-%s", (int)(name - path), path, name);
        kf_append(&advice, " <%s >%s", kf_word_to_paste(path).text,
                  kf_word_to_paste(copy.text).text);
    }
    return advice;
}

kf_text kf_how_to_mend_cp949(const char *path) {
    return how_to_mend("from Korean Windows", "CP949", path);
}

kf_text kf_how_to_mend_utf16(const char *path, bool starts_with_nul) {
    return how_to_mend("UTF-16 without a byte-order mark",
                       starts_with_nul ? "UTF-16BE" : "UTF-16LE", path);
}

int kf_utf8_character(const char *text, size_t length, uint32_t *code) {
    enum { LONGEST = 4 };
    utf8proc_int32_t found = 0;
    utf8proc_ssize_t used =
        utf8proc_iterate((const utf8proc_uint8_t *)text,
                         length < LONGEST ? (utf8proc_ssize_t)length : LONGEST, &found);
    *code = used < 0 ? 0 : (uint32_t)found;
    return used < 0 ? 0 : (int)used;
}

bool kf_is_utf8(const char *text, size_t length) {
    return utf8proc_decompose((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, NULL, 0,
                              UTF8PROC_STABLE) >= 0;
}

char *kf_valid_utf8(const char *text) {
    char *valid = kf_allocate(strlen(text) + 1, strlen(REPLACEMENT));
    char *to = valid;
    while (*text) {
        uint32_t code = 0;
        int length = kf_utf8_character(text, SIZE_MAX, &code);
        if (length) {
            to = mempcpy(to, text, (size_t)length);
            text += length;
        } else {
            to = stpcpy(to, REPLACEMENT);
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
