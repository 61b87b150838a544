#include "plugin/catalog.h"

#include "base/array.h"
#include "base/files.h"
#include "impl/dispatch/cpu.h"
#include "plugin/adapter/entry.h"
#include "plugin/adapter/source.h"
#include "plugin/places.h"
#include "plugin/revision.h"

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

// The first line of the first comment that starts a line. It takes the source apart.
static const char *description_in(char *source) {
    enum { LONGEST = 199 };
    for (char *line = strsep(&source, "\n"); line; line = strsep(&source, "\n")) {
        line += strspn(line, " \t");
        bool is_block = g_str_has_prefix(line, "/*");
        if (!is_block && !g_str_has_prefix(line, "//")) {
            continue;
        }
        line += strspn(line, "/* \t");
        if (is_block && !*line && source) {
            line = strsep(&source, "\n");
            line += strspn(line, "* \t");
        }
        char *end = is_block ? strstr(line, "*/") : NULL;
        if (end) {
            *end = '\0';
        }
        if (strlen(line) > LONGEST) { // it is cut between two characters
            end = g_utf8_find_prev_char(line, line + LONGEST + 1);
            *(end ? end : line) = '\0';
        }
        if (*g_strchomp(line)) {
            kf_make_printable(line, false);
            return g_intern_string(line);
        }
    }
    return "";
}

// With no links in it, so that one file has one path. At a revision the folder may be gone.
static char *resolve_folder(const char *folder) {
    char *real = realpath(folder, NULL);
    if (real) {
        return real;
    }
    if (errno != ENOENT || g_str_equal(folder, ".")) {
        return g_strdup(folder);
    }
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *real_parent = resolve_folder(parent);
    g_autofree char *name = g_path_get_basename(folder);
    return g_build_filename(real_parent, name, NULL);
}

static kf_build empty_build(void) {
    static char *no_flags[] = {NULL};
    return (kf_build){.label = "", .description = "", .commit = "", .flags = no_flags};
}

// For messages.
static const char *at_revision(const kf_build *build) {
    return build->revision ? kf_intern(" at %s", build->revision) : "";
}

static void describe_source(kf_build *build) {
    g_autofree char *text = kf_read_source(kf_in_revision(build, build->source));
    g_autoptr(GPtrArray) checks = kf_checks_in(text, build->source);
    bool has_other_name = checks->len == 1 && !kf_is_named_after(checks->pdata[0], build->source);
    build->entry = kf_entry_named_after(build->source);
    build->isa = kf_isa_of_file(build->source, text, has_other_name ? checks->pdata[0] : "");
    build->description = description_in(text);
}

// `folder` is that of the path, resolved.
static void take_file(kf_build *build, const char *folder, const char *path) {
    const char *file = basename(path);
    g_autofree char *source = g_build_filename(folder, file, NULL);
    build->source = g_intern_string(source);
    build->language = kf_language_of(file);
    bool is_source = kf_is_source(build->language);
    const char *ending = is_source ? strrchr(file, '.') : strchr(file, '.');
    build->name = kf_intern("%.*s", (int)(ending - file), file);

    g_autofree char *bytes = NULL;
    size_t length = 0;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(kf_in_revision(build, source), &bytes, &length, &error)) {
        kf_die("cannot read %s%s: %s", path, at_revision(build), kf_cause(error));
    }
    if (is_source) {
        describe_source(build);
        return;
    }
    build->isa = kf_isa_of(build->name, "");
    build->entry = kf_intern("kf_%s", kf_identifier_of(build->name));
    if (g_str_has_prefix(file, "lib") &&
        !memmem(bytes, length, build->entry, strlen(build->entry))) {
        build->name = g_intern_string(build->name + strlen("lib"));
        build->entry = kf_intern("kf_%s", kf_identifier_of(build->name));
    }
}

static bool is_header_or_note(const char *path) {
    static const char *const endings[] = {".h", ".hh", ".hpp", ".hxx", ".inc", ".md", ".json", "~"};
    for (int i = 0; i < KF_COUNT(endings); i++) {
        if (g_str_has_suffix(path, endings[i])) {
            return true;
        }
    }
    return false;
}

kf_builds kf_builds_in(const char *folder) {
    g_auto(GStrv) paths = kf_files_in(folder, "");
    g_autofree char *resolved = resolve_folder(folder);
    kf_builds builds = {0};
    for (char **path = paths; *path; path++) {
        if (kf_is_source(kf_language_of(*path))) {
            kf_build build = empty_build();
            take_file(&build, resolved, *path);
            const char *first = kf_find_source(folder, build.name);
            build.by_path = !first || strpbrk(build.name, ":@"); // its name would not select it
            build.word = build.by_path ? kf_short_path(*path) : build.name;
            if (first && !g_str_equal(basename(first), basename(*path))) {
                kf_note("%s is left out, since %s has that name: give it by its path",
                        kf_short_path(*path), basename(first));
            } else {
                kf_builds_add(&builds, &build);
            }
        } else if (!is_header_or_note(*path)) {
            kf_note("%s is left out: only C and C++ files are picked up. An object file, archive "
                    "or shared object is given by its path",
                    kf_short_path(*path));
        }
    }
    kf_label_builds(&builds);
    return builds;
}

static _Noreturn void die_unknown(const kf_build *build, const char *folder, const char *name) {
    kf_builds known = kf_builds_in(folder);
    GString *names = g_string_new("");
    for (int i = 0; i < known.count; i++) {
        kf_list_item(names, known.items[i].name);
    }
    kf_list_item(names, "reference, kf_opens");
    kf_die("no implementation is named \"%s\"%s. Known: %s; or give the path "
           "of a .c, .cpp, .o, .a or .so file",
           name, at_revision(build), names->str);
}

// The floor's loads are as wide as those of the check that kf_opens picks.
static const char *read_floor(void) {
    if (kf_cpu_has_icelake()) {
        return "bench/floor/read_floor_avx512.c";
    }
    return kf_x86_level() >= 3 ? "bench/floor/read_floor_avx2.c" : "bench/floor/read_floor.c";
}

// NULL unless the name is one of keyfit's own, and no file in impl/ has taken it.
static const char *own_source(const char *name) {
    if (kf_find_source(kf_impl_folder(), name)) {
        return NULL;
    }
    if (g_str_equal(name, "reference")) {
        return kf_source_path("reference/reference.c");
    }
    if (g_str_equal(name, "kf_opens")) {
        return kf_source_path("impl/dispatch/opens.c");
    }
    return g_str_equal(name, "read_floor") ? kf_source_path(read_floor()) : NULL;
}

kf_build kf_look_up(const char *source, const char *revision) {
    kf_build build = empty_build();
    build.by_path = kf_language_of(source) != KF_NO_LANGUAGE;
    const char *path = build.by_path ? source : own_source(source);
    build.is_floor = path && g_str_equal(source, "read_floor");
    g_autofree char *given = path ? g_path_get_dirname(path) : g_strdup(kf_impl_folder());
    g_autofree char *folder = resolve_folder(given);
    if (revision) {
        kf_check_out(&build, revision, folder);
    }
    if (!path) {
        const char *listed = kf_in_revision(&build, folder);
        const char *found = *source && !strchr(source, '/') ? kf_find_source(listed, source) : NULL;
        if (!found) {
            die_unknown(&build, listed, source);
        }
        path = kf_intern("%s/%s", folder, basename(found));
    }
    take_file(&build, folder, path);
    return build;
}
