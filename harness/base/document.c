#include "base/document.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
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
        } else if (kf_starts_with(at, "\uFFFE") || kf_starts_with(at, "\uFFFF")) {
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

kf_text kf_take_line(const char **text, int width) {
    kf_text line = {0};
    while (**text) {
        size_t length = length_of_phrase(*text);
        kf_text longer = line;
        kf_append(&longer, "%s%.*s", line.text[0] ? " " : "", (int)length, *text);
        if (line.text[0] && kf_text_width(longer.text) > width) {
            break;
        }
        line = longer;
        *text += length;
        *text += strspn(*text, " ");
    }
    return line;
}

kf_text kf_clipped(const char *text, int width) {
    kf_text clipped = {0};
    kf_append(&clipped, "%s", text);
    kf_make_printable(clipped.text, false);
    if (kf_text_width(clipped.text) <= width) {
        return clipped;
    }
    size_t length = strlen(clipped.text);
    while (length > 0 && kf_text_width(clipped.text) >= width) {
        do {
            length--;
        } while (length > 0 && (clipped.text[length] & 0xc0) == 0x80); // within a UTF-8 character
        clipped.text[length] = '\0';
    }
    kf_append(&clipped, "…");
    return clipped;
}

void kf_paragraph(kf_document document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    if (vasprintf(&text, format, arguments) < 0) {
        kf_die("out of memory");
    }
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
        for (const char *rest = text; *rest;) {
            fprintf(document.out, "%s\n", kf_take_line(&rest, KF_TERMINAL_WIDTH).text);
        }
    }
    free(text);
}

void kf_gap(kf_document document) {
    if (document.markup == KF_PLAIN) {
        fputc('\n', document.out);
    }
}

void kf_heading(kf_document document, const char *title) {
    static const char *const openings[] = {
        [KF_PLAIN] = "", [KF_MARKDOWN] = "### ", [KF_HTML] = "<h2>"};
    kf_text printable = kf_format("%s", title);
    kf_make_printable(printable.text, false);
    fputs(openings[document.markup], document.out);
    kf_put_escaped(document, printable.text);
    fputs(document.markup == KF_HTML ? "</h2>\n" : "\n\n", document.out);
}
