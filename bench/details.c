#include "bench/details.h"

#include "bench/ratio.h"
#include "plugin/record.h"
#include "plugin/revision.h"

#include <limits.h>
#include <math.h>
#include <string.h>

// The bins are 3% wide, and reach from a quarter of the usual time to four times it. The outermost
// two also take all that lies beyond them.
enum { BINS_A_DOUBLING = 24, MIDDLE_BIN = 2 * BINS_A_DOUBLING, BINS = 2 * MIDDLE_BIN + 1 };

// Each turn is set against the geometric mean of its own stream, so that families can be pooled.
static void count_turns(const GArray *turns, int counts[BINS]) {
    double usual = 0;
    for (guint turn = 0; turn < turns->len; turn++) {
        usual += log2(g_array_index(turns, double, turn)) / turns->len;
    }
    for (guint turn = 0; turn < turns->len; turn++) {
        double doublings = log2(g_array_index(turns, double, turn)) - usual;
        double bin = round((double)BINS_A_DOUBLING * doublings);
        counts[MIDDLE_BIN + (int)fmin(fmax(bin, -MIDDLE_BIN), MIDDLE_BIN)]++;
    }
}

static json_t *json_of_spread(const kf_timer *timer, int who) {
    int counts[BINS] = {0};
    for (int stream = 0; stream < timer->workload->count; stream++) {
        count_turns(timer->entries[who].streams[stream].turns, counts);
    }
    int first = 0;
    int last = BINS - 1;
    while (first < last && !counts[first]) {
        first++;
    }
    while (first < last && !counts[last]) {
        last--;
    }
    json_t *turns = json_array();
    for (int bin = first; bin <= last; bin++) {
        json_array_append_new(turns, json_integer(counts[bin]));
    }
    double step = exp2(1 / (double)BINS_A_DOUBLING);
    return json_pack("{s:f, s:f, s:o}", "from", pow(step, first - MIDDLE_BIN), "step", step,
                     "turns", turns);
}

// A number for each row, with bit c for column c.
static json_t *json_of_grid(const kf_grid *grid) {
    json_t *rows = json_array();
    for (int row = 0; row < grid->size; row++) {
        int bits = 0;
        for (int column = 0; column < grid->size; column++) {
            bits |= grid->cell[row][column] << column;
        }
        json_array_append_new(rows, json_integer(bits));
    }
    return rows;
}

static bool is_timed_rival(const kf_build *build) {
    return !build->is_floor && !build->verdict;
}

static bool differ_only_in_revision(const kf_build *a, const kf_build *b) {
    return strcmp(a->source.text, b->source.text) == 0 &&
           strcmp(a->compiler.version, b->compiler.version) == 0 &&
           strcmp(kf_build_flags(a).text, kf_build_flags(b).text) == 0;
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

static void add_place_in_history(json_t *object, const kf_timer *timer, int who, double margin) {
    const kf_builds *builds = timer->builds;
    int revisions = count_revisions(builds, &builds->items[who]);
    if (!revisions) {
        return;
    }
    int order = 1;
    int previous = -1;
    for (int other = 0; other < builds->count; other++) {
        if (is_timed_rival(&builds->items[other]) && comes_before(builds, other, who)) {
            order++;
            if (previous < 0 || comes_before(builds, previous, other)) {
                previous = other;
            }
        }
    }
    json_object_set_new(object, "order", json_integer(order));
    if (previous >= 0) {
        kf_figure step = kf_ratio_between(timer, who, previous, kf_all_streams(timer->workload),
                                          kf_confidence_among(revisions - 1));
        json_object_set_new(object, "over_previous", kf_json_of_ratio(timer, step, margin));
    }
}

void kf_add_details(json_t *object, const kf_timer *timer, int who, double margin) {
    const kf_build *build = &timer->builds->items[who];
    json_object_set_new(object, "spread", json_of_spread(timer, who));
    int slowest = kf_slowest_finalist(&timer->entries[who]);
    if (slowest >= 0) {
        const kf_puzzle *worst = &timer->entries[who].finalists.puzzles[slowest];
        json_object_set_new(object, "worst_puzzle",
                            json_pack("{s:o, s:o}", "key", json_of_grid(&worst->key), "lock",
                                      json_of_grid(&worst->lock)));
    }
    if (build->revision) {
        json_object_set_new(object, "subject", kf_json_text(kf_commit_subject(build).text));
    }
    if (is_timed_rival(build)) {
        add_place_in_history(object, timer, who, margin);
    }
}
