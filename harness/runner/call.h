// One call of a build, inside a worker, on the grids as they were placed last.
#ifndef KF_CALL_H
#define KF_CALL_H

#include "runner/grids.h"
#include "runner/worker.h"

// Fills the stack, and makes the checked call. False, with the failure recorded, if it
// breaks the calling convention.
bool kf_ask(int who, bool *answer);

// The same, and false too if its answer is not `opens`.
bool kf_answers_rightly(int who, bool opens);

// What unset memory holds under a filling, which for both is any but KF_AS_LEFT.
void kf_fill_stack(kf_filling with);
static inline uint8_t kf_filling_byte(kf_filling filling) {
    static const uint8_t bytes[] = {[KF_PATTERN] = 0xaa, [KF_ZEROS] = 0, [KF_ONES] = 1};
    return bytes[filling];
}

enum { KF_MOST_FILLED = 1 << 20 }; // bytes of one block of the heap

#endif
