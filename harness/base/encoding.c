#include "encoding.h"

#include <stdlib.h>
#include <string.h>

// The C library's own. The toolchain's <iconv.h> is GNU libiconv's, which renames these and would
// be one more library for an installed keyfit to carry.
void *iconv_open(const char *to, const char *from);
size_t iconv(void *converter, char **from, size_t *left, char **to, size_t *room);
int iconv_close(void *converter);

int kf_utf8_character(const char *text, size_t length, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t first = (unsigned char)*text;
    *code = first;
    if (first < 0xc2 || first > 0xf4) {
        return first < 0x80;
    }
    int needed = 2 + (first >= 0xe0) + (first >= 0xf0);
    *code = first & (0x7fU >> needed);
    for (size_t i = 1; i < (size_t)needed; i++) {
        if (i == length || (text[i] & 0xc0) != 0x80) {
            return i == length ? KF_CUT_SHORT : 0;
        }
        *code = *code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < least[needed] || *code > 0x10ffff || is_surrogate ? 0 : needed;
}

// `text` has room for three times `length`.
static bool convert(void *converter, const char *bytes, size_t length, char *text) {
    char *from = (char *)bytes;
    size_t room = 3 * length;
    return (intptr_t)converter != -1 &&
           iconv(converter, &from, &length, &text, &room) != (size_t)-1;
}

bool kf_cp949_character(const char *pair, uint32_t *code) {
    static void *converter;
    converter = converter ? converter : iconv_open("UTF-8", "CP949");
    char text[8] = {0};
    return convert(converter, pair, 2, text) && kf_utf8_character(text, sizeof text, code) > 1;
}

// NULL unless all of it is in that encoding.
static char *converted(const char *encoding, const char *bytes, size_t length) {
    void *converter = iconv_open("UTF-8", encoding);
    char *text = kf_allocate(3 * length + 1, 1);
    if (!convert(converter, bytes, length, text)) {
        free(text);
        text = NULL;
    }
    if ((intptr_t)converter != -1) {
        iconv_close(converter);
    }
    return text;
}

char *kf_decode_text(const char *bytes, size_t length) {
    if (strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0) {
        return converted("UTF-16", bytes, length);
    }
    if (strlen(bytes) != length) {
        return NULL;
    }
    char *text = kf_valid_utf8(bytes);
    char *korean = strcmp(text, bytes) == 0 ? NULL : converted("CP949", bytes, length);
    if (korean) {
        free(text);
        return korean;
    }
    return text; // any other encoding is likely to show only in comments
}

char *kf_valid_utf8(const char *text) {
    char *valid = kf_allocate(3 * strlen(text) + 1, 1);
    for (char *to = valid; *text;) {
        uint32_t code = 0;
        int length = kf_utf8_character(text, SIZE_MAX, &code);
        to = length ? mempcpy(to, text, (size_t)length) : stpcpy(to, "\xef\xbf\xbd");
        text += length ? length : 1;
    }
    return valid;
}

kf_text kf_as_utf8(const char *text) {
    char *valid = kf_valid_utf8(text);
    kf_text copy = kf_format("%s", valid);
    free(valid);
    return copy;
}
