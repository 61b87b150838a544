// Hill climbing towards the puzzle on which a build is slowest.
#ifndef KF_CLIMB_H
#define KF_CLIMB_H

#include "runner/failure.h"
#include "runner/known.h"

typedef struct {
    int key_size, lock_size; // the largest
    double seconds;          // with none, the known puzzles are only ranked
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

// If the build fails on the way, that is reported, and there are none.
kf_finalists kf_climb(kf_build *build, const kf_known_puzzles *known,
                      const kf_climb_options *options, const kf_judge *judge);

#endif
