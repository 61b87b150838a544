// Shrinking a solution's failure, when a call may take a second.
#include "checker.h"

#include "shrink.h"

#include <math.h>

typedef struct {
    kf_checker *checker;
    kf_check_verdict verdict;
    bool has_holes;
    int size; // of the smallest failing lock so far
    double start;
} reduction;

// Where one grid is both, the lock stands for it, and the shrinker's key counts for nothing.
static kf_puzzle as_passed(const kf_checker *checker, const kf_puzzle *puzzle) {
    return (kf_puzzle){checker->addresses.one_grid ? puzzle->lock : puzzle->key, puzzle->lock};
}

static kf_trial_result trial(const kf_puzzle *proposed, void *context) {
    reduction *r = context;
    const kf_puzzle passed = as_passed(r->checker, proposed);
    const kf_puzzle *candidate = &passed;
    // With the smallest lock reached, only tidiness is left to gain.
    double allowed = r->size == KF_MIN_SIZE ? 3 : fmax(12, r->checker->options->seconds);
    if (kf_interrupted() || kf_now() - r->start > allowed) {
        return KF_GIVE_UP;
    }
    kf_progress((kf_now() - r->start) / allowed, "shrinking a failure, now %d×%d", r->size,
                r->size);
    // A real fault must not turn into the disputed case.
    if (kf_has_holes(candidate) != r->has_holes) {
        return KF_PASSES;
    }
    // One slip often crashes on large locks and gives wrong answers on small ones. The small one
    // is of more use.
    kf_check_verdict verdict = kf_checker_try(r->checker, candidate);
    if (verdict != r->verdict &&
        !(r->has_holes && kf_is_quick(verdict) && candidate->lock.size < r->size)) {
        return KF_PASSES;
    }
    r->verdict = verdict;
    r->size = candidate->lock.size;
    return KF_FAILS_ALIKE;
}

// Small puzzles are so much cheaper that looking among them comes before cutting a large one down.
// Returns how many 3×3 puzzles the solution gets through in a moment.
static int look_below(reduction *r, kf_puzzle *puzzle) {
    enum { MOST = 4000 };
    kf_random random = {r->checker->options->seed + 1};
    int pace = 0;
    for (int size = KF_MIN_SIZE; size < puzzle->lock.size; size++) {
        double end = kf_now() + (size < 6 ? 0.25 : 0.08);
        for (int i = 0; i < MOST / (size - 2) && kf_now() < end; i++) {
            kf_puzzle candidate = kf_random_puzzle(&random, size);
            pace += size == KF_MIN_SIZE;
            if (trial(&candidate, r) == KF_FAILS_ALIKE) {
                *puzzle = candidate;
                break;
            }
        }
    }
    return pace;
}

bool kf_checker_reduce(kf_checker *checker, kf_puzzle *puzzle, kf_check_verdict verdict) {
    reduction r = {checker, verdict, kf_has_holes(puzzle), puzzle->lock.size, kf_now()};
    int pace = look_below(&r, puzzle);
    bool finished = kf_shrink(puzzle, &(kf_shrinker){trial, &r, kf_max(200, 2 * pace)});
    *puzzle = as_passed(checker, puzzle);
    return finished;
}
