#include "check/triage.h"

#include "check/puzzles.h"
#include "search/shrink.h"

#include <math.h>

static bool is_limit(kf_reply_kind kind) {
    return kind == KF_USED_TIME || kind == KF_USED_OUTPUT || kind == KF_USED_MEMORY;
}

kf_symptom kf_symptom_of(const kf_checker *checker, const kf_counterexample *call) {
    const kf_reply *reply = &call->reply;
    kf_symptom symptom = {.reply = is_limit(reply->kind) ? KF_USED_TIME : reply->kind,
                          .has_holes = kf_has_holes(&call->puzzle)};
    // In C and C++ only a fresh process names the line, so it cannot tell crashes apart.
    if (reply->kind == KF_DIED && !checker->solution->optimised) {
        symptom.line = kf_line_named(checker->solution, reply->message);
    }
    return symptom;
}

bool kf_same_symptom(kf_symptom a, kf_symptom b) {
    return a.reply == b.reply && a.line == b.line && a.has_holes == b.has_holes;
}

bool kf_fails_with_holes(const kf_checker *checker) {
    for (int i = 0; i < checker->fault_count; i++) {
        if (checker->faults[i].symptom.has_holes) {
            return true;
        }
    }
    return false;
}

static bool has_broken_a_limit(const kf_checker *checker) {
    for (int i = 0; i < checker->fault_count; i++) {
        if (is_limit(checker->faults[i].symptom.reply)) {
            return true;
        }
    }
    return false;
}

// What the shared process has answered so far is no evidence any more.
static void note_state(kf_checker *checker) {
    checker->result->keeps_state = true;
    checker->result->tried = checker->tried_isolated;
    checker->trusts_shared = false;
    checker->sample_count = 0;
    checker->large_sample_count = 0;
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
    bool was_cut_off = shared.reply.kind == KF_USED_TIME;
    // A call that was cut off gets the full time again when it is confirmed.
    double again =
        was_cut_off ? fmin(limit, kf_checker_short_limit(checker, &call->puzzle)) : limit;
    // Where a call is costly, one more serves to confirm the failure as well.
    bool confirms = kf_is_answer(shared.reply.kind) && shared.reply.seconds > KF_COSTLY_SECONDS;
    ask(checker, confirms ? KF_FRESH : KF_ISOLATED, again, call);
    call->confirmed = confirms && kf_is_fault(call->verdict);
    if (call->verdict != KF_CHECK_PASS || call->reply.kind == shared.reply.kind) {
        return;
    }
    // Neither one stall, nor memory that many calls leak between them, says anything about state.
    if (was_cut_off) {
        if (limit >= kf_checker_limit(checker, &call->puzzle)) {
            checker->shared_stalls++;
        }
        if (checker->shared_stalls > 1) {
            note_state(checker);
        }
    } else if (shared.reply.kind != KF_USED_MEMORY) {
        note_state(checker);
    }
}

// A failure that every isolated call repeats, and no fresh process does, is of our own making.
static bool comes_from_isolation(kf_checker *checker, kf_counterexample call) {
    if (checker->servers[KF_ISOLATED]->isolation != KF_ISOLATED) {
        return false;
    }
    double limit = kf_checker_limit(checker, &call.puzzle);
    for (int i = 0; i < 4; i++) {
        if (!kf_is_fault(ask(checker, KF_ISOLATED, limit, &call)) ||
            ask(checker, KF_FRESH, limit, &call) != KF_CHECK_PASS) {
            return false;
        }
    }
    return true;
}

static void isolate_by_fresh_processes(kf_checker *checker) {
    kf_checker_stop(checker, KF_ISOLATED);
    for (int build = 0; build < KF_SOLUTION_BUILDS; build++) {
        checker->servers[KF_ISOLATED][build].isolation = KF_FRESH;
    }
}

static void drop_needless_offsets(kf_checker *checker, kf_counterexample *call) {
    kf_counterexample plain = *call;
    plain.offsets = (kf_grid_offsets){0};
    checker->offsets = plain.offsets;
    if (kf_has_offsets(call->offsets) &&
        ask(checker, KF_ISOLATED, kf_checker_short_limit(checker, &call->puzzle), &plain) ==
            call->verdict) {
        *call = plain;
    }
    checker->offsets = call->offsets;
}

