#include "bench/timer/crowding.h"

#include <math.h>

// Each bin is a quarter of a percent wide, and the first starts at a reading of 0.75.
static const double LOWEST = 0.75;
static const double BINS_A_LOGARITHM = 400;

// The spike is 1.5% wide. It holds at least this share of all the readings, and of those that lie
// below it or up to 5% above it.
enum { SPIKE = 6, ABOVE = 20 };
static const double LEAST_SHARE_OF_ALL = 0.02;
static const double LEAST_SHARE_NEARBY = 0.6;

// A quiet reading may lie this many bins above the spike.
enum { SLACK = 6 };

void kf_add_reading(kf_crowding *crowding, double reading) {
    double bin = BINS_A_LOGARITHM * log(fmax(reading, LOWEST) / LOWEST);
    crowding->bins[(int)fmin(bin, KF_CROWDING_BINS - 1)]++;
    crowding->count++;
}

static double readings_in(const kf_crowding *crowding, int first, int end) {
    uint64_t count = 0;
    for (int bin = first; bin < end && bin < KF_CROWDING_BINS; bin++) {
        count += crowding->bins[bin];
    }
    return (double)count;
}

// The first bin that is not quiet. Turns that were preempted lie in the last bin, which is no
// spike.
static int end_of_quiet(const kf_crowding *crowding) {
    for (int first = 0; first + SPIKE + ABOVE < KF_CROWDING_BINS; first++) {
        double spike = readings_in(crowding, first, first + SPIKE);
        if (spike > LEAST_SHARE_OF_ALL * (double)crowding->count &&
            spike >= LEAST_SHARE_NEARBY * readings_in(crowding, 0, first + SPIKE + ABOVE)) {
            return first + SPIKE + SLACK;
        }
    }
    return 0;
}

double kf_quiet_limit(const kf_crowding *crowding) {
    int end = end_of_quiet(crowding);
    return end ? LOWEST * exp(end / BINS_A_LOGARITHM) : 0;
}

double kf_quiet_share(const kf_crowding *crowding) {
    return readings_in(crowding, 0, end_of_quiet(crowding)) / fmax((double)crowding->count, 1);
}
