// Deciding what a failing reply means: a note, or a fault to shrink and confirm.
#include "checker.h"

static bool ends_search(kf_check_verdict verdict, const kf_reply *reply) {
    return verdict == KF_CHECK_ERROR || verdict == KF_CHECK_INTERRUPTED || reply->while_loading;
}

void kf_checker_conclude(kf_checker *checker, kf_check_verdict verdict, const kf_puzzle *puzzle,
                         const kf_reply *reply) {
    checker->over = true;
    checker->result.verdict = verdict;
    checker->result.puzzle = *puzzle;
    checker->result.reply = *reply;
    checker->result.addresses = checker->addresses;
}

static void note_state(kf_checker *checker) {
    checker->result.keeps_state = true;
    checker->result.tried = checker->tried_isolated;
    checker->trusts_shared = false;
    kf_checker_stop(checker, KF_SHARED);
}

static bool is_disputed(const kf_puzzle *puzzle, const kf_reply *reply) {
    return reply->kind == KF_SAID_FALSE && !kf_has_holes(puzzle) && !reply->optimised;
}

// Given a failure in the shared process, and the reply and verdict in isolation.
static bool shows_state(const kf_puzzle *puzzle, const kf_reply *shared, const kf_reply *isolated,
                        kf_check_verdict verdict) {
    // Neither memory that many calls leak between them, nor a call that is always slow, says
    // anything about an answer.
    if (shared->kind == KF_USED_MEMORY ||
        (shared->kind == KF_USED_TIME && 4 * isolated->seconds > shared->seconds)) {
        return false;
    }
    return verdict == KF_CHECK_PASS ||
           (is_disputed(puzzle, isolated) && !is_disputed(puzzle, shared));
}

static bool confirm(kf_checker *checker, const kf_puzzle *puzzle) {
    kf_reply reply;
    kf_check_verdict verdict =
        kf_checker_ask(checker, KF_FRESH, puzzle, kf_checker_limit(checker, puzzle), &reply);
    checker->result.confirmed = verdict != KF_CHECK_PASS && !is_disputed(puzzle, &reply);
    if (checker->result.confirmed) {
        kf_checker_conclude(checker, verdict, puzzle, &reply);
    }
    return checker->result.confirmed;
}

// A failure that every isolated call repeats, and no fresh process does, is of our own making.
static bool comes_from_isolation(kf_checker *checker, const kf_puzzle *puzzle) {
    kf_reply reply;
    double limit = kf_checker_limit(checker, puzzle);
    bool consistent = checker->servers[KF_ISOLATED][0].isolation == KF_ISOLATED;
    for (int i = 0; consistent && i < 4; i++) {
        consistent = kf_checker_ask(checker, KF_ISOLATED, puzzle, limit, &reply) != KF_CHECK_PASS &&
                     kf_checker_ask(checker, KF_FRESH, puzzle, limit, &reply) == KF_CHECK_PASS;
    }
    return consistent;
}

// The puzzle has failed in isolation.
static void shrink_and_confirm(kf_checker *checker, const kf_puzzle *puzzle,
                               kf_check_verdict verdict, const kf_reply *reply) {
    kf_addresses addresses = checker->addresses;
    kf_reply plain;
    checker->addresses = (kf_addresses){0};
    if (kf_has_odd_address(addresses) &&
        kf_checker_ask(checker, KF_ISOLATED, puzzle, kf_checker_limit(checker, puzzle), &plain) ==
            KF_CHECK_PASS) {
        checker->addresses = addresses;
    }
    bool trusted = checker->trusts_shared;
    checker->trusts_shared = trusted && kf_is_quick(verdict) && reply->kind != KF_USED_MEMORY &&
                             kf_checker_try(checker, puzzle) == verdict;
    kf_puzzle smallest = *puzzle;
    checker->result.first_found = *puzzle;
    checker->result.fully_shrunk = kf_checker_reduce(checker, &smallest, verdict);
    if (confirm(checker, &smallest)) {
        if (kf_is_quick(checker->result.verdict) && kf_has_holes(&smallest) &&
            !kf_has_odd_address(checker->addresses)) {
            kf_checker_hints(checker);
        }
        return;
    }
    checker->trusts_shared = trusted;
    checker->result.fully_shrunk = false;
    // A time limit that is passed only once may be the machine's doing.
    if ((!kf_puzzle_equal(&smallest, puzzle) && confirm(checker, puzzle)) ||
        verdict == KF_CHECK_TIMEOUT) {
        return;
    }
    if (comes_from_isolation(checker, puzzle)) {
        kf_checker_stop(checker, KF_ISOLATED);
        checker->servers[KF_ISOLATED][0].isolation = checker->servers[KF_ISOLATED][1].isolation =
            KF_FRESH;
    } else {
        kf_checker_conclude(checker, verdict, puzzle, reply); // a fault, though it comes and goes
    }
}

void kf_triage(kf_checker *checker, kf_isolation isolation, const kf_puzzle *puzzle) {
    if (checker->over || (checker->has_deferred && !kf_has_holes(puzzle))) {
        return;
    }
    kf_reply reply;
    kf_check_verdict verdict =
        kf_checker_ask(checker, isolation, puzzle, kf_checker_limit(checker, puzzle), &reply);
    checker->result.tried++;
    checker->tried_isolated += isolation == KF_ISOLATED;
    if (verdict == KF_CHECK_PASS || (checker->result.no_hole && is_disputed(puzzle, &reply))) {
        return;
    }
    if (isolation == KF_SHARED && !ends_search(verdict, &reply)) {
        kf_reply shared = reply;
        verdict =
            kf_checker_ask(checker, KF_ISOLATED, puzzle, kf_checker_limit(checker, puzzle), &reply);
        if (shows_state(puzzle, &shared, &reply, verdict)) {
            note_state(checker);
        }
    }
    if (verdict == KF_CHECK_PASS) {
        return;
    }
    if (ends_search(verdict, &reply)) {
        checker->result.first_found = *puzzle;
        kf_checker_conclude(checker, verdict, puzzle, &reply);
    } else if (is_disputed(puzzle, &reply)) {
        checker->result.no_hole = true;
    } else if (!kf_has_holes(puzzle)) {
        checker->has_deferred = true;
        checker->deferred = *puzzle;
        checker->deferred_addresses = checker->addresses;
    } else {
        shrink_and_confirm(checker, puzzle, verdict, &reply);
    }
}

void kf_triage_deferred(kf_checker *checker) {
    checker->addresses = checker->deferred_addresses;
    kf_reply reply;
    double limit = kf_checker_short_limit(checker, &checker->deferred);
    kf_check_verdict verdict =
        kf_checker_ask(checker, KF_ISOLATED, &checker->deferred, limit, &reply);
    if (verdict != KF_CHECK_PASS) {
        shrink_and_confirm(checker, &checker->deferred, verdict, &reply);
    } else {
        checker->result.first_found = checker->deferred;
        confirm(checker, &checker->deferred);
    }
}
