#include "check/sources/markdown.h"

#include "base/array.h"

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

// The length of the tag that starts here, if it is one that marks up code; else 0.
static size_t tag_length(const char *text) {
    static const char *const tags[] = {"<pre>",  "<pre ", "</pre", "<code",
                                       "</code", "<span", "</span"};
    for (int i = 0; i < KF_COUNT(tags); i++) {
        if (kf_starts_with(text, tags[i]) && strchr(text, '>')) {
            return strcspn(text, ">") + 1;
        }
    }
    return 0;
}

// The length of the character reference that starts here, such as &lt; or &#x3c;, or else 0.
static size_t reference_length(const char *text, int32_t *code) {
    static const struct {
        const char *name;
        char meaning;
    } entities[] = {{"&lt;", '<'},   {"&gt;", '>'},    {"&amp;", '&'},
                    {"&quot;", '"'}, {"&apos;", '\''}, {"&nbsp;", ' '}};
    for (int i = 0; i < KF_COUNT(entities); i++) {
        if (kf_starts_with(text, entities[i].name)) {
            *code = (unsigned char)entities[i].meaning;
            return strlen(entities[i].name);
        }
    }
    if (!kf_starts_with(text, "&#")) {
        return 0;
    }
    bool is_hex = text[2] == 'x' || text[2] == 'X';
    const char *digits = text + (is_hex ? 3 : 2);
    char *end = NULL;
    long number = strtol(digits, &end, is_hex ? 16 : 10);
    if (end == digits || *end != ';') {
        return 0;
    }
    bool is_character = number > 0 && number <= INT32_MAX && g_unichar_validate((gunichar)number);
    *code = is_character ? (int32_t)number : 0xfffd;
    return (size_t)(end + 1 - text);
}

// It decodes in place: no character is longer in UTF-8 than a reference to it.
static void add_html(post *p, char *line) {
    p->place = strstr(line, "</pre>") ? IN_PROSE : IN_PRE;
    char *to = line;
    for (const char *from = line; *from;) {
        size_t tag = tag_length(from);
        int32_t code = 0;
        size_t reference = reference_length(from, &code);
        if (tag) {
            from += tag;
        } else if (reference) {
            to += g_unichar_to_utf8((gunichar)code, to);
            from += reference;
        } else {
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
            if (*at == '>') {
                p->quotes++;
            }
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
        bool is_code = line[own] != '\n' && line[own] != '#';
        if (is_code && own < indent) {
            indent = own;
        }
    }
    char *to = block->text;
    for (const char *line = block->text; *line;) {
        size_t own = strspn(line, " \t");
        line += own < indent ? own : indent;
        size_t length = strcspn(line, "\n") + 1;
        memmove(to, line, length);
        to += length;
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
            if (strstr(line, "endhighlight")) {
                p.place = IN_PROSE;
            }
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
