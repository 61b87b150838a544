// Hill climbing towards the puzzle on which a build is slowest. It runs in a plain worker, which
// timer.c starts.
#ifndef KF_CLIMBER_H
#define KF_CLIMBER_H

#include "runner/worker/script.h"

#define KF_CLIMB_TASK "climb"

typedef struct {
    double seconds;
    uint64_t seed;
    int most_known;   // finalists
    const char *from; // a file of puzzles to start from too, or NULL
    bool keeps_first; // the first of those is the first finalist, however fast it is
} kf_climb_options;

enum { KF_MOST_KNOWN_FINALISTS = 8, KF_FOUND_FINALISTS = 2 };
enum { KF_MOST_FINALISTS = KF_MOST_KNOWN_FINALISTS + KF_FOUND_FINALISTS };

// The slowest of the known puzzles, just as they are stored, and then the slowest found. The
// climb's own timings are too rough to choose among them.
typedef struct {
    int count;
    kf_puzzle puzzles[KF_MOST_FINALISTS];
    double cost_ns[KF_MOST_FINALISTS];
    bool still_climbing; // the last third of the search gained something
} kf_finalists;

enum { KF_CALLS_REMEMBERED = 256 };

typedef struct {
    kf_climb_options options; // but for `from`
    int key_size, lock_size;  // the largest

    // From the worker.
    kf_random random;
    kf_finalists finalists;
    kf_call latest[KF_CALLS_REMEMBERED]; // a ring
    uint64_t measurements;

    int known_count;
    kf_puzzle known[];
} kf_climb_job;

void kf_seek_finalists(kf_climb_job *search);

#endif
