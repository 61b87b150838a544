// The profile command: where the work goes, counted by callgrind or by single steps.
#ifndef KF_PROFILE_H
#define KF_PROFILE_H

#include "bench/profile/calls.h"

typedef struct {
    char *const *words; // one build or two
    int count;
    kf_profile_source source;
    int steps; // the budget of single steps, for all the builds together
    double timeout;
    bool assembly, json;
} kf_profile_options;

// Returns the exit status.
int kf_profile(const kf_profile_options *options);

#endif
