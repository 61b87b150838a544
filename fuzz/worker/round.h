// libFuzzer's stage: a round puts one puzzle to the reference and to both flavours of the builds.
#ifndef KF_ROUND_H
#define KF_ROUND_H

#include "fuzz/job.h"

typedef struct {
    kf_sketch sketch;
    bool same_grid;    // its key and lock are equal, and one grid is passed as both
    bool is_climb;     // such puzzles are slow for the reference, which sees only a sample
    bool for_everyone; // even for a build that has used up its time
} kf_round;

// Returns whether the puzzle opens. A failure ends the process.
bool kf_play_round(kf_fuzz_job *job, const kf_round *round);

// That time went on the other stages, so it earns no build any rounds.
void kf_pause_rounds(double seconds);

#endif
