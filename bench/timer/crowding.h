// Which turns had the core to themselves, judged by all the yardstick's readings in a run.
//
// What a core reads when it is alone differs from one CPU to the next. But on any CPU it reads the
// same again and again, whereas a neighbour's work scatters the readings above that:
//
//   alone for part of the run    |            shared throughout
//                                |   ...                            ...
//                              __|_.:::::..__                  __.:::::::..__
#ifndef KF_CROWDING_H
#define KF_CROWDING_H

#include <stdint.h>

enum { KF_CROWDING_BINS = 800 };

// A histogram of readings. Start from {0}.
typedef struct {
    uint64_t bins[KF_CROWDING_BINS], count;
} kf_crowding;

void kf_add_reading(kf_crowding *crowding, double reading);

// The highest reading that counts as quiet: just above the spike, or 0 if there is none.
double kf_quiet_limit(const kf_crowding *crowding);
double kf_quiet_share(const kf_crowding *crowding);

#endif
