#include "check/process/crash.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 4, LAST_LINES = 8, LONGEST_CAUSE = 300, LONGEST_TAIL = 1500 };

static size_t line_length(const char *text) {
    return MIN(strcspn(text, "\n"), LONGEST_CAUSE);
}

static void add_cause(GString *summary, const char *errors) {
    static const struct {
        const char *mark, *end;
        bool keeps_mark;
    } causes[] = {
        {.mark = "runtime error: ", .end = "\n"},
        {.mark = "Assertion ", .end = "\n", .keeps_mark = true},
        {.mark = "terminate called ", .end = "\nAddressSanitizer", .keeps_mark = true},
        {.mark = "ERROR: AddressSanitizer: ", .end = " on "},
    };
    for (int i = 0; summary->len == 0 && i < KF_COUNT(causes); i++) {
        const char *start = strstr(errors, causes[i].mark);
        if (start) {
            start += causes[i].keeps_mark ? 0 : strlen(causes[i].mark);
            const char *end = strstr(start, causes[i].end);
            end = end && end - start < LONGEST_CAUSE ? end : start + line_length(start);
            g_string_append_len(summary, start, end - start);
        }
    }
    if (strstr(summary->str, "__n < this->size()")) {
        g_string_append(summary, " An index is outside a vector.");
    }
}

// Frames look like "    #0 0x55d0 in fits(int) /folder/solution.cpp:12:9".
static void add_frames(GString *summary, const char *copy, const char *errors) {
    g_autofree char *place = g_strconcat(basename(copy), ":", NULL);
    int frames = 0;
    for (const char *line = strstr(errors, "    #0 "); line && frames < MOST_FRAMES;) {
        const char *end = strchrnul(line, '\n');
        const char *file = g_strstr_len(line, end - line, place);
        const char *name = strstr(line, " in ");
        if (file && name && name < file) {
            name += strlen(" in ");
            g_string_append_printf(summary, "\n  at %s:%ld in %.*s", copy,
                                   strtol(file + strlen(place), NULL, 10), (int)strcspn(name, "( "),
                                   name);
            frames++;
        }
        line = g_str_has_prefix(end, "\n    #") ? end + 1 : NULL;
    }
}

static char *last_lines(const char *errors) {
    g_autofree char *text = g_strchomp(g_strdup(errors));
    const char *end = text + strlen(text);
    const char *start = end;
    for (int lines = 0; start > text && end - start < LONGEST_TAIL; start--) {
        if (start[-1] == '\n' && ++lines == LAST_LINES) {
            break;
        }
    }
    return g_strdup(start);
}

char *kf_crash_summary(const kf_language *language, const char *errors) {
    if (language && language->compiled) {
        g_autoptr(GString) summary = g_string_new(NULL);
        add_cause(summary, errors);
        if (summary->len) {
            add_frames(summary, language->copy, errors);
            return g_strdup(summary->str);
        }
    }
    const char *fatal = strstr(errors, "FATAL ERROR: "); // node's, before a dump of its own stack
    return fatal ? g_strndup(fatal, line_length(fatal)) : last_lines(errors);
}
