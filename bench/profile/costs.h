// What each function or line costs, in instructions.
#ifndef KF_COSTS_H
#define KF_COSTS_H

#include "bench/profile/counts.h"

typedef struct kf_cost {
    kf_frame at;                  // in the last build that has it
    const struct kf_cost *caller; // the function that this one is inlined into, or NULL
    double counts[2];             // for each build
} kf_cost;

// Both return an array of kf_cost, hottest first. A function is charged with all that is inlined
// into it, and helpers are left out. A line may be charged with the helpers that it calls.
GPtrArray *kf_costs_by_function(const kf_counts *sides, int side_count);
GPtrArray *kf_costs_by_line(const kf_counts *side, bool with_helpers);

#endif
