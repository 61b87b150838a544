#include "bench/compare.h"

#include "base/json.h"
#include "bench/details.h"
#include "bench/reports/compare_report.h"
#include "bench/reports/csv.h"
#include "bench/reports/provenance.h"
#include "bench/reports/timings.h"
#include "plugin/select.h"

#include <math.h>
#include <stdlib.h>

static const double SECONDS_TO_CLIMB = 0.1;
enum { KNOWN_FINALISTS = 2 };

// A margin below this is worth the cost of short turns.
static const double FINE_MARGIN = 0.03;

// Timing stops once twice the sets have narrowed an interval by less than this share of the margin.
static const double LEAST_NARROWING = 0.1;

typedef enum { DECIDED, NOT_NARROWING, OUT_OF_TIME } reason_to_stop;

typedef struct {
    const kf_compare_options *options;
    kf_builds builds;
    double began; // to time this size
    reason_to_stop stopped;
    json_t *runs; // the timings of each size so far
} comparison;

static kf_speed_verdict verdict_on(const comparison *c, kf_figure ratio) {
    return kf_verdict_on(ratio.estimate, c->options->margin);
}

// `streams` has a bit for each stream that counts.
static kf_figure against_a(const comparison *c, const kf_timer *timer, int who, unsigned streams) {
    return kf_ratio_between(timer, who, 0, streams, kf_confidence_among(c->builds.count - 1));
}

static kf_figure against_fastest(const comparison *c, const kf_timer *timer, int who, int fastest) {
    return kf_ratio_between(timer, who, fastest, kf_all_streams(timer->workload),
                            kf_confidence_among_pairs(c->builds.count));
}

// Sets each build's overall ratio to A, and returns the fastest.
static int overall_ratios(const comparison *c, const kf_timer *timer, kf_figure *ratios) {
    int fastest = 0;
    ratios[0] = (kf_figure){{1, 1, 1}, false};
    for (int who = 1; who < c->builds.count; who++) {
        ratios[who] = against_a(c, timer, who, kf_all_streams(timer->workload));
        if (ratios[who].estimate.value < ratios[fastest].estimate.value) {
            fastest = who;
        }
    }
    return fastest;
}

static bool seems_slower(const comparison *c, kf_figure ratio) {
    return verdict_on(c, ratio) == KF_UNSURE && ratio.estimate.value > 1 + c->options->margin;
}

static double width_of(kf_figure ratio) {
    return log(ratio.estimate.high / ratio.estimate.low);
}

// The width of the interval that the build's verdict waits for, or 0. The gate fails on `searched`
// too, so that is waited for as long as it might be slower.
static double doubt_about(const comparison *c, const kf_timer *timer, int who, kf_figure overall) {
    unsigned streams = kf_searched_streams(timer->workload);
    if (verdict_on(c, overall) == KF_UNSURE) {
        return width_of(overall);
    }
    if (verdict_on(c, overall) == KF_SLOWER || !streams) {
        return 0;
    }
    kf_figure searched = against_a(c, timer, who, streams);
    bool may_lose = searched.estimate.high > 1 + c->options->margin;
    return verdict_on(c, searched) == KF_UNSURE && may_lose ? width_of(searched) : 0;
}

// The widest of those, or 0 if all is decided.
static double doubt_of(const comparison *c, const kf_timer *timer) {
    kf_figure ratios[KF_MAX_BUILDS];
    int fastest = overall_ratios(c, timer, ratios);
    double doubt = 0;
    for (int who = 1; who < c->builds.count; who++) {
        doubt = fmax(doubt, doubt_about(c, timer, who, ratios[who]));
    }
    // A build that lies right on the margin of the fastest is not worth waiting for.
    for (int who = 0; who < c->builds.count && c->builds.count > 2; who++) {
        kf_figure ratio = against_fastest(c, timer, who, fastest);
        if (verdict_on(c, ratio) == KF_UNSURE && width_of(ratio) > c->options->margin / 2) {
            doubt = fmax(doubt, width_of(ratio));
        }
    }
    return doubt;
}

