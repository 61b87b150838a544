#include "bench/worker/timed_loop.h"

#include "runner/worker/worker.h"

#include <string.h>
#include <unistd.h>

static kf_timer_job *job;
static const kf_packed *listed;
static kf_puzzle *puzzles;
static bool *answers;
static kf_batch *batches; // by their first slots

void kf_open_pool(kf_timer_job *own_job) {
    job = own_job;
    listed = job->list_size ? kf_map(job->list_file, job->list_size) : NULL;
    puzzles = kf_map(job->pool_file, (size_t)job->pool * sizeof *puzzles);
    answers = kf_allocate((size_t)job->pool, sizeof *answers);
    batches = kf_allocate((size_t)job->pool, sizeof *batches);
    memset(job->history, 0, sizeof job->history); // or its page faults would be timed
}

void kf_fill_batch(int slot, kf_cursor *cursor, int count) {
    batches[slot] = (kf_batch){.from = *cursor, .slot = slot, .count = count};
    for (int i = slot; i < slot + count; i++) {
        kf_packed drawn;
        const kf_packed *packed = kf_next_puzzle(cursor, listed, &drawn);
        kf_unpack(packed, &puzzles[i].key, &puzzles[i].lock);
        answers[i] = packed->opens;
    }
}

// The two timed loops, which are the same for every build. They verify each answer without a
// branch: bit 0 of the result is set by a wrong `true`, and bit 1 by a wrong `false`.
#define TIMED_LOOP __attribute__((noinline, aligned(64))) static unsigned

TIMED_LOOP call_freely(kf_check_fn *check, const kf_puzzle *puzzle, const bool *opens, int count) {
    unsigned wrong = 0;
    for (int i = 0; i < count; i++) {
        wrong |= (unsigned)(check(&puzzle[i].key, &puzzle[i].lock) != opens[i]) << opens[i];
    }
    return wrong;
}

// The next puzzle's address is worked out from the answer, so its cells cannot be loaded early.
TIMED_LOOP call_in_a_chain(kf_check_fn *check, const kf_puzzle *puzzle, const bool *opens,
                           int count) {
    unsigned wrong = 0;
    for (int i = 0; i < count; i++) {
        bool answer = check(&puzzle->key, &puzzle->lock);
        wrong |= (unsigned)(answer != opens[i]) << opens[i];
        uintptr_t hidden = answer;
        __asm__("" : "+r"(hidden)); // or the compiler would know that half of it is 0
        puzzle = (const kf_puzzle *)((const char *)(puzzle + 1) + hidden / 2);
    }
    return wrong;
}

void kf_call_on_batch(int slot, int who) {
    kf_batch *batch = &batches[slot];
    batch->who = who;
    job->history[job->batches++ % KF_BATCHES_KEPT] = *batch;
    kf_enter(who);
    unsigned wrong = (job->latency ? call_in_a_chain : call_freely)(kf_checks[who], &puzzles[slot],
                                                                    &answers[slot], batch->count);
    kf_leave(who, (uint64_t)batch->count);
    if (wrong && !kf_own_pulse->plugins[who].is_floor) {
        kf_record_answer(wrong & 1);
        _exit(KF_EXIT_WRONG);
    }
}
