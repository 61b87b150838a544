// The memory that keyfit shares with keyfit-timer.
#ifndef KF_TIMER_JOB_H
#define KF_TIMER_JOB_H

#include "puzzle/family.h"
#include "puzzle/packed.h"

#include <sched.h>

// Where the next puzzle comes from: a list, which goes round; or with no `count`, a family.
typedef struct {
    int first, count, next; // among the workload's listed puzzles; `next` counts from `first`
    int family, key_size, lock_size;
    kf_random random;
} kf_cursor;

// A puzzle that is drawn is put in `drawn`.
static inline const kf_packed *kf_next_puzzle(kf_cursor *cursor, const kf_packed *listed,
                                              kf_packed *drawn) {
    if (!cursor->count) {
        *drawn =
            kf_sample_packed(&cursor->random, cursor->family, cursor->key_size, cursor->lock_size);
        return drawn;
    }
    const kf_packed *puzzle = &listed[cursor->first + cursor->next];
    cursor->next = cursor->next + 1 < cursor->count ? cursor->next + 1 : 0;
    return puzzle;
}

// One benchmark: calls of one plug-in, each on the next puzzle.
typedef struct {
    char name[600];
    int who;
    kf_cursor puzzles;
    int calls;    // 0 if the library's flags decide
    int batch;    // calls between two pauses of the clock
    bool repeats; // which the library's own report is to say

    // Untimed calls that come just before, so that a short series does not start cold.
    kf_cursor lead_in;
    int lead_in_calls;
} kf_benchmark_spec;

// The calls between two pauses of the clock, on the pool's puzzles from `slot` on.
typedef struct {
    kf_cursor from;
    int who, slot, count;
} kf_batch;

enum { KF_BATCHES_KEPT = 1024 };

typedef struct {
    int pool_file, pool; // the processes of a set have one pool, so it lies alike in the caches
    int list_file;
    size_t list_size; // 0 if no puzzles are listed
    bool latency;     // each call waits for the answer of the last
    int core;         // on which it waits for a slice
    cpu_set_t cores;  // which it may use during one
    char report[64];  // if the library's flags decide what runs, where its report goes

    // From the worker.
    double ns;       // that the calls of the latest slice took
    double seconds;  // that all of it took, with the clock's pauses
    char picked[64]; // what kf_opens_name says, in a build of kf_opens
    uint64_t batches;
    kf_batch history[KF_BATCHES_KEPT]; // a ring

    int count;
    kf_benchmark_spec series[]; // under keyfit's recipe, just that of the next slice
} kf_timer_job;

#endif