// Rare work has not yet fallen in every family, or the machine is disturbed.
static bool a_family_is_unsteady(const comparison *c, const kf_timer *timer) {
    for (int who = 1; who < c->builds.count; who++) {
        for (int stream = 0; stream < timer->workload->count; stream++) {
            if (against_a(c, timer, who, 1U << stream).disturbed) {
                return true;
            }
        }
    }
    return false;
}

// The verdict is looked at once every layout has run, and then after each cycle of sets.
static reason_to_stop sample(const comparison *c, kf_timer *timer, double seconds) {
    g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(double));
    while (!kf_any_blamed(&c->builds)) {
        double used = (kf_now() - c->began) / seconds;
        if (timer->processes >= KF_FEWEST_PROCESSES && (used >= 1 || timer->cut_short)) {
            break;
        }
        kf_progress(fmin(used, 1), "timing in process %d", timer->processes + 1);
        kf_run_set(timer);
        if (kf_any_blamed(&c->builds)) {
            continue;
        }
        if (timer->processes == KF_LAYOUTS && doubt_of(c, timer) == 0 &&
            !a_family_is_unsteady(c, timer)) {
            return DECIDED;
        }
        if (timer->processes % KF_CYCLE == 0) {
            double doubt = doubt_of(c, timer);
            g_array_append_val(doubts, doubt);
            if (doubt == 0) {
                return DECIDED;
            }
            if (doubts->len >= 4 && g_array_index(doubts, double, doubts->len / 2 - 1) - doubt <
                                        LEAST_NARROWING * c->options->margin) {
                return NOT_NARROWING;
            }
        }
    }
    return OUT_OF_TIME;
}

static json_t *json_of_ratio(const comparison *c, const kf_timer *timer, kf_figure ratio,
                             kf_figure time_of_a) {
    double a_ns = time_of_a.estimate.value;
    json_t *object = kf_json_of_ratio(timer, ratio, c->options->margin);
    json_object_update_new(object,
                           json_pack("{s:f, s:f, s:b}", "a_ns", a_ns, "b_ns",
                                     a_ns * ratio.estimate.value, "disturbed", ratio.disturbed));
    return object;
}

// Null if it is of no streams.
static json_t *json_of_row(const comparison *c, const kf_timer *timer, int who, unsigned streams) {
    if (!streams) {
        return json_null();
    }
    kf_figure time_of_a = kf_time_of(timer->entries[0].streams, streams);
    return json_of_ratio(c, timer, against_a(c, timer, who, streams), time_of_a);
}

static json_t *json_of_families(const comparison *c, const kf_timer *timer, int who) {
    json_t *families = json_object();
    for (int i = 0; i < timer->workload->count; i++) {
        json_t *family = json_of_row(c, timer, who, 1U << i);
        int met = kf_min(kf_puzzles_met(timer, 0, i), kf_puzzles_met(timer, who, i));
        bool repeats = kf_runs_out(timer, 0, i) || kf_runs_out(timer, who, i);
        json_object_update_new(family, json_pack("{s:i, s:i, s:b}", "puzzles",
                                                 kf_min(met, kf_pool_shown(timer->workload)), "met",
                                                 met, "repeats", repeats));
        json_object_set_new(families, timer->workload->streams[i].name, family);
    }
    return families;
}

// Each side on the puzzle that is slowest for it; null if none was sought.
static json_t *json_of_worst(const comparison *c, const kf_timer *timer, int who) {
    int slowest[] = {kf_slowest_finalist(&timer->entries[0]),
                     kf_slowest_finalist(&timer->entries[who])};
    if (slowest[0] < 0 || slowest[1] < 0) {
        return json_null();
    }
    const kf_timing *of_a = &timer->entries[0].worst[slowest[0]];
    kf_figure ratio = kf_ratio_of(&timer->entries[who].worst[slowest[1]], of_a, 1,
                                  kf_confidence_among(c->builds.count - 1));
    json_t *worst = json_of_ratio(c, timer, ratio, kf_time_of(of_a, 1));
    // The puzzle is repeated, which flatters a side that remembers it.
    json_object_update_new(worst, json_pack("{s:s, s:b}", "verdict", "unsure", "repeats", true));
    return worst;
}

