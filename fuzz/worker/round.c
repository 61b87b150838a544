#include "fuzz/worker/round.h"

#include "fuzz/laws.h"
#include "fuzz/worker/ask.h"
#include "fuzz/worker/peaks.h"
#include "reference/reference.h"
#include "runner/call.h"

#include <unistd.h>

// In puzzles. A symmetry costs a second call of the reference, so each is tried once in a cycle.
// Addresses stay the same for a while, which exposes caches keyed on them.
enum { SYMMETRY_CYCLE = 16 * KF_SYMMETRIES, NEW_ADDRESSES_EVERY = 13 };

// Small, middling and large locks have separate accounts. Otherwise a slow implementation would
// spend nearly all of its time on a few large ones.
enum { BANDS = 3 };
static const double BAND_SHARE[BANDS] = {0.15, 0.2, 0.65};
static const double OPENING_CREDIT = 0.02;

static double began, spent[KF_MAX_PLUGINS][BANDS], paused;

typedef struct {
    kf_fuzz_job *job;
    const kf_round *round;
    uint64_t number;
    bool opens;
    int band;
    double now;
    double clock; // stands still during calls: it measures making and judging puzzles
} round_state;

void kf_pause_rounds(double seconds) {
    paused += seconds;
}

static bool has_credit(const round_state *r, int who) {
    double credit = r->clock * r->job->allowance[kf_build_of(who)] / 2 * BAND_SHARE[r->band];
    return !kf_own_pulse->retired[who] && (r->round->for_everyone || spent[who][r->band] <= credit);
}

static bool has_taker(const round_state *r) {
    for (int who = 0; who < 2 * r->job->count; who++) {
        if (has_credit(r, who)) {
            return true;
        }
    }
    return false;
}

static void call(round_state *r, int who) {
    if (!kf_put_to(r->job, who, KF_LIBFUZZER, r->number, r->opens)) {
        kf_hold_to_reference(&r->round->sketch.puzzle, r->opens);
        _exit(KF_EXIT_WRONG);
    }
    double took = kf_now() - r->now;
    r->now += took;
    paused += took;
    spent[who][r->band] += kf_charge_for(who, took);
}

// A slow implementation skips puzzles instead of holding up the rest. Its timed flavour, which is
// some ten times faster, gets every puzzle that the sanitised one does, and more as it has time.
static void put_to_all(round_state *r, const kf_past_round *past) {
    r->now = kf_now();
    for (int build = 0; build < r->job->count; build++) {
        int timed = kf_timed_of(build);
        bool sanitised = has_credit(r, kf_sanitised_of(build));
        if (sanitised) {
            call(r, kf_sanitised_of(build));
            kf_look_for_peaks(build, past);
        }
        if (sanitised ? !kf_own_pulse->retired[timed] : has_credit(r, timed)) {
            call(r, timed);
        }
    }
}

static bool answer_to(const kf_round *round, uint64_t number) {
    const kf_puzzle *puzzle = &round->sketch.puzzle;
    if (!round->is_climb) {
        return kf_reference(&puzzle->key, &puzzle->lock);
    }
    kf_bit_puzzle bits = kf_bits_of(puzzle);
    bool opens = kf_quick_answer(&bits);
    if (number % SYMMETRY_CYCLE < KF_SYMMETRIES) {
        kf_hold_to_reference(puzzle, opens);
    }
    return opens;
}

bool kf_play_round(kf_fuzz_job *job, const kf_round *round) {
    began = began > 0 ? began : kf_now() - OPENING_CREDIT;
    job->playing = true;
    const kf_puzzle *puzzle = &round->sketch.puzzle;
    round_state r = {job, round, .number = job->puzzles[KF_LIBFUZZER]};
    r.opens = answer_to(round, r.number);
    r.band = (puzzle->lock.size > 6) + (puzzle->lock.size > 12);
    r.clock = kf_now() - began - paused;
    if (!has_taker(&r)) {
        return r.opens; // a puzzle that no build meets is not counted
    }
    kf_past_round *past = &job->rounds[r.number % KF_LONGEST_SCRIPT];
    kf_encode(&round->sketch, past->bytes);
    past->opens = r.opens;
    past->at = kf_addresses_from(job->seed + r.number / NEW_ADDRESSES_EVERY);
    past->at.same = round->same_grid;
    kf_count_up(&job->puzzles[KF_LIBFUZZER], 1);
    kf_count_up(&job->opened, r.opens);

    int symmetry = (int)(r.number % SYMMETRY_CYCLE);
    const char *broken = kf_broken_law(kf_reference, &round->sketch, r.opens, symmetry);
    if (broken) {
        kf_record_failure(KF_BREAKS_LAW, "%s", broken);
    }
    kf_present(&(kf_call){*puzzle, past->at, r.opens, .times = 1});
    put_to_all(&r, past);
    return r.opens;
}
