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
static const double MOST_HALF_WIDTH = 20;

kf_timing kf_open_timing(int streams) {
    return (kf_timing){.samples = g_array_new(FALSE, FALSE, sizeof(kf_sample)),
                       .clear_gain = 1 + CLEAR_GAIN * streams,
                       .slices = g_array_new(FALSE, FALSE, sizeof(double))};
}

void kf_close_timing(kf_timing *timing) {
    g_array_unref(timing->samples);
    g_array_unref(timing->slices);
}

void kf_add_to_timing(kf_timing *timing, kf_sample sample) {
    g_array_append_val(timing->samples, sample);
    guint sets = timing->samples->len;
    guint slower = 0;
    guint clearly_slower = 0;
    for (guint set = 0; set < sets; set++) {
        kf_sample each = g_array_index(timing->samples, kf_sample, set);
        slower += each.first_pass > each.run;
        clearly_slower += each.first_pass > timing->clear_gain * each.run;
    }
    timing->gains_by_repeats = slower == sets || 2 * clearly_slower >= sets;
}

// A run that is the slower even so has met work that recurs.
static double ns_in(const kf_timing *timing, guint set, bool gains) {
    kf_sample sample = g_array_index(timing->samples, kf_sample, set);
    return gains ? fmax(sample.run, sample.first_pass) : sample.run;
}

// Returns the logarithm of the mean. To each of `deviations` it adds `weight` times the share by
// which that set lies above the mean.
static double add_deviations(const kf_timing *timing, bool gains, double weight,
                             double *deviations) {
    guint sets = timing->samples->len;
    double mean = 0;
    for (guint set = 0; set < sets; set++) {
        mean += ns_in(timing, set, gains) / sets;
    }
    for (guint set = 0; set < sets; set++) {
        deviations[set] += weight * (ns_in(timing, set, gains) / mean - 1);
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
    int sets = (int)over[__builtin_ctz(chosen)].samples->len;
    double weight = 1.0 / __builtin_popcount(chosen);
    double *deviations = g_new0(double, (size_t)sets);
    double logarithm = 0;
    double mean_square = 0; // of the streams' logarithms
    for (int i = 0; chosen >> i; i++) {
        if (chosen >> i & 1) {
            bool gains = over[i].gains_by_repeats || (under && under[i].gains_by_repeats);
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
    double half_width = hypot(kf_student_t(confidence, sets - 1) * spread / sqrt(sets), allowance);
    half_width = fmin(half_width, MOST_HALF_WIDTH);
    kf_estimate estimate = {.value = exp(logarithm),
                            .low = exp(logarithm - half_width),
                            .high = exp(logarithm + half_width)};
    return (kf_figure){.estimate = estimate, .disturbed = spread > KF_STEADY};
}

kf_figure kf_time_of(const kf_timing *timings, unsigned chosen) {
    return kf_ratio_of(timings, NULL, chosen, KF_CONFIDENCE);
}
