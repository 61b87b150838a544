#include "check/sources/ipython.h"

#include "base/text.h"

#include <string.h>

// The line feed that ends the line, or the end of the text. A backslash continues a line.
static const char *end_of_escape(const char *at) {
    const char *end = strchrnul(at, '\n');
    while (*end && end[-1] == '\\') {
        end = strchrnul(end + 1, '\n');
    }
    return end;
}

static const char *past_string(const char *at) {
    size_t quotes = at[1] == *at && at[2] == *at ? 3 : 1;
    const char *end = at + quotes;
    while (*end && strncmp(end, at, quotes) != 0) {
        if (*end == '\n' && quotes == 1) {
            return end;
        }
        end += *end == '\\' && end[1] ? 2 : 1;
    }
    return *end ? end + quotes : end;
}

static const char *past_token(const char *at) {
    if (*at == '"' || *at == '\'') {
        return past_string(at);
    }
    if (*at == '#') {
        return strchrnul(at, '\n');
    }
    return kf_starts_with(at, "\\\n") ? at + 2 : at + 1;
}

// Where the escape starts in this logical line, which has no indent. If there is none, its end.
static const char *end_of_python(const char *line) {
    if (strchr("!%?,;/", *line)) {
        return line;
    }
    int depth = 0;
    const char *at = line;
    for (; *at && (*at != '\n' || depth > 0); at = past_token(at)) {
        if (strchr("([{", *at)) {
            depth++;
        } else if (strchr(")]}", *at)) {
            depth--;
        } else if (depth == 0 && (*at == '=' || *at == '?')) {
            const char *next = at + 1 + strspn(at + 1, " \t");
            if (*at == '=' && (*next == '!' || *next == '%')) {
                return next;
            }
            if (*at == '?' && *next == '\n') {
                return line;
            }
        }
    }
    return at;
}

char *kf_without_escapes(const char *source) {
    enum { MOST_GROWTH = 4 }; // from "?" to "None"
    char *python = kf_allocate(strlen(source) + 1, MOST_GROWTH);
    char *to = python;
    for (const char *at = source; *at;) {
        const char *end = end_of_python(at + strspn(at, " \t\n"));
        to = mempcpy(to, at, (size_t)(end - at));
        at = end;
        if (kf_starts_with(at, "%time ")) { // it runs what follows, which may set a global
            at += strlen("%time");
            at += strspn(at, " ");
        } else if (*at && *at != '\n') {
            to = stpcpy(to, "None");
            for (end = end_of_escape(at); at < end; at++) {
                if (*at == '\n') {
                    *to++ = '\n';
                }
            }
        }
    }
    return python;
}
