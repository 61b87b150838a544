// Builds that are revisions of one file, in the order of their commits.
#ifndef KF_HISTORY_H
#define KF_HISTORY_H

#include "plugin/build.h"

typedef struct {
    int order;     // from 1; 0 unless all the timed builds are such revisions
    int revisions; // how many they are
    int previous;  // the build just before it, unless it is the first
} kf_place_in_history;

kf_place_in_history kf_find_in_history(const kf_builds *builds, int who);

#endif
