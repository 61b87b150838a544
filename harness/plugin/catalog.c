#include "plugin/catalog.h"

#include "base/array.h"
#include "base/files.h"
#include "impl/dispatch/cpu.h"
#include "plugin/places.h"
#include "plugin/revision.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

const char *kf_impl_folder(void) {
    const char *folder = getenv("KEYFIT_IMPL_DIR");
    return folder && *folder ? folder : kf_source_path("impl");
}

const char *kf_find_source(const char *folder, const char *name) {
    static const char *const endings[] = {"c", "cpp", "cc", "cxx", "c++", "C"};
    for (int i = 0; i < KF_COUNT(endings); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, name, endings[i]);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            return g_intern_string(path);
        }
    }
    return NULL;
}

// The first line of the first comment that starts a line.
static void describe(kf_build *build, char *source) {
    for (char *line = strsep(&source, "\n"); line; line = strsep(&source, "\n")) {
        line += strspn(line, "\xef\xbb\xbf \t");
        bool is_block = strncmp(line, "/*", 2) == 0;
        if (!is_block && strncmp(line, "//", 2) != 0) {
            continue;
        }
        line += strspn(line, "/* \t\r");
        if (is_block && !*line && source) {
            line = strsep(&source, "\n");
            line += strspn(line, "* \t");
        }
        char *end = strstr(line, "*/");
        size_t length = is_block && end ? (size_t)(end - line) : strlen(line);
        length = length < sizeof build->description ? length : sizeof build->description - 1;
        while (length &&
               (isspace((unsigned char)line[length - 1]) || (line[length] & 0xc0) == 0x80)) {
            length--;
        }
        if (length) {
            memcpy(build->description, line, length);
            return;
        }
    }
}

// With its folder resolved, so that one file has one path. At a revision the folder may be gone.
static kf_text resolved(const char *path) {
    kf_text folder;
    if (!realpath(kf_folder_of(path).text, folder.text)) {
        folder = errno == ENOENT && strchr(path, '/') ? resolved(kf_folder_of(path).text)
                                                      : kf_folder_of(path);
    }
    return kf_format("%s/%s", strcmp(folder.text, "/") ? folder.text : "", kf_base_name(path));
}

static void take_file(kf_build *build, const char *path) {
    const char *file = kf_base_name(path);
    build->source = g_intern_string(resolved(path).text);
    build->language = kf_language_of(file);
    bool is_source = kf_is_source(build->language);
    const char *end = is_source ? strrchr(file, '.') : strchr(file, '.');
    snprintf(build->name, sizeof build->name, "%.*s", (int)(end - file), file);
    size_t length = 0;
    char *bytes = kf_read_file(kf_in_revision(build, build->source), &length);
    if (!bytes) {
        kf_die("cannot read %s%s%s: %s", path, build->revision ? " at " : "",
               build->revision ? build->revision : "", strerror(errno));
    }
    kf_text entry = kf_format("kf_%s", build->name);
    build->isa = kf_isa_of(build->name, is_source ? bytes : "");
    if (is_source) {
        describe(build, bytes);
    } else if (kf_starts_with(file, "lib") &&
               !memmem(bytes, length, entry.text, strlen(entry.text))) {
        memmove(build->name, build->name + 3, strlen(build->name) - 2);
    }
    kf_make_printable(build->description, false);
    free(bytes);
}

static bool is_header_or_note(const char *path) {
    static const char *const endings[] = {".h", ".hh", ".hpp", ".hxx", ".inc", ".md", "~"};
    for (int i = 0; i < KF_COUNT(endings); i++) {
        if (kf_ends_with(path, endings[i])) {
            return true;
        }
    }
    return false;
}

kf_builds kf_builds_in(const char *folder) {
    int count = 0;
    kf_text *paths = kf_list_files(folder, "", &count);
    kf_builds builds = {0};
    for (const kf_text *path = paths; path < paths + count; path++) {
        static char *no_flags[] = {NULL};
        kf_build build = {.flags = no_flags};
        kf_text first;
        if (kf_is_source(kf_language_of(path->text))) {
            take_file(&build, path->text);
            build.word = g_intern_string(build.name);
            if (kf_old_found(kf_find_source(folder, build.name), &first) &&
                strcmp(first.text, path->text) != 0) {
                kf_note("%s is left out, since %s has that name: give it by its path",
                        kf_short_path(path->text), kf_base_name(first.text));
            } else {
                kf_builds_add(&builds, &build);
            }
        } else if (!is_header_or_note(path->text)) {
            kf_note("%s is left out: only C and C++ files are picked up. An object file, archive "
                    "or shared object is given by its path",
                    kf_short_path(path->text));
        }
    }
    free(paths);
    kf_label_builds(&builds);
    return builds;
}

static _Noreturn void die_unknown(const kf_build *build, const char *folder, const char *name) {
    kf_builds known = kf_builds_in(folder);
    kf_text names = {0};
    for (int i = 0; i < known.count; i++) {
        kf_append(&names, "%s, ", known.items[i].name);
    }
    kf_die("no implementation is named \"%s\"%s%s. Known: %sreference, kf_opens; or give the path "
           "of a .c, .cpp, .o, .a or .so file",
           name, build->revision ? " at " : "", build->revision ? build->revision : "", names.text);
}

// The floor's loads are as wide as those of the check that kf_opens picks.
static const char *read_floor(void) {
    if (kf_cpu_has_icelake()) {
        return "bench/floor/read_floor_avx512.c";
    }
    return kf_x86_level() >= 3 ? "bench/floor/read_floor_avx2.c" : "bench/floor/read_floor.c";
}

void kf_look_up(kf_build *build, const char *source) {
    const char *const own[][2] = {
        {"reference", "reference/reference.c"},
        {"kf_opens", "impl/dispatch/opens.c"},
        {"read_floor", read_floor()},
    };
    kf_text path = kf_format("%s", source);
    build->by_path = kf_language_of(source) != KF_NO_LANGUAGE;
    bool found = build->by_path;
    const char *folder = kf_impl_folder();
    for (int i = 0; i < KF_COUNT(own); i++) {
        if (strcmp(source, own[i][0]) == 0 &&
            !kf_old_found(kf_find_source(folder, source), &path)) {
            path = kf_format("%s", kf_source_path(own[i][1]));
            build->is_floor = strcmp(source, "read_floor") == 0;
            found = true;
        }
    }
    folder = g_intern_string(
        kf_folder_of(resolved(found ? path.text : kf_format("%s/x", folder).text).text).text);
    if (build->revision) {
        kf_check_out(build, folder);
    }
    if (!found) {
        const char *listed = kf_in_revision(build, folder);
        if (!*source || strchr(source, '/') ||
            !kf_old_found(kf_find_source(listed, source), &path)) {
            die_unknown(build, listed, source);
        }
        path = kf_format("%s/%s", folder, kf_base_name(path.text));
    }
    take_file(build, path.text);
}
