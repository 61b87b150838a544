#include "plugin/build.h"

#include "base/files.h"
#include "plugin/adapter/unit.h"

#include <string.h>

const char *kf_verdict_words(kf_build_verdict verdict) {
    static const char *const words[] = {
        [KF_UNBLAMED] = "",
        [KF_VERDICT_WRONG] = "WRONG",
        [KF_VERDICT_WRONG_LATER] = "WRONG after earlier calls",
        [KF_VERDICT_WRITES] = "WRITES to its input",
        [KF_VERDICT_READS_OUTSIDE] = "READS outside its grids",
        [KF_VERDICT_BREAKS_CONVENTION] = "BREAKS the calling convention",
        [KF_VERDICT_CRASHES] = "CRASHES",
        [KF_VERDICT_HANGS] = "HANGS",
    };
    return words[verdict];
}

bool kf_takes_vectors(const kf_build *build) {
    return build->language == KF_CXX && g_str_equal(build->entry, KF_CALLER);
}

bool kf_any_blamed(const kf_builds *builds) {
    for (int i = 0; i < builds->count; i++) {
        if (builds->items[i].verdict) {
            return true;
        }
    }
    return false;
}

static bool same_build(const kf_build *a, const kf_build *b) {
    return g_str_equal(a->source, b->source) && g_str_equal(a->commit, b->commit) &&
           g_strcmp0(a->wanted, b->wanted) == 0 &&
           g_strv_equal((const char *const *)a->flags, (const char *const *)b->flags);
}

int kf_builds_add(kf_builds *builds, const kf_build *build) {
    for (int i = 0; i < builds->count; i++) {
        if (same_build(&builds->items[i], build)) {
            return i;
        }
    }
    if (builds->count == KF_MAX_BUILDS) {
        kf_die("too many builds: a run holds at most %d, with any read floor or oracle",
               KF_MAX_BUILDS);
    }
    builds->items = g_renew(kf_build, builds->items, (size_t)builds->count + 1);
    builds->items[builds->count] = *build;
    return builds->count++;
}

// Its word, but a file goes by its name alone unless another file of the list has that name too.
static char *label_among(const kf_build *build, const kf_builds *builds) {
    if (!build->by_path) {
        return g_strdup(build->word);
    }
    bool has_namesake = false;
    for (const kf_build *other = builds->items; other < builds->items + builds->count; other++) {
        has_namesake |=
            g_str_equal(other->name, build->name) && !g_str_equal(other->source, build->source);
    }
    GString *label = g_string_new(has_namesake ? kf_short_path(build->source) : build->name);
    if (build->revision) {
        g_string_append_printf(label, "@%s", build->revision);
    }
    if (build->wanted) {
        g_string_append_printf(label, ":%s", build->wanted);
    }
    for (char **flag = build->flags; *flag; flag++) {
        g_string_append_printf(label, ":%s", *flag);
    }
    return g_string_free_and_steal(label);
}

// One that is too long for a worker keeps its end, where builds differ.
void kf_label_builds(kf_builds *builds) {
    enum { LONGEST = 511 };
    for (kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        g_autofree char *label = label_among(build, builds);
        char *end = label + strlen(label) - MIN(strlen(label), LONGEST);
        kf_make_printable(end, false);
        build->label = g_intern_string(end);
    }
}

const char *kf_build_flags(const kf_build *build) {
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    if (kf_is_source(build->language)) {
        kf_add_words(all, kf_flavour_flags(KF_TIMED));
        kf_add_words(all, build->isa.flags);
    }
    g_strv_builder_addv(all, (const char **)build->flags);
    g_auto(GStrv) flags = g_strv_builder_end(all);
    g_autofree char *text = g_strjoinv(" ", flags);
    return g_intern_string(text);
}
