#include "fuzz/worker/turns.h"

#include "fuzz/worker/ask.h"
#include "fuzz/worker/round.h"
#include "runner/call.h"

#include <math.h>
#include <unistd.h>

// A prime, so that the sample meets every position in a group of puzzles.
enum { REFERENCE_EVERY = 1021 };

// Of what a build is given, in puzzles or in seconds, the sweep has this share until it is whole.
static const double SWEEP_SHARE = 0.8;

// Under a budget in seconds, libFuzzer's turn lasts this long. The builds then share a multiple of
// it; and those that are quick enough to finish the sweep share another, until they have.
static const double SECONDS_A_TURN = 0.002;
static const double FOR_ALL = 1.75;
static const double FOR_QUICK_SWEEPS = 2.5;
static const double QUICK_SECONDS_A_PUZZLE = 15e-6;

// One build's way through one stage, in this process.
typedef struct {
    kf_puzzle_series series;
    double credit, spent; // in seconds
    uint64_t played;
} progress;

static progress progresses[KF_MAX_BUILDS][KF_LIBFUZZER];

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t reached(const kf_fuzz_job *job, int build, kf_stage stage) {
    return job->ledgers[kf_timed_of(build)].puzzles[stage];
}

static uint64_t length_of(const kf_fuzz_job *job, kf_stage stage) {
    return stage == KF_SWEEP ? kf_sweep_length(job) : UINT64_MAX;
}

static bool is_in_play(int build) {
    return !kf_own_pulse->retired[kf_timed_of(build)] && !kf_own_pulse->stop;
}

static void hold_to_reference(const kf_puzzle_series *series) {
    kf_puzzle puzzle = kf_cells_of(&series->puzzle);
    kf_hold_to_reference(&puzzle, series->opens);
}

// Plays the build's next puzzles, up to that number.
static void play(kf_fuzz_job *job, int build, kf_stage stage, uint64_t end) {
    kf_puzzle_series *series = &progresses[build][stage].series;
    uint64_t first = reached(job, build, stage);
    kf_grids grids = {0};
    for (uint64_t number = first; number < end && is_in_play(build); number++) {
        uint64_t group = series->group;
        kf_make_puzzle(job, stage, number, series);
        bool has_moved = number == first || number % KF_SAME_ADDRESSES == 0;
        if (has_moved) {
            grids = kf_place_grids(kf_addresses_of(job, number));
        }
        if (has_moved || series->group != group) {
            kf_write_cells(&series->puzzle.key, KF_BUMP, grids.writable_key);
        }
        kf_write_cells(&series->puzzle.holes, KF_HOLE, grids.writable_lock);
        if (number == job->puzzles[stage]) { // no build has met it yet
            kf_count_up(&job->puzzles[stage], 1);
            kf_count_up(&job->opened, series->opens);
            if (number % REFERENCE_EVERY == 1) {
                hold_to_reference(series);
            }
        }
        if (!kf_put_to(job, kf_timed_of(build), stage, number, series->opens)) {
            hold_to_reference(series);
            _exit(KF_EXIT_WRONG);
        }
    }
}

// Under a budget in puzzles, this is how many the two stages have had by then. It depends on
// nothing but libFuzzer's count, so a run repeats even where a worker takes over from another. A
// short run is mostly libFuzzer's; in a long one, each of its puzzles brings 64 of the others.
static uint64_t puzzles_due(const kf_fuzz_job *job) {
    enum { GROWTH = 256, FULL_PACE = 64, RAMP = GROWTH * FULL_PACE / 2 };
    uint64_t rounds = job->puzzles[KF_LIBFUZZER];
    uint64_t early = least(rounds, RAMP);
    uint64_t due = rounds / 4 + early * early / GROWTH + (rounds - early) * FULL_PACE;
    return job->mode == KF_ALL_STAGES ? least(due, job->most_puzzles - rounds) : 0;
}

bool kf_budget_is_dealt(const kf_fuzz_job *job) {
    return job->puzzles[KF_LIBFUZZER] + puzzles_due(job) >= job->most_puzzles;
}

static void take_turns_by_count(kf_fuzz_job *job) {
    uint64_t due = puzzles_due(job);
    uint64_t of_sweep = least((uint64_t)((double)due * SWEEP_SHARE), kf_sweep_length(job));
    for (int build = 0; build < job->count; build++) {
        play(job, build, KF_SWEEP, of_sweep);
        play(job, build, KF_BULK, due - of_sweep);
    }
}

// The clock is read after 1, 2, 4… puzzles. What a slow build overspends, it owes to later turns.
static void play_for(kf_fuzz_job *job, int build, kf_stage stage, double seconds) {
    progress *p = &progresses[build][stage];
    p->credit += seconds;
    double before = kf_now();
    for (uint64_t batch = 1; p->credit > 0 && is_in_play(build); batch = least(2 * batch, 64)) {
        uint64_t first = reached(job, build, stage);
        uint64_t end = least(first + batch, length_of(job, stage));
        if (first == end) {
            return;
        }
        play(job, build, stage, end);
        double now = kf_now();
        double charge = kf_charge_for(kf_timed_of(build), now - before);
        before = now;
        p->credit -= charge;
        p->spent += charge;
        p->played += end - first;
    }
}

static bool is_sweeping(const kf_fuzz_job *job, int build) {
    return is_in_play(build) && reached(job, build, KF_SWEEP) < kf_sweep_length(job);
}

static bool is_sweeping_quickly(const kf_fuzz_job *job, int build) {
    const progress *p = &progresses[build][KF_SWEEP];
    return is_sweeping(job, build) && p->spent <= (double)p->played * QUICK_SECONDS_A_PUZZLE;
}

// `seconds` is how long libFuzzer's turn took.
static void take_turns_by_time(kf_fuzz_job *job, double seconds) {
    double all = 0;
    double quick = 0;
    for (int build = 0; build < job->count; build++) {
        all += is_in_play(build) ? job->allowance[build] : 0;
        quick += is_sweeping_quickly(job, build) ? job->allowance[build] : 0;
    }
    for (int build = 0; build < job->count; build++) {
        if (!is_in_play(build)) {
            continue;
        }
        double share = seconds * FOR_ALL * job->allowance[build] / all;
        double for_sweep = is_sweeping(job, build) ? share * SWEEP_SHARE : 0;
        double haste = 0;
        if (is_sweeping_quickly(job, build)) {
            haste = seconds * FOR_QUICK_SWEEPS * job->allowance[build] / quick;
        }
        play_for(job, build, KF_SWEEP, for_sweep + haste);
        play_for(job, build, KF_BULK, share - for_sweep);
    }
}

void kf_take_turns(kf_fuzz_job *job) {
    static double last_ended;
    if (job->mode != KF_ALL_STAGES) {
        return;
    }
    if (isinf(job->allowance[0])) {
        take_turns_by_count(job);
        return;
    }
    double began = kf_now();
    if (began - last_ended >= SECONDS_A_TURN) {
        // A turn of libFuzzer's that a first call or a pause drew out earns the others little more.
        double seconds = last_ended > 0 ? began - last_ended : SECONDS_A_TURN;
        take_turns_by_time(job, fmin(seconds, 10 * SECONDS_A_TURN));
        last_ended = kf_now();
        kf_pause_rounds(last_ended - began);
    }
}
