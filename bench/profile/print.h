// A profile as tables, or as JSON, and the files that are saved of it.
#ifndef KF_PROFILE_PRINT_H
#define KF_PROFILE_PRINT_H

#include "bench/profile/calls.h"
#include "bench/profile/counts.h"

// One build or two, A and B, on the same calls.
typedef struct {
    kf_profile_calls calls;
    kf_counts sides[2];
    int side_count;
} kf_profiles;

static inline int kf_stepped_sides(const kf_profiles *p) {
    return (p->sides[0].why_stepped != NULL) + (p->sides[1].why_stepped != NULL);
}

// Both save each build's file for KCachegrind. The first also saves the costliest puzzle.
void kf_print_profiles(const kf_profiles *p, bool with_assembly);
void kf_print_profiles_as_json(const kf_profiles *p);

#endif
