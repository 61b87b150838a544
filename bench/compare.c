#include "bench/compare.h"

#include "bench/reports/report.h"
#include "bench/result/measured.h"
#include "plugin/select.h"

#include <math.h>
#include <stdlib.h>

static const double SECONDS_TO_CLIMB = 0.1;
enum { KNOWN_FINALISTS = 2 };

// A margin below this is worth the cost of short turns.
static const double FINE_MARGIN = 0.03;

// Timing stops once twice the sets have narrowed an interval by less than this share of the margin.
static const double LEAST_NARROWING = 0.1;

typedef struct {
    const kf_compare_options *options;
    kf_builds builds;
    double began;       // to time this size
    GPtrArray *results; // of each size so far
} comparison;

static kf_speed_verdict verdict_on(const comparison *c, kf_figure ratio) {
    return kf_verdict_on(ratio.estimate, c->options->margin);
}

static double width_of(kf_figure ratio) {
    return log(ratio.estimate.high / ratio.estimate.low);
}

// The width of the interval that the build's verdict waits for, or 0. The gate fails on `searched`
// too, so that is waited for as long as it might be slower.
static double doubt_about(const comparison *c, const kf_timer *timer, int who) {
    kf_figure overall = kf_against_a(timer, who, kf_all_streams(timer->workload));
    unsigned streams = kf_searched_streams(timer->workload);
    if (verdict_on(c, overall) == KF_UNSURE) {
        return width_of(overall);
    }
    if (verdict_on(c, overall) == KF_SLOWER || !streams) {
        return 0;
    }
    kf_figure searched = kf_against_a(timer, who, streams);
    bool may_lose = searched.estimate.high > 1 + c->options->margin;
    return verdict_on(c, searched) == KF_UNSURE && may_lose ? width_of(searched) : 0;
}

// The build whose overall ratio to A is least, which may be A.
static int fastest_of(const kf_timer *timer) {
    int fastest = 0;
    double least = 1;
    for (int who = 1; who < timer->builds->count; who++) {
        double ratio = kf_against_a(timer, who, kf_all_streams(timer->workload)).estimate.value;
        if (ratio < least) {
            fastest = who;
            least = ratio;
        }
    }
    return fastest;
}

// The widest of those, or 0 if all is decided.
static double doubt_of(const comparison *c, const kf_timer *timer) {
    int fastest = fastest_of(timer);
    double doubt = 0;
    for (int who = 1; who < c->builds.count; who++) {
        doubt = fmax(doubt, doubt_about(c, timer, who));
    }
    // A build that lies right on the margin of the fastest is not worth waiting for.
    for (int who = 0; who < c->builds.count && c->builds.count > 2; who++) {
        kf_figure ratio = kf_ratio_between(timer, who, fastest, kf_all_streams(timer->workload),
                                           kf_confidence_among_pairs(c->builds.count));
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
            if (kf_against_a(timer, who, 1U << stream).disturbed) {
                return true;
            }
        }
    }
    return false;
}

// The verdict is looked at once every layout has run, and then after each cycle of sets.
static kf_reason_to_stop sample(const comparison *c, kf_timer *timer, double seconds) {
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
            return KF_DECIDED;
        }
        if (timer->processes % KF_CYCLE == 0) {
            double doubt = doubt_of(c, timer);
            g_array_append_val(doubts, doubt);
            if (doubt == 0) {
                return KF_DECIDED;
            }
            if (doubts->len >= 4 && g_array_index(doubts, double, doubts->len / 2 - 1) - doubt <
                                        LEAST_NARROWING * c->options->margin) {
                return KF_NOT_NARROWING;
            }
        }
    }
    return KF_OUT_OF_TIME;
}

static const kf_result *report(const comparison *c, const kf_timer *timer,
                               kf_reason_to_stop stopped) {
    double seconds = kf_now() - c->began;
    kf_result *result = kf_result_of_comparison(timer, c->options->margin);
    result->seconds = seconds;
    result->stopped = stopped;
    kf_print_result(&c->options->output, result, c->results->len == 0);
    g_ptr_array_add(c->results, result);
    return result;
}

// Its own verdict would not do, since a part of a file gets none.
static bool is_slower(const kf_result *result, kf_ratio ratio) {
    return kf_verdict_on((kf_estimate){ratio.value, ratio.low, ratio.high}, result->margin) ==
           KF_SLOWER;
}

// For --fail-if-slower: is the build slower than A, overall or where a search is needed? One that
// is not shown to be, but cannot be let through either, leaves the job undone.
static bool fails_gate(const kf_result *result, const kf_row *row) {
    const char *a = result->rows[0].label;
    const char *b = row->label;
    kf_ratio overall = row->times[KF_OVERALL].over_a;
    kf_ratio searched = row->times[KF_SEARCHED].over_a;
    bool slower = is_slower(result, overall) || is_slower(result, searched);
    bool seems_slower = fmax(overall.value, searched.value) > 1 + result->margin;
    if (slower && result->cut_short_at) {
        kf_note("%s is slower than %s on the part of the file that was timed", b, a);
    } else if (result->cut_short_at) {
        kf_note_undone("--fail-if-slower cannot pass %s on a part of the file: raise --seconds", b);
    } else if (!slower && seems_slower) {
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
        kf_reason_to_stop stopped = sample(c, timer, seconds);
        kf_progress_clear();
        seconds_left -= kf_now() - c->began;
        if (!kf_any_blamed(&c->builds)) {
            const kf_result *result = report(c, timer, stopped);
            for (int who = 1; c->options->fail_if_slower && who < c->builds.count; who++) {
                slower |= fails_gate(result, &result->rows[who]);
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
                    .results = kf_results_new()};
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
    if (output->report && !kf_any_blamed(&c.builds)) {
        kf_write_report(output->report, c.results);
    }
    bool failed = kf_any_blamed(&c.builds) || slower;
    kf_session_close(session);
    g_ptr_array_unref(c.results);
    free(c.builds.items);
    return kf_exit_status(failed);
}
