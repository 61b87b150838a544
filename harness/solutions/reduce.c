// Shrinking a solution's failure, when a call may take a second.
#include "checker.h"

#include "shrink.h"

#include <math.h>

typedef struct {
    kf_checker *checker;
    kf_failure_kind kind;
    const kf_puzzle_filter *filter;
    kf_isolation isolation;
    int size; // of the smallest failing lock so far
    double start, allowed;
} reduction;

// Where one grid is both, the lock stands for it, and the shrinker's key counts for nothing.
static kf_puzzle as_passed(const kf_checker *checker, const kf_puzzle *puzzle) {
    return (kf_puzzle){checker->addresses.one_grid ? puzzle->lock : puzzle->key, puzzle->lock};
}

static kf_trial_result trial(const kf_puzzle *proposed, void *context) {
    reduction *r = context;
    // With the smallest lock reached, only tidiness is left to gain.
    double allowed =
        r->size == KF_MIN_SIZE ? fmin(kf_polish_time(r->checker, 3), r->allowed) : r->allowed;
    if (kf_interrupted() || r->checker->over || kf_now() - r->start > allowed) {
        return KF_GIVE_UP;
    }
    kf_progress((kf_now() - r->start) / allowed, "shrinking a failure, now %d×%d", r->size,
                r->size);
    kf_puzzle candidate = as_passed(r->checker, proposed);
    if (kf_has_holes(&candidate) != r->kind.has_holes ||
        (r->filter && !r->filter->allows(&candidate, r->filter->context))) {
        return KF_PASSES;
    }
    // No call is begun that would use up the time for confirming the result.
    if (kf_pace_expected(&r->checker->pace, candidate.lock.size) >
        fmax(KF_COSTLY_SECONDS, kf_time_left(r->checker) / 4)) {
        return KF_GIVE_UP;
    }
    kf_counterexample call;
    double limit = kf_checker_short_limit(r->checker, &candidate);
    if (!kf_is_fault(kf_triage(r->checker, r->isolation, &candidate, limit, &call)) ||
        !kf_same_kind(kf_kind_of(r->checker, &call), r->kind)) {
        return KF_PASSES;
    }
    r->size = candidate.lock.size;
    return KF_FAILS_ALIKE;
}

// Small puzzles are so much cheaper that looking among them comes before cutting a large one down.
// Returns how many 3×3 puzzles the solution gets through in a moment.
static int look_below(reduction *r, kf_puzzle *puzzle) {
    enum { MOST = 4000 };
    kf_random random = {r->checker->options->seed + 1};
    int pace = 0;
    for (int size = KF_MIN_SIZE; size < puzzle->lock.size; size++) {
        double end = kf_now() + kf_polish_time(r->checker, size < 6 ? 0.25 : 0.08);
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

// The shared process is quicker, but of no use if it dies, or if kept state hides the failure.
static kf_isolation isolation_for(kf_checker *checker, const kf_fault *fault) {
    kf_reply reply;
    const kf_puzzle *puzzle = &fault->smallest;
    if (!checker->trusts_shared || fault->kind.reply == KF_USED_TIME ||
        fault->example.reply.seconds > KF_COSTLY_SECONDS) {
        return KF_ISOLATED;
    }
    return kf_is_fault(kf_checker_ask(checker, KF_SHARED, puzzle,
                                      kf_checker_short_limit(checker, puzzle), &reply))
               ? KF_SHARED
               : KF_ISOLATED;
}

void kf_reduce_fault(kf_checker *checker, kf_fault *fault, const kf_puzzle_filter *filter) {
    kf_counterexample smallest = fault->example;
    smallest.puzzle = fault->smallest;
    checker->addresses = smallest.addresses;
    fault->shrunk = true;
    // Half of the time is left for confirming it, for other faults, and for hints.
    double allowed = fmin(fmax(fmax(4, kf_polish_time(checker, 12)), checker->options->seconds),
                          kf_time_left(checker) / 2);
    reduction r = {
        checker,  fault->kind, filter, isolation_for(checker, fault), smallest.puzzle.lock.size,
        kf_now(), allowed};
    int pace = look_below(&r, &smallest.puzzle);
    smallest.fully_shrunk =
        kf_shrink(&smallest.puzzle,
                  &(kf_shrinker){trial, &r, kf_max((int)kf_polish_time(checker, 200), 2 * pace)});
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
    checker->addresses = (kf_addresses){0};
}
