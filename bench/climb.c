#include "climb.h"

#include "call.h"
#include "family.h"
#include "generate.h"
#include "judge.h"
#include "mutate.h"
#include "oracle.h"
#include "places.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// Several climbers keep the search off the nearest hill; fewer and fewer go on as time runs out.
enum { CLIMBERS = 12, STEPS_A_VISIT = 24 };
static const double SHARE_FOR_SCOUTING = 0.2;

// Four turns of the key, four of the lock, and both mirrored: none changes the answer.
enum { SYMMETRIES = 4 * 4 * 2 };
enum { CALLS_REMEMBERED = 256 };

typedef struct {
    kf_sketch sketch;
    double cost; // seconds
} climber;

// Shared with the worker.
typedef struct {
    const kf_known_puzzles *known;
    kf_climb_options options;
    kf_check_fn *check;
    kf_random random;
    kf_finalists finalists;
    kf_call latest[CALLS_REMEMBERED]; // a ring
    uint64_t measurements;
} search_state;

// The seconds of one call, from a run of them that takes some microseconds.
static double measure(search_state *search, const kf_puzzle *puzzle, bool opens, double guess) {
    int calls = (int)fmin(ceil(4e-6 / guess), 32);
    search->latest[search->measurements++ % CALLS_REMEMBERED] =
        (kf_call){.puzzle = *puzzle, .opens = opens, .times = (uint64_t)calls};
    kf_puzzle copy = *puzzle;
    bool wrong = false;
    kf_enter(0);
    double before = kf_now();
    for (int i = 0; i < calls; i++) {
        wrong |= search->check(&copy.key, &copy.lock) != opens;
    }
    double seconds = kf_now() - before;
    kf_leave(0, (uint64_t)calls);
    if (wrong) {
        kf_record_answer(!opens);
        _exit(KF_EXIT_WRONG);
    }
    return fmax(seconds, 1e-9) / calls;
}

// The least of a few measurements, since noise only ever adds.
static double cost_of(search_state *search, const kf_puzzle *puzzle) {
    bool opens = kf_quick_answer(puzzle);
    double cost = measure(search, puzzle, opens, 1);
    for (int again = cost < 50e-6 ? 2 : 0; again > 0; again--) {
        cost = fmin(cost, measure(search, puzzle, opens, cost));
    }
    return cost;
}

static int slowest_first(const void *a, const void *b) {
    double difference = ((const climber *)b)->cost - ((const climber *)a)->cost;
    return (difference > 0) - (difference < 0);
}

// The machine's speed drifts, so costs can be compared only if they are taken side by side.
static void time_side_by_side(search_state *search, climber *climbers, int count, int passes) {
    double end = kf_now() + 0.02 * passes;
    for (int pass = 0; pass < passes && (pass < 2 || kf_now() < end); pass++) {
        for (climber *next = climbers; next < climbers + count; next++) {
            next->cost = fmin(pass ? next->cost : INFINITY, cost_of(search, &next->sketch.puzzle));
        }
    }
}

static void rank(search_state *search, climber *climbers, int count, int passes) {
    time_side_by_side(search, climbers, count, passes);
    qsort(climbers, (size_t)count, sizeof *climbers, slowest_first);
}

static bool is_allowed(const search_state *search, const kf_puzzle *puzzle) {
    return puzzle->key.size <= search->options.key_size &&
           puzzle->lock.size <= search->options.lock_size;
}

// The climber moves to the sketch if that is no faster.
static bool challenge(search_state *search, climber *holder, const kf_sketch *sketch) {
    if (!is_allowed(search, &sketch->puzzle) ||
        cost_of(search, &sketch->puzzle) < 0.97 * holder->cost) {
        return false;
    }
    climber pair[] = {*holder, {.sketch = *sketch}};
    time_side_by_side(search, pair, 2, 3);
    bool moves = pair[1].cost >= pair[0].cost;
    *holder = pair[moves];
    return moves;
}

static void offer(search_state *search, climber climbers[CLIMBERS], const kf_sketch *sketch) {
    if (challenge(search, &climbers[CLIMBERS - 1], sketch)) {
        qsort(climbers, CLIMBERS, sizeof *climbers, slowest_first);
    }
}

static kf_sketch slowest_symmetry(search_state *search, const kf_puzzle *puzzle) {
    climber forms[SYMMETRIES] = {0};
    for (int i = 0; i < SYMMETRIES; i++) {
        kf_puzzle form = {kf_grid_turned(&puzzle->key, i), kf_grid_turned(&puzzle->lock, i / 4)};
        forms[i].sketch.puzzle = i < SYMMETRIES / 2 ? form
                                                    : (kf_puzzle){kf_grid_mirrored(&form.key),
                                                                  kf_grid_mirrored(&form.lock)};
    }
    rank(search, forms, SYMMETRIES, 3);
    return forms[0].sketch;
}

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

