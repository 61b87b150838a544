// The memory that keyfit shares with a worker: the pulse, through which it watches, and the job of
// a trial.
#ifndef KF_PULSE_H
#define KF_PULSE_H

#include "runner/worker/failure.h"

#include <limits.h>
#include <semaphore.h>
#include <stdatomic.h>

// The files that a worker finds open. It writes to the last to wake keyfit.
enum { KF_PULSE_FILE = 3, KF_JOB_FILE = 4, KF_BELL_FILE = 5 };

// A worker has one plug-in, except under libFuzzer's or Google Benchmark's own flags. `who` is
// always its number here.
enum { KF_MAX_PLUGINS = KF_FLAVOURS * KF_MAX_BUILDS };
typedef struct {
    uint64_t calls; // that have returned
    bool is_floor;  // it has no right answer
    char entry[136];
    char path[PATH_MAX];
} kf_held_plugin;

typedef struct {
    // From keyfit.
    char task[16];     // which of its program's
    sem_t request;     // for a worker that serves one after another
    _Atomic bool stop; // asks the worker to finish
    bool explain;      // let the sanitizers print their report, which takes a tenth of a second
    bool check_leaks;
    long memory_limit; // in MB

    // From the worker.
    struct {
        _Atomic uint32_t beats; // odd during a call, and while it is loading
        _Atomic int who;        // called last
        _Atomic int served;     // requests
        _Atomic bool started;   // its own code runs: what goes wrong now may be the build's doing
        _Atomic bool ready;     // its plug-ins are loaded
        _Atomic bool finished;
        _Atomic bool waiting;   // for keyfit, or for another worker
        _Atomic bool reporting; // a sanitizer has taken over, so the call is not hanging
        bool dirty_uppers;      // see kf_return
        bool leaks_unchecked;
        double seconds_to_load;
        kf_failure failure;
        char trouble[2 * PATH_MAX]; // why it cannot go on, through no fault of a build
    } seen;

    int count;
    kf_held_plugin plugins[KF_MAX_PLUGINS];
} kf_pulse;

static inline bool kf_is_in_call(uint32_t beats) {
    return beats % 2 == 1;
}

// Only the worker writes a count, so it needs no locked instruction.
static inline void kf_count_up(_Atomic uint64_t *count, uint64_t amount) {
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

#define KF_TRIAL_TASK "trial"

typedef struct {
    // From keyfit.
    bool exits;     // at the end, so that its destructors are tried too
    double seconds; // to stop after, once spent on calls
    int count;

    // From the worker.
    int index;      // the call that it has reached
    uint64_t times; // and how often that has been made
    double first_call_seconds, spent;

    kf_call calls[];
} kf_trial_job;

#endif
