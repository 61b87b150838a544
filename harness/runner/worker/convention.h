// The checked call: does a build keep to the calling convention? A compiler sees to that, but
// assembly may not, and the harm then shows in its caller.
#ifndef KF_CONVENTION_H
#define KF_CONVENTION_H

#include "puzzle/grid.h"

typedef struct {
    uint8_t byte;       // that it returned: a bool is 0 or 1
    bool dirty_uppers;  // it left the upper halves of vector registers in use, which is legal
    const char *breach; // the first thing that it changed and had to keep, or NULL
} kf_return;

// Whatever `check` does to the registers and to the stack just above it, the caller finds them as
// they were. Only one thread may use this, and it must not change the floating-point controls.
kf_return kf_checked_call(kf_check_fn *check, const kf_grid *key, const kf_grid *lock);

// The rounding mode, the masks of exceptions and so on, as one word.
uint64_t kf_float_controls(void);
void kf_set_float_controls(uint64_t controls);

#endif
