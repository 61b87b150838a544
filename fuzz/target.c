// Differential fuzzing, as an ordinary libFuzzer target: any bytes are a puzzle, and every build
// must give the rule's answer to it. sanitised/ has the rest of keyfit's own program.
#include "fuzz/target.h"

#include "fuzz/mutator.h"
#include "reference/reference.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    kf_sketch sketch = kf_decode(data, size);
    kf_fuzzer.test(&sketch);
    return 0;
}

// Random bytes almost never make a lock that opens, so the mutator works on puzzles.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return kf_fuzzer.mutate ? kf_fuzzer.mutate(data, size, max_size, seed)
                            : kf_mutate_bytes(data, size, max_size, seed, KF_FRESH_PERCENT);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other_data,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed) {
    bool may_cross = !kf_fuzzer.may_cross || kf_fuzzer.may_cross();
    return may_cross ? kf_cross_bytes(data, size, other_data, other_size, out, max_size, seed) : 0;
}

// Built by hand, it needs nothing more than the one check that -DKF_ENTRY names. docs/fuzzing.md
// has the clang line.
#ifdef KF_ENTRY
static void test_entry(const kf_sketch *sketch) {
    // Each grid is a variable of its own, so that AddressSanitizer sees a read beyond it.
    kf_grid key = sketch->puzzle.key;
    kf_grid lock = sketch->puzzle.lock;
    bool opens = kf_reference(&key, &lock);
    if (KF_ENTRY(&key, &lock) != opens) {
        fprintf(stderr, "the check says %s; the rule says %s\n", opens ? "false" : "true",
                opens ? "true" : "false");
        abort();
    }
    if (!kf_puzzle_equal(&sketch->puzzle, &(kf_puzzle){key, lock})) {
        fputs("the check writes to a grid, which it may only read\n", stderr);
        abort();
    }
}

kf_fuzzer_hooks kf_fuzzer = {.test = test_entry};
#else
kf_fuzzer_hooks kf_fuzzer;
#endif
