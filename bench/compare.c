#include "compare.h"

#include "compare_report.h"
#include "json.h"
#include "provenance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The verdict is first looked at when two builds have met in every pair of layouts. Later looks
// come ever more seldom, which keeps luck from deciding when to stop.
enum { FIRST_LOOK = KF_GROUP * KF_LAYOUTS, FEWEST_PROCESSES = 2 };
static const double SECONDS_A_SERIES = 0.0015;
enum { KNOWN_FINALISTS = 2 };

// A clear verdict still waits this long for quiet, or for a family that seems to go the other way.
static const double SECONDS_FOR_DOUBTS = 1.5;

typedef struct {
    const kf_compare_options *options;
    kf_builds builds;
    kf_session *session;
    double began;
} comparison;

const char *kf_verdict_on(kf_estimate ratio, double margin) {
    if (ratio.low >= 1 - margin && ratio.high <= 1 + margin) {
        return "tie";
    }
    if (ratio.high < 1 - margin) {
        return "faster";
    }
    return ratio.low > 1 + margin ? "slower" : "unsure";
}

static bool is(const comparison *c, kf_figure ratio, const char *verdict) {
    return strcmp(kf_verdict_on(ratio.estimate, c->options->margin), verdict) == 0;
}

// Bonferroni's rule: that many intervals all hold, 19 times in 20.
static double confidence_among(int comparisons) {
    return 1 - (1 - KF_CONFIDENCE) / comparisons;
}

static kf_pairs pairs_of(const kf_measurement *m, int over, int under) {
    return (kf_pairs){m->entries[over].series, m->entries[under].series, m->workload->count};
}

static kf_figure against_a(const comparison *c, const kf_measurement *m, int who, int stream) {
    return kf_ratio_of(&m->timer, pairs_of(m, who, 0), stream,
                       confidence_among(c->builds.count - 1));
}

// Any build might have come out fastest, so this counts as one comparison among all pairs.
static kf_figure against_fastest(const comparison *c, const kf_measurement *m, int who,
                                 int fastest) {
    int pairs = c->builds.count * (c->builds.count - 1) / 2;
    return kf_ratio_of(&m->timer, pairs_of(m, who, fastest), KF_ALL_PAIRS, confidence_among(pairs));
}

// Sets each build's overall ratio to A, and returns the fastest.
static int overall_ratios(const comparison *c, const kf_measurement *m, kf_figure *ratios) {
    int fastest = 0;
    ratios[0] = (kf_figure){{1, 1, 1}, false};
    for (int who = 1; who < c->builds.count; who++) {
        ratios[who] = against_a(c, m, who, KF_ALL_PAIRS);
        fastest = ratios[who].estimate.value < ratios[fastest].estimate.value ? who : fastest;
    }
    return fastest;
}

static bool may_hide_a_regression(const comparison *c, const kf_measurement *m, int who) {
    for (int stream = 0; stream < m->workload->count; stream++) {
        kf_figure ratio = against_a(c, m, who, stream);
        if (is(c, ratio, "unsure") && ratio.estimate.value > 1 + c->options->margin) {
            return true;
        }
    }
    return false;
}

static bool is_settled(const comparison *c, const kf_measurement *m) {
    kf_figure ratios[KF_MAX_BUILDS];
    int fastest = overall_ratios(c, m, ratios);
    bool has_time = kf_now() - c->began < SECONDS_FOR_DOUBTS;
    for (int who = 1; who < c->builds.count; who++) {
        if (is(c, ratios[who], "unsure") || (has_time && ratios[who].disturbed) ||
            (has_time && !is(c, ratios[who], "slower") && may_hide_a_regression(c, m, who))) {
            return false;
        }
    }
    // A build that lies right on the margin of the fastest is not worth waiting for.
    for (int who = 0; who < c->builds.count && c->builds.count > 2; who++) {
        kf_figure ratio = against_fastest(c, m, who, fastest);
        if (is(c, ratio, "unsure") &&
            ratio.estimate.high - ratio.estimate.low > c->options->margin / 2) {
            return false;
        }
    }
    return true;
}

// The sizes take turns, and each stops once it is settled.
static void sample(const comparison *c) {
    bool settled[KF_SIZES] = {0};
    int left = c->session->size_count;
    for (int process = 1, look = FIRST_LOOK; left > 0; process++) {
        double used = (kf_now() - c->began) / c->options->seconds;
        if (kf_any_failed(&c->builds) || (used >= 1 && process > FEWEST_PROCESSES)) {
            break;
        }
        kf_progress(fmin(used, 1), "timing in process %d", process);
        for (int size = 0; size < c->session->size_count; size++) {
            kf_measurement *m = &c->session->sizes[size];
            if (!settled[size]) {
                kf_timer_run(&m->timer);
                settled[size] = process == look && is_settled(c, m);
                left -= settled[size];
            }
        }
        look += process == look ? (look / (3 * KF_GROUP) + 1) * KF_GROUP : 0;
    }
    kf_progress_clear();
}

static json_t *json_of_ratio(const comparison *c, kf_figure ratio, kf_figure time_of_a) {
    kf_estimate e = ratio.estimate;
    double a_ns = time_of_a.estimate.value;
    return json_pack("{s:f, s:f, s:f, s:s, s:f, s:f, s:b}", "ratio", e.value, "low", e.low, "high",
                     e.high, "verdict", kf_verdict_on(e, c->options->margin), "a_ns", a_ns, "b_ns",
                     a_ns * e.value, "disturbed", ratio.disturbed);
}

