// From samples to figures with intervals. docs/method.md gives the formula and an example.
#ifndef KF_ESTIMATE_H
#define KF_ESTIMATE_H

#include "base/statistics.h"

#include <glib.h>
#include <stdbool.h>

#define KF_CONFIDENCE 0.95

// A figure is disturbed if its sets have a standard deviation of more than this share of it.
#define KF_STEADY 0.1

// What a call took in one set, in nanoseconds.
typedef struct {
    double run;
    double first_pass; // 0 unless the run went over the same puzzles again
} kf_sample;

// One build on one stream, or on one worst puzzle.
typedef struct {
    GArray *samples;       // a kf_sample for each set
    double clear_gain;     // the least that need not show in every set
    bool gains_by_repeats; // its runs are faster than its first passes
    GArray *slices;        // what a call took in each slice of its runs, as doubles
} kf_timing;

// It is one of so many streams.
kf_timing kf_open_timing(int streams);
void kf_close_timing(kf_timing *timing);

void kf_add_to_timing(kf_timing *timing, kf_sample sample);

typedef struct {
    kf_estimate estimate;
    bool disturbed;
} kf_figure;

// The geometric mean of the nanoseconds a call, over the timings that `chosen` has a bit for.
kf_figure kf_time_of(const kf_timing *timings, unsigned chosen);

// One such mean over another. Their samples are paired, set by set. Where either side gains by
// repeats, each side's sample is the slower of its run and its first pass.
kf_figure kf_ratio_of(const kf_timing *over, const kf_timing *under, unsigned chosen,
                      double confidence);

#endif
