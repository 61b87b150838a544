#include "bench/compare.h"

#include "bench/reports/report.h"
#include "bench/result/measured.h"
#include "bench/timer/copying.h"
#include "bench/timer/set.h"
#include "plugin/select.h"

#include <math.h>

// Seeks each build's worst puzzle, which is shown but gets no verdict.
static const kf_climb_options BRIEF_CLIMB = {.seconds = 0.1, .seed = 1, .most_known = 2};
static const double LEAST_SECONDS = 0.1;

// A margin below this is worth the cost of short slices.
static const double FINE_MARGIN = 0.03;

// Timing stops once twice the cycles have narrowed an interval by less than this share of the
// margin.
static const double LEAST_NARROWING = 0.1;
enum { FEWEST_CYCLES_TO_GIVE_UP = 4 };

// The width of the ratio's interval, or 0 if it gives a verdict.
static double doubt_in(kf_estimate ratio, double margin) {
    return kf_verdict_on(ratio, margin) == KF_UNSURE ? log(ratio.high / ratio.low) : 0;
}

// Of the build's verdict. The gate fails on `searched` too, so that is waited for as long as it
// might be slower.
static double doubt_against_a(const kf_timer *timer, int who, double margin) {
    kf_estimate overall = kf_against_a(timer, who, kf_all_streams(timer->workload)).estimate;
    kf_speed_verdict verdict = kf_verdict_on(overall, margin);
    unsigned streams = kf_searched_streams(timer->workload);
    if (verdict == KF_UNSURE || verdict == KF_SLOWER || !streams) {
        return doubt_in(overall, margin);
    }
    kf_estimate searched = kf_against_a(timer, who, streams).estimate;
    return searched.high > 1 + margin ? doubt_in(searched, margin) : 0;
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

// The widest interval that a verdict or the ranking waits for, or 0 if all is decided.
static double greatest_doubt(const kf_timer *timer, double margin) {
    int count = timer->builds->count;
    int fastest = fastest_of(timer);
    double greatest = 0;
    for (int who = 1; who < count; who++) {
        greatest = fmax(greatest, doubt_against_a(timer, who, margin));
    }
    for (int who = 0; who < count && count > 2; who++) {
        kf_figure ratio = kf_ratio_between(timer, who, fastest, kf_all_streams(timer->workload),
                                           kf_confidence_among_pairs(count));
        double doubt = doubt_in(ratio.estimate, margin);
        if (doubt > margin / 2) { // or it lies right on the margin, and is not worth waiting for
            greatest = fmax(greatest, doubt);
        }
    }
    return greatest;
}

// Rare work has not yet fallen in every family, or the machine is disturbed.
static bool a_family_is_unsteady(const kf_timer *timer) {
    for (int who = 1; who < timer->builds->count; who++) {
        for (int stream = 0; stream < timer->workload->count; stream++) {
            if (kf_against_a(timer, who, 1U << stream).disturbed) {
                return true;
            }
        }
    }
    return false;
}

// `doubts` has the greatest after each cycle.
static bool has_stopped_narrowing(const GArray *doubts, double margin) {
    if (doubts->len < FEWEST_CYCLES_TO_GIVE_UP) {
        return false;
    }
    double halfway = g_array_index(doubts, double, doubts->len / 2 - 1);
    double latest = g_array_index(doubts, double, doubts->len - 1);
    return halfway - latest < LEAST_NARROWING * margin;
}

// Runs sets until there is a reason to stop, or a build fails. The verdict is looked at once every
// layout has run, and then after each cycle.
static kf_reason_to_stop run_until_decided(kf_timer *timer, double margin, double seconds) {
    g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(double));
    double began = kf_now();
    while (!kf_any_blamed(timer->builds)) {
        double used = (kf_now() - began) / seconds;
        if (timer->sets >= KF_FEWEST_SETS && (used >= 1 || timer->workload->cut_short_at)) {
            break;
        }
        kf_progress(fmin(used, 1), "timing in process %d", timer->sets + 1);
        kf_run_set(timer, margin < FINE_MARGIN ? KF_MOST_SLICES : KF_USUAL_SLICES);
        if (kf_any_blamed(timer->builds)) {
            break;
        }
        if (timer->sets == KF_LAYOUTS && greatest_doubt(timer, margin) == 0 &&
            !a_family_is_unsteady(timer)) {
            return KF_DECIDED;
        }
        if (timer->sets % KF_CYCLE == 0) {
            double doubt = greatest_doubt(timer, margin);
            g_array_append_val(doubts, doubt);
            if (doubt == 0) {
                return KF_DECIDED;
            }
            if (has_stopped_narrowing(doubts, margin)) {
                return KF_NOT_NARROWING;
            }
        }
    }
    return KF_OUT_OF_TIME;
}