static json_t *json_of_side(const comparison *c, const kf_timer *timer, int who,
                            const kf_figure *ratios, int fastest) {
    int rank = 1;
    for (int other = 0; other < c->builds.count; other++) {
        rank += ratios[other].estimate.value < ratios[who].estimate.value;
    }
    bool leads =
        who == fastest || verdict_on(c, against_fastest(c, timer, who, fastest)) != KF_SLOWER;
    json_t *side = kf_json_of_build(timer, who);
    json_object_update_new(side, json_pack("{s:i, s:b}", "rank", rank, "first", leads));
    kf_add_details(side, timer, who, c->options->margin);
    return side;
}

// One result for each build after A.
static json_t *results_of(const comparison *c, const kf_timer *timer, double seconds) {
    kf_figure ratios[KF_MAX_BUILDS];
    int fastest = overall_ratios(c, timer, ratios);
    json_t *shared = kf_result_header("keyfit-compare", timer);
    json_object_update_new(
        shared,
        json_pack("{s:o, s:f, s:f, s:f, s:o}", "a", kf_json_text(c->options->words[0]), "margin",
                  c->options->margin, "confidence", kf_confidence_among(c->builds.count - 1),
                  "seconds", seconds, "a_build", json_of_side(c, timer, 0, ratios, fastest)));
    if (timer->cut_short) {
        json_object_set_new(shared, "cut_short_at",
                            json_integer(timer->workload->streams->timed.count));
    }
    static const char *const reasons[] = {
        [DECIDED] = "decided", [NOT_NARROWING] = "not_narrowing", [OUT_OF_TIME] = "out_of_time"};
    json_object_set_new(shared, "stopped", json_string(reasons[c->stopped]));
    json_t *results = json_array();
    for (int who = 1; who < c->builds.count; who++) {
        json_t *result =
            json_pack("{s:n, s:n, s:n, s:o}", "format", "version", "a", "b", // for their order
                      kf_json_text(c->options->words[who]));
        json_object_update_new(result, json_of_row(c, timer, who, kf_all_streams(timer->workload)));
        json_object_update(result, shared);
        json_object_update_new(
            result, json_pack("{s:o, s:o, s:o, s:o}", "b_build",
                              json_of_side(c, timer, who, ratios, fastest), "families",
                              json_of_families(c, timer, who), "searched",
                              json_of_row(c, timer, who, kf_searched_streams(timer->workload)),
                              "worst", json_of_worst(c, timer, who)));
        json_array_append_new(results, result);
    }
    json_decref(shared);
    return results;
}

static void report(const comparison *c, const kf_timer *timer) {
    const kf_output *output = &c->options->output;
    json_t *results = results_of(c, timer, kf_now() - c->began);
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
static bool fails_gate(const comparison *c, const kf_timer *timer, int who) {
    const char *a = c->builds.items[0].label;
    const char *b = c->builds.items[who].label;
    unsigned streams = kf_searched_streams(timer->workload);
    kf_figure overall = against_a(c, timer, who, kf_all_streams(timer->workload));
    kf_figure searched = streams ? against_a(c, timer, who, streams) : overall;
    bool slower = verdict_on(c, overall) == KF_SLOWER || verdict_on(c, searched) == KF_SLOWER;
    if (slower && timer->cut_short) {
        kf_note("%s is slower than %s on the part of the file that was timed", b, a);
    } else if (timer->cut_short) {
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
        kf_timer *timer = kf_timer_open(session, size, seconds);
        c->began = kf_now();
        c->stopped = sample(c, timer, seconds);
        kf_progress_clear();
        seconds_left -= kf_now() - c->began;
        if (!kf_any_blamed(&c->builds)) {
            report(c, timer);
            for (int who = 1; c->options->fail_if_slower && who < c->builds.count; who++) {
                slower |= fails_gate(c, timer, who);
            }
        }
        kf_timer_close(timer);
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
    kf_plan plan = {options->workload, options->timeout, .latency = options->latency,
                    .short_turns = options->margin < FINE_MARGIN};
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
