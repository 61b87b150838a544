#include "bench/worker/pool.h"

#include "runner/worker.h"

#include <string.h>
#include <unistd.h>

enum { PAGE = 4096 };

// A warm-up holds only this many puzzles at once, so that they push nothing out of the caches. As a
// multiple of 8, it puts each at the place in a cache line that it would have in the pool.
enum { WARM_AT_ONCE = 16 };

static kf_timer_job *job;
static kf_puzzle *puzzles;
static bool *answers;
static kf_batch held;

static _Alignas(64) kf_puzzle warm_puzzles[WARM_AT_ONCE];
static bool warm_answers[WARM_AT_ONCE];

static void touch(const void *start, size_t size) {
    for (size_t at = 0; at < size; at += PAGE) {
        (void)((const volatile char *)start)[at];
    }
}

static void map_stream(kf_cursor *cursor, int64_t calls) {
    size_t size = (size_t)(cursor->first + cursor->count) * sizeof(kf_packed);
    cursor->in_worker = kf_map(cursor->file, size);
    int64_t end = cursor->next + calls;
    int from = end > cursor->count ? 0 : cursor->next;
    int to = end > cursor->count ? cursor->count : (int)end;
    touch(cursor->in_worker + cursor->first + from, (size_t)(to - from) * sizeof(kf_packed));
}

void kf_open_pool(kf_timer_job *own_job) {
    job = own_job;
    kf_timer_table *table = kf_map(job->table_file, kf_table_size(job->pool));
    puzzles = table->pool;
    touch(puzzles, (size_t)job->pool * sizeof *puzzles);
    answers = kf_allocate((size_t)job->pool, sizeof *answers);
    memset(warm_puzzles, 0, sizeof warm_puzzles);
    memset(job->history, 0, sizeof job->history);
    for (kf_job_series *series = job->series; series < job->series + job->count; series++) {
        map_stream(&series->timed, (int64_t)series->calls * series->turns);
        int longest = kf_max(series->warm_calls, series->long_warm_calls);
        map_stream(&series->warm_up,
                   kf_untimed_calls(longest, series->batch, series->calls) * series->turns);
    }
}

static void unpack(kf_cursor *cursor, int count, kf_puzzle *puzzle, bool *opens) {
    for (int i = 0; i < count; i++) {
        const kf_packed *packed = &cursor->in_worker[cursor->first + cursor->next];
        kf_unpack(packed, &puzzle[i].key, &puzzle[i].lock);
        opens[i] = packed->opens;
        if (++cursor->next == cursor->count) {
            cursor->next = 0;
        }
    }
}

void kf_refill_pool(kf_cursor *cursor, int count) {
    held = (kf_batch){*cursor, .count = count};
    unpack(cursor, count, puzzles, answers);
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

static unsigned call_on(kf_check_fn *check, const kf_puzzle *puzzle, const bool *opens, int count) {
    return (job->latency ? call_in_a_chain : call_freely)(check, puzzle, opens, count);
}

static kf_check_fn *begin_batch(const kf_batch *batch) {
    job->history[job->batches++ % KF_BATCHES_KEPT] = *batch;
    kf_enter(batch->who);
    return kf_checks[batch->who];
}

static void end_batch(const kf_batch *batch, unsigned wrong) {
    kf_leave(batch->who, (uint64_t)batch->count);
    if (wrong && !kf_own_pulse->plugins[batch->who].is_floor) {
        kf_record_answer(wrong & 1);
        _exit(KF_EXIT_WRONG);
    }
}

void kf_call_on_pool(int who) {
    held.who = who;
    kf_check_fn *check = begin_batch(&held);
    end_batch(&held, call_on(check, puzzles, answers, held.count));
}

void kf_warm_up(int who, kf_cursor *cursor, int count) {
    kf_batch batch = {*cursor, who, count};
    kf_check_fn *check = begin_batch(&batch);
    unsigned wrong = 0;
    for (int left = count; left > 0; left -= WARM_AT_ONCE) {
        int at_once = kf_min(left, WARM_AT_ONCE);
        unpack(cursor, at_once, warm_puzzles, warm_answers);
        wrong |= call_on(check, warm_puzzles, warm_answers, at_once);
    }
    end_batch(&batch, wrong);
}
