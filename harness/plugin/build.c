#include "plugin/build.h"

#include "base/files.h"

#include <stdlib.h>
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

bool kf_any_blamed(const kf_builds *builds) {
    for (int i = 0; i < builds->count; i++) {
        if (builds->items[i].verdict) {
            return true;
        }
    }
    return false;
}

static bool same_text(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool same_build(const kf_build *a, const kf_build *b) {
    bool same = same_text(a->source, b->source) && same_text(a->commit, b->commit) &&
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
        kf_die("too many builds: a run holds at most %d, with any read floor or oracle",
               KF_MAX_BUILDS);
    }
    builds->items = kf_reallocate(builds->items, (size_t)builds->count + 1, sizeof *build);
    builds->items[builds->count] = *build;
    return builds->count++;
}

// Its word, but a file goes by its name alone unless another file of the list has that name too.
static kf_text label_among(const kf_build *build, const kf_builds *builds) {
    if (!build->by_path) {
        return kf_format("%s", build->word);
    }
    bool has_namesake = false;
    for (const kf_build *other = builds->items; other < builds->items + builds->count; other++) {
        has_namesake |=
            same_text(other->name, build->name) && !same_text(other->source, build->source);
    }
    kf_text label = kf_format("%s", has_namesake ? kf_short_path(build->source) : build->name);
    if (build->revision) {
        kf_append(&label, "@%s", build->revision);
    }
    if (build->wanted) {
        kf_append(&label, ":%s", build->wanted);
    }
    for (int i = 0; i < build->flags.count; i++) {
        kf_append(&label, ":%s", build->flags.words[i]);
    }
    return label;
}

void kf_label_builds(kf_builds *builds) {
    for (kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        kf_text label = label_among(build, builds);
        size_t length = strlen(label.text);
        size_t skip = length < sizeof build->label ? 0 : length - sizeof build->label + 1;
        memcpy(build->label, label.text + skip, length - skip + 1);
        kf_make_printable(build->label, false);
    }
}

const char *kf_build_flags(const kf_build *build) {
    const char *isa = build->isa.flags;
    kf_text flags = {0};
    if (kf_is_source(build->language)) {
        kf_append(&flags, "%s%s%s", kf_flavour_flags(KF_TIMED), *isa ? " " : "", isa);
    }
    for (int i = 0; i < build->flags.count; i++) {
        kf_append(&flags, "%s%s", flags.text[0] ? " " : "", build->flags.words[i]);
    }
    return g_intern_string(flags.text);
}