// Confirms the first failure with its symptom in a fresh process. It may turn out to be none.
static void add_fault(kf_checker *checker, kf_counterexample *call) {
    kf_grid_offsets offsets = checker->offsets;
    drop_needless_offsets(checker, call);
    kf_counterexample fresh = *call;
    if (!fresh.confirmed) {
        ask(checker, KF_FRESH, kf_checker_limit(checker, &call->puzzle), &fresh);
        fresh.confirmed = kf_is_fault(fresh.verdict);
    }
    if (fresh.verdict == KF_CHECK_PASS && call->verdict == KF_CHECK_TIMEOUT) {
        *call = fresh; // it was only a stall
    } else if (fresh.verdict == KF_CHECK_PASS && comes_from_isolation(checker, *call)) {
        isolate_by_fresh_processes(checker);
        *call = fresh;
    } else {
        const kf_counterexample *example = fresh.confirmed ? &fresh : call;
        // A call that was given little time may, with more, fail in another way.
        const kf_counterexample *telling = call->verdict == KF_CHECK_TIMEOUT ? example : call;
        checker->faults[checker->fault_count++] =
            (kf_fault){.symptom = kf_symptom_of(checker, telling),
                       .example = *example,
                       .smallest = call->puzzle};
    }
    checker->offsets = offsets;
}

static void keep_if_smaller(kf_fault *fault, const kf_counterexample *call) {
    bool needs_offsets = kf_has_offsets(fault->example.offsets) || kf_has_offsets(call->offsets);
    if (!fault->shrunk && !needs_offsets &&
        kf_puzzle_weight(&call->puzzle) < kf_puzzle_weight(&fault->smallest)) {
        fault->smallest = call->puzzle;
    }
}

static void record_failure(kf_checker *checker, kf_counterexample *call) {
    kf_symptom symptom = kf_symptom_of(checker, call);
    int crashes = 0;
    for (int i = 0; i < checker->fault_count; i++) {
        kf_fault *fault = &checker->faults[i];
        if (kf_same_symptom(fault->symptom, symptom)) {
            keep_if_smaller(fault, call);
            return;
        }
        if (fault->symptom.reply == KF_DIED && fault->symptom.has_holes == symptom.has_holes) {
            crashes++;
        }
    }
    // One bad index can throw on many lines, which must not crowd out the other symptoms.
    if (checker->fault_count < KF_MOST_FAULTS && (symptom.reply != KF_DIED || crashes < 2)) {
        add_fault(checker, call);
    }
}

static bool earns_no_hole_note(const kf_counterexample *call) {
    return call->verdict == KF_CHECK_PASS && kf_is_tolerated(&call->puzzle, &call->reply);
}

kf_check_verdict kf_triage(kf_checker *checker, kf_isolation isolation, const kf_puzzle *puzzle,
                           double limit, kf_counterexample *call) {
    *call = (kf_counterexample){.puzzle = *puzzle,
                                .offsets = checker->offsets,
                                .first_key_size = puzzle->key.size,
                                .first_lock_size = puzzle->lock.size};
    if (!checker->trusts_shared) {
        isolation = KF_ISOLATED;
    }
    if (has_broken_a_limit(checker)) {
        // Each further hang is waited for once, and briefly.
        isolation = KF_ISOLATED;
        limit = fmin(limit, kf_checker_short_limit(checker, puzzle));
    }
    ask(checker, isolation, limit, call);
    bool is_new_note = !checker->result->no_hole && earns_no_hole_note(call);
    if (isolation == KF_SHARED && !checker->over && (kf_is_fault(call->verdict) || is_new_note)) {
        ask_again_alone(checker, limit, call);
    }
    if (kf_is_fault(call->verdict) && !checker->over) {
        record_failure(checker, call);
    }
    if (earns_no_hole_note(call)) {
        checker->result->no_hole = true;
    }
    return call->verdict;
}

void kf_add_sample(kf_checker *checker, const kf_counterexample *call) {
    // A large one is slow to study.
    enum { LARGE = 9, MOST_LARGE = 400 };
    bool was_judged = call->verdict == KF_CHECK_PASS || kf_is_fault(call->verdict);
    if (!was_judged || !kf_has_holes(&call->puzzle) || checker->sample_count == KF_MOST_SAMPLES) {
        return;
    }
    if (call->puzzle.lock.size >= LARGE) {
        if (checker->large_sample_count == MOST_LARGE) {
            return;
        }
        checker->large_sample_count++;
    }
    checker->samples[checker->sample_count++] = (kf_sample){call->puzzle, call->reply.kind};
}

kf_check_verdict kf_triage_counted(kf_checker *checker, kf_isolation isolation,
                                   const kf_puzzle *puzzle, double limit, kf_counterexample *call) {
    if (kf_triage(checker, isolation, puzzle, limit, call) != KF_CHECK_SKIPPED) {
        checker->result->tried++;
        if (isolation == KF_ISOLATED || !checker->trusts_shared) {
            checker->tried_isolated++;
        }
    }
    // Most of the room is left for the samples that the hints draw for themselves.
    int room = call->puzzle.lock.size > 6 ? KF_MOST_SAMPLES / 3 : KF_MOST_SAMPLES / 6;
    if (checker->sample_count < room) {
        kf_add_sample(checker, call);
    }
    return call->verdict;
}
