#include "base/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

const char *kf_intern(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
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

void kf_list_item(GString *list, const char *item) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", item);
}

const char *kf_word_to_paste(const char *text) {
    if (*text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./,:+@=")]) {
        return g_intern_string(text);
    }
    g_autofree char *quoted = g_shell_quote(text);
    g_autofree char *printable = g_strdup(quoted);
    kf_make_printable(printable, false);
    g_autoptr(GString) word = g_string_new(NULL);
    for (size_t i = 0; quoted[i]; i++) {
        if (quoted[i] == printable[i]) {
            g_string_append_c(word, quoted[i]);
        } else { // a control character goes between the quotes, as $'\033'
            g_string_append_printf(word, "'$'\\%03o''", (unsigned char)quoted[i]);
        }
    }
    return g_intern_string(word->str);
}

int kf_text_width(const char *text) {
    g_autofree char *shown = g_utf8_make_valid(text, -1); // as a terminal does, with U+FFFD
    int width = 0;
    for (const char *at = shown; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character) && !g_unichar_iscntrl(character)) {
            width += g_unichar_iswide(character) ? 2 : 1;
        }
    }
    return width;
}
