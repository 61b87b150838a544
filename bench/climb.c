#include "climb.h"

#include "call.h"
#include "family.h"
#include "files.h"
#include "generate.h"
#include "mutate.h"
#include "places.h"
#include "puzzles.h"
#include "reference.h"
#include "verify.h"
#include "watch.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// Several climbers keep the search off the nearest hill; fewer and fewer go on as time runs out.
enum { CLIMBERS = 12, STEPS_A_VISIT = 24 };
static const double SHARE_FOR_SCOUTING = 0.2;

typedef struct {
    kf_sketch sketch;
    double cost;
} climber;

typedef struct {
    kf_puzzle puzzle; // being timed; in the end, the slowest
    const kf_climb_options *options;
    kf_script known;
    kf_check_fn *check;
    kf_random random;
    climber climbers[CLIMBERS]; // slowest first
} ascent;

// Seconds a call, at best: noise only ever adds.
static double cost_of(ascent *a, const kf_puzzle *puzzle, int tries) {
    a->puzzle = *puzzle;
    kf_puzzle copy = *puzzle;
    int calls = 1;
    double best = INFINITY;
    for (int try = 0; try <= tries; try++) {
        kf_enter(0);
        double before = kf_now();
        for (int i = 0; i < calls; i++) {
            a->check(&copy.key, &copy.lock);
        }
        best = fmin(best, (kf_now() - before) / calls);
        kf_leave(0, (uint64_t)calls);
        calls = best < 2e-6 ? 8 : 1;
        if (best > 50e-6 && try * 4 >= tries) {
            break;
        }
    }
    return best;
}

static int slowest_first(const void *a, const void *b) {
    double difference = ((const climber *)b)->cost - ((const climber *)a)->cost;
    return (difference > 0) - (difference < 0);
}

static void rank(ascent *a, int count) {
    qsort(a->climbers, (size_t)count, sizeof(climber), slowest_first);
}

// A gain counts only if it is there when measured again.
static bool improve(ascent *a, climber *on, const kf_sketch *sketch) {
    double cost = cost_of(a, &sketch->puzzle, 2);
    if (cost >= on->cost * 0.99) {
        cost = cost_of(a, &sketch->puzzle, 6);
    }
    if (cost < on->cost * 0.995) {
        return false;
    }
    *on = (climber){*sketch, cost};
    return true;
}

static void enlist(ascent *a, const kf_sketch *sketch, int largest) {
    if (sketch->puzzle.lock.size <= largest && improve(a, &a->climbers[CLIMBERS - 1], sketch)) {
        rank(a, CLIMBERS);
    }
}

static void step(ascent *a, climber *on, int largest) {
    kf_random *random = &a->random;
    kf_sketch next = on->sketch;
    int roll = kf_below(random, 100);
    if (roll < 6) {
        kf_mutate(random, &next, false);
    } else if (roll < 12) {
        int down = kf_between(random, -1, 1);
        kf_grid *lock = &next.puzzle.lock;
        *lock = kf_grid_moved(lock, lock->size, down, kf_between(random, -1, 1), KF_BUMP);
    } else {
        do {
            *kf_random_cell(random, roll < 70 ? &next.puzzle.key : &next.puzzle.lock) ^= 1;
        } while (kf_percent(random, 30));
    }
    if (next.puzzle.lock.size <= largest) {
        improve(a, on, &next);
    }
}

static void climb(void *context) {
    ascent *a = context;
    const kf_climb_options *options = a->options;
    a->check = kf_load(0);
    double began = kf_now();
    int n = options->largest;
    for (int i = 0; i < a->known.count; i++) {
        enlist(a, &(kf_sketch){.puzzle = a->known.calls[i].puzzle}, n);
    }
    for (int i = 0; i < CLIMBERS || kf_now() < began + SHARE_FOR_SCOUTING * options->seconds; i++) {
        kf_sketch sketch =
            i >= CLIMBERS && i % 2 ? kf_generate(&a->random) : kf_generate_sized(&a->random, n, n);
        enlist(a, &sketch, n);
    }
    while (kf_now() < began + options->seconds) {
        double left = 1 - (kf_now() - began) / options->seconds;
        int going = 1 + (int)(left * left * (double)(CLIMBERS - 1));
        for (climber *on = a->climbers; on < a->climbers + going && on->cost > 0; on++) {
            on->cost = cost_of(a, &on->sketch.puzzle, 6); // the machine's speed drifts
            for (int i = 0; i < STEPS_A_VISIT && kf_now() < began + options->seconds; i++) {
                step(a, on, n);
            }
        }
        rank(a, going);
    }
    for (climber *on = a->climbers; on < a->climbers + CLIMBERS && on->cost > 0; on++) {
        on->cost = cost_of(a, &on->sketch.puzzle, 24);
    }
    rank(a, CLIMBERS);
    a->puzzle = a->climbers[0].sketch.puzzle;
}

static void add_puzzles_in(const char *folder, kf_script *known) {
    int count = 0;
    kf_script *scripts = kf_load_saved(folder, &count);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < scripts[i].count; j++) {
            kf_script_add(known, scripts[i].calls[j]);
        }
        free(scripts[i].calls);
    }
    free(scripts);
}

static kf_script last_puzzle(void *context, int who) {
    (void)who;
    kf_call call = kf_call_of(&((ascent *)context)->puzzle);
    return kf_script_copy(&call, 1);
}

bool kf_climb(kf_build *build, const kf_climb_options *options, kf_summit *summit) {
    kf_shared shared = kf_share(sizeof(ascent));
    ascent *a = shared.memory;
    *a = (ascent){.puzzle = kf_filler(1).puzzle, .options = options, .random = {options->seed}};
    add_puzzles_in(kf_source_path("results/worst").text, &a->known);
    add_puzzles_in(kf_save_path(KF_WORST_FOLDER).text, &a->known);
    kf_judge judge = kf_bench_judge(options->timeout);
    kf_plugin plugin = {build, KF_TIMED, 0};
    kf_worker *worker = kf_worker_new(&judge);
    kf_worker_add(worker, plugin);
    do {
        kf_worker_fork(worker, climb, a);
    } while (kf_worker_await(worker) == KF_FAILED && !kf_investigate(worker, last_puzzle, a));
    kf_worker_free(worker);
    *summit = (kf_summit){a->puzzle, a->climbers[0].cost};
    kf_script slowest = last_puzzle(a, 0);
    bool right = !build->verdict && kf_verify(plugin, false, &slowest, INFINITY, &judge, NULL);
    free(slowest.calls);
    free(a->known.calls);
    kf_unshare(&shared);
    return right;
}
