#include "bench/timer/estimate.h"

#include <math.h>

// A first pass is short and so is noisy: by less than this, it must be the slower in every set.
static const double CLEAR_GAIN = 1.05;

// A neighbour may slow unlike code unequally all through a run, which no spread shows. So a ratio
// is allowed this share of how far its sides differ, up to a limit.
static const double ALLOWED_SHARE = 0.1;
static const double MOST_ALLOWED = 0.03;

void kf_open_timing(kf_timing *timing) {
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
        clearly_slower += at(timing->first_passes, set) > CLEAR_GAIN * at(timing->runs, set);
    }
    timing->gains = slower == timing->runs->len || 2 * clearly_slower >= timing->runs->len;
}

// A run that is the slower even so has met work that recurs.
static double sample_of(const kf_timing *timing, guint set) {
    return fmax(at(timing->runs, set), timing->gains ? at(timing->first_passes, set) : 0);
}

static double mean_of(const kf_timing *timing) {
    double sum = 0;
    for (guint set = 0; set < timing->runs->len; set++) {
        sum += sample_of(timing, set);
    }
    return sum / timing->runs->len;
}

// Returns the logarithm of the geometric mean. To each of `deviations` it adds `sign` times the
// share by which that set lies above the means.
static double add_deviations(const kf_timing *timings, unsigned chosen, double sign,
                             double *deviations) {
    double weight = 1.0 / __builtin_popcount(chosen);
    double logarithm = 0;
    for (const kf_timing *timing = timings; chosen; timing++, chosen >>= 1) {
        if (chosen & 1) {
            double mean = mean_of(timing);
            logarithm += weight * log(mean);
            for (guint set = 0; set < timing->runs->len; set++) {
                deviations[set] += sign * weight * (sample_of(timing, set) / mean - 1);
            }
        }
    }
    return logarithm;
}

static double allowance_for(const kf_timing *over, const kf_timing *under, unsigned chosen) {
    double squares = 0;
    for (int i = 0; chosen >> i; i++) {
        if (chosen >> i & 1) {
            squares += pow(log(mean_of(&over[i]) / mean_of(&under[i])), 2);
        }
    }
    return fmin(ALLOWED_SHARE * sqrt(squares / __builtin_popcount(chosen)), MOST_ALLOWED);
}

// With no `under`, it is a time.
kf_figure kf_ratio_of(const kf_timing *over, const kf_timing *under, unsigned chosen,
                      double confidence) {
    int sets = (int)over[__builtin_ctz(chosen)].runs->len;
    double *deviations = g_new0(double, (size_t)sets);
    double logarithm = add_deviations(over, chosen, 1, deviations);
    if (under) {
        logarithm -= add_deviations(under, chosen, -1, deviations);
    }
    double squares = 0;
    for (int set = 0; set < sets; set++) {
        squares += deviations[set] * deviations[set];
    }
    g_free(deviations);
    double spread = sqrt(squares / (sets - 1));
    double reach = hypot(kf_student_t(confidence, sets - 1) * spread / sqrt(sets),
                         under ? allowance_for(over, under, chosen) : 0);
    return (kf_figure){{exp(logarithm), exp(logarithm - reach), exp(logarithm + reach)},
                       .disturbed = spread > KF_STEADY};
}

kf_figure kf_time_of(const kf_timing *timings, unsigned chosen) {
    return kf_ratio_of(timings, NULL, chosen, KF_CONFIDENCE);
}
