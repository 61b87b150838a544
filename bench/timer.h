// Timing in fresh processes, and the memory that keyfit shares with them.
#ifndef KF_TIMER_H
#define KF_TIMER_H

#include "build.h"
#include "pool.h"
#include "watch.h"

enum { KF_MAX_TIMINGS = KF_MAX_BUILDS * 3 * KF_MAX_POOLS };

// One implementation on the first `count` puzzles of one pool.
typedef struct {
    int who, first, count;
    double cost;        // a rough guess of the seconds that one takes
    double nanoseconds; // the result, for one puzzle
} kf_timing;

typedef struct {
    // Timings 2i and 2i + 1 take turns, and each round's ratio counts. Otherwise Google Benchmark
    // times each on its own.
    bool in_pairs;
    int process; // from 0: it sets the order of loading
    int timing_count, puzzle_count;
    kf_timing timings[KF_MAX_TIMINGS];
    kf_puzzle puzzles[]; // and after them their answers, a bool each
} kf_timer_job;

static inline bool *kf_answers_in(kf_timer_job *job) {
    return (bool *)(job->puzzles + job->puzzle_count);
}

typedef struct {
    kf_shared shared;
    kf_timer_job *job;
    kf_worker *worker;
    int *starts; // of each pool among the job's puzzles
} kf_timer;

kf_timer kf_timer_open(const kf_builds *builds, const kf_pool *pools, int pool_count, bool in_pairs,
                       double timeout);
void kf_timer_close(kf_timer *timer);

// Returns the index of the timing. Unless timing in pairs, asking twice adds it once.
int kf_timer_add(kf_timer *timer, int who, int pool, int count, double cost);

// Runs every timing in one fresh process. False if that failed; a build may then have a verdict.
bool kf_timer_run(kf_timer *timer, int process);

#endif
