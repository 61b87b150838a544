// The memory through which keyfit watches one worker.
#ifndef KF_PULSE_H
#define KF_PULSE_H

#include "runner/failure.h"

#include <stdatomic.h>

enum { KF_MAX_PLUGINS = 2 * KF_MAX_BUILDS };

// The files that a worker program finds open.
enum { KF_PULSE_FILE = 3, KF_JOB_FILE = 4 };

// A worker's plug-ins are numbered, and `who` is always such a number.
typedef struct {
    // From keyfit.
    _Atomic bool stop; // asks the worker to finish
    bool explain;      // let the sanitizers print their report, which takes a tenth of a second
    bool check_leaks;
    long memory_limit; // in MB
    int count;
    _Atomic bool retired[KF_MAX_PLUGINS]; // its build has a verdict, so it is no longer called
    bool is_floor[KF_MAX_PLUGINS];        // it has no right answer
    bool fills_locals[KF_MAX_PLUGINS];    // with a pattern, so its stack needs no filling
    bool watch_growth[KF_MAX_PLUGINS];    // a short run may end before it reaches the limit

    // From the worker.
    struct {
        _Atomic uint32_t beats; // odd during a call
        _Atomic int who;        // called last
        _Atomic bool ready, finished;
        _Atomic bool reporting;            // a sanitizer has taken over, so the call is not hanging
        long memory_when_ready;            // in MB
        uint64_t calls[KF_MAX_PLUGINS];    // that have returned
        bool dirty_uppers[KF_MAX_PLUGINS]; // see kf_return
        kf_failure failure;
        kf_text trouble; // why it cannot go on, through no fault of a build
    } seen;

    struct {
        char entry[136];
        kf_text path;
    } files[KF_MAX_PLUGINS];
} kf_pulse;

static inline bool kf_is_in_call(uint32_t beats) {
    return beats % 2 == 1;
}

// Only the worker writes a count, so it needs no locked instruction.
static inline void kf_count_up(_Atomic uint64_t *count, uint64_t amount) {
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

#endif
