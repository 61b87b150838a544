#include "bench/timer/estimate.h"

#include <math.h>

// A first pass is short and so is noisy. A gain that moves the mean of the streams by less than
// this must show in every set.
static const double CLEAR_GAIN = 0.05;

// A neighbour may slow unlike code unequally all through a run, which no spread shows. So a ratio
// is allowed this share of how far its sides differ, up to a limit.
static const double ALLOWED_SHARE = 0.1;
static const double MOST_ALLOWED = 0.03;

// An interval says nothing long before its ends lie this many factors of e away, and JSON cannot
// hold an infinite one.
static const double MOST_REACH = 20;

void kf_open_timing(kf_timing *timing, int streams) {
    timing->clear_gain = 1 + CLEAR_GAIN * streams;
    timing->runs = g_array_new(FALSE, FALSE, sizeof(double));
    timing->first_passes = g_array_new(FALSE, FALSE, sizeof(double));
    timing->turns = g_array_new(FALSE, FALSE, sizeof(double));
}

void kf_close_timing(kf_timing *timing) {
    g_array_unref(timing->runs);
    g_array_unref(timing->first_passes);
    g_array_unref(timing->turns);
}

static double at(const GArray *array, guint set) {
    return g_array_index(array, double, set);
}

void kf_add_set(kf_timing *timing, double run, double first_pass) {
    g_array_append_val(timing->runs, run);
    g_array_append_val(timing->first_passes, first_pass);
    guint slower = 0;
    guint clearly_slower = 0;
    for (guint set = 0; set < timing->runs->len; set++) {
        slower += at(timing->first_passes, set) > at(timing->runs, set);
        clearly_slower +=
            at(timing->first_passes, set) > timing->clear_gain * at(timing->runs, set);
    }
    timing->gains = slower == timing->runs->len || 2 * clearly_slower >= timing->runs->len;
}

// A run that is the slower even so has met work that recurs.
static double sample_of(const kf_timing *timing, guint set, bool gains) {
    return fmax(at(timing->runs, set), gains ? at(timing->first_passes, set) : 0);
}

// Returns the logarithm of the mean. To each of `deviations` it adds `weight` times the share by
// which that set lies above the mean.
static double add_deviations(const kf_timing *timing, bool gains, double weight,
                             double *deviations) {
    guint sets = timing->runs->len;
    double mean = 0;
    for (guint set = 0; set < sets; set++) {
        mean += sample_of(timing, set, gains) / sets;
    }
    for (guint set = 0; set < sets; set++) {
        deviations[set] += weight * (sample_of(timing, set, gains) / mean - 1);
    }
    return log(mean);
}

static double standard_deviation(const double *deviations, int count) {
    double squares = 0;
    for (int i = 0; i < count; i++) {
        squares += deviations[i] * deviations[i];
    }
    return sqrt(squares / (count - 1));
}

// With no `under`, it is a time.
kf_figure kf_ratio_of(const kf_timing *over, const kf_timing *under, unsigned chosen,
                      double confidence) {
    int sets = (int)over[__builtin_ctz(chosen)].runs->len;
    double weight = 1.0 / __builtin_popcount(chosen);
    double *deviations = g_new0(double, (size_t)sets);
    double logarithm = 0;
    double mean_square = 0; // of the streams' logarithms
    for (int i = 0; chosen >> i; i++) {
        if (chosen >> i & 1) {
            bool gains = over[i].gains || (under && under[i].gains);
            double own = add_deviations(&over[i], gains, weight, deviations);
            if (under) {
                own -= add_deviations(&under[i], gains, -weight, deviations);
            }
            logarithm += weight * own;
            mean_square += weight * own * own;
        }
    }
    double spread = standard_deviation(deviations, sets);
    g_free(deviations);
    double allowance = under ? fmin(ALLOWED_SHARE * sqrt(mean_square), MOST_ALLOWED) : 0;
    double reach = hypot(kf_student_t(confidence, sets - 1) * spread / sqrt(sets), allowance);
    reach = fmin(reach, MOST_REACH);
    return (kf_figure){{exp(logarithm), exp(logarithm - reach), exp(logarithm + reach)},
                       .disturbed = spread > KF_STEADY};
}

kf_figure kf_time_of(const kf_timing *timings, unsigned chosen) {
    return kf_ratio_of(timings, NULL, chosen, KF_CONFIDENCE);
}
