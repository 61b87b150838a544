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

// The work tree comes after every commit. Builds of one depth stay as they were given.
static bool comes_before(const kf_builds *builds, int a, int b) {
    long first = builds->items[a].revision ? builds->items[a].depth : LONG_MAX;
    long second = builds->items[b].revision ? builds->items[b].depth : LONG_MAX;
    return first != second ? first < second : a < b;
}

kf_place_in_history kf_find_in_history(const kf_builds *builds, int who) {
    const kf_build *build = &builds->items[who];
    if (!is_timed_rival(build)) {
        return (kf_place_in_history){0};
    }
    kf_place_in_history place = {.order = 1, .previous = -1};
    bool commits_differ = false;
    for (int other = 0; other < builds->count; other++) {
        if (!is_timed_rival(&builds->items[other])) {
            continue;
        }
        if (!differ_only_in_revision(build, &builds->items[other])) {
            return (kf_place_in_history){0};
        }
        commits_differ |= strcmp(build->commit, builds->items[other].commit) != 0;
        place.revisions++;
        if (comes_before(builds, other, who)) {
            place.order++;
            if (place.previous < 0 || comes_before(builds, place.previous, other)) {
                place.previous = other;
            }
        }
    }
    return commits_differ ? place : (kf_place_in_history){0};
}
