// Seeded random numbers (SplitMix64). Integers only, so a seed means the same on every machine.
// Draw once per expression: C leaves the order of two draws in one to the compiler.
#ifndef KF_RANDOM_H
#define KF_RANDOM_H

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} kf_random;

static inline uint64_t kf_random_next(kf_random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

// From 0 to count - 1.
static inline int kf_below(kf_random *random, int count) {
    return (int)(((kf_random_next(random) >> 32) * (uint64_t)count) >> 32);
}

// From low to high, both included.
static inline int kf_between(kf_random *random, int low, int high) {
    return low + kf_below(random, high - low + 1);
}

static inline bool kf_percent(kf_random *random, int percent) {
    return kf_below(random, 100) < percent;
}

#define KF_PICK(random, array) ((array)[kf_below(random, KF_COUNT(array))])

#endif
