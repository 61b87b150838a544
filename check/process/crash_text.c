#include "check/process/crash_text.h"

#include "base/array.h"
#include "base/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FRAMES = 4, LAST_LINES = 8 };

static int line_length(const char *text) {
    size_t length = strcspn(text, "\n");
    return length < 300 ? (int)length : 300;
}

static void add_cause(kf_text *summary, const char *errors) {
    static const struct {
        const char *mark, *end;
        bool keeps_mark;
    } causes[] = {
        {"runtime error: ", "\n", false},
        {"Assertion ", "\n", true},
        {"terminate called ", "\nAddressSanitizer", true},
        {"ERROR: AddressSanitizer: ", " on ", false},
    };
    for (int i = 0; !summary->text[0] && i < KF_COUNT(causes); i++) {
        const char *start = strstr(errors, causes[i].mark);
        if (start) {
            if (!causes[i].keeps_mark) {
                start += strlen(causes[i].mark);
            }
            const char *end = strstr(start, causes[i].end);
            int length = end && end - start < 300 ? (int)(end - start) : line_length(start);
            kf_append(summary, "%.*s", length, start);
        }
    }
    if (strstr(summary->text, "__n < this->size()")) {
        kf_append(summary, " An index is outside a vector.");
    }
}

// Frames look like "    #0 0x55d0 in fits(int) /folder/solution.cpp:12:9".
static void add_frames(kf_text *summary, const char *copy, const char *errors) {
    kf_text place = kf_format("%s:", kf_base_name(copy));
    int frames = 0;
    for (const char *line = strstr(errors, "    #0 "); line && frames < MOST_FRAMES;) {
        const char *end = strchrnul(line, '\n');
        const char *file = memmem(line, (size_t)(end - line), place.text, strlen(place.text));
        const char *name = strstr(line, " in ");
        if (file && name && name < file) {
            name += strlen(" in ");
            kf_append(summary, "\n  at %s:%ld in %.*s", copy,
                      strtol(file + strlen(place.text), NULL, 10), (int)strcspn(name, "( "), name);
            frames++;
        }
        line = kf_starts_with(end, "\n    #") ? end + 1 : NULL;
    }
}

kf_text kf_crash_summary(const kf_solution *solution, const char *errors) {
    kf_text summary = {0};
    if (solution->language && solution->language->compiled) {
        add_cause(&summary, errors);
    }
    if (summary.text[0] && solution->language) {
        add_frames(&summary, solution->language->copy, errors);
        return summary;
    }
    const char *end = errors + strlen(errors);
    while (end > errors && isspace((unsigned char)end[-1])) {
        end--;
    }
    const char *start = strstr(errors, "FATAL ERROR: "); // node's, before a dump of its own stack
    if (start) {
        return kf_format("%.*s", line_length(start), start);
    }
    start = end;
    for (int lines = 0; start > errors && end - start < 1500; start--) {
        if (start[-1] == '\n' && ++lines == LAST_LINES) {
            break;
        }
    }
    return kf_format("%.*s", (int)(end - start), start);
}

int kf_line_named(const kf_solution *solution, const char *message) {
    if (!solution->language) {
        return 0;
    }
    kf_text place = kf_format("%s:", solution->language->copy);
    // Kotlin numbers the lines of an inlined library function as if they followed the file's.
    for (const char *at = strstr(message, place.text); at; at = strstr(at + 1, place.text)) {
        int line = (int)strtol(at + strlen(place.text), NULL, 10);
        if (kf_origin_of(solution, line).line) {
            return line;
        }
    }
    return 0;
}

kf_text kf_source_line(const kf_solution *solution, int line) {
    const char *at = solution->source;
    for (int skipped = 1; skipped < line && *at; at++) {
        if (*at == '\n') {
            skipped++;
        }
    }
    at += strspn(at, " \t");
    return kf_format("%.*s", line_length(at), at);
}

kf_text kf_in_users_terms(const kf_solution *solution, const char *message) {
    kf_text result = {0};
    const char *copy = solution->language ? solution->language->copy : NULL;
    for (const char *at = copy ? strstr(message, copy) : NULL; at; at = strstr(message, copy)) {
        kf_append(&result, "%.*s%s", (int)(at - message), message, kf_base_name(solution->name));
        message = at + strlen(copy);
        if (message[0] == ':' && isdigit((unsigned char)message[1])) {
            char *rest = NULL;
            kf_origin origin = kf_origin_of(solution, (int)strtol(message + 1, &rest, 10));
            message = rest;
            if (origin.line) {
                kf_append(&result, ":%d", origin.line);
            }
            if (origin.cell) {
                kf_append(&result, " (cell %d, line %d)", origin.cell, origin.line_in_cell);
            }
        }
    }
    kf_append(&result, "%s", message);
    while (kf_ends_with(result.text, "\n")) {
        result.text[strlen(result.text) - 1] = '\0';
    }
    return result;
}
