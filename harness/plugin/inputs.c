#include "plugin/inputs.h"

#include "base/files.h"

#include <stdlib.h>
#include <string.h>

// Copies the next path without its escapes, and returns what follows it.
static const char *next_path(const char *at, kf_text *path) {
    size_t length = 0;
    while (*at == ' ' || *at == '\n' || (at[0] == '\\' && at[1] == '\n')) {
        at++;
    }
    for (; *at && *at != ' ' && *at != '\n' && length + 1 < sizeof path->text; at++) {
        bool is_escape =
            (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
        if (is_escape) {
            at++;
        }
        path->text[length++] = *at;
    }
    path->text[length] = '\0';
    return at;
}

// clang lists each backslash in a path as a slash.
static void restore_backslashes(kf_text *path, const char *folder) {
    size_t length = 0;
    while (folder[length] && (folder[length] == path->text[length] ||
                              (folder[length] == '\\' && path->text[length] == '/'))) {
        length++;
    }
    if (!folder[length]) {
        memcpy(path->text, folder, length);
    }
}

static void add_once(kf_argv *paths, const char *path) {
    if (!kf_argv_has(paths, path)) {
        kf_argv_add(paths, path);
    }
}

static void add_rivals(kf_argv *paths, const char *name, const kf_argv *searched) {
    for (int i = 0; i < searched->count; i++) {
        add_once(paths, kf_format("%s/%s", searched->words[i], name).text);
    }
}

// It finds #include, #include_next and __has_include alike. A false find costs only a look. False
// if the file has the assembler read others, which no compiler lists.
static bool add_rivals_of_headers_in(kf_argv *paths, const char *file, const kf_argv *searched) {
    char *text = kf_read_file(file, NULL);
    for (char *at = text; at && (at = strstr(at, "include"));) {
        at += strspn(at, "include_next( \t");
        size_t length = *at == '"' || *at == '<' ? strcspn(at + 1, "\">\n") : 0;
        if (length > 0 && length < 256) {
            kf_text name = kf_format("%.*s", (int)length, at + 1);
            add_rivals(paths, name.text, searched);
            if (*at == '"') {
                add_once(paths, kf_format("%s/%s", kf_folder_of(file).text, name.text).text);
            }
        }
    }
    bool complete = text && !strstr(text, ".incbin") && !strstr(text, ".include \\\"");
    free(text);
    return complete;
}

bool kf_add_inputs(kf_argv *paths, const char *rule, const kf_argv *searched) {
    char *list = kf_read_file(rule, NULL);
    const char *colon = list ? strchr(list, ':') : NULL;
    bool trusted = colon;
    kf_text path;
    for (const char *at = next_path(colon ? colon + 1 : "", &path); path.text[0];
         at = next_path(at, &path)) {
        for (int i = 0; i < searched->count && !kf_exists(path.text); i++) {
            restore_backslashes(&path, searched->words[i]);
        }
        add_once(paths, path.text);
        add_rivals(paths, kf_base_name(path.text), searched); // a macro may have named it
        trusted &= add_rivals_of_headers_in(paths, path.text, searched);
    }
    free(list);
    return trusted;
}
