// Calling builds, inside a worker. watch.h is keyfit's side.
#ifndef KF_CALL_H
#define KF_CALL_H

#include "runner/pulse.h"

#include <signal.h>

extern kf_pulse *kf_own_pulse;

// A worker program calls kf_attach, which returns its job, and then kf_ready. Only the memory that
// it takes after that counts towards the limit.
void *kf_attach(void);
void kf_ready(void);

// The worker has done its job; any other way of ending is a failure. It looks for leaks first.
void kf_finish(void);

// The worker cannot go on, through no fault of a build. keyfit says why, and gives no verdict.
_Noreturn void kf_give_up(kf_text why);

// NULL if it is retired. Loading runs its constructors, so that is watched like a call.
kf_check_fn *kf_load(int who);

static inline void kf_beat(void) {
    _Atomic uint32_t *beats = &kf_own_pulse->seen.beats;
    atomic_store_explicit(beats, atomic_load_explicit(beats, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    atomic_signal_fence(memory_order_seq_cst);
}

// A specialised loop puts these round its calls, one or many.
static inline void kf_enter(int who) {
    atomic_store_explicit(&kf_own_pulse->seen.who, who, memory_order_relaxed);
    kf_beat();
}

static inline void kf_leave(int who, uint64_t calls) {
    kf_own_pulse->seen.calls[who] += calls;
    kf_beat();
}

// Records a failure of the plug-in called last, and ends the worker unless it is to `explain`.
KF_PRINTF(2) void kf_record_failure(kf_failure_kind kind, const char *format, ...);

// The same for a wrong answer, but the worker goes on: the caller ends it.
void kf_record_answer(bool answer);

typedef struct {
    const kf_grid *key, *lock;             // read-only, between inaccessible pages
    kf_grid *writable_key, *writable_lock; // the same memory
} kf_grids;

// Puts the grids at those addresses, for the calls that follow. The caller writes their cells.
kf_grids kf_place_grids(kf_addresses at);

// The same for a call's addresses, with its puzzle written there.
kf_grids kf_present(const kf_call *call);

// Makes the checked call of a loaded plug-in, on the puzzle presented last. False, with the failure
// recorded, if it breaks the calling convention.
bool kf_ask(int who, bool *answer);

// The same, on a filled stack and with an eye on memory. False too if its answer is not `opens`.
bool kf_answers_rightly(int who, bool opens);

// Records a failure if memory has leaked, or has passed the limit.
void kf_check_memory(void);

// Outside a worker too. NULL, with `error` set from dlerror, if it cannot be loaded.
kf_check_fn *kf_open_plugin(const char *path, const char *entry, kf_text *error);

// Did the signal come of an instruction that this CPU lacks?
bool kf_cpu_lacks_instruction(const siginfo_t *info);
#define KF_CPU_LACKS "it was built with instructions that this CPU lacks: check its flags"

// For the sanitizers' hooks, which a sanitised worker links.
void kf_notice_address(const char *address, bool may_be_write);
typedef struct {
    void (*poison)(const volatile void *start, size_t size);
    void (*unpoison)(const volatile void *start, size_t size);
    int (*find_leaks)(void);
    _Atomic long blocks, allocations; // live; ever made
} kf_sanitizer_hooks;
extern kf_sanitizer_hooks kf_sanitizers;

#endif
