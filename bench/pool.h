// The puzzles that are timed, with the reference's answers.
#ifndef KF_POOL_H
#define KF_POOL_H

#include "grid.h"

enum { KF_POOL_SIZE = 1024, KF_LARGEST_POOL = 1 << 17, KF_MAX_POOLS = 8 };

typedef struct {
    const char *name;
    kf_puzzle *puzzles;
    bool *opens;
    int count;
} kf_pool;

typedef struct {
    const char *file; // the user's own puzzles; or NULL, and then
    int family;       // one family, or -1 for the headline six
    int size, count;
} kf_pool_choice;

// Returns how many pools the choice makes.
int kf_make_pools(const kf_pool_choice *choice, kf_pool pools[KF_MAX_POOLS]);

// Takes over `puzzles`, which must be allocated.
kf_pool kf_pool_of(const char *name, kf_puzzle *puzzles, int count);
kf_pool kf_pool_of_copies(const char *name, const kf_puzzle *puzzle, int count);
void kf_pool_free(kf_pool *pool);

#endif
