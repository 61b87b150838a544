// Hints. Each is a guess that splits puzzles in two: those that such a fault would affect, and the
// rest. It is given only if the solution fails too many of the first kind for chance, and none of
// the second.
#include "checker.h"

#include "generate.h"

#include <math.h>

enum { MOST_PUZZLES = 2000 };

typedef enum { BESIDE_THE_POINT, SPARED, AFFECTED } bearing;

// What the placements that open a puzzle have in common.
typedef struct {
    unsigned turns;                                // a bit for each turn that some fit has
    bool clear_of_top_left, clear_of_bottom_right; // some fit is
} fits;

static bool is_fit(const kf_grid *turned, const kf_grid *lock, int down, int right) {
    for (int row = 0; row < lock->size; row++) {
        for (int column = 0; column < lock->size; column++) {
            bool bump = kf_grid_has(turned, row - down, column - right) &&
                        turned->cell[row - down][column - right];
            if (bump == lock->cell[row][column]) {
                return false;
            }
        }
    }
    return true;
}

static fits fits_of(const kf_grid *key, const kf_grid *lock) {
    fits found = {0};
    int flush = lock->size - key->size;
    for (int turn = 0; turn < 4; turn++) {
        kf_grid turned = kf_grid_turned(key, turn);
        for (int down = 1 - key->size; down < lock->size; down++) {
            for (int right = 1 - key->size; right < lock->size; right++) {
                if (is_fit(&turned, lock, down, right)) {
                    found.turns |= 1U << turn;
                    found.clear_of_top_left |= down >= 0 && right >= 0;
                    found.clear_of_bottom_right |= down <= flush && right <= flush;
                }
            }
        }
    }
    return found;
}

enum { MIRROR, TOP_LEFT, BOTTOM_RIGHT, TURN, SMALLER_KEY = TURN + 4, GUESSES };

static const struct {
    const char *name, *text;
    double least_share; // of the affected puzzles that must fail
} guesses[GUESSES] = {
    [MIRROR] = {"mirror", "it accepts a mirrored key", 0.3},
    [TOP_LEFT] = {"top_left", "it misses fits that overhang the top or left", 0.2},
    [BOTTOM_RIGHT] = {"bottom_right", "it misses fits that overhang the bottom or right", 0.2},
    [TURN] = {"one_turn", "it misses one turn: the key as given", 0.9},
    [TURN + 1] = {"one_turn", "it misses one turn: a quarter clockwise", 0.9},
    [TURN + 2] = {"one_turn", "it misses one turn: the half turn", 0.9},
    [TURN + 3] = {"one_turn", "it misses one turn: a quarter anticlockwise", 0.9},
    [SMALLER_KEY] = {"smaller_key", "it fails only when M < N", 0},
};

static bearing bearing_of(bool is_relevant, bool is_affected) {
    bearing if_relevant = is_affected ? AFFECTED : SPARED;
    return is_relevant ? if_relevant : BESIDE_THE_POINT;
}

static void classify(const kf_puzzle *puzzle, bearing *bearings) {
    fits found = fits_of(&puzzle->key, &puzzle->lock);
    kf_grid mirrored = kf_grid_mirrored(&puzzle->key);
    bool opens = found.turns != 0;
    bearings[MIRROR] = bearing_of(!opens, !opens && fits_of(&mirrored, &puzzle->lock).turns);
    bearings[TOP_LEFT] = bearing_of(opens, !found.clear_of_top_left);
    bearings[BOTTOM_RIGHT] = bearing_of(opens, !found.clear_of_bottom_right);
    for (int turn = 0; turn < 4; turn++) {
        bearings[TURN + turn] = bearing_of(opens, found.turns == 1U << turn);
    }
    bearings[SMALLER_KEY] = bearing_of(true, puzzle->key.size < puzzle->lock.size);
}

typedef struct {
    int tried[3], failed[3]; // by bearing
} evidence;

static bool bears_out(const evidence *e, double least_share) {
    double affected = e->tried[AFFECTED];
    double chance = pow(affected / fmax(1, affected + e->tried[SPARED]), e->failed[AFFECTED]);
    return e->failed[SPARED] == 0 && chance < 1e-3 && e->failed[AFFECTED] >= least_share * affected;
}

// Near the failure's size, where the fault is known to show. A quarter have a mirrored key.
static kf_puzzle probe(kf_random *random, int failing_size) {
    int size = kf_min(KF_MAX_SIZE, failing_size + kf_below(random, 3));
    kf_puzzle puzzle = kf_random_puzzle(random, size);
    if (kf_percent(random, 25)) {
        puzzle.key = kf_grid_mirrored(&puzzle.key);
    }
    return puzzle;
}

void kf_checker_hints(kf_checker *checker) {
    kf_check_result *result = &checker->result;
    bearing own[GUESSES];
    classify(&result->puzzle, own);
    bool worth_asking = false;
    for (int guess = 0; guess < GUESSES; guess++) {
        if (guess != SMALLER_KEY && !kf_is_answer(result->reply.kind)) {
            own[guess] = BESIDE_THE_POINT; // these are about answers, and it gave none
        }
        worth_asking |= own[guess] == AFFECTED;
    }
    evidence found[GUESSES] = {0};
    kf_random random = {checker->options->seed + 2};
    double start = kf_now();
    for (int i = 0; worth_asking && i < MOST_PUZZLES && !kf_interrupted(); i++) {
        if (kf_now() - start > (i < MOST_PUZZLES / 4 && result->fully_shrunk ? 3 : 1)) {
            break;
        }
        kf_puzzle puzzle = probe(&random, result->puzzle.lock.size);
        if (!kf_has_holes(&puzzle)) {
            continue;
        }
        bearing bearings[GUESSES];
        classify(&puzzle, bearings);
        bool failed = kf_checker_try(checker, &puzzle) != KF_CHECK_PASS;
        worth_asking = false;
        for (int guess = 0; guess < GUESSES; guess++) {
            found[guess].tried[bearings[guess]]++;
            found[guess].failed[bearings[guess]] += failed;
            worth_asking |= own[guess] == AFFECTED && found[guess].failed[SPARED] == 0;
        }
    }
    for (int guess = 0; guess < GUESSES; guess++) {
        const evidence *e = &found[guess];
        if (own[guess] == AFFECTED && bears_out(e, guesses[guess].least_share)) {
            kf_hint *hint = &result->hints[result->hint_count++];
            hint->name = guesses[guess].name;
            snprintf(hint->text, sizeof hint->text,
                     "%s (it fails %d of %d such puzzles, and none of %d others)",
                     guesses[guess].text, e->failed[AFFECTED], e->tried[AFFECTED],
                     e->tried[SPARED]);
        }
    }
}
