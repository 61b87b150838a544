#include "fuzz/mutator.h"

#include "search/generate.h"
#include "search/mutate.h"

#include <string.h>

enum {
    // A disturbed puzzle often opens all the same, so with this about half of all puzzles open.
    PLANTED_PERCENT = 25,
    // libFuzzer asks for a crossing as often as for a mutation, and picks again when it gets none.
    CROSSED_PERCENT = 6,
};

size_t kf_encode_within(const kf_sketch *sketch, uint8_t *data, size_t max_size) {
    uint8_t bytes[KF_MAX_BYTES];
    size_t size = kf_encode(sketch, bytes);
    size = size < max_size ? size : max_size;
    memcpy(data, bytes, size);
    return size;
}

size_t kf_mutate_bytes(uint8_t *data, size_t size, size_t max_size, unsigned seed,
                       int fresh_percent) {
    kf_random random = {seed};
    kf_sketch sketch;
    if (kf_percent(&random, fresh_percent)) {
        sketch = kf_generate(&random);
    } else {
        sketch = kf_decode(data, size);
        kf_mutate(&random, &sketch, kf_percent(&random, PLANTED_PERCENT));
    }
    return kf_encode_within(&sketch, data, max_size);
}

size_t kf_cross_bytes(const uint8_t *data, size_t size, const uint8_t *other_data,
                      size_t other_size, uint8_t *out, size_t max_size, unsigned seed) {
    kf_random random = {seed};
    if (!kf_percent(&random, CROSSED_PERCENT)) {
        return 0;
    }
    kf_sketch sketch = kf_decode(data, size);
    kf_sketch other = kf_decode(other_data, other_size);
    kf_cross(&random, &sketch, &other, kf_percent(&random, PLANTED_PERCENT));
    return kf_encode_within(&sketch, out, max_size);
}
