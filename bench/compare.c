#include "bench/compare.h"

#include "base/json.h"
#include "bench/details.h"
#include "bench/reports/compare_report.h"
#include "bench/reports/csv.h"
#include "bench/reports/provenance.h"
#include "bench/reports/timings.h"
#include "bench/timer/plan.h"
#include "plugin/select.h"

#include <math.h>
#include <stdlib.h>

static const double SECONDS_TO_CLIMB = 0.1;
enum { KNOWN_FINALISTS = 2 };

// A clear verdict still waits this long for quiet, for a family that seems to go the other way, or
// for a ratio that is known less closely than this.
static const double SECONDS_FOR_DOUBTS = 2.5;
static const double WIDEST_INTERVAL = 1.3;

typedef struct {
    const kf_compare_options *options;
    kf_builds builds;
    double began; // to time this size
    json_t *runs; // the timings of each size so far
} comparison;

static kf_speed_verdict verdict_on(const comparison *c, kf_figure ratio) {
    return kf_verdict_on(ratio.estimate, c->options->margin);
}

// `streams` has a bit for each stream that counts.
static kf_figure against_a(const comparison *c, const kf_measurement *m, int who,
                           unsigned streams) {
    return kf_ratio_between(m, who, 0, streams, kf_confidence_among(c->builds.count - 1));
}

static kf_figure against_fastest(const comparison *c, const kf_measurement *m, int who,
                                 int fastest) {
    return kf_ratio_between(m, who, fastest, KF_ALL_PAIRS,
                            kf_confidence_among_pairs(c->builds.count));
}

// Sets each build's overall ratio to A, and returns the fastest.
static int overall_ratios(const comparison *c, const kf_measurement *m, kf_figure *ratios) {
    int fastest = 0;
    ratios[0] = (kf_figure){{1, 1, 1}, false};
    for (int who = 1; who < c->builds.count; who++) {
        ratios[who] = against_a(c, m, who, KF_ALL_PAIRS);
        if (ratios[who].estimate.value < ratios[fastest].estimate.value) {
            fastest = who;
        }
    }
    return fastest;
}

static bool seems_slower(const comparison *c, kf_figure ratio) {
    return verdict_on(c, ratio) == KF_UNSURE && ratio.estimate.value > 1 + c->options->margin;
}

static bool a_family_may_lose(const comparison *c, const kf_measurement *m, int who) {
    for (int stream = 0; stream < m->workload->count; stream++) {
        if (seems_slower(c, against_a(c, m, who, 1U << stream))) {
            return true;
        }
    }
    return false;
}

// The gate fails on this row too, so it is waited for as long as it might be slower.
static bool the_search_may_lose(const comparison *c, const kf_measurement *m, int who) {
    unsigned streams = kf_searched_streams(m->workload);
    if (!streams) {
        return false;
    }
    kf_figure ratio = against_a(c, m, who, streams);
    return verdict_on(c, ratio) == KF_UNSURE && ratio.estimate.high > 1 + c->options->margin;
}

static bool is_in_doubt(const comparison *c, const kf_measurement *m, int who, kf_figure overall) {
    kf_speed_verdict verdict = verdict_on(c, overall);
    if (verdict == KF_UNSURE || (verdict != KF_SLOWER && the_search_may_lose(c, m, who))) {
        return true;
    }
    if (kf_now() - c->began > SECONDS_FOR_DOUBTS) {
        return false;
    }
    return overall.disturbed || overall.estimate.high > WIDEST_INTERVAL * overall.estimate.low ||
           (verdict != KF_SLOWER && a_family_may_lose(c, m, who));
}

static bool is_decided(const comparison *c, const kf_measurement *m) {
    kf_figure ratios[KF_MAX_BUILDS];
    int fastest = overall_ratios(c, m, ratios);
    for (int who = 1; who < c->builds.count; who++) {
        if (is_in_doubt(c, m, who, ratios[who])) {
            return false;
        }
    }
    // A build that lies right on the margin of the fastest is not worth waiting for.
    for (int who = 0; who < c->builds.count && c->builds.count > 2; who++) {
        kf_figure ratio = against_fastest(c, m, who, fastest);
        if (verdict_on(c, ratio) == KF_UNSURE &&
            ratio.estimate.high - ratio.estimate.low > c->options->margin / 2) {
            return false;
        }
    }
    return true;
}

// The verdict is looked at after 1, 2, 3, 4, 6, 8, 11… groups. Looking ever more seldom keeps luck
// from deciding when to stop.
static bool is_time_to_look(int processes) {
    int groups = 1;
    while (groups * KF_GROUP < processes) {
        groups += 1 + groups / 4;
    }
    return groups * KF_GROUP == processes;
}

