// Which turns had the core to themselves, judged by all the yardstick's readings in a run.
#ifndef KF_CROWDING_H
#define KF_CROWDING_H

#include <stdint.h>

enum { KF_CROWDING_BINS = 400 };

// A histogram of readings. Start from {0}.
typedef struct {
    uint64_t bins[KF_CROWDING_BINS], count;
} kf_crowding;

void kf_add_reading(kf_crowding *crowding, double reading);

// The highest reading that counts as quiet, and the share of readings that are.
double kf_quiet_limit(const kf_crowding *crowding);
double kf_quiet_share(const kf_crowding *crowding);

#endif
