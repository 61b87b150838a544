#include "source_text.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

// The C library's own. The toolchain's <iconv.h> is GNU libiconv's, which renames these and would
// be one more library for an installed keyfit to carry.
void *iconv_open(const char *to, const char *from);
size_t iconv(void *converter, char **from, size_t *left, char **to, size_t *room);
int iconv_close(void *converter);

// NULL unless all of it is in that encoding.
static char *converted(const char *encoding, const char *bytes, size_t length) {
    void *converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return NULL;
    }
    size_t room = 3 * length;
    char *text = kf_allocate(room + 1, 1);
    char *from = (char *)bytes;
    char *to = text;
    bool whole = iconv(converter, &from, &length, &to, &room) != (size_t)-1;
    iconv_close(converter);
    if (!whole) {
        free(text);
        return NULL;
    }
    return text;
}

static char *as_utf8(const char *bytes, size_t length) {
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

static bool is_odd_space(unsigned code) {
    return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000;
}

char *kf_decode_source(const char *bytes, size_t length) {
    char *text = as_utf8(bytes, length);
    if (!text) {
        return NULL;
    }
    char *to = text;
    for (const char *from = text; *from;) {
        unsigned code = 0;
        int size = kf_utf8_character(from, &code);
        size += !size;
        bool is_invisible = code == 0xfeff || code == 0x200b || code == 0x1a;
        if (is_odd_space(code)) {
            *to++ = ' ';
        } else if (code == '\r' && from[1] != '\n') {
            *to++ = '\n';
        } else if (code != '\r' && !is_invisible) {
            to = (char *)memmove(to, from, (size_t)size) + size;
        }
        from += size;
    }
    *to = '\0';
    return text;
}