static void sample(const comparison *c, kf_measurement *m, double seconds) {
    while (!kf_any_blamed(&c->builds)) {
        int processes = m->timer.processes;
        double used = (kf_now() - c->began) / seconds;
        if (processes >= KF_FEWEST_PROCESSES &&
            (used >= 1 || m->file_limit || (is_time_to_look(processes) && is_decided(c, m)))) {
            break;
        }
        kf_progress(fmin(used, 1), "timing in process %d", processes + 1);
        kf_measure_once(m);
    }
    kf_progress_clear();
}

static json_t *json_of_ratio(const comparison *c, const kf_measurement *m, kf_figure ratio,
                             kf_figure time_of_a) {
    double a_ns = time_of_a.estimate.value;
    json_t *object = kf_json_of_ratio(m, ratio, c->options->margin);
    json_object_update_new(object,
                           json_pack("{s:f, s:f, s:b}", "a_ns", a_ns, "b_ns",
                                     a_ns * ratio.estimate.value, "disturbed", ratio.disturbed));
    return object;
}

// Null if it is of no streams.
static json_t *json_of_row(const comparison *c, const kf_measurement *m, int who,
                           unsigned streams) {
    if (!streams) {
        return json_null();
    }
    kf_figure time_of_a =
        kf_time_among(&m->timer, m->entries[0].series, m->workload->count, streams);
    return json_of_ratio(c, m, against_a(c, m, who, streams), time_of_a);
}

static json_t *json_of_families(const comparison *c, const kf_measurement *m, int who) {
    json_t *families = json_object();
    for (int i = 0; i < m->workload->count; i++) {
        json_t *family = json_of_row(c, m, who, 1U << i);
        int met = kf_min(kf_puzzles_met(m, 0, i), kf_puzzles_met(m, who, i));
        bool repeats = kf_puzzles_repeat(m, 0, i) || kf_puzzles_repeat(m, who, i);
        json_object_update_new(family, json_pack("{s:i, s:i, s:b}", "puzzles",
                                                 kf_min(met, kf_pool_shown(m)), "met", met,
                                                 "repeats", repeats));
        json_object_set_new(families, m->workload->streams[i].name, family);
    }
    return families;
}