static void choose_seeds(search_state *search, climber seeds[CLIMBERS], const climber *known,
                         int count) {
    const kf_climb_options *options = &search->options;
    for (int i = 0; i < CLIMBERS; i++) {
        seeds[i].sketch = kf_generate_sized(&search->random, options->key_size, options->lock_size);
    }
    rank(search, seeds, CLIMBERS, 1);
    for (int i = 0; i < count; i++) {
        kf_sketch sketch = slowest_symmetry(search, &known[i].sketch.puzzle);
        offer(search, seeds, &sketch);
    }
    for (double end = kf_now() + SHARE_FOR_SCOUTING * options->seconds; kf_now() < end;) {
        kf_sketch sketch =
            kf_percent(&search->random, 50)
                ? kf_generate(&search->random)
                : kf_generate_sized(&search->random, options->key_size, options->lock_size);
        offer(search, seeds, &sketch);
    }
}

// Noise can carry a climber downhill, so the seeds stay in the running to the end.
static void climb(search_state *search, const climber *known, int count) {
    static climber all[2 * CLIMBERS];
    climber *seeds = all + CLIMBERS;
    choose_seeds(search, seeds, known, count);
    for (int i = 0; i < CLIMBERS; i++) {
        all[i] = seeds[i];
    }
    double seconds = (1 - SHARE_FOR_SCOUTING) * search->options.seconds;
    for (double end = kf_now() + seconds; kf_now() < end;) {
        double left = (end - kf_now()) / seconds;
        int going = 1 + (int)(left * left * (CLIMBERS - 1));
        rank(search, all, going, 2);
        for (int step = 0; step < going * STEPS_A_VISIT && kf_now() < end; step++) {
            climber *next = &all[step / STEPS_A_VISIT];
            kf_sketch sketch = neighbour_of(&search->random, next->sketch);
            challenge(search, next, &sketch);
        }
    }
    rank(search, all, KF_COUNT(all), 10);
    for (int i = 0; i < KF_FOUND_FINALISTS; i++) {
        add_finalist(&search->finalists, &all[i]);
    }
}

static void search_in_worker(void *context) {
    search_state *search = context;
    search->check = kf_load(0);
    search->random.state = search->options.seed;
    climber *known = kf_allocate((size_t)search->known->count + 1, sizeof *known);
    int count = 0;
    for (int i = 0; i < search->known->count; i++) {
        known[count].sketch.puzzle = search->known->puzzles[i];
        count += is_allowed(search, &search->known->puzzles[i]);
    }
    rank(search, known, count, 10);
    for (int i = 0; i < kf_min(count, search->options.most_known); i++) {
        add_finalist(&search->finalists, &known[i]);
    }
    if (search->options.seconds > 0) {
        climb(search, known, count);
    }
    free(known);
}

static kf_script history_of(void *context, int who) {
    (void)who;
    const search_state *search = context;
    kf_script script = {0};
    uint64_t end = search->measurements;
    for (uint64_t i = end > CALLS_REMEMBERED ? end - CALLS_REMEMBERED : 0; i < end; i++) {
        kf_script_add(&script, search->latest[i % CALLS_REMEMBERED]);
    }
    return script;
}

kf_finalists kf_climb(kf_build *build, const kf_known_puzzles *known,
                      const kf_climb_options *options, const kf_judge *judge) {
    kf_shared shared = kf_share(sizeof(search_state));
    search_state *search = shared.memory;
    kf_worker *worker = kf_worker_new(judge);
    kf_worker_add(worker, (kf_plugin){build, KF_TIMED, 0});
    bool finished = false;
    while (!finished && !build->verdict && !kf_interrupted()) {
        *search = (search_state){.known = known, .options = *options};
        kf_worker_fork(worker, search_in_worker, search);
        finished = kf_worker_await(worker) == KF_FINISHED;
        if (!finished) {
            kf_progress_clear();
            kf_investigate(worker, history_of, search);
        }
    }
    kf_finalists finalists = finished ? search->finalists : (kf_finalists){0};
    kf_worker_free(worker);
    kf_unshare(&shared);
    return finalists;
}

static void add_known(kf_known_puzzles *known, const char *folder) {
    int count = 0;
    kf_script *scripts = kf_load_saved(folder, &count);
    for (const kf_script *script = scripts; script < scripts + count; script++) {
        for (const kf_call *call = script->calls; call < script->calls + script->count; call++) {
            bool is_new = true;
            for (int i = 0; i < known->count; i++) {
                is_new &= !kf_puzzle_equal(&known->puzzles[i], &call->puzzle);
            }
            known->puzzles =
                kf_reallocate(known->puzzles, (size_t)known->count + 1, sizeof(kf_puzzle));
            known->puzzles[known->count] = call->puzzle;
            known->count += is_new;
        }
        free(script->calls);
    }
    free(scripts);
}

kf_known_puzzles kf_known_worst(void) {
    kf_known_puzzles known = {0};
    add_known(&known, kf_source_path("results/worst").text);
    add_known(&known, kf_save_path(KF_WORST_FOLDER).text);
    return known;
}
