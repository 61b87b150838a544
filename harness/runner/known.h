// The worst puzzles known, from which the timer's search and the fuzzer both climb.
#ifndef KF_KNOWN_H
#define KF_KNOWN_H

#include "puzzle/grid.h"

typedef struct {
    kf_puzzle *puzzles; // to be freed
    int count;
} kf_known_puzzles;

// Those in the file `from`, if it is not NULL, in results/worst/ and, if asked for, in the user's
// own folder of worst puzzles; each once.
kf_known_puzzles kf_known_worst(const char *from, bool with_users);

#endif
