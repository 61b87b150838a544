#include "crowding.h"

#include <math.h>

static const double BIN_WIDTH = 0.01;

// A reading is quiet if it is within this factor of the run's best few.
static const double QUIET_WITHIN = 1.06;
static const double BEST_SHARE = 0.03;

void kf_add_reading(kf_crowding *crowding, double reading) {
    crowding->bins[(int)fmin(reading / BIN_WIDTH, KF_CROWDING_BINS - 1)]++;
    crowding->count++;
}

// A run that is crowded throughout has no quiet reading to go by. But a CPU with AVX2 has at least
// four adders for the yardstick's six chains, and the others have three.
static double highest_when_alone(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        return 1.6;
    }
#endif
    return 2.1;
}

double kf_quiet_limit(const kf_crowding *crowding) {
    int bin = 0;
    for (uint64_t below = 0;
         bin < KF_CROWDING_BINS && (double)below <= BEST_SHARE * (double)crowding->count; bin++) {
        below += crowding->bins[bin];
    }
    return QUIET_WITHIN * fmin(bin * BIN_WIDTH, highest_when_alone());
}

double kf_quiet_share(const kf_crowding *crowding) {
    int end = (int)(kf_quiet_limit(crowding) / BIN_WIDTH);
    uint64_t quiet = 0;
    for (int bin = 0; bin < end; bin++) {
        quiet += crowding->bins[bin];
    }
    return crowding->count ? (double)quiet / (double)crowding->count : 0;
}
