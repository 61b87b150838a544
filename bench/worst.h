// The worst command, and the upkeep of the project's own records in results/worst/.
#ifndef KF_WORST_H
#define KF_WORST_H

#include <stdint.h>

typedef struct {
    double seconds, timeout;
    uint64_t seed;
    const char *from; // a file of puzzles to start from too, or NULL
} kf_worst_options;

// Both return the exit status. The first only adds to the user's saved puzzles.
int kf_worst(const char *word, const kf_worst_options *options);

// For each implementation, searches, and replaces its puzzle in `folder` if another is clearly
// slower, side by side.
int kf_renew_worst(const char *folder, const kf_worst_options *options);

#endif
