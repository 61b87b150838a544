// Calling a build, inside a worker: once, on the grids as they were placed last, or through the
// script of a trial.
#ifndef KF_CALL_H
#define KF_CALL_H

#include "runner/worker/grids.h"
#include "runner/worker/worker.h"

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

// How a trial makes its calls. The sanitised program has a way of its own.
typedef struct {
    bool (*make_call)(const kf_call *call); // once; false, with the failure recorded, if it fails
    void (*end_script)(void);               // may be NULL
} kf_trial_hooks;

// Runs the job's script at each request. With NULL for `hooks`, it makes plain calls.
void kf_serve_trials(kf_trial_job *job, const kf_trial_hooks *hooks);

#endif
