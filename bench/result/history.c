#include "bench/result/history.h"

#include <limits.h>
#include <string.h>

static bool is_timed_rival(const kf_build *build) {
    return !build->is_floor && !build->verdict;
}

static bool differ_only_in_revision(const kf_build *a, const kf_build *b) {
    return strcmp(a->source, b->source) == 0 &&
           strcmp(a->compiler.version, b->compiler.version) == 0 &&
           strcmp(kf_build_flags(a), kf_build_flags(b)) == 0;
}

// How many builds there are, if they are all revisions of this one's file; else 0.
static int count_revisions(const kf_builds *builds, const kf_build *build) {
    int count = 0;
    bool commits_differ = false;
    for (int who = 0; who < builds->count; who++) {
        const kf_build *other = &builds->items[who];
        if (is_timed_rival(other)) {
            if (!differ_only_in_revision(build, other)) {
                return 0;
            }
            commits_differ |= strcmp(build->commit, other->commit) != 0;
            count++;
        }
    }
    return commits_differ ? count : 0;
}

// The work tree comes after every commit. Builds of one depth stay as they were given.
static bool comes_before(const kf_builds *builds, int a, int b) {
    long first = builds->items[a].revision ? builds->items[a].depth : LONG_MAX;
    long second = builds->items[b].revision ? builds->items[b].depth : LONG_MAX;
    return first != second ? first < second : a < b;
}

kf_place_in_history kf_find_in_history(const kf_builds *builds, int who) {
    const kf_build *build = &builds->items[who];
    int revisions = is_timed_rival(build) ? count_revisions(builds, build) : 0;
    if (!revisions) {
        return (kf_place_in_history){0};
    }
    kf_place_in_history place = {.order = 1, .revisions = revisions, .previous = -1};
    for (int other = 0; other < builds->count; other++) {
        if (is_timed_rival(&builds->items[other]) && comes_before(builds, other, who)) {
            place.order++;
            if (place.previous < 0 || comes_before(builds, place.previous, other)) {
                place.previous = other;
            }
        }
    }
    return place;
}
