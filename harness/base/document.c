#include "base/document.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

static void put_markdown(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        // Markdown takes an underscore inside a word as it is.
        bool joins_words = *at == '_' && at > text && isalnum((unsigned char)at[-1]) &&
                           isalnum((unsigned char)at[1]);
        if (!joins_words && strchr("\\`*_[]<>|&~$", *at)) {
            fputc('\\', out);
        }
        fputc(*at, out);
    }
}

// Beside the control characters, XML forbids U+FFFE and U+FFFF, even as references.
static void put_html(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (strchr("<>&'\"", *at)) {
            fprintf(out, "&#%d;", *at);
        } else if (g_str_has_prefix(at, "\uFFFE") || g_str_has_prefix(at, "\uFFFF")) {
            fputs("\uFFFD", out);
            at += strlen("\uFFFF") - 1;
        } else {
            fputc(*at, out);
        }
    }
}

void kf_put_escaped(kf_document document, const char *text) {
    switch (document.markup) {
    case KF_PLAIN:
        fputs(text, document.out);
        break;
    case KF_MARKDOWN:
        put_markdown(document.out, text);
        break;
    case KF_HTML:
        put_html(document.out, text);
        break;
    }
}

static bool is_number(const char *word) {
    return isdigit((unsigned char)*word) && strspn(word, "0123456789.,") == strcspn(word, " ");
}

// A number keeps to its unit, and to the word before it, as in "skyline 267 ns". A comma or a full
// stop frees it. A label, such as "Date:", keeps to what follows.
static size_t length_of_phrase(const char *text) {
    const char *word = text;
    const char *end = word + strcspn(word, " ");
    while (*end && end > word && !strchr(",.", end[-1]) &&
           (is_number(word) || is_number(end + 1) ||
            (isupper((unsigned char)*word) && end[-1] == ':'))) {
        word = end + 1;
        end = word + strcspn(word, " ");
    }
    return (size_t)(end - text);
}

GStrv kf_wrap(const char *text, int width) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GString) line = g_string_new(NULL);
    while (*text) {
        g_autofree char *phrase = g_strndup(text, length_of_phrase(text));
        if (line->len && kf_text_width(line->str) + 1 + kf_text_width(phrase) > width) {
            g_strv_builder_add(lines, line->str);
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%s%s", line->len ? " " : "", phrase);
        text += strlen(phrase);
        text += strspn(text, " ");
    }
    if (line->len) {
        g_strv_builder_add(lines, line->str);
    }
    return g_strv_builder_end(lines);
}

const char *kf_clipped(const char *text, int width) {
    g_autofree char *clipped = g_strdup(text);
    kf_make_printable(clipped, false);
    if (kf_text_width(clipped) <= width) {
        return g_intern_string(clipped);
    }
    char *end = clipped + strlen(clipped);
    while (kf_text_width(clipped) >= width && (end = g_utf8_find_prev_char(clipped, end))) {
        *end = '\0';
    }
    return kf_intern("%s…", end ? clipped : "");
}

void kf_paragraph(kf_document document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    kf_make_printable(text, false);
    if (document.markup == KF_HTML) {
        fputs("<p>", document.out);
        put_html(document.out, text);
        fputs("</p>\n", document.out);
    } else if (document.markup == KF_MARKDOWN) {
        if (*text && strchr("#+-", *text)) { // it would start a heading or a list
            fputc('\\', document.out);
        }
        put_markdown(document.out, text);
        fputs("\n\n", document.out);
    } else {
        g_auto(GStrv) lines = kf_wrap(text, KF_TERMINAL_WIDTH);
        for (char **line = lines; *line; line++) {
            fprintf(document.out, "%s\n", *line);
        }
    }
}

void kf_gap(kf_document document) {
    if (document.markup == KF_PLAIN) {
        fputc('\n', document.out);
    }
}

void kf_heading(kf_document document, const char *title) {
    static const char *const openings[] = {
        [KF_PLAIN] = "", [KF_MARKDOWN] = "### ", [KF_HTML] = "<h2>"};
    g_autofree char *printable = g_strdup(title);
    kf_make_printable(printable, false);
    fputs(openings[document.markup], document.out);
    kf_put_escaped(document, printable);
    fputs(document.markup == KF_HTML ? "</h2>\n" : "\n\n", document.out);
}
