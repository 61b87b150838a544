// Implementations run in worker processes, so that a crash or a hang costs only that worker.
// A worker shares memory with keyfit, and marks there when it is inside a call.
#ifndef KF_WATCH_H
#define KF_WATCH_H

#include "grid.h"
#include "plugin.h"

#include <stdatomic.h>
#include <sys/types.h>

typedef struct {
    _Atomic uint32_t beats; // odd during a call
    _Atomic int who;        // the implementation called last
    _Atomic bool stop;      // keyfit asks the worker to finish
} kf_pulse;

static inline void kf_beat(kf_pulse *pulse, uint32_t step) {
    uint32_t beats = atomic_load_explicit(&pulse->beats, memory_order_relaxed);
    atomic_store_explicit(&pulse->beats, beats + step, memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
}

static inline void kf_enter(kf_pulse *pulse, int who) {
    atomic_store_explicit(&pulse->who, who, memory_order_relaxed);
    kf_beat(pulse, 1);
}

static inline void kf_leave(kf_pulse *pulse) {
    kf_beat(pulse, 1);
}

// Zeroed memory that workers can map too.
typedef struct {
    void *memory;
    size_t size;
    int file;
} kf_shared;

kf_shared kf_share(size_t size);
void kf_unshare(kf_shared *shared);

typedef struct {
    pid_t pid; // 0 once it has ended
    kf_pulse *pulse;
    uint32_t beats;
    double polled, still;
    int status; // once it has ended, as from kf_wait
} kf_worker;

// Forks. In the worker `pid` is 0, Ctrl-C is ignored, and `output` is as for kf_fork.
kf_worker kf_worker_fork(kf_pulse *pulse, int output);

// Starts libexec/keyfit/NAME, which gets the memory from kf_attach. `channel`, unless it is -1,
// is open there as KF_CHANNEL.
enum { KF_CHANNEL = 4 };
kf_worker kf_worker_start(const char *name, const kf_shared *shared, kf_pulse *pulse, int output,
                          int channel);
void *kf_attach(void);

typedef enum {
    KF_RUNNING,
    KF_ENDED,   // between calls
    KF_CRASHED, // ended during a call
    KF_HUNG,    // one call outlasted the timeout, and the worker was killed
} kf_worker_state;

// Does not wait. Poll every few milliseconds: longer gaps, as after Ctrl-Z, do not count as time.
kf_worker_state kf_worker_poll(kf_worker *worker, double timeout);
void kf_worker_kill(kf_worker *worker);

// "Segmentation fault" or "exit status 3".
kf_text kf_worker_ending(const kf_worker *worker);

// Loads a built implementation into this process. NULL if it cannot be; dlerror says why.
// Loading runs its constructors, so it counts as a call by `who`.
kf_check_fn *kf_load(const kf_build *build, int layout, kf_pulse *pulse, int who);

#endif
