#include "base/encoding.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define REPLACEMENT "\uFFFD"

GIConv kf_utf16_open(const char *start, size_t length) {
    if (length < KF_MARK_LENGTH || (memcmp(start, "\xff\xfe", KF_MARK_LENGTH) != 0 &&
                                    memcmp(start, "\xfe\xff", KF_MARK_LENGTH) != 0)) {
        return NULL;
    }
    GIConv converter = g_iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        kf_die("cannot read text in UTF-16: iconv: %s. Save the file as UTF-8", strerror(errno));
    }
    return converter;
}

void kf_utf16_close(GIConv converter) {
    if (converter) {
        g_iconv_close(converter);
    }
}

size_t kf_utf16_convert(GIConv converter, const char *bytes, size_t *left, char *text) {
    char *from = (char *)bytes;
    char *to = text;
    size_t room = 2 * *left;
    while (g_iconv(converter, &from, left, &to, &room) == (size_t)-1 && errno == EILSEQ) {
        from += sizeof(uint16_t); // half of a surrogate pair
        *left -= sizeof(uint16_t);
        to = stpcpy(to, REPLACEMENT);
        room -= strlen(REPLACEMENT);
    }
    return (size_t)(to - text);
}

char *kf_decode_text(const char *bytes, size_t length) {
    char *text = g_malloc0_n(length + 1, 2);
    GIConv converter = kf_utf16_open(bytes, length);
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
static const char *how_to_mend(const char *condition, const char *encoding, const char *path) {
    if (!path) {
        return kf_intern("If it is %s, pipe it through: iconv -f %s -t UTF-8", condition, encoding);
    }
    const char *name = basename(path);
    g_autofree char *copy = g_strdup_printf("%.*sutf8-%s", (int)(name - path), path, name);
    return kf_intern("If it is %s, this mends it: iconv -f %s -t UTF-8 <%s >%s", condition,
                     encoding, kf_word_to_paste(path), kf_word_to_paste(copy));
}

const char *kf_how_to_mend_cp949(const char *path) {
    return how_to_mend("from Korean Windows", "CP949", path);
}

const char *kf_how_to_mend_utf16(const char *path, bool starts_with_nul) {
    return how_to_mend("UTF-16 without a byte-order mark",
                       starts_with_nul ? "UTF-16BE" : "UTF-16LE", path);
}
