#ifndef KF_STATISTICS_H
#define KF_STATISTICS_H

// Sorts the values.
double kf_median(double *values, int count);

// The geometric mean of independent samples. Start from {0}.
typedef struct {
    int count;
    double mean, squares; // of the logarithms, and of their deviations
} kf_tally;

void kf_tally_add(kf_tally *tally, double sample);

typedef struct {
    double value, low, high;
} kf_estimate;

// With its 95% interval, by Student's t. One sample gives an interval from 0 to infinity.
kf_estimate kf_estimate_of(const kf_tally *tally);

#endif
