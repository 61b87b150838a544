// The memory that keyfit shares with keyfit-timer.
#ifndef KF_TIMER_JOB_H
#define KF_TIMER_JOB_H

#include "plugin/build.h"
#include "puzzle/bit_grid.h"

#include <sched.h>
#include <semaphore.h>

// What all the processes of a set share. They have one pool, since only one runs at a time, so
// none has better luck than another with where it lies in the caches.
typedef struct {
    sem_t tokens[KF_MAX_BUILDS]; // by seat
    sem_t finished;              // posted for each, once all have had their last turn
    int core;                    // on which they wait for the token
    cpu_set_t cores;             // which they may use while they hold it
    float last_reading;          // of the yardstick
    _Alignas(64) kf_puzzle pool[];
} kf_timer_table;

// A place in a stream's puzzles, which go round.
typedef struct {
    int file;                   // that holds the stream; the worker inherits it
    int first, count, next;     // `next` counts from `first`
    const kf_packed *in_keyfit; // the stream's address there, for the history
    const kf_packed *in_worker;
} kf_cursor;

typedef enum {
    KF_FIRST_SIGHT,
    KF_SECOND_SIGHT, // each timed call follows an untimed one on the same puzzle
    KF_NO_CALLS,     // which leaves the cost of pausing the clock
} kf_series_kind;

// One benchmark.
typedef struct {
    char name[600];
    kf_series_kind kind;
    int who;
    kf_cursor timed, warm_up;
    int batch;           // calls between two pauses of the clock
    int calls;           // in a turn
    int warm_calls;      // before its first batch
    int long_warm_calls; // if not 0, in their place on every second turn
    int turns, first_turn;
    int turns_taken;
} kf_job_series;

enum { KF_NOBODY = -1 };

typedef struct {
    int next_seat; // who gets the token after it, or KF_NOBODY

    // From the worker.
    double ns;
    float crowding; // the higher of the yardstick's readings before and after it
    int faults, new_pages;
    bool was_preempted, waited;
} kf_turn;

// The calls of one batch.
typedef struct {
    kf_cursor from;
    int who, count;
} kf_batch;

enum { KF_BATCHES_KEPT = 1024 };

typedef struct {
    int table_file, pool;
    bool latency;     // each call waits for the answer of the last
    bool takes_turns; // or else the library's flags decide what runs
    char report[64];  // the path to which the library then writes its report
    int seat;

    // From the worker.
    char picked[64]; // what kf_opens_name says, in a build of kf_opens
    uint64_t batches;
    kf_batch history[KF_BATCHES_KEPT]; // a ring

    int count;
    kf_job_series series[]; // and after them the turns
} kf_timer_job;

static inline kf_turn *kf_turns_of(kf_timer_job *job) {
    return (kf_turn *)(job->series + job->count);
}

// keyfit watches a batch as if it were one call, so a slow build gets a short one.
static inline int kf_batch_for(int pool, double cost_ns) {
    static const double LONGEST_NS = 10e6;
    return pool * cost_ns <= LONGEST_NS ? pool : 1 + (int)(LONGEST_NS / cost_ns);
}

// The warm-up before a later batch of a turn, which has only a refill to undo. If it were as long
// as the batch, work that recurs at a power of two could fall in the warm-up every time.
static inline int kf_rewarm_calls(int warm_calls, int batch) {
    return kf_min(warm_calls, batch * 3 / 4);
}

// All the warm-ups of a turn.
static inline int64_t kf_untimed_calls(int warm_calls, int batch, int calls) {
    return warm_calls + (int64_t)((calls - 1) / batch) * kf_rewarm_calls(warm_calls, batch);
}

static inline size_t kf_table_size(int pool) {
    return sizeof(kf_timer_table) + (size_t)pool * sizeof(kf_puzzle);
}

#endif
