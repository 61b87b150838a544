#include "catalog.h"

#include "dispatch/cpu.h"
#include "files.h"
#include "places.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

kf_isa kf_isa_of(const char *name) {
    static int level = -1; // asking is slow in a virtual machine
    level = level < 0 ? kf_x86_level() : level;
    const kf_isa sets[] = {
        {"_avx2", "AVX2", "-march=x86-64-v3", level > 0, level >= 3},
        {"_avx512", "AVX-512", "-march=x86-64-v4", level > 0, level >= 4},
        {"_neon", "NEON", "-march=armv8-a", kf_cpu_has_neon(), kf_cpu_has_neon()},
    };
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        if (kf_ends_with(name, sets[i].suffix)) {
            return sets[i];
        }
    }
    return (kf_isa){"", "", "", true, true};
}

kf_text kf_impl_folder(void) {
    const char *folder = getenv("KEYFIT_IMPL_DIR");
    return folder && *folder ? kf_format("%s", folder) : kf_source_path("impl");
}

// The first line of the first comment that starts a line.
static void describe(kf_build *impl, char *source) {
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
        length = length < sizeof impl->description ? length : sizeof impl->description - 1;
        while (length &&
               (isspace((unsigned char)line[length - 1]) || (line[length] & 0xc0) == 0x80)) {
            length--;
        }
        if (length) {
            memcpy(impl->description, line, length);
            return;
        }
    }
}

static kf_build impl_at(const char *path, bool shipped) {
    kf_build impl = {.shipped = shipped};
    const char *file = kf_base_name(path);
    snprintf(impl.name, sizeof impl.name, "%.*s", (int)strlen(file) - 2, file);
    snprintf(impl.label, sizeof impl.label, "%s", impl.name);
    char *source = kf_read_file(path, NULL);
    char *folder = source ? realpath(kf_folder_of(path).text, NULL) : NULL;
    if (!folder) {
        kf_die("cannot read %s: %s", path, strerror(errno));
    }
    impl.source = kf_format("%s/%s", folder, file);
    describe(&impl, source);
    free(folder);
    free(source);
    return impl;
}

static void label_by_path(kf_build *impl) {
    kf_text path = kf_short_path(impl->source.text);
    size_t length = strlen(path.text);
    size_t skip = length < sizeof impl->label ? 0 : length - sizeof impl->label + 1;
    if (!impl->shipped) {
        memcpy(impl->label, path.text + skip, length - skip + 1);
    }
}

void kf_tell_apart(kf_build *a, kf_build *b) {
    if (strcmp(a->name, b->name) == 0 && strcmp(a->source.text, b->source.text) != 0) {
        label_by_path(a);
        label_by_path(b);
    }
}

int kf_builds_add(kf_builds *impls, const kf_build *impl) {
    for (int i = 0; i < impls->count; i++) {
        if (strcmp(impls->items[i].source.text, impl->source.text) == 0) {
            return i;
        }
    }
    if (impls->count == KF_MAX_BUILDS) {
        kf_die("more than %d implementations: choose some with --only", KF_MAX_BUILDS);
    }
    impls->items = kf_reallocate(impls->items, (size_t)impls->count + 1, sizeof *impl);
    impls->items[impls->count] = *impl;
    for (int i = 0; i < impls->count; i++) {
        kf_tell_apart(&impls->items[i], &impls->items[impls->count]);
    }
    return impls->count++;
}

kf_builds kf_builds_in(const char *folder) {
    int count = 0;
    kf_text *paths = kf_list_files(folder, ".c", &count);
    kf_builds impls = {0};
    for (int i = 0; i < count; i++) {
        kf_build impl = impl_at(paths[i].text, true);
        kf_builds_add(&impls, &impl);
    }
    free(paths);
    return impls;
}

static _Noreturn void die_unknown(const char *word) {
    kf_builds known = kf_builds_in(kf_impl_folder().text);
    kf_text names = {0};
    for (int i = 0; i < known.count; i++) {
        kf_append(&names, "%s, ", known.items[i].name);
    }
    kf_die("no implementation is named \"%s\". Known: %sreference, kf_opens; or give the path of "
           "a .c file",
           word, names.text);
}

static kf_build find(const char *word) {
    kf_text in_folder = kf_format("%s/%s.c", kf_impl_folder().text, word);
    if (kf_ends_with(word, ".c")) {
        return impl_at(word, false);
    }
    if (*word && !strchr(word, '/') && kf_exists(in_folder.text)) {
        return impl_at(in_folder.text, true);
    }
    const char *const others[][2] = {
        {"reference", "reference/reference.c"},
        {"kf_opens", "impl/dispatch/opens.c"},
        {"read_floor",
         kf_isa_of("_avx2").runs ? "bench/floor/read_floor_avx2.c" : "bench/floor/read_floor.c"},
    };
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        if (strcmp(word, others[i][0]) == 0) {
            kf_build impl = impl_at(kf_source_path(others[i][1]).text, true);
            snprintf(impl.label, sizeof impl.label, "%s", word);
            return impl;
        }
    }
    die_unknown(word);
}

kf_build kf_build_named(const char *word) {
    kf_build impl = find(word);
    kf_isa isa = kf_isa_of(impl.name);
    if (!isa.runs) {
        kf_die("cannot run %s: this CPU lacks %s", impl.label, isa.title);
    }
    return impl;
}

static void add_if_it_runs(kf_builds *impls, const kf_build *impl) {
    kf_isa isa = kf_isa_of(impl->name);
    if (isa.runs) {
        kf_builds_add(impls, impl);
    } else {
        kf_note("skipped %s: this CPU lacks %s", impl->label, isa.title);
    }
}

kf_builds kf_select(const char *only) {
    kf_builds impls = {0};
    if (only) {
        // A file's own name may hold a comma.
        const char *commas = kf_ends_with(only, ".c") && kf_exists(only) ? "" : ",";
        for (const char *at = only; at; at = *at ? at + 1 : NULL) {
            int length = (int)strcspn(at, commas);
            kf_build impl = find(kf_format("%.*s", length, at).text);
            add_if_it_runs(&impls, &impl);
            at += length;
        }
    } else {
        kf_builds all = kf_builds_in(kf_impl_folder().text);
        for (int i = 0; i < all.count; i++) {
            add_if_it_runs(&impls, &all.items[i]);
        }
        free(all.items);
    }
    if (impls.count == 0) {
        kf_die("no implementation is left to run");
    }
    return impls;
}

kf_text kf_impl_word(const kf_build *impl) {
    return impl->shipped ? kf_format("%s", impl->label) : kf_short_path(impl->source.text);
}
