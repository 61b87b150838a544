// The mutator, on libFuzzer's bytes. As libFuzzer asks, the same bytes and seed give the same
// result.
#ifndef KF_MUTATOR_H
#define KF_MUTATOR_H

#include "fuzz/bytes.h"

// So many puzzles in a hundred owe nothing to the input. Fresh ones find most faults soonest, but
// after a few thousand, a mutation of the corpus finds about twice as many of those that are left.
enum { KF_FRESH_PERCENT = 60, KF_LATE_FRESH_PERCENT = 25 };

// These begin with the arguments of LLVMFuzzerCustomMutator and LLVMFuzzerCustomCrossOver.
size_t kf_mutate_bytes(uint8_t *data, size_t size, size_t max_size, unsigned seed,
                       int fresh_percent);
size_t kf_cross_bytes(const uint8_t *data, size_t size, const uint8_t *other_data,
                      size_t other_size, uint8_t *out, size_t max_size, unsigned seed);

// Encodes as much of the sketch as there is room for, and returns that size.
size_t kf_encode_within(const kf_sketch *sketch, uint8_t *data, size_t max_size);

#endif
