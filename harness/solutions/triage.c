// Deciding what a failing call means: a note, a new kind of fault, or a kind that is known.
#include "checker.h"

#include "process/crash_text.h"

#include <math.h>

static bool is_limit(kf_reply_kind kind) {
    return kind == KF_USED_TIME || kind == KF_USED_OUTPUT || kind == KF_USED_MEMORY;
}

kf_failure_kind kf_kind_of(const kf_checker *checker, const kf_counterexample *call) {
    const kf_reply *reply = &call->reply;
    bool has_line = reply->kind == KF_DIED && !checker->solution->optimised.count;
    return (kf_failure_kind){is_limit(reply->kind) ? KF_USED_TIME : reply->kind,
                             has_line ? kf_line_named(checker->solution, reply->message.text) : 0,
                             kf_has_holes(&call->puzzle)};
}

bool kf_same_kind(kf_failure_kind a, kf_failure_kind b) {
    return a.reply == b.reply && a.line == b.line && a.has_holes == b.has_holes;
}

bool kf_fails_with_holes(const kf_checker *checker) {
    bool any = false;
    for (int i = 0; i < checker->fault_count; i++) {
        any |= checker->faults[i].kind.has_holes;
    }
    return any;
}

bool kf_passes_a_limit(const kf_checker *checker) {
    bool any = false;
    for (int i = 0; i < checker->fault_count; i++) {
        any |= is_limit(checker->faults[i].kind.reply);
    }
    return any;
}

int kf_puzzle_weight(const kf_puzzle *puzzle) {
    int marks = kf_grid_count(&puzzle->key, KF_BUMP) + kf_grid_count(&puzzle->lock, KF_HOLE);
    return (puzzle->lock.size * 32 + puzzle->key.size) * 1024 + marks;
}

static void note_state(kf_checker *checker) {
    checker->result->keeps_state = true;
    checker->result->tried = checker->tried_isolated;
    checker->trusts_shared = false;
    checker->sample_count = checker->large_sample_count = 0;
    kf_checker_stop(checker, KF_SHARED);
}

static kf_check_verdict ask(kf_checker *checker, kf_isolation isolation, double limit,
                            kf_counterexample *call) {
    call->verdict = kf_checker_ask(checker, isolation, &call->puzzle, limit, &call->reply);
    return call->verdict;
}

// The shared process has given something other than the right answer.
static void ask_again_alone(kf_checker *checker, double limit, kf_counterexample *call) {
    kf_counterexample shared = *call;
    // A call that was cut off gets the full time again when it is confirmed.
    double again = shared.reply.kind == KF_USED_TIME
                       ? fmin(limit, kf_checker_short_limit(checker, &call->puzzle))
                       : limit;
    // Where a call is costly, one more serves to confirm the failure as well.
    bool confirms = kf_is_answer(shared.reply.kind) && shared.reply.seconds > KF_COSTLY_SECONDS;
    call->confirmed =
        kf_is_fault(ask(checker, confirms ? KF_FRESH : KF_ISOLATED, again, call)) && confirms;
    if (call->verdict != KF_CHECK_PASS || call->reply.kind == shared.reply.kind) {
        return;
    }
    // Neither memory that many calls leak between them, nor one stall, says anything about state.
    bool stalled =
        shared.reply.kind == KF_USED_TIME && limit >= kf_checker_limit(checker, &call->puzzle);
    checker->shared_stalls += stalled;
    if (shared.reply.kind == KF_USED_TIME ? checker->shared_stalls > 1
                                          : shared.reply.kind != KF_USED_MEMORY) {
        note_state(checker);
    }
}

// A failure that every isolated call repeats, and no fresh process does, is of our own making.
static bool comes_from_isolation(kf_checker *checker, kf_counterexample call) {
    double limit = kf_checker_limit(checker, &call.puzzle);
    bool consistent = checker->servers[KF_ISOLATED]->isolation == KF_ISOLATED;
    for (int i = 0; consistent && i < 4; i++) {
        consistent = kf_is_fault(ask(checker, KF_ISOLATED, limit, &call)) &&
                     ask(checker, KF_FRESH, limit, &call) == KF_CHECK_PASS;
    }
    return consistent;
}

static void drop_needless_addresses(kf_checker *checker, kf_counterexample *call) {
    kf_counterexample plain = *call;
    checker->addresses = plain.addresses = (kf_addresses){0};
    if (kf_has_odd_address(call->addresses) &&
        ask(checker, KF_ISOLATED, kf_checker_short_limit(checker, &call->puzzle), &plain) ==
            call->verdict) {
        *call = plain;
    }
    checker->addresses = call->addresses;
}

