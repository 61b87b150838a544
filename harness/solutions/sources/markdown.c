// The code in a post: in fences, Jekyll's highlight tags or <pre>, or indented. It is more lenient
// than CommonMark, as blogs are: a fence counts in HTML too, and may close at the end of a line.
#include "blocks.h"

#include <stdlib.h>
#include <string.h>

typedef enum { IN_PROSE, IN_FENCE, IN_HIGHLIGHT, IN_PRE, IN_INDENTED } place;

typedef struct {
    kf_blocks blocks;
    place place;
    char fence[16];
    int quotes; // the depth of block quotes at the fence
    bool after_blank;
    int line;
} post;

static bool is_blank(const char *text) {
    return !text[strspn(text, " \t\n")];
}

static void add(post *p, const char *line) {
    bool is_tag = kf_starts_with(line + strspn(line, " \t"), "{% ");
    kf_add_line(&p->blocks.items[p->blocks.count - 1], line, is_tag ? 0 : strlen(line),
                (kf_origin){.line = p->line});
}

static void add_html(post *p, char *line) {
    static const char *const entities[][2] = {{"&lt;", "<"},    {"&gt;", ">"},  {"&amp;", "&"},
                                              {"&quot;", "\""}, {"&#39;", "'"}, {"&nbsp;", " "}};
    static const char *const tags[] = {"<pre>",  "<pre ", "</pre", "<code",
                                       "</code", "<span", "</span"};
    p->place = strstr(line, "</pre>") ? IN_PROSE : IN_PRE;
    char *to = line;
    for (const char *from = line; *from;) {
        const char *start = from;
        for (size_t i = 0; from == start && i < sizeof tags / sizeof tags[0]; i++) {
            from =
                kf_starts_with(from, tags[i]) && strchr(from, '>') ? strchr(from, '>') + 1 : from;
        }
        for (size_t i = 0; from == start && i < sizeof entities / sizeof entities[0]; i++) {
            if (kf_starts_with(from, entities[i][0])) {
                from += strlen(entities[i][0]);
                *to++ = *entities[i][1];
            }
        }
        if (from == start) {
            *to++ = *from++;
        }
    }
    *to = '\0';
    add(p, line);
}

static void read_fenced(post *p, char *line) {
    for (int i = 0; i < p->quotes && line[strspn(line, " ")] == '>'; i++) {
        line += strspn(line, " ") + 1;
    }
    char *fence = strstr(line, p->fence);
    if (fence && is_blank(fence + strspn(fence, p->fence))) {
        *fence = '\0';
        p->place = IN_PROSE;
        if (is_blank(line)) {
            return;
        }
    }
    add(p, line);
}

static void read_prose(post *p, char *line) {
    const char *start = line + strspn(line, " \t>*+-.0123456789");
    size_t marks = strspn(start, *start == '`' ? "`" : "~");
    bool is_indented = strspn(line, " ") >= 4 || *line == '\t';
    place before = p->place;
    if (marks >= 3 && !strchr(start + marks, *start)) {
        p->place = IN_FENCE;
        snprintf(p->fence, sizeof p->fence, "%.*s", (int)marks, start);
        p->quotes = 0;
        for (const char *at = line; at < start; at++) {
            p->quotes += *at == '>';
        }
    } else if (kf_starts_with(start, "{%") && strstr(start, "highlight ") &&
               !strstr(start, "endhighlight")) {
        p->place = IN_HIGHLIGHT;
    } else if (before != IN_INDENTED && (strstr(line, "<pre>") || strstr(line, "<pre ")) &&
               !strchr(line, '`')) {
        p->place = IN_PRE;
    } else if (!is_blank(line)) {
        p->place =
            is_indented && (before == IN_INDENTED || p->after_blank) ? IN_INDENTED : IN_PROSE;
    }
    if (p->place != before && p->place != IN_PROSE) {
        kf_start_block(&p->blocks);
    }
    if (p->place == IN_PRE) {
        add_html(p, strstr(line, "<pre"));
    } else if (p->place == IN_INDENTED) {
        add(p, line);
    }
}

// Takes off the indent that all of its lines share, as in a list or a class.
static void remove_indent(kf_block *block) {
    size_t indent = SIZE_MAX;
    for (const char *line = block->text; *line; line = strchr(line, '\n') + 1) {
        size_t own = strspn(line, " \t");
        indent = line[own] != '\n' && line[own] != '#' && own < indent ? own : indent;
    }
    char *to = block->text;
    for (const char *line = block->text; *line;) {
        size_t own = strspn(line, " \t");
        line += own < indent ? own : indent;
        size_t length = strcspn(line, "\n") + 1;
        to = (char *)memmove(to, line, length) + length;
        line += length;
    }
    *to = '\0';
    block->length = (size_t)(to - block->text);
}

kf_blocks kf_markdown_blocks(const char *text) {
    post p = {.after_blank = true};
    char *copy = memcpy(kf_allocate(strlen(text) + 1, 1), text, strlen(text));
    for (char *rest = copy; rest;) {
        char *line = strsep(&rest, "\n");
        bool blank = is_blank(line);
        p.line++;
        if (p.place == IN_FENCE) {
            read_fenced(&p, line);
        } else if (p.place == IN_HIGHLIGHT) {
            p.place = strstr(line, "endhighlight") ? IN_PROSE : IN_HIGHLIGHT;
            add(&p, line);
        } else if (p.place == IN_PRE) {
            add_html(&p, line);
        } else {
            read_prose(&p, line);
        }
        p.after_blank = blank;
    }
    free(copy);
    for (int i = 0; i < p.blocks.count; i++) {
        remove_indent(&p.blocks.items[i]);
    }
    return p.blocks;
}
