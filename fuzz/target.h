// What target.c leaves to the program that it is linked into.
#ifndef KF_TARGET_H
#define KF_TARGET_H

#include "search/sketch.h"

#include <stddef.h>

typedef struct {
    // Ends the process unless every build gives the rule's answer.
    void (*test)(const kf_sketch *sketch);

    // These may be NULL. The first takes the mutator's place, and the second can forbid a crossing.
    size_t (*mutate)(uint8_t *data, size_t size, size_t max_size, unsigned seed);
    bool (*may_cross)(void);
} kf_fuzzer_hooks;

// To be set in LLVMFuzzerInitialize.
extern kf_fuzzer_hooks kf_fuzzer;

// keyfit's own program follows one input in so many with its lock as both grids, at one address.
enum { KF_SAME_GRID_EVERY = 61 };

#endif
