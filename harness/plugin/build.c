#include "build.h"

#include "catalog.h"
#include "files.h"

#include <stdlib.h>
#include <string.h>

// The longest start of the word that names a file, whatever characters it holds, and has one of
// `marks` or nothing after it. 0 if there is none.
static size_t length_of_file(const char *word, const char *marks) {
    size_t length = strlen(word);
    for (; length > 0; length--) {
        kf_text start = kf_format("%.*s", (int)length, word);
        if (strchr(marks, word[length]) && kf_language_of(start.text) != KF_NO_LANGUAGE &&
            kf_is_file(start.text)) {
            break;
        }
    }
    return length;
}

// That; else up to the first colon, and to an @ that is not in the name of a folder.
static size_t length_of_source(const char *word) {
    size_t file = length_of_file(word, "@:");
    if (file) {
        return file;
    }
    size_t end = strcspn(word, ":");
    for (size_t length = 0; length < end; length++) {
        if (word[length] == '@' &&
            kf_language_of(kf_format("%.*s", (int)length, word).text) != KF_NO_LANGUAGE) {
            return length;
        }
    }
    bool is_path = kf_language_of(kf_format("%.*s", (int)end, word).text) != KF_NO_LANGUAGE;
    return is_path ? end : strcspn(word, "@:");
}

// Up to the next colon. Two together, as in -DT=std::uint32_t, part nothing.
static size_t length_of_part(const char *at) {
    size_t length = strcspn(at, ":");
    while (length > 0 && kf_starts_with(at + length, "::")) {
        length += 2 + strcspn(at + length + 2, ":");
    }
    return length;
}

static kf_build parse(const char *word) {
    kf_build build = {.word = kf_format("%s", word)};
    size_t source = length_of_source(word);
    for (const char *at = word + source; *at;) {
        size_t length = length_of_part(at + 1);
        char *part = strndup(at + 1, length);
        if (!length) {
            kf_die("%s: nothing follows the %c. Expected SOURCE[@REVISION][:WORD]…", word, *at);
        } else if (*at == '@' && !build.revision) {
            build.revision = part;
        } else if (*part == '-') {
            kf_argv_add(&build.flags, part);
            free(part);
        } else if (build.wanted) {
            kf_die("%s names two compilers, %s and %s. A flag starts with -", word, build.wanted,
                   part);
        } else {
            build.wanted = part;
        }
        at += 1 + length;
    }
    kf_look_up(&build, kf_format("%.*s", (int)source, word).text);
    kf_label_builds(&(kf_builds){&build, 1});
    return build;
}

kf_build kf_build_named(const char *word) {
    kf_build build = parse(word);
    kf_isa isa = kf_isa_of(build.name);
    if (!isa.runs) {
        kf_die("cannot run %s: this CPU lacks %s", build.label, isa.title);
    }
    return build;
}

static bool same_text(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool same_build(const kf_build *a, const kf_build *b) {
    bool same = same_text(a->source.text, b->source.text) && same_text(a->commit, b->commit) &&
                same_text(a->wanted, b->wanted) && a->flags.count == b->flags.count;
    for (int i = 0; same && i < a->flags.count; i++) {
        same = same_text(a->flags.words[i], b->flags.words[i]);
    }
    return same;
}

int kf_builds_add(kf_builds *builds, const kf_build *build) {
    for (int i = 0; i < builds->count; i++) {
        if (same_build(&builds->items[i], build)) {
            return i;
        }
    }
    if (builds->count == KF_MAX_BUILDS) {
        kf_die("more than %d builds: choose some with --only", KF_MAX_BUILDS);
    }
    builds->items = kf_reallocate(builds->items, (size_t)builds->count + 1, sizeof *build);
    builds->items[builds->count] = *build;
    return builds->count++;
}

// A lone build is told in full.
static kf_text label_among(const kf_build *build, const kf_builds *builds) {
    const kf_build *end = builds->items + builds->count;
    bool namesake = false;
    bool revision = builds->count == 1;
    bool compiler = builds->count == 1;
    for (const kf_build *other = builds->items; other < end; other++) {
        namesake |= same_text(other->name, build->name) &&
                    !same_text(other->source.text, build->source.text);
        revision |= !same_text(other->revision, build->revision);
        compiler |= !same_text(other->wanted, build->wanted);
    }
    kf_text label = kf_format("%.*s", (int)strcspn(build->word.text, "@:"), build->word.text);
    if (build->by_path) {
        label = namesake ? kf_short_path(build->source.text) : kf_format("%s", build->name);
    }
    if (revision && build->revision) {
        kf_append(&label, "@%s", build->revision);
    }
    if (compiler && build->wanted) {
        kf_append(&label, ":%s", build->wanted);
    }
    for (int i = 0; i < build->flags.count; i++) {
        bool common = builds->count > 1;
        for (const kf_build *other = builds->items; other < end; other++) {
            common &= kf_argv_has(&other->flags, build->flags.words[i]);
        }
        if (!common) {
            kf_append(&label, ":%s", build->flags.words[i]);
        }
    }
    return label;
}

void kf_label_builds(kf_builds *builds) {
    for (kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        kf_text label = label_among(build, builds);
        for (const kf_build *other = builds->items; other < build; other++) {
            if (same_text(other->label, label.text) && !same_build(other, build)) {
                label = build->word; // as when only the order of their flags differs
            }
        }
        size_t length = strlen(label.text);
        size_t skip = length < sizeof build->label ? 0 : length - sizeof build->label + 1;
        memcpy(build->label, label.text + skip, length - skip + 1);
        kf_make_printable(build->label, false);
    }
}

static void add_if_it_runs(kf_builds *builds, kf_build build) {
    kf_isa isa = kf_isa_of(build.name);
    if (isa.runs) {
        kf_builds_add(builds, &build);
    } else {
        kf_note("skipped %s: this CPU lacks %s", build.label, isa.title);
    }
}

kf_builds kf_select(const char *only, char *const *words, int count) {
    kf_builds builds = {0};
    for (const char *at = only; at; at = *at ? at + 1 : NULL) {
        // A file's own name may hold a comma.
        size_t name = length_of_file(at, "@:,");
        size_t length = name + strcspn(at + name, ",");
        add_if_it_runs(&builds, parse(kf_format("%.*s", (int)length, at).text));
        at += length;
    }
    for (int i = 0; i < count; i++) {
        add_if_it_runs(&builds, parse(words[i]));
    }
    if (!only && !count) {
        kf_builds all = kf_builds_in(kf_impl_folder().text);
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

kf_text kf_build_flags(const kf_build *build) {
    const char *isa = kf_isa_of(build->name).flags;
    kf_text flags = {0};
    if (kf_is_source(build->language)) {
        kf_append(&flags, "%s%s%s", kf_flavour_flags(KF_TIMED), *isa ? " " : "", isa);
    }
    for (int i = 0; i < build->flags.count; i++) {
        kf_append(&flags, "%s%s", flags.text[0] ? " " : "", build->flags.words[i]);
    }
    return flags;
}