// Each side on the puzzle that is slowest for it; null if none was sought.
static json_t *json_of_worst(const comparison *c, const kf_measurement *m, int who) {
    int slowest[] = {kf_slowest_finalist(m, 0), kf_slowest_finalist(m, who)};
    if (slowest[0] < 0 || slowest[1] < 0) {
        return json_null();
    }
    const int *of_a = &m->entries[0].finalist_series[slowest[0]];
    kf_series_pairs pair = {&m->entries[who].finalist_series[slowest[1]], of_a, 1};
    kf_figure ratio =
        kf_ratio_of(&m->timer, pair, KF_ALL_PAIRS, kf_confidence_among(c->builds.count - 1));
    json_t *worst = json_of_ratio(c, m, ratio, kf_time_of(&m->timer, of_a, 1));
    // The puzzle is repeated, which flatters a side that remembers it. Only its loss then stands.
    kf_speed_verdict verdict = verdict_on(c, ratio);
    if ((kf_may_remember(&m->entries[0]) && verdict != KF_FASTER) ||
        (kf_may_remember(&m->entries[who]) && verdict != KF_SLOWER)) {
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
    bool leads = who == fastest || verdict_on(c, against_fastest(c, m, who, fastest)) != KF_SLOWER;
    json_t *side = kf_json_of_build(m, who);
    json_object_update_new(side, json_pack("{s:i, s:b}", "rank", rank, "first", leads));
    kf_add_details(side, m, who, c->options->margin);
    return side;
}

// One result for each build after A.
static json_t *results_of(const comparison *c, const kf_measurement *m, double seconds) {
    kf_figure ratios[KF_MAX_BUILDS];
    int fastest = overall_ratios(c, m, ratios);
    json_t *shared = kf_result_header("keyfit-compare", m);
    json_object_update_new(
        shared,
        json_pack("{s:o, s:f, s:f, s:f, s:o}", "a", kf_json_text(c->options->words[0]), "margin",
                  c->options->margin, "confidence", kf_confidence_among(c->builds.count - 1),
                  "seconds", seconds, "a_build", json_of_side(c, m, 0, ratios, fastest)));
    if (m->file_limit) {
        json_object_set_new(shared, "cut_short_at", json_integer(m->file_limit));
    }
    json_t *results = json_array();
    for (int who = 1; who < c->builds.count; who++) {
        json_t *result =
            json_pack("{s:n, s:n, s:n, s:o}", "format", "version", "a", "b", // for their order
                      kf_json_text(c->options->words[who]));
        json_object_update_new(result, json_of_row(c, m, who, KF_ALL_PAIRS));
        json_object_update(result, shared);
        json_object_update_new(result,
                               json_pack("{s:o, s:o, s:o, s:o}", "b_build",
                                         json_of_side(c, m, who, ratios, fastest), "families",
                                         json_of_families(c, m, who), "searched",
                                         json_of_row(c, m, who, kf_searched_streams(m->workload)),
                                         "worst", json_of_worst(c, m, who)));
        json_array_append_new(results, result);
    }
    json_decref(shared);
    return results;
}

static void report(const comparison *c, const kf_measurement *m) {
    const kf_output *output = &c->options->output;
    json_t *results = results_of(c, m, kf_now() - c->began);
    for (size_t i = 0; output->json && i < json_array_size(results); i++) {
        kf_print_json_line(json_array_get(results, i), 6);
    }
    json_t *run = kf_timings_of_comparison(results);
    if (!output->json && !output->csv) {
        fputs(json_array_size(c->runs) ? "\n" : "", stdout);
        kf_print_comparison((kf_document){stdout, output->markdown ? KF_MARKDOWN : KF_PLAIN}, run);
    }
    json_array_append_new(c->runs, run);
    json_decref(results);
}

// For --fail-if-slower: is the build slower than A, overall or where a search is needed? One that
// is not shown to be, but cannot be let through either, leaves the job undone.
static bool fails_gate(const comparison *c, const kf_measurement *m, int who) {
    const char *a = c->builds.items[0].label;
    const char *b = c->builds.items[who].label;
    unsigned streams = kf_searched_streams(m->workload);
    kf_figure overall = against_a(c, m, who, KF_ALL_PAIRS);
    kf_figure searched = streams ? against_a(c, m, who, streams) : overall;
    bool slower = verdict_on(c, overall) == KF_SLOWER || verdict_on(c, searched) == KF_SLOWER;
    if (slower && m->file_limit) {
        kf_note("%s is slower than %s on the part of the file that was timed", b, a);
    } else if (m->file_limit) {
        kf_note_undone("--fail-if-slower cannot pass %s on a part of the file: raise --seconds", b);
    } else if (!slower && (seems_slower(c, overall) || seems_slower(c, searched))) {
        kf_note_undone("--fail-if-slower cannot pass %s, which seems slower than %s, though not "
                       "surely: raise --seconds",
                       b, a);
    }
    return slower;
}

// Each size may take its share of the time that is left. Returns whether a build fails the gate.
static bool compare_sizes(comparison *c, kf_session *session) {
    bool slower = false;
    double seconds_left = c->options->seconds;
    for (int size = 0; size < session->count && !kf_any_blamed(&c->builds); size++) {
        double seconds = fmax(seconds_left, 0.1) / (session->count - size);
        kf_measurement *m = kf_measurement_open(session, size, seconds);
        c->began = kf_now();
        sample(c, m, seconds);
        seconds_left -= kf_now() - c->began;
        if (!kf_any_blamed(&c->builds)) {
            report(c, m);
            for (int who = 1; c->options->fail_if_slower && who < c->builds.count; who++) {
                slower |= fails_gate(c, m, who);
            }
        }
        kf_measurement_close(m);
    }
    return slower;
}

int kf_compare(const kf_compare_options *options) {
    const kf_output *output = &options->output;
    if (output->report) {
        kf_claim_report_folder(output->report, "compare");
    }
    // Not kf_select, since a build may be set against itself.
    comparison c = {options, .builds.items = kf_allocate((size_t)options->count, sizeof(kf_build)),
                    .runs = json_array()};
    for (; c.builds.count < options->count; c.builds.count++) {
        c.builds.items[c.builds.count] = kf_build_named(options->words[c.builds.count]);
    }
    kf_label_builds(&c.builds);
    kf_plan plan = {options->workload, options->timeout, .latency = options->latency};
    if (!options->workload.file) {
        plan.climb = (kf_climb_options){
            .seconds = SECONDS_TO_CLIMB, .seed = 1, .most_known = KNOWN_FINALISTS};
    }
    kf_session *session = kf_session_open(&c.builds, &plan);
    bool slower = compare_sizes(&c, session);
    if (output->csv && json_array_size(c.runs)) {
        kf_print_csv(stdout, c.runs);
    }
    if (output->report && !kf_any_blamed(&c.builds)) {
        kf_write_report(output->report, "compare", c.runs);
    }
    bool failed = kf_any_blamed(&c.builds) || slower;
    kf_session_close(session);
    json_decref(c.runs);
    free(c.builds.items);
    return kf_exit_status(failed);
}
