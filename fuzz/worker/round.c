#include "round.h"

#include "call.h"
#include "laws.h"
#include "reference.h"

#include <string.h>
#include <unistd.h>

// In puzzles. A symmetry and a shared grid each cost a second call of the reference. Addresses stay
// the same for a while, which exposes caches keyed on them.
enum {
    SYMMETRY_EVERY = 16,
    TRANSPOSED_EVERY = 8,
    SAME_GRID_EVERY = 61,
    NEW_ADDRESSES_EVERY = 13,
    MEMORY_CHECK_EVERY = KF_LONGEST_SCRIPT / 4,
};

// Small, middling and large locks have separate accounts. Otherwise a slow implementation would
// spend nearly all of its time on a few large ones.
enum { BANDS = 3 };
static const double BAND_SHARE[BANDS] = {0.15, 0.2, 0.65};
static const double OPENING_CREDIT = 0.02;
static const double SECONDS_OF_SETTING_UP = 0.1;

static double began, spent[KF_MAX_PLUGINS][BANDS], spent_by_all;

typedef struct {
    kf_fuzz_job *job;
    kf_past_call *past;
    int band;
    double now;
    double clock; // stands still during calls: it measures making and judging puzzles
} round_state;

static bool has_credit(const round_state *r, int build, int who) {
    return !kf_own_pulse->retired[who] &&
           spent[who][r->band] <= r->clock * r->job->allowance[build] / 2 * BAND_SHARE[r->band];
}

static void call(round_state *r, int who) {
    static bool has_set_up[KF_MAX_PLUGINS];
    r->past->tried_by[who / 8] |= (uint8_t)(1 << who % 8);
    atomic_store_explicit(&r->job->tried[who], r->job->tried[who] + 1, memory_order_relaxed);
    if (!kf_answers_rightly(who, r->past->opens)) {
        _exit(KF_EXIT_WRONG);
    }
    double took = kf_now() - r->now;
    r->now += took;
    spent_by_all += took;
    if (took > SECONDS_OF_SETTING_UP && !has_set_up[who]) {
        has_set_up[who] = true; // tables that are built once cost it no puzzles
    } else {
        spent[who][r->band] += took;
    }
}

static kf_past_call *remember(kf_fuzz_job *job, const kf_past_call *past) {
    kf_past_call *kept = &job->history[job->remembered++ % KF_LONGEST_SCRIPT];
    *kept = *past;
    return kept;
}

// A slow implementation skips puzzles instead of holding up the rest. Its timed flavour, which is
// some ten times faster, gets every puzzle that the sanitised one does, and more as it has time.
static void put_to_all(kf_fuzz_job *job, const kf_past_call *past, const kf_puzzle *puzzle) {
    kf_call presented = kf_call_from(past, puzzle);
    kf_present(&presented);
    int n = puzzle->lock.size;
    round_state r = {job, remember(job, past), .band = (n > 6) + (n > 12), .now = kf_now()};
    r.clock = r.now - began - spent_by_all;
    for (int build = 0; build < job->count; build++) {
        int timed = kf_timed_of(build);
        bool sanitised =
            past->variant != KF_TRANSPOSED && has_credit(&r, build, kf_sanitised_of(build));
        if (sanitised) {
            call(&r, kf_sanitised_of(build));
        }
        if (sanitised ? !kf_own_pulse->retired[timed] : has_credit(&r, build, timed)) {
            call(&r, timed);
        }
    }
}

bool kf_play_round(kf_fuzz_job *job, const kf_sketch *sketch, const uint8_t *bytes, size_t length) {
    began = began > 0 ? began : kf_now() - OPENING_CREDIT;
    job->playing = true;
    const kf_puzzle *puzzle = &sketch->puzzle;
    uint64_t number = job->puzzles;
    kf_past_call past = {.opens = kf_reference(&puzzle->key, &puzzle->lock),
                         .at = kf_addresses_from(job->seed + number / NEW_ADDRESSES_EVERY)};
    memcpy(past.bytes, bytes, length < KF_MAX_BYTES ? length : KF_MAX_BYTES);
    int symmetry = (int)(number % ((uint64_t)SYMMETRY_EVERY * KF_SYMMETRIES));
    const char *broken = kf_broken_law(kf_reference, sketch, past.opens, symmetry);
    if (broken) {
        remember(job, &past);
        kf_record_failure(KF_BREAKS_LAW, "%s", broken);
    }
    bool opens = past.opens;
    job->puzzles++;
    job->opened += opens;
    put_to_all(job, &past, puzzle);
    if (number % TRANSPOSED_EVERY == 0) {
        past.variant = KF_TRANSPOSED;
        put_to_all(job, &past, puzzle);
    }
    if (job->puzzles % SAME_GRID_EVERY == 0) {
        past.variant = KF_LOCK_AS_KEY;
        past.at.same = true;
        past.opens = kf_reference(&puzzle->lock, &puzzle->lock);
        put_to_all(job, &past, puzzle);
    }
    if (job->puzzles % MEMORY_CHECK_EVERY == 0) {
        kf_check_memory(); // while the history still has the call that leaked
    }
    return opens;
}
