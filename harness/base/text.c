#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

kf_text kf_format(const char *format, ...) {
    kf_text result;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof result.text) {
        kf_die("longer than %zu bytes: %.60s…", sizeof result.text - 1, result.text);
    }
    return result;
}

void kf_append(kf_text *to, const char *format, ...) {
    size_t length = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + length, sizeof to->text - length, format, arguments);
    va_end(arguments);
}

void kf_add_to_list(kf_text *list, const char *item) {
    kf_append(list, "%s%s", list->text[0] ? ", " : "", item);
}

kf_word kf_commas(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    kf_word word = {0};
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0) {
            word.text[to++] = ',';
        }
        word.text[to++] = digits[from];
    }
    return word;
}

// Enough decimals for three significant digits.
static int decimals(double value) {
    if (value < 9.995) {
        return 2;
    }
    return value < 99.95 ? 1 : 0;
}

kf_word kf_duration(double nanoseconds) {
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    int unit = 0;
    for (; unit < 3 && nanoseconds >= 999.5; unit++) {
        nanoseconds /= 1000;
    }
    kf_word word;
    snprintf(word.text, sizeof word.text, "%.*f %s", decimals(nanoseconds), nanoseconds,
             units[unit]);
    return word;
}

kf_word kf_times(double ratio) {
    kf_word word;
    if (ratio >= 999.5) {
        snprintf(word.text, sizeof word.text, "%.26s×", kf_commas((uint64_t)(ratio + 0.5)).text);
    } else {
        snprintf(word.text, sizeof word.text, "%.*f×", decimals(ratio), ratio);
    }
    return word;
}

kf_text kf_shell_word(const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-./,:+@=";
    if (*text && !text[strspn(text, plain)]) {
        return kf_format("%s", text);
    }
    kf_text quoted = {0};
    for (; *text; text++) {
        if (*text == '\'') {
            kf_append(&quoted, "'\\''"); // close the quotes, escape it, and open them again
        } else {
            kf_append(&quoted, "%c", *text);
        }
    }
    return kf_format("'%s'", quoted.text);
}

kf_text kf_word_to_paste(const char *text) {
    kf_text quoted = kf_shell_word(text);
    kf_text printable = quoted;
    kf_make_printable(printable.text, false);
    kf_text word = {0};
    for (size_t i = 0; quoted.text[i]; i++) {
        if (quoted.text[i] == printable.text[i]) {
            kf_append(&word, "%c", quoted.text[i]);
        } else { // a control character goes between the quotes, as $'\033'
            kf_append(&word, "'$'\\%03o''", (unsigned char)quoted.text[i]);
        }
    }
    return word;
}

int kf_text_width(const char *text) {
    int width = 0;
    while (*text) {
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        if (length > 0) {
            width += utf8proc_charwidth(code);
            text += length;
        } else { // a terminal shows U+FFFD for the byte
            width++;
            text++;
        }
    }
    return width;
}

bool kf_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool kf_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    size_t tail = strlen(ending);
    return length >= tail && strcmp(text + length - tail, ending) == 0;
}

uint64_t kf_hash(uint64_t hash, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}
