// The life of a worker, from inside; runner/pool.h is keyfit's side. Workers are linked with this
// folder and with nothing else of runner/, so all of it stands on the C library alone.
#ifndef KF_WORKER_H
#define KF_WORKER_H

#include "plugin/load.h"
#include "runner/worker/pulse.h"

#include <signal.h>

extern kf_pulse *kf_own_pulse;
extern kf_check_fn *kf_checks[KF_MAX_PLUGINS];

// A worker program has this run KF_BEFORE_LOADING, so that the build's constructors are watched
// like a call. Its main then calls kf_ready, which sets kf_checks and returns the job.
void kf_start_worker(int argc, char **argv, char **environment);
void *kf_ready(void);

// In its place, for a program that keyfit does not watch. `announce` is told of a failure.
void kf_start_unwatched(char **argv, void (*announce)(const kf_failure *failure));

// The worker has done its job, and exits next. Any other way of ending is a failure.
void kf_finish(void);

// The worker cannot go on, through no fault of a build. keyfit says why, and gives no verdict.
KF_PRINTF(1) _Noreturn void kf_give_up(const char *format, ...);

// Sleeps until the semaphore is posted, which may take any time.
void kf_await(sem_t *semaphore);

// Serves each request of kf_worker_request, until the worker is asked to stop.
void kf_serve_requests(void (*serve)(void *job), void *job);

static inline void kf_beat(void) {
    _Atomic uint32_t *beats = &kf_own_pulse->seen.beats;
    atomic_store_explicit(beats, atomic_load_explicit(beats, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
}

// These go round the calls of a build, one or many.
static inline void kf_enter(int who) {
    atomic_store_explicit(&kf_own_pulse->seen.who, who, memory_order_relaxed);
    kf_beat();
}

static inline void kf_leave(int who, uint64_t calls) {
    kf_own_pulse->plugins[who].calls += calls;
    kf_beat();
}

static inline bool kf_is_told_to_stop(void) {
    return atomic_load_explicit(&kf_own_pulse->stop, memory_order_relaxed);
}

// Records a failure of the plug-in called last, unless one is recorded already.
void kf_record_failure(kf_failure_kind kind, const char *detail);
void kf_record_answer(bool answer); // a wrong one

// The same, and it ends the worker; but if that is to `explain`, it leaves that to the sanitizer.
void kf_fail(kf_failure_kind kind, const char *detail);

// Fails if the worker holds more memory than its limit. keyfit also looks, but only now and then.
void kf_check_memory(void);

// The handler runs even once the stack has overflowed. `earlier` may be NULL.
void kf_catch_signal(int number, void (*handler)(int, siginfo_t *, void *),
                     struct sigaction *earlier);

// Did the signal come of an instruction that this CPU lacks?
bool kf_cpu_lacks_instruction(const siginfo_t *info);
#define KF_CPU_LACKS "it was built with instructions that this CPU lacks: check its flags"

#endif
