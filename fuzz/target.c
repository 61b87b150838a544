// Differential fuzzing, as an ordinary libFuzzer target: any bytes are a puzzle, and every check
// must give the reference's answer to it. docs/fuzzing.md has the clang line that builds it.
#include "fuzz/target.h"

#include "fuzz/mutator.h"
#include "reference/reference.h"

#include <stdio.h>
#include <stdlib.h>

// Built by hand, it has the one check that -DKF_ENTRY names. `fuzz --libfuzzer` loads its own list.
#ifdef KF_ENTRY
kf_named_check kf_checks[] = {{"the check", KF_ENTRY}, {0}};
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const kf_puzzle puzzle = kf_decode(data, size).puzzle;
    bool opens = kf_reference(&puzzle.key, &puzzle.lock);
    for (const kf_named_check *each = kf_checks; each->check; each++) {
        // Each grid is a variable of its own, so that AddressSanitizer sees a read beyond it.
        kf_grid key = puzzle.key;
        kf_grid lock = puzzle.lock;
        if (each->check(&key, &lock) != opens) {
            fprintf(stderr, "%s says %s; the rule says %s\n", each->name, opens ? "false" : "true",
                    opens ? "true" : "false");
            abort();
        }
        if (!kf_puzzle_equal(&puzzle, &(kf_puzzle){key, lock})) {
            fprintf(stderr, "%s writes to a grid, which it may only read\n", each->name);
            abort();
        }
    }
    return 0;
}

// Random bytes almost never make a lock that opens, so the mutator works on puzzles.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return kf_mutate_bytes(data, size, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other_data,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed) {
    return kf_cross_bytes(data, size, other_data, other_size, out, max_size, seed);
}
