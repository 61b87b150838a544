// The profile command: where the work goes, counted by callgrind or by single steps.
#ifndef KF_PROFILE_H
#define KF_PROFILE_H

#include "puzzle/family.h"

typedef struct {
    char *const *words; // one build or two
    int count;
    const char *file; // the user's own puzzles; or NULL, and then
    kf_family_list families;
    int size;
    int steps; // the budget of single steps, for all the builds together
    double timeout;
    bool assembly, json;
} kf_profile_options;

// Returns the exit status.
int kf_profile(const kf_profile_options *options);

#endif
