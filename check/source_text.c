#include "source_text.h"

#include "encoding.h"

#include <string.h>

static bool is_odd_space(unsigned code) {
    return code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000;
}

char *kf_decode_source(const char *bytes, size_t length) {
    char *text = kf_decode_text(bytes, length);
    if (!text) {
        return NULL;
    }
    char *to = text;
    for (const char *from = text; *from;) {
        uint32_t code = 0;
        int size = kf_utf8_character(from, SIZE_MAX, &code);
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
