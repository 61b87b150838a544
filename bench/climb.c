#include "climb.h"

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
    kf_pulse pulse;
    kf_puzzle puzzle; // being timed; in the end, the slowest
    bool answer;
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
        kf_enter(&a->pulse, 0);
        double before = kf_now();
        for (int i = 0; i < calls; i++) {
            a->check(&copy.key, &copy.lock);
        }
        best = fmin(best, (kf_now() - before) / calls);
        kf_leave(&a->pulse);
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

static void climb(ascent *a, const kf_climb_options *options, const kf_puzzle *known, int count) {
    double began = kf_now();
    int n = options->largest;
    for (int i = 0; i < count; i++) {
        enlist(a, &(kf_sketch){.puzzle = known[i]}, n);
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

static void add_puzzles_in(const char *folder, kf_puzzle **known, int *count) {
    int files = 0;
    kf_text *paths = kf_list_files(folder, ".json", &files);
    for (int i = 0; i < files; i++) {
        kf_input input = kf_input_open(paths[i].text);
        for (kf_record record; kf_input_next(&input, &record);) {
            *known = kf_reallocate(*known, (size_t)*count + 1, sizeof **known);
            (*known)[(*count)++] = record.puzzle;
        }
        kf_input_close(&input);
    }
    free(paths);
}

bool kf_climb(const kf_build *build, const kf_climb_options *options, kf_summit *summit,
              kf_text *how) {
    kf_puzzle *known = NULL;
    int count = 0;
    add_puzzles_in(kf_source_path("results/worst").text, &known, &count);
    add_puzzles_in(kf_save_path(KF_WORST_FOLDER).text, &known, &count);
    kf_shared shared = kf_share(sizeof(ascent));
    ascent *a = shared.memory;
    a->puzzle = (kf_puzzle){{.size = KF_MIN_SIZE}, {.size = KF_MIN_SIZE}};
    kf_worker worker = kf_worker_fork(&a->pulse, -1);
    if (!worker.pid) {
        a->check = kf_load(build, 0, &a->pulse, 0);
        a->random.state = options->seed;
        if (!a->check) {
            _exit(KF_EXIT_UNABLE);
        }
        climb(a, options, known, count);
        kf_puzzle copy = a->puzzle;
        kf_enter(&a->pulse, 0);
        a->answer = a->check(&copy.key, &copy.lock);
        kf_leave(&a->pulse);
        _exit(KF_EXIT_OK);
    }
    bool right = kf_await(&worker, options->timeout, how) == KF_ENDED;
    *summit = (kf_summit){a->puzzle, a->climbers[0].cost};
    if (right && a->answer != kf_reference(&a->puzzle.key, &a->puzzle.lock)) {
        *how = kf_format("is wrong on its slowest puzzle");
        right = false;
    }
    if (!right) {
        kf_save_failure(build, &a->puzzle, options->timeout, how);
    }
    kf_unshare(&shared);
    free(known);
    return right;
}
