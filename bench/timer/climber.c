#include "bench/timer/climber.h"

#include "base/array.h"
#include "puzzle/family.h"
#include "puzzle/oracle.h"
#include "runner/worker/worker.h"
#include "search/generate.h"
#include "search/mutate.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// Several climbers keep the search off the nearest hill; fewer and fewer go on as time runs out.
enum { CLIMBERS = 12, STEPS_A_VISIT = 24 };
static const double SHARE_FOR_SCOUTING = 0.2;
static const double CLEAR_GAIN = 1.02;

// A measurement is of enough calls to take this long. A single call that is slow enough needs no
// second look.
static const double SECONDS_A_MEASUREMENT = 8e-6;
static const double SLOW_CALL_SECONDS = 50e-6;
enum { MOST_CALLS_A_MEASUREMENT = 256 };

// A challenger that seems to cost less than this share of the holder is not timed beside it.
static const double WORTH_A_SECOND_LOOK = 0.97;

// Four turns of the key, four of the lock, and both mirrored: none changes the answer.
enum { SYMMETRIES = 4 * 4 * 2 };

typedef struct {
    kf_sketch sketch;
    double cost; // seconds
} climber;

// The seconds of one call, of which `guess` says roughly how many.
static double measure(kf_climb_job *search, const kf_puzzle *puzzle, bool opens, double guess) {
    int calls = (int)fmin(ceil(SECONDS_A_MEASUREMENT / guess), MOST_CALLS_A_MEASUREMENT);
    search->latest[search->measurements++ % KF_CALLS_REMEMBERED] =
        (kf_call){.puzzle = *puzzle, .opens = opens, .times = (uint64_t)calls};
    kf_puzzle copy = *puzzle;
    kf_check_fn *check = kf_checks[0];
    bool wrong = false;
    kf_enter(0);
    double before = kf_now();
    for (int i = 0; i < calls; i++) {
        wrong |= check(&copy.key, &copy.lock) != opens;
    }
    double seconds = kf_now() - before;
    kf_leave(0, (uint64_t)calls);
    if (wrong) {
        kf_record_answer(!opens);
        _exit(KF_EXIT_WRONG);
    }
    return fmax(seconds, 1e-9) / calls;
}

// The least of a few measurements, since noise only ever adds. The first is of one call, which a
// coarse clock may not see, so for a fast build it only sizes the others.
static double cost_of(kf_climb_job *search, const kf_puzzle *puzzle) {
    kf_bit_puzzle bits = kf_bits_of(puzzle);
    bool opens = kf_quick_answer(&bits);
    double guess = measure(search, puzzle, opens, 1);
    if (guess > SLOW_CALL_SECONDS) {
        return guess;
    }
    guess = fmax(guess, 100e-9);
    double cost = measure(search, puzzle, opens, guess);
    return fmin(cost, measure(search, puzzle, opens, guess));
}

static int slowest_first(const void *a, const void *b) {
    double difference = ((const climber *)b)->cost - ((const climber *)a)->cost;
    return (difference > 0) - (difference < 0);
}

// The machine's speed drifts, so costs can be compared only if they are taken side by side.
static void time_side_by_side(kf_climb_job *search, climber *climbers, int count, int passes) {
    double end = kf_now() + 0.02 * passes;
    for (int pass = 0; pass < passes && (pass < 2 || kf_now() < end); pass++) {
        for (climber *next = climbers; next < climbers + count; next++) {
            next->cost = fmin(pass ? next->cost : INFINITY, cost_of(search, &next->sketch.puzzle));
        }
    }
}

static void rank(kf_climb_job *search, climber *climbers, int count, int passes) {
    time_side_by_side(search, climbers, count, passes);
    qsort(climbers, (size_t)count, sizeof *climbers, slowest_first);
}

static bool is_allowed(const kf_climb_job *search, const kf_puzzle *puzzle) {
    return puzzle->key.size <= search->key_size && puzzle->lock.size <= search->lock_size;
}

// The climber moves to the sketch if that is no faster.
static bool challenge(kf_climb_job *search, climber *holder, const kf_sketch *sketch) {
    if (!is_allowed(search, &sketch->puzzle) ||
        cost_of(search, &sketch->puzzle) < WORTH_A_SECOND_LOOK * holder->cost) {
        return false;
    }
    climber pair[] = {*holder, {.sketch = *sketch}};
    time_side_by_side(search, pair, 2, 3);
    bool moves = pair[1].cost >= pair[0].cost;
    *holder = pair[moves];
    return moves;
}

static void offer(kf_climb_job *search, climber climbers[CLIMBERS], const kf_sketch *sketch) {
    if (challenge(search, &climbers[CLIMBERS - 1], sketch)) {
        qsort(climbers, CLIMBERS, sizeof *climbers, slowest_first);
    }
}

