#include "check/sources/markdown.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

// A character reference, such as &lt; or &#x3c;, or a tag that marks up code.
#define MARKUP                                                                                     \
    "&(lt|gt|amp|quot|apos|nbsp|#[0-9]+|#[xX][[:xdigit:]]+);|"                                     \
    "<(?:pre(?=[ >])|/pre|/?code|/?span)[^>]*>"

typedef enum { IN_PROSE, IN_FENCE, IN_HIGHLIGHT, IN_PRE, IN_INDENTED } place;

typedef struct {
    GPtrArray *blocks;
    kf_block *block; // the last of them
    const GRegex *markup;
    place place;
    char fence[16];
    int quotes; // the depth of block quotes at the fence
    bool after_blank;
    int line;
} post_reader;

static void add(post_reader *post, const char *line) {
    bool is_tag = g_str_has_prefix(line + strspn(line, " \t"), "{% ");
    kf_add_line(post->block, line, is_tag ? 0 : strlen(line), (kf_location){.line = post->line});
}

static gboolean decode_markup(const GMatchInfo *match, GString *code, void *unused) {
    static const char *const entities[][2] = {{"lt", "<"},    {"gt", ">"},   {"amp", "&"},
                                              {"quot", "\""}, {"apos", "'"}, {"nbsp", " "}};
    (void)unused;
    g_autofree char *reference = g_match_info_fetch(match, 1); // empty for a tag, which goes
    if (*reference == '#') {
        bool is_hex = g_ascii_tolower(reference[1]) == 'x';
        long number = is_hex ? strtol(reference + 2, NULL, 16) : strtol(reference + 1, NULL, 10);
        bool exists = number > 0 && number <= INT32_MAX && g_unichar_validate((gunichar)number);
        g_string_append_unichar(code, exists ? (gunichar)number : 0xfffd);
    }
    for (int i = 0; i < KF_COUNT(entities); i++) {
        if (strcmp(reference, entities[i][0]) == 0) {
            g_string_append(code, entities[i][1]);
        }
    }
    return false;
}

static void add_html(post_reader *post, const char *line) {
    post->place = strstr(line, "</pre>") ? IN_PROSE : IN_PRE;
    g_autofree char *code =
        g_regex_replace_eval(post->markup, line, -1, 0, 0, decode_markup, NULL, NULL);
    add(post, code ? code : line);
}

static void read_fenced(post_reader *post, char *line) {
    for (int i = 0; i < post->quotes && line[strspn(line, " ")] == '>'; i++) {
        line += strspn(line, " ") + 1;
    }
    char *fence = strstr(line, post->fence);
    if (fence && kf_is_blank(fence + strspn(fence, post->fence))) {
        *fence = '\0';
        post->place = IN_PROSE;
        if (kf_is_blank(line)) {
            return;
        }
    }
    add(post, line);
}

static void read_prose(post_reader *post, char *line) {
    const char *start = line + strspn(line, " \t>*+-.0123456789");
    size_t marks = strspn(start, *start == '`' ? "`" : "~");
    bool is_indented = strspn(line, " ") >= 4 || *line == '\t';
    place before = post->place;
    if (marks >= 3 && !strchr(start + marks, *start)) {
        post->place = IN_FENCE;
        snprintf(post->fence, sizeof post->fence, "%.*s", (int)marks, start);
        post->quotes = 0;
        for (const char *at = line; at < start; at++) {
            post->quotes += *at == '>';
        }
    } else if (g_str_has_prefix(start, "{%") && strstr(start, "highlight ") &&
               !strstr(start, "endhighlight")) {
        post->place = IN_HIGHLIGHT;
    } else if (before != IN_INDENTED && (strstr(line, "<pre>") || strstr(line, "<pre ")) &&
               !strchr(line, '`')) {
        post->place = IN_PRE;
    } else if (!kf_is_blank(line)) {
        post->place =
            is_indented && (before == IN_INDENTED || post->after_blank) ? IN_INDENTED : IN_PROSE;
    }
    if (post->place != before && post->place != IN_PROSE) {
        post->block = kf_start_block(post->blocks);
    }
    if (post->place == IN_PRE) {
        add_html(post, strstr(line, "<pre"));
    } else if (post->place == IN_INDENTED) {
        add(post, line);
    }
}

// Takes off the indent that all of its lines share, as in a list or a class.
static void remove_indent(kf_block *block) {
    size_t indent = SIZE_MAX;
    g_autofree char *text = g_strdup(block->text->str);
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        size_t own = strspn(line, " \t");
        if (line[own] != '\n' && line[own] != '#') {
            indent = MIN(indent, own);
        }
    }
    g_string_truncate(block->text, 0);
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        line += MIN(indent, strspn(line, " \t"));
        g_string_append_len(block->text, line, strchr(line, '\n') + 1 - line);
    }
}

GPtrArray *kf_markdown_blocks(const char *text) {
    g_autoptr(GRegex) markup = g_regex_new(MARKUP, G_REGEX_RAW, 0, NULL);
    post_reader post = {.blocks = kf_blocks_new(), .markup = markup, .after_blank = true};
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        bool blank = kf_is_blank(*line);
        post.line++;
        if (post.place == IN_FENCE) {
            read_fenced(&post, *line);
        } else if (post.place == IN_HIGHLIGHT) {
            post.place = strstr(*line, "endhighlight") ? IN_PROSE : IN_HIGHLIGHT;
            add(&post, *line);
        } else if (post.place == IN_PRE) {
            add_html(&post, *line);
        } else {
            read_prose(&post, *line);
        }
        post.after_blank = blank;
    }
    for (guint i = 0; i < post.blocks->len; i++) {
        remove_indent(post.blocks->pdata[i]);
    }
    return post.blocks;
}