static json_t *json_of_families(const comparison *c, const kf_measurement *m, int who) {
    json_t *families = json_object();
    for (int i = 0; i < m->workload->count; i++) {
        const int *of_a = &m->entries[0].series[i];
        json_t *family = json_of_ratio(c, against_a(c, m, who, i), kf_time_of(&m->timer, of_a, 1));
        int timed = kf_min(kf_puzzles_timed(&m->timer, *of_a),
                           kf_puzzles_timed(&m->timer, m->entries[who].series[i]));
        json_object_set_new(family, "puzzles", json_integer(kf_min(timed, m->workload->pool)));
        json_object_set_new(family, "repeats", json_boolean(m->workload->streams[i].repeats));
        json_object_set_new(families, m->workload->streams[i].name, family);
    }
    return families;
}

// Each side on the known puzzle that is slowest for it; null if none is known at this size.
static json_t *json_of_worst(const comparison *c, const kf_measurement *m, int who) {
    int slowest[] = {kf_slowest_finalist(m, 0), kf_slowest_finalist(m, who)};
    if (slowest[0] < 0 || slowest[1] < 0) {
        return json_null();
    }
    const int *of_a = &m->entries[0].finalist_series[slowest[0]];
    kf_pairs pair = {&m->entries[who].finalist_series[slowest[1]], of_a, 1};
    kf_figure ratio = kf_ratio_of(&m->timer, pair, 0, confidence_among(c->builds.count - 1));
    json_t *worst = json_of_ratio(c, ratio, kf_time_of(&m->timer, of_a, 1));
    // The puzzle is repeated, so its time says nothing of a side that remembers it.
    if (kf_remembers_answers(c->session, 0) || kf_remembers_answers(c->session, who)) {
        json_object_set_new(worst, "verdict", json_string("unsure"));
    }
    return worst;
}

static json_t *json_of_side(const comparison *c, const kf_measurement *m, int who,
                            const kf_figure *ratios, int fastest) {
    int rank = 1;
    for (int other = 0; other < c->builds.count; other++) {
        rank += ratios[other].estimate.value < ratios[who].estimate.value;
    }
    bool leads = who == fastest || !is(c, against_fastest(c, m, who, fastest), "slower");
    json_t *side = kf_json_of_build(c->session, m, who);
    json_object_update_new(side, json_pack("{s:i, s:b}", "rank", rank, "first", leads));
    return side;
}

// One result for each build after A.
static json_t *results_of(const comparison *c, const kf_measurement *m, double seconds) {
    kf_figure ratios[KF_MAX_BUILDS];
    int fastest = overall_ratios(c, m, ratios);
    kf_figure time_of_a = kf_time_of(&m->timer, m->entries[0].series, m->workload->count);
    json_t *shared = kf_result_header("keyfit-compare", m);
    json_object_update_new(
        shared,
        json_pack("{s:o, s:f, s:f, s:f, s:o}", "a", kf_json_text(c->options->words[0]), "margin",
                  c->options->margin, "confidence", confidence_among(c->builds.count - 1),
                  "seconds", seconds, "a_build", json_of_side(c, m, 0, ratios, fastest)));
    json_t *results = json_array();
    for (int who = 1; who < c->builds.count; who++) {
        json_t *result =
            json_pack("{s:n, s:n, s:n, s:o}", "format", "version", "a", "b", // for their order
                      kf_json_text(c->options->words[who]));
        json_object_update_new(result, json_of_ratio(c, ratios[who], time_of_a));
        json_object_update(result, shared);
        json_object_update_new(result, json_pack("{s:o, s:o, s:o}", "b_build",
                                                 json_of_side(c, m, who, ratios, fastest),
                                                 "families", json_of_families(c, m, who), "worst",
                                                 json_of_worst(c, m, who)));
        json_array_append_new(results, result);
    }
    json_decref(shared);
    return results;
}

// Returns whether any build is slower than A.
static bool report(const comparison *c) {
    double seconds = kf_now() - c->began;
    bool slower = false;
    for (int size = 0; size < c->session->size_count; size++) {
        json_t *results = results_of(c, &c->session->sizes[size], seconds);
        for (size_t i = 0; i < json_array_size(results); i++) {
            const json_t *result = json_array_get(results, i);
            slower |= strcmp(kf_string_at(result, "verdict"), "slower") == 0;
            if (c->options->json) {
                kf_print_json_line(result, 6);
            }
        }
        if (!c->options->json) {
            fputs(size ? "\n" : "", stdout);
            kf_print_comparison(stdout, results, c->options->markdown);
        }
        json_decref(results);
    }
    return slower;
}

int kf_compare(const kf_compare_options *options) {
    // Not kf_select, since a build may be set against itself.
    comparison c = {options, .builds.items = kf_allocate((size_t)options->count, sizeof(kf_build))};
    for (; c.builds.count < options->count; c.builds.count++) {
        c.builds.items[c.builds.count] = kf_build_named(options->words[c.builds.count]);
    }
    kf_label_builds(&c.builds);
    kf_plan plan = {options->workload, options->timeout, .side_by_side = true, SECONDS_A_SERIES,
                    .climb.most_known = options->workload.file ? 0 : KNOWN_FINALISTS};
    c.session = kf_session_open(&c.builds, &plan);
    c.began = kf_now();
    sample(&c);
    bool failed = kf_any_failed(&c.builds) || (report(&c) && options->fail_if_slower);
    kf_session_close(c.session);
    free(c.builds.items);
    return kf_exit_status(failed);
}