// Confirms the first failure of its kind in a fresh process. It may turn out to be none.
static void add_fault(kf_checker *checker, kf_counterexample *call) {
    kf_addresses addresses = checker->addresses;
    drop_needless_addresses(checker, call);
    kf_counterexample fresh = *call;
    fresh.confirmed =
        call->confirmed ||
        kf_is_fault(ask(checker, KF_FRESH, kf_checker_limit(checker, &call->puzzle), &fresh));
    bool was_stall = call->verdict == KF_CHECK_TIMEOUT && fresh.verdict == KF_CHECK_PASS;
    bool was_ours =
        !was_stall && fresh.verdict == KF_CHECK_PASS && comes_from_isolation(checker, *call);
    if (was_ours) {
        kf_checker_stop(checker, KF_ISOLATED);
        for (int build = 0; build < KF_SOLUTION_BUILDS; build++) {
            checker->servers[KF_ISOLATED][build].isolation = KF_FRESH;
        }
    }
    if (was_stall || was_ours) {
        *call = fresh;
    } else if (checker->fault_count < KF_MOST_FAULTS) {
        // A call that was given little time may, with more, fail in another way.
        const kf_counterexample *example = fresh.confirmed ? &fresh : call;
        kf_failure_kind kind =
            kf_kind_of(checker, call->verdict == KF_CHECK_TIMEOUT ? example : call);
        checker->faults[checker->fault_count++] = (kf_fault){kind, *example, call->puzzle, false};
    }
    checker->addresses = addresses;
}

static void record_failure(kf_checker *checker, kf_counterexample *call) {
    kf_failure_kind kind = kf_kind_of(checker, call);
    int crashes = 0;
    for (kf_fault *fault = checker->faults; fault < checker->faults + checker->fault_count;
         fault++) {
        if (kf_same_kind(fault->kind, kind)) {
            if (!fault->shrunk && !kf_has_odd_address(fault->example.addresses) &&
                !kf_has_odd_address(call->addresses) &&
                kf_puzzle_weight(&call->puzzle) < kf_puzzle_weight(&fault->smallest)) {
                fault->smallest = call->puzzle;
            }
            return;
        }
        crashes += fault->kind.reply == KF_DIED && fault->kind.has_holes == kind.has_holes;
    }
    // One bad index can throw on many lines, which must not crowd out the other kinds.
    if (checker->fault_count < KF_MOST_FAULTS && (kind.reply != KF_DIED || crashes < 2)) {
        add_fault(checker, call);
    }
}

kf_check_verdict kf_triage(kf_checker *checker, kf_isolation isolation, const kf_puzzle *puzzle,
                           double limit, kf_counterexample *call) {
    call->puzzle = *puzzle;
    call->addresses = checker->addresses;
    call->first_key_size = puzzle->key.size;
    call->first_lock_size = puzzle->lock.size;
    call->confirmed = call->fully_shrunk = false;
    isolation = checker->trusts_shared ? isolation : KF_ISOLATED;
    if (kf_passes_a_limit(checker)) {
        // Each further hang is waited for once, and briefly.
        isolation = KF_ISOLATED;
        limit = fmin(limit, kf_checker_short_limit(checker, puzzle));
    }
    ask(checker, isolation, limit, call);
    bool is_new_note = !checker->result->no_hole && call->verdict == KF_CHECK_PASS &&
                       kf_is_tolerated(puzzle, &call->reply);
    if (isolation == KF_SHARED && !checker->over && (kf_is_fault(call->verdict) || is_new_note)) {
        ask_again_alone(checker, limit, call);
    }
    if (kf_is_fault(call->verdict) && !checker->over) {
        record_failure(checker, call);
    }
    checker->result->no_hole |=
        call->verdict == KF_CHECK_PASS && kf_is_tolerated(puzzle, &call->reply);
    return call->verdict;
}

void kf_add_sample(kf_checker *checker, const kf_counterexample *call) {
    // A large one is slow to study.
    enum { LARGE = 9, MOST_LARGE = 400 };
    bool is_large = call->puzzle.lock.size >= LARGE;
    if ((call->verdict == KF_CHECK_PASS || kf_is_fault(call->verdict)) &&
        kf_has_holes(&call->puzzle) && checker->sample_count < KF_MOST_SAMPLES &&
        (!is_large || checker->large_sample_count++ < MOST_LARGE)) {
        checker->samples[checker->sample_count++] = (kf_sample){call->puzzle, call->reply.kind};
    }
}

kf_check_verdict kf_triage_counted(kf_checker *checker, kf_isolation isolation,
                                   const kf_puzzle *puzzle, double limit, kf_counterexample *call) {
    if (kf_triage(checker, isolation, puzzle, limit, call) != KF_CHECK_SKIPPED) {
        checker->result->tried++;
        checker->tried_isolated += isolation == KF_ISOLATED || !checker->trusts_shared;
    }
    // The hints draw the rest for themselves.
    if (checker->sample_count < KF_MOST_SAMPLES / 6 ||
        (call->puzzle.lock.size > 6 && checker->sample_count < KF_MOST_SAMPLES / 3)) {
        kf_add_sample(checker, call);
    }
    return call->verdict;
}
