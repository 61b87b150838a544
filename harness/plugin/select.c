#include "plugin/select.h"

#include "plugin/catalog.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Does that start of the word end as the name of a build's file does?
static bool is_path(const char *word, size_t length) {
    g_autofree char *start = g_strndup(word, length);
    return kf_language_of(start) != KF_NO_LANGUAGE;
}

// The longest start of the word that names a file, whatever characters it holds, and has one of
// `marks` or nothing after it. 0 if there is none.
static size_t length_of_file(const char *word, const char *marks) {
    for (size_t length = strnlen(word, PATH_MAX - 1); length > 0; length--) {
        if (strchr(marks, word[length]) && is_path(word, length)) {
            g_autofree char *path = g_strndup(word, length);
            if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
                return length;
            }
        }
    }
    return 0;
}

// The SOURCE of a word: a file that exists; else up to the first colon, or to an @ that is not in
// the name of a folder.
static size_t length_of_source(const char *word) {
    size_t file = length_of_file(word, "@:");
    if (file) {
        return file;
    }
    size_t end = strcspn(word, ":");
    for (size_t length = 0; length < end; length++) {
        if (word[length] == '@' && is_path(word, length)) {
            return length;
        }
    }
    return is_path(word, end) ? end : strcspn(word, "@:");
}

// Up to the next colon. Two together, as in -DT=std::uint32_t, part nothing.
static size_t length_of_part(const char *at) {
    size_t length = strcspn(at, ":");
    while (length > 0 && g_str_has_prefix(at + length, "::")) {
        length += 2 + strcspn(at + length + 2, ":");
    }
    return length;
}

static kf_build parse(const char *word) {
    g_autofree char *source = g_strndup(word, length_of_source(word));
    const char *revision = NULL;
    const char *compiler = NULL;
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    for (const char *mark = word + strlen(source); *mark;) {
        const char *part = kf_intern("%.*s", (int)length_of_part(mark + 1), mark + 1);
        if (!*part) {
            kf_die("%s: nothing follows the %c. Expected SOURCE[@REVISION][:WORD]…", word, *mark);
        } else if (*mark == '@' && !revision) {
            revision = part;
        } else if (*part == '-') {
            g_strv_builder_add(flags, part);
        } else if (compiler) {
            kf_die("%s names two compilers, %s and %s. A flag starts with -", word, compiler, part);
        } else {
            compiler = part;
        }
        mark += 1 + strlen(part);
    }
    kf_build build = kf_look_up(source, revision);
    build.word = g_intern_string(word);
    build.wanted = compiler;
    build.flags = g_strv_builder_end(flags);
    kf_label_builds(&(kf_builds){&build, 1});
    return build;
}

kf_build kf_build_named(const char *word) {
    kf_build build = parse(word);
    if (!build.isa.runs) {
        kf_die("cannot run %s: this CPU lacks %s", build.label, build.isa.title);
    }
    return build;
}

static void add_if_it_runs(kf_builds *builds, kf_build build) {
    if (build.isa.runs) {
        kf_builds_add(builds, &build);
    } else {
        kf_note("skipped %s: this CPU lacks %s", build.label, build.isa.title);
    }
}

static void add_list(kf_builds *builds, const char *list) {
    for (;;) {
        size_t name = length_of_file(list, "@:,"); // a file's own name may hold a comma
        size_t length = name + strcspn(list + name, ",");
        g_autofree char *word = g_strndup(list, length);
        add_if_it_runs(builds, parse(word));
        if (!list[length]) {
            return;
        }
        list += length + 1;
    }
}

kf_builds kf_select(const char *only, char *const *words, int count) {
    kf_builds builds = {0};
    if (only) {
        add_list(&builds, only);
    }
    for (int i = 0; i < count; i++) {
        add_if_it_runs(&builds, parse(words[i]));
    }
    if (!only && !count) {
        kf_builds all = kf_builds_in(kf_impl_folder());
        for (int i = 0; i < all.count; i++) {
            add_if_it_runs(&builds, all.items[i]);
        }
        free(all.items);
    }
    if (builds.count == 0) {
        kf_die("no implementation is left to run");
    }
    kf_label_builds(&builds);
    return builds;
}

kf_builds kf_select_with_opens(const char *only, char *const *words, int count) {
    kf_builds builds = kf_select(only, words, count);
    if (!only && !count) {
        kf_build opens = kf_build_named("kf_opens");
        kf_builds_add(&builds, &opens);
    }
    return builds;
}
