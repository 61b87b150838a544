#include "check/hints/hints.h"

#include "check/hints/slips.h"
#include "check/hints/traits.h"
#include "check/puzzles.h"
#include "check/reduce.h"
#include "check/triage.h"
#include "search/shrink.h"

#include <math.h>

// Near the size of a failure, where its fault is known to show, and now and then below it.
static int size_to_sample(kf_random *random, int failing_size) {
    int size = kf_min(KF_MAX_SIZE, failing_size + kf_below(random, 3));
    if (failing_size > 4 && kf_percent(random, 25)) {
        size = kf_max(KF_MIN_SIZE, size - 3);
    }
    return size;
}

enum { MOST_ASKED = 1500, ENOUGH_ANSWERS = 400, ENOUGH_CRASHES = 80, FEWEST_ASKED = 20 };

// A slow solution is waited for until there are enough samples, unless more are unlikely to help:
// those of a hang, or at a large size.
static bool is_worth_waiting(const kf_fault *fault, int failing_size, int asked) {
    enum { LARGE = 7 };
    if (fault->symptom.reply == KF_USED_TIME || failing_size >= LARGE) {
        return false;
    }
    return asked < (kf_is_answer(fault->symptom.reply) ? ENOUGH_ANSWERS : ENOUGH_CRASHES);
}

// For one fault after another, round and round.
static void take_samples(kf_checker *checker) {
    kf_random random = {checker->options->seed + 2};
    double start = kf_checker_now(checker);
    double longest = fmin(15, kf_time_left(checker) / 2);
    double usual = fmin(kf_polish_time(checker, 2), longest);
    int most = checker->options->seconds < 1 ? ENOUGH_ANSWERS : MOST_ASKED;
    bool has_answered = false;
    for (int i = 0, asked = 0; asked < most && !checker->over && !kf_interrupted(); i++) {
        const kf_fault *fault = &checker->faults[i % checker->fault_count];
        if (!fault->symptom.has_holes) {
            continue;
        }
        int failing_size = kf_min(fault->smallest.lock.size, fault->example.puzzle.lock.size);
        double allowed = is_worth_waiting(fault, failing_size, asked) ? longest : usual;
        if (kf_checker_now(checker) - start > allowed || (asked >= FEWEST_ASKED && !has_answered)) {
            break;
        }
        asked++;
        int size = size_to_sample(&random, failing_size);
        kf_puzzle puzzle = kf_probe_puzzle(&random, size);
        if (kf_has_holes(&puzzle) && kf_pace_expected(&checker->pace, size) < 1) {
            kf_counterexample call;
            kf_progress((kf_checker_now(checker) - start) / longest, "looking for the cause");
            kf_triage(checker, KF_SHARED, &puzzle, kf_checker_short_limit(checker, &puzzle), &call);
            kf_add_sample(checker, &call);
            has_answered |= kf_is_answer(call.reply.kind);
        }
    }
}

static bool is_about(const kf_claim *claim, const kf_observation *seen) {
    bool model_is_right = kf_model_opens(&claim->model, &seen->fits) == seen->opens;
    if (claim->trait) {
        return model_is_right && claim->trait(seen);
    }
    return !model_is_right && kf_model_opens(&claim->alone, &seen->fits) != seen->opens;
}

static bool allows(const kf_puzzle *puzzle, const void *claim) {
    kf_observation seen;
    kf_observe(&seen, puzzle, KF_SAID_OTHER);
    return is_about(claim, &seen);
}

// Two faults may both give the same wrong answer. The second then has no example yet.
static void add_example(kf_checker *checker, const kf_evidence *evidence, const kf_claim *claim) {
    for (int i = 0; i < checker->fault_count; i++) {
        const kf_counterexample *example = &checker->faults[i].example;
        if (checker->faults[i].symptom.has_holes &&
            (claim->trait || kf_is_answer(example->reply.kind)) &&
            allows(&example->puzzle, claim)) {
            return;
        }
    }
    const kf_observation *least = NULL;
    for (const kf_observation *seen = evidence->seen; seen < evidence->seen + evidence->count;
         seen++) {
        if (kf_is_answer(seen->reply) && kf_observed_failing(seen) && is_about(claim, seen) &&
            (!least || kf_puzzle_weight(&seen->puzzle) < kf_puzzle_weight(&least->puzzle))) {
            least = seen;
        }
    }
    if (least && checker->fault_count < KF_MOST_FAULTS) {
        const kf_puzzle *puzzle = &least->puzzle;
        kf_fault fault = {
            .symptom = {.reply = least->reply, .has_holes = true},
            .smallest = *puzzle,
            .example = {.first_key_size = puzzle->key.size, .first_lock_size = puzzle->lock.size}};
        kf_reduce_fault(checker, &fault, &(kf_puzzle_filter){allows, claim});
        if (fault.example.confirmed && checker->fault_count < KF_MOST_FAULTS) {
            checker->faults[checker->fault_count++] = fault;
        }
    }
}

void kf_find_hints(kf_checker *checker) {
    for (int i = 0; i < checker->fault_count; i++) {
        const kf_counterexample *example = &checker->faults[i].example;
        if (kf_has_offsets(example->offsets) || example->reply.optimised) {
            return; // the cause is not in the puzzles
        }
    }
    take_samples(checker);
    g_autofree kf_observation *seen = g_new(kf_observation, KF_MOST_SAMPLES + KF_MOST_FAULTS);
    kf_evidence evidence = {.checker = checker, .seen = seen, .model = KF_RIGHT_MODEL};
    for (int i = 0; i < checker->sample_count; i++) {
        kf_observe(&seen[evidence.count++], &checker->samples[i].puzzle, checker->samples[i].reply);
    }
    // No hint may be at odds with a failure that is drawn.
    for (int i = 0; i < checker->fault_count; i++) {
        const kf_counterexample *example = &checker->faults[i].example;
        if (checker->faults[i].symptom.has_holes) {
            kf_observe(&seen[evidence.count++], &example->puzzle, example->reply.kind);
        }
    }
    kf_claim_slips(&evidence);
    kf_claim_traits(&evidence);
    kf_check_result *result = checker->result;
    for (int i = 0; i < evidence.claim_count; i++) {
        result->hints[result->hint_count++] = evidence.claims[i].hint;
        if (evidence.claim_count > 1) {
            add_example(checker, &evidence, &evidence.claims[i]);
        }
    }
}