// NULL if a build fails.
static kf_result *compare_size(kf_session *session, int index, double margin, double seconds) {
    g_autoptr(kf_timer) timer = kf_timer_open(session, index, seconds);
    double began = kf_now();
    kf_reason_to_stop stopped = run_until_decided(timer, margin, seconds);
    double taken = kf_now() - began;
    kf_progress_clear();
    if (kf_any_blamed(timer->builds)) {
        return NULL;
    }
    kf_result *result = kf_result_of_comparison(timer, margin);
    result->seconds = taken;
    result->stopped = stopped;
    result->empty_solution_ns = index == 0 ? kf_time_empty_solution(timer) : 0;
    return result;
}

// Its own verdict would not do, since a part of a file gets none.
static bool is_slower(kf_ratio ratio, double margin) {
    kf_estimate estimate = {.value = ratio.value, .low = ratio.low, .high = ratio.high};
    return kf_verdict_on(estimate, margin) == KF_SLOWER;
}

// For --fail-if-slower: is the build slower than A, overall or where a search is needed? One that
// is not shown to be, but cannot be let through either, leaves the job undone.
static bool fails_gate(const kf_result *result, const kf_row *row) {
    const char *a = result->rows[0].label;
    const char *b = row->label;
    kf_ratio overall = row->times[KF_OVERALL].over_a;
    kf_ratio searched = row->times[KF_SEARCHED].over_a;
    bool slower = is_slower(overall, result->margin) || is_slower(searched, result->margin);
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
static bool compare_sizes(kf_builds *builds, const kf_compare_options *options) {
    kf_climb_options climb = options->timing.workload.file ? (kf_climb_options){0} : BRIEF_CLIMB;
    g_autoptr(kf_session) session = kf_session_open(builds, &options->timing, climb);
    g_autoptr(GPtrArray) results = kf_results_new();
    bool slower = false;
    double seconds_left = options->seconds;
    for (int index = 0; index < session->count && !kf_any_blamed(builds); index++) {
        double seconds = fmax(seconds_left, LEAST_SECONDS) / (session->count - index);
        kf_result *result = compare_size(session, index, options->margin, seconds);
        if (!result) {
            break;
        }
        seconds_left -= result->seconds;
        g_ptr_array_add(results, result);
        kf_print_result(&options->output, result, index == 0);
        for (int who = 1; options->fail_if_slower && who < builds->count; who++) {
            slower |= fails_gate(result, &result->rows[who]);
        }
    }
    if (options->output.report && !kf_any_blamed(builds)) {
        kf_write_report(options->output.report, results);
    }
    return slower;
}

int kf_compare(const kf_compare_options *options) {
    if (options->output.report) {
        kf_claim_report_folder(options->output.report, "compare");
    }
    // Not kf_select, since a build may be set against itself.
    g_autofree kf_build *items = g_new(kf_build, (size_t)options->count);
    for (int who = 0; who < options->count; who++) {
        items[who] = kf_build_named(options->words[who]);
    }
    kf_builds builds = {.items = items, .count = options->count};
    kf_label_builds(&builds);
    bool slower = compare_sizes(&builds, options);
    return kf_exit_status(kf_any_blamed(&builds) || slower);
}