static kf_sketch slowest_symmetry(kf_climb_job *search, const kf_puzzle *puzzle) {
    climber forms[SYMMETRIES] = {0};
    for (int i = 0; i < SYMMETRIES; i++) {
        kf_puzzle form = {.key = kf_grid_turned(&puzzle->key, i % 4),
                          .lock = kf_grid_turned(&puzzle->lock, i / 4 % 4)};
        if (i >= SYMMETRIES / 2) {
            form.key = kf_grid_mirrored(&form.key);
            form.lock = kf_grid_mirrored(&form.lock);
        }
        forms[i].sketch.puzzle = form;
    }
    rank(search, forms, SYMMETRIES, 3);
    return forms[0].sketch;
}

// Mostly a few flipped cells, of the key more often than of the lock. Now and then it is one of the
// fuzzer's mutations, or the lock moved by a cell.
static kf_sketch neighbour_of(kf_random *random, kf_sketch sketch) {
    int roll = kf_below(random, 100);
    if (roll < 6) {
        kf_mutate(random, &sketch, false);
    } else if (roll < 12) {
        int down = kf_between(random, -1, 1);
        kf_grid *lock = &sketch.puzzle.lock;
        *lock = kf_grid_moved(lock, lock->size, down, kf_between(random, -1, 1), KF_BUMP);
    } else {
        do {
            *kf_random_cell(random, roll < 70 ? &sketch.puzzle.key : &sketch.puzzle.lock) ^= 1;
        } while (kf_percent(random, 30));
    }
    return sketch;
}

static void add_finalist(kf_finalists *finalists, const climber *next) {
    for (int i = 0; i < finalists->count; i++) {
        if (kf_puzzle_equal(&finalists->puzzles[i], &next->sketch.puzzle)) {
            return;
        }
    }
    finalists->puzzles[finalists->count] = next->sketch.puzzle;
    finalists->cost_ns[finalists->count++] = next->cost * 1e9;
}

static void choose_seeds(kf_climb_job *search, climber seeds[CLIMBERS], const climber *known,
                         int count) {
    const kf_climb_options *options = &search->options;
    for (int i = 0; i < CLIMBERS; i++) {
        seeds[i].sketch = kf_generate_sized(&search->random, search->key_size, search->lock_size);
    }
    rank(search, seeds, CLIMBERS, 1);
    // The slowest come first, and a long file of them must leave time to climb.
    double symmetries_end = kf_now() + fmax(SHARE_FOR_SCOUTING * options->seconds, 0.05);
    for (int i = 0; i < count && (i < options->most_known || kf_now() < symmetries_end); i++) {
        kf_sketch sketch = slowest_symmetry(search, &known[i].sketch.puzzle);
        offer(search, seeds, &sketch);
    }
    for (double end = kf_now() + SHARE_FOR_SCOUTING * options->seconds; kf_now() < end;) {
        kf_sketch sketch =
            kf_percent(&search->random, 50)
                ? kf_generate(&search->random)
                : kf_generate_sized(&search->random, search->key_size, search->lock_size);
        offer(search, seeds, &sketch);
    }
}

// Noise can carry a climber downhill, so the seeds stay in the running to the end.
static void climb(kf_climb_job *search, const climber *known, int count) {
    static climber all[2 * CLIMBERS];
    climber *seeds = all + CLIMBERS;
    choose_seeds(search, seeds, known, count);
    for (int i = 0; i < CLIMBERS; i++) {
        all[i] = seeds[i];
    }
    climber earlier_leader = all[0];
    double seconds = (1 - SHARE_FOR_SCOUTING) * search->options.seconds;
    for (double end = kf_now() + seconds; kf_now() < end;) {
        double left = (end - kf_now()) / seconds;
        int going = 1 + (int)(left * left * (CLIMBERS - 1)); // a quarter of them at half time
        rank(search, all, going, 2);
        if (left > 1.0 / 3) {
            earlier_leader = all[0];
        }
        for (int step = 0; step < going * STEPS_A_VISIT && kf_now() < end; step++) {
            climber *next = &all[step / STEPS_A_VISIT];
            kf_sketch sketch = neighbour_of(&search->random, next->sketch);
            challenge(search, next, &sketch);
        }
    }
    rank(search, all, KF_COUNT(all), 10);
    climber leaders[] = {earlier_leader, all[0]};
    time_side_by_side(search, leaders, 2, 20);
    search->finalists.still_climbing = leaders[1].cost > CLEAR_GAIN * leaders[0].cost;
    for (int i = 0; i < KF_FOUND_FINALISTS; i++) {
        add_finalist(&search->finalists, &all[i]);
    }
}

void kf_seek_finalists(kf_climb_job *search) {
    search->random.state = search->options.seed;
    climber *known = kf_allocate((size_t)search->known_count + 1, sizeof *known);
    int count = 0;
    for (int i = 0; i < search->known_count; i++) {
        known[count].sketch.puzzle = search->known[i];
        if (is_allowed(search, &search->known[i])) {
            count++;
        }
    }
    if (search->options.keeps_first) {
        time_side_by_side(search, known, 1, 10);
        add_finalist(&search->finalists, known);
    }
    rank(search, known, count, 10);
    for (int i = 0; i < count && search->finalists.count < search->options.most_known; i++) {
        add_finalist(&search->finalists, &known[i]);
    }
    climb(search, known, count);
    free(known);
}
