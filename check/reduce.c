#include "check/reduce.h"

#include "check/puzzles.h"
#include "check/triage.h"
#include "search/shrink.h"

#include <math.h>

typedef struct {
    kf_checker *checker;
    kf_symptom symptom;
    const kf_puzzle_filter *filter;
    kf_isolation isolation;
    int size; // of the smallest failing lock so far
    double start;
    double allowed; // seconds from the start
} reduction;

// Where one grid is both, the lock stands for it, and the shrinker's key counts for nothing.
static kf_puzzle as_passed(const kf_checker *checker, const kf_puzzle *puzzle) {
    return (kf_puzzle){checker->offsets.one_grid ? puzzle->lock : puzzle->key, puzzle->lock};
}

static kf_trial_result trial(const kf_puzzle *proposed, void *context) {
    reduction *shrinking = context;
    kf_checker *checker = shrinking->checker;
    double spent = kf_checker_now(checker) - shrinking->start;
    double allowed = shrinking->allowed;
    if (shrinking->size == KF_MIN_SIZE) {
        // With the smallest lock reached, only tidiness is left to gain.
        allowed = fmin(allowed, kf_polish_time(checker, 3));
    }
    if (kf_interrupted() || checker->over || spent > allowed) {
        return KF_GIVE_UP;
    }
    kf_progress(spent / allowed, "shrinking a failure, now %d×%d", shrinking->size,
                shrinking->size);
    kf_puzzle candidate = as_passed(checker, proposed);
    if (kf_has_holes(&candidate) != shrinking->symptom.has_holes ||
        (shrinking->filter && !shrinking->filter->allows(&candidate, shrinking->filter->context))) {
        return KF_PASSES;
    }
    // No call is begun that would use up the time for confirming the result.
    if (kf_pace_expected(&checker->pace, candidate.lock.size) >
        fmax(KF_COSTLY_SECONDS, kf_time_left(checker) / 4)) {
        return KF_GIVE_UP;
    }
    kf_counterexample call;
    double limit = kf_checker_short_limit(checker, &candidate);
    if (!kf_is_fault(kf_triage(checker, shrinking->isolation, &candidate, limit, &call)) ||
        !kf_same_symptom(kf_symptom_of(checker, &call), shrinking->symptom)) {
        return KF_PASSES;
    }
    shrinking->size = candidate.lock.size;
    return KF_FAILS_ALIKE;
}

// Small puzzles are so much cheaper that looking among them comes before cutting a large one down.
// Returns how many 3×3 puzzles the solution gets through in a moment.
static int look_below(reduction *shrinking, kf_puzzle *puzzle) {
    enum { MOST = 4000 };
    const kf_checker *checker = shrinking->checker;
    kf_random random = {checker->options->seed + 1};
    int smallest_tried = 0;
    for (int size = KF_MIN_SIZE; size < puzzle->lock.size; size++) {
        double end = kf_checker_now(checker) + kf_polish_time(checker, size < 6 ? 0.25 : 0.08);
        int most = MOST / (size - KF_MIN_SIZE + 1); // fewer as they cost more
        for (int i = 0; i < most && kf_checker_now(checker) < end; i++) {
            kf_puzzle candidate = kf_random_puzzle(&random, size);
            if (size == KF_MIN_SIZE) {
                smallest_tried++;
            }
            if (trial(&candidate, shrinking) == KF_FAILS_ALIKE) {
                *puzzle = candidate;
                break;
            }
        }
    }
    return smallest_tried;
}

// The shared process is quicker, but of no use if it dies, or if kept state hides the failure.
static kf_isolation isolation_for(kf_checker *checker, const kf_fault *fault) {
    kf_reply reply;
    const kf_puzzle *puzzle = &fault->smallest;
    if (!checker->trusts_shared || fault->symptom.reply == KF_USED_TIME ||
        fault->example.reply.seconds > KF_COSTLY_SECONDS) {
        return KF_ISOLATED;
    }
    double limit = kf_checker_short_limit(checker, puzzle);
    bool shows = kf_is_fault(kf_checker_ask(checker, KF_SHARED, puzzle, limit, &reply));
    return shows ? KF_SHARED : KF_ISOLATED;
}

void kf_reduce_fault(kf_checker *checker, kf_fault *fault, const kf_puzzle_filter *filter) {
    kf_counterexample smallest = fault->example;
    smallest.puzzle = fault->smallest;
    checker->offsets = smallest.offsets;
    fault->shrunk = true;
    double wanted = fmax(fmax(4, kf_polish_time(checker, 12)), checker->options->seconds);
    reduction shrinking = {.checker = checker,
                           .symptom = fault->symptom,
                           .filter = filter,
                           .size = smallest.puzzle.lock.size};
    // Half of the time is left for confirming it, for other faults, and for hints.
    shrinking.allowed = fmin(wanted, kf_time_left(checker) / 2);
    shrinking.isolation = isolation_for(checker, fault);
    shrinking.start = kf_checker_now(checker);
    int smallest_tried = look_below(&shrinking, &smallest.puzzle);
    int fresh_tries = kf_max((int)kf_polish_time(checker, 200), 2 * smallest_tried);
    smallest.fully_shrunk = kf_shrink(
        &smallest.puzzle,
        &(kf_shrinker){.trial = trial, .context = &shrinking, .fresh_tries = fresh_tries});
    smallest.puzzle = as_passed(checker, &smallest.puzzle);
    if (!smallest.confirmed || !kf_puzzle_equal(&smallest.puzzle, &fault->example.puzzle)) {
        smallest.verdict =
            kf_checker_ask(checker, KF_FRESH, &smallest.puzzle,
                           kf_checker_limit(checker, &smallest.puzzle), &smallest.reply);
        smallest.confirmed = kf_is_fault(smallest.verdict);
    }
    if (smallest.confirmed) {
        fault->example = smallest;
    }
    checker->offsets = (kf_grid_offsets){0};
}
