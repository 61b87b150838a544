// Gathering the evidence for hints, and an example for each fault that they tell apart.
#include "evidence.h"

#include "family.h"
#include "reference.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

kf_claim *kf_add_claim(kf_evidence *evidence, const char *name, const char *format, ...) {
    kf_claim *claim = &evidence->claims[evidence->claim_count++];
    *claim = (kf_claim){.hint.name = name, .model = evidence->model, .alone = evidence->model};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(claim->hint.text, sizeof claim->hint.text, format, arguments);
    va_end(arguments);
    return claim;
}

// It has one fit, as a rule, which is as likely to be in any zone as in the next.
static kf_puzzle planted_puzzle(kf_random *random, int m, int n) {
    kf_puzzle puzzle = {.key = kf_random_grid(random, m, kf_between(random, 300, 700))};
    int slides[2];
    for (int i = 0; i < 2; i++) {
        int anywhere = kf_between(random, 1 - m, n - 1);
        slides[i] = kf_percent(random, 40) ? kf_between(random, 0, n - m) : anywhere;
    }
    puzzle.lock = kf_cut(&puzzle.key, n, (kf_placement){kf_below(random, 4), slides[0], slides[1]});
    return puzzle;
}

kf_puzzle kf_probe_puzzle(kf_random *random, int n) {
    int roll = kf_below(random, 100);
    if (roll < 30) {
        return kf_random_puzzle(random, n);
    }
    int m = kf_percent(random, 30) ? n : kf_between(random, KF_MIN_SIZE, n);
    kf_puzzle puzzle = planted_puzzle(random, m, n);
    if (roll < 62) {
        return puzzle;
    }
    if (roll < 72) {
        puzzle.key = kf_grid_mirrored(&puzzle.key);
    } else if (roll < 82) {
        *kf_random_cell(random, &puzzle.key) = KF_BUMP;
        *kf_random_cell(random, &puzzle.key) = KF_BUMP;
    } else if (roll < 90) {
        *kf_random_cell(random, &puzzle.lock) ^= 1;
    } else {
        // Nearly every placement clashes, so even a solution that ignores holes should say false.
        puzzle.key = kf_random_grid(random, m, 900);
        puzzle.lock = kf_grid_filled(n, KF_BUMP);
        puzzle.lock.cell[kf_between(random, 1, n - 2)][1] = KF_HOLE;
        *kf_random_cell(random, &puzzle.lock) = KF_HOLE;
    }
    return puzzle;
}

// Near the size of each failure in turn, where its fault is known to show. A slow solution is
// waited for until there are enough, unless more are unlikely to help: of a hang, or at a large
// size.
static void take_samples(kf_checker *checker) {
    enum { MOST = 1500, ENOUGH = 400, FEW = 80, LARGE = 7 };
    kf_random random = {checker->options->seed + 2};
    double start = kf_now();
    double allowed = fmin(15, kf_time_left(checker) / 2);
    int most = checker->options->seconds < 1 ? ENOUGH : MOST;
    int answers = 0;
    for (int i = 0, asked = 0; asked < most && !checker->over && !kf_interrupted(); i++) {
        const kf_fault *fault = &checker->faults[i % checker->fault_count];
        if (!fault->kind.has_holes) {
            continue;
        }
        int failing_size = kf_min(fault->smallest.lock.size, fault->example.puzzle.lock.size);
        bool is_worth_waiting = asked < (kf_is_answer(fault->kind.reply) ? ENOUGH : FEW) &&
                                failing_size < LARGE && fault->kind.reply != KF_USED_TIME;
        if (kf_now() - start >
                (is_worth_waiting ? allowed : fmin(kf_polish_time(checker, 2), allowed)) ||
            (asked++ >= FEW / 4 && !answers)) {
            break;
        }
        int size = kf_min(KF_MAX_SIZE, failing_size + kf_below(&random, 3));
        size -= failing_size > 4 && kf_percent(&random, 25) ? kf_min(3, size - KF_MIN_SIZE) : 0;
        kf_puzzle puzzle = kf_probe_puzzle(&random, size);
        if (kf_has_holes(&puzzle) && kf_pace_expected(&checker->pace, size) < 1) {
            kf_counterexample call;
            kf_progress((kf_now() - start) / allowed, "looking for the cause");
            kf_triage(checker, KF_SHARED, &puzzle, kf_checker_short_limit(checker, &puzzle), &call);
            kf_add_sample(checker, &call);
            answers += kf_is_answer(call.reply.kind);
        }
    }
}

void kf_observe(kf_observation *seen, const kf_puzzle *puzzle, kf_reply_kind reply) {
    seen->puzzle = *puzzle;
    seen->opens = kf_reference(&puzzle->key, &puzzle->lock);
    seen->reply = reply;
    kf_find_fits(puzzle, &seen->fits);
}

static bool is_about(const kf_claim *claim, const kf_observation *seen) {
    bool model_is_right = kf_model_opens(&claim->model, &seen->fits) == seen->opens;
    return claim->trait
               ? model_is_right && claim->trait(seen)
               : !model_is_right && kf_model_opens(&claim->alone, &seen->fits) != seen->opens;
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
        if (checker->faults[i].kind.has_holes &&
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
            .kind = {least->reply, 0, true},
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
        if (kf_has_odd_address(example->addresses) || example->reply.optimised) {
            return; // the cause is not in the puzzles
        }
    }
    take_samples(checker);
    kf_evidence evidence = {.checker = checker, .model = KF_RIGHT_MODEL};
    evidence.seen = kf_allocate(KF_MOST_SAMPLES + KF_MOST_FAULTS, sizeof *evidence.seen);
    for (int i = 0; i < checker->sample_count; i++) {
        kf_observe(&evidence.seen[evidence.count++], &checker->samples[i].puzzle,
                   checker->samples[i].reply);
    }
    // No hint may be at odds with a failure that is drawn.
    for (int i = 0; i < checker->fault_count; i++) {
        const kf_counterexample *example = &checker->faults[i].example;
        if (checker->faults[i].kind.has_holes) {
            kf_observe(&evidence.seen[evidence.count++], &example->puzzle, example->reply.kind);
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
    free(evidence.seen);
}
