// Text that may hold a user's words. They stay text, in a terminal, in Markdown and in HTML.
#ifndef KF_DOCUMENT_H
#define KF_DOCUMENT_H

#include "base/text.h"

// KF_HTML serves for SVG too.
typedef enum { KF_PLAIN, KF_MARKDOWN, KF_HTML } kf_markup;

typedef struct {
    FILE *out;
    kf_markup markup;
} kf_document;

enum { KF_TERMINAL_WIDTH = 80 };

// The text must be printable already.
void kf_put_escaped(kf_document document, const char *text);

// In a terminal it is wrapped, and no blank line follows.
KF_PRINTF(2) void kf_paragraph(kf_document document, const char *format, ...);

// A blank line, which only a terminal needs.
void kf_gap(kf_document document);

void kf_heading(kf_document document, const char *title);

// The text in lines of at most `width` columns. A line ends at a space, but not at one beside a
// number. A word that is longer than a line stays whole.
GStrv kf_wrap(const char *text, int width);

// The text, cut short with "…" if it is wider than that. It is interned.
const char *kf_clipped(const char *text, int width);

#endif
