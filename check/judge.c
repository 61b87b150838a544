// Deciding what a failing reply means: a note, or a fault to shrink and confirm.
#include "exam.h"

static bool ends_search(kf_check_verdict verdict, const kf_reply *reply) {
    return verdict >= KF_CHECK_ERROR || reply->while_loading;
}

void kf_exam_conclude(kf_exam *exam, kf_check_verdict verdict, const kf_puzzle *puzzle,
                      const kf_reply *reply) {
    exam->over = true;
    exam->result.verdict = verdict;
    exam->result.puzzle = *puzzle;
    exam->result.reply = *reply;
}

static void note_state(kf_exam *exam) {
    exam->result.keeps_state = true;
    exam->result.tried = exam->tried_isolated;
    exam->trusts_shared = false;
    kf_server_stop(&exam->shared);
}

static bool is_disputed(const kf_puzzle *puzzle, const kf_reply *reply) {
    return reply->kind == KF_SAID_FALSE && !kf_has_holes(puzzle);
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

static bool confirm(kf_exam *exam, const kf_puzzle *puzzle) {
    kf_reply reply;
    kf_check_verdict verdict =
        kf_exam_ask(exam, &exam->fresh, puzzle, kf_exam_limit(exam, puzzle), &reply);
    exam->result.confirmed = verdict != KF_CHECK_PASS && !is_disputed(puzzle, &reply);
    if (exam->result.confirmed) {
        kf_exam_conclude(exam, verdict, puzzle, &reply);
    }
    return exam->result.confirmed;
}

// A failure that every isolated call repeats, and no fresh process does, is of our own making.
static bool comes_from_isolation(kf_exam *exam, const kf_puzzle *puzzle) {
    kf_reply reply;
    double limit = kf_exam_limit(exam, puzzle);
    bool consistent = exam->isolated.isolation == KF_ISOLATED;
    for (int i = 0; consistent && i < 4; i++) {
        consistent = kf_exam_ask(exam, &exam->isolated, puzzle, limit, &reply) != KF_CHECK_PASS &&
                     kf_exam_ask(exam, &exam->fresh, puzzle, limit, &reply) == KF_CHECK_PASS;
    }
    return consistent;
}

// The puzzle has failed in isolation.
static void pursue(kf_exam *exam, const kf_puzzle *puzzle, kf_check_verdict verdict,
                   const kf_reply *reply) {
    bool trusted = exam->trusts_shared;
    exam->trusts_shared = trusted && reply->kind <= KF_DIED && kf_exam_try(exam, puzzle) == verdict;
    kf_puzzle smallest = *puzzle;
    exam->result.first_found = *puzzle;
    exam->result.fully_shrunk = kf_exam_reduce(exam, &smallest, verdict);
    if (confirm(exam, &smallest)) {
        if (exam->result.verdict < KF_CHECK_TIMEOUT && kf_has_holes(&smallest)) {
            kf_exam_hints(exam);
        }
        return;
    }
    exam->trusts_shared = trusted;
    exam->result.fully_shrunk = false;
    // A time limit that is passed only once may be the machine's doing.
    if ((!kf_puzzle_equal(&smallest, puzzle) && confirm(exam, puzzle)) ||
        verdict == KF_CHECK_TIMEOUT) {
        return;
    }
    if (comes_from_isolation(exam, puzzle)) {
        kf_server_stop(&exam->isolated);
        exam->isolated.isolation = KF_FRESH;
    } else {
        kf_exam_conclude(exam, verdict, puzzle, reply); // a fault, though it comes and goes
    }
}

void kf_exam_judge(kf_exam *exam, kf_server *server, const kf_puzzle *puzzle) {
    if (exam->over || (exam->has_deferred && !kf_has_holes(puzzle))) {
        return;
    }
    kf_reply reply;
    kf_check_verdict verdict =
        kf_exam_ask(exam, server, puzzle, kf_exam_limit(exam, puzzle), &reply);
    exam->result.tried++;
    exam->tried_isolated += server == &exam->isolated;
    if (verdict == KF_CHECK_PASS || (exam->result.no_hole && is_disputed(puzzle, &reply))) {
        return;
    }
    if (server == &exam->shared && !ends_search(verdict, &reply)) {
        kf_reply shared = reply;
        verdict = kf_exam_ask(exam, &exam->isolated, puzzle, kf_exam_limit(exam, puzzle), &reply);
        if (shows_state(puzzle, &shared, &reply, verdict)) {
            note_state(exam);
        }
    }
    if (verdict == KF_CHECK_PASS) {
        return;
    }
    if (ends_search(verdict, &reply)) {
        exam->result.first_found = *puzzle;
        kf_exam_conclude(exam, verdict, puzzle, &reply);
    } else if (is_disputed(puzzle, &reply)) {
        exam->result.no_hole = true;
    } else if (!kf_has_holes(puzzle)) {
        exam->has_deferred = true;
        exam->deferred = *puzzle;
    } else {
        pursue(exam, puzzle, verdict, &reply);
    }
}

void kf_exam_judge_deferred(kf_exam *exam) {
    kf_reply reply;
    double limit = kf_exam_patience(exam, &exam->deferred);
    kf_check_verdict verdict = kf_exam_ask(exam, &exam->isolated, &exam->deferred, limit, &reply);
    if (verdict != KF_CHECK_PASS) {
        pursue(exam, &exam->deferred, verdict, &reply);
    } else {
        exam->result.first_found = exam->deferred;
        confirm(exam, &exam->deferred);
    }
}
