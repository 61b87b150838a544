#include "exam.h"

#include "generate.h"
#include "reference.h"

#include <math.h>

kf_check_verdict kf_exam_ask(kf_exam *exam, kf_server *server, const kf_puzzle *puzzle,
                             double limit, kf_reply *reply) {
    static const kf_check_verdict verdicts[] = {
        [KF_SAID_FALSE] = KF_CHECK_WRONG,  [KF_SAID_TRUE] = KF_CHECK_WRONG,
        [KF_SAID_OTHER] = KF_CHECK_WRONG,  [KF_DIED] = KF_CHECK_CRASH,
        [KF_USED_MEMORY] = KF_CHECK_CRASH, [KF_USED_TIME] = KF_CHECK_TIMEOUT,
        [KF_CANNOT_RUN] = KF_CHECK_ERROR,  [KF_WAS_INTERRUPTED] = KF_CHECK_INTERRUPTED,
    };
    *reply = kf_server_ask(server, puzzle, limit);
    if (reply->kind != KF_USED_TIME && server != &exam->fresh) {
        double *slowest = &exam->slowest[puzzle->lock.size];
        *slowest = fmax(*slowest, reply->seconds);
    }
    kf_reply_kind right = kf_reference(&puzzle->key, &puzzle->lock) ? KF_SAID_TRUE : KF_SAID_FALSE;
    return reply->kind == right ? KF_CHECK_PASS : verdicts[reply->kind];
}

double kf_longest_call(const kf_check_options *options) {
    return options->timeout > 0 ? options->timeout : 60;
}

double kf_longest_load(const kf_check_options *options) {
    return options->timeout > 0 ? fmax(5, options->timeout) : 10;
}

double kf_exam_scaled(const kf_exam *exam, int known_size, int size) {
    // The usual solution tries N² placements, at N² cells each.
    return exam->slowest[known_size] * pow((double)size / known_size, 4);
}

static double expected_seconds(const kf_exam *exam, int size) {
    int known = size;
    while (known > KF_MIN_SIZE && exam->slowest[known] == 0) {
        known--;
    }
    return kf_exam_scaled(exam, known, size);
}

double kf_exam_limit(const kf_exam *exam, const kf_puzzle *puzzle) {
    if (exam->options->timeout > 0) {
        return exam->options->timeout;
    }
    // Slow is not endless: the judge accepts Python that copies a whole board for each placement.
    // Such a pace shows on the named 5×5 case, even if every call at this size has ended early.
    int size = puzzle->lock.size;
    double expected = fmax(expected_seconds(exam, size), kf_exam_scaled(exam, 5, size));
    return fmin(fmax(fmax(3, size / 2.0), 10 * expected), kf_longest_call(exam->options));
}

double kf_exam_patience(const kf_exam *exam, const kf_puzzle *puzzle) {
    double expected = expected_seconds(exam, puzzle->lock.size);
    return fmin(fmax(0.2, 5 * expected), kf_exam_limit(exam, puzzle));
}

kf_check_verdict kf_exam_try(kf_exam *exam, const kf_puzzle *puzzle) {
    kf_reply reply;
    double limit = kf_exam_patience(exam, puzzle);
    if (exam->trusts_shared &&
        kf_exam_ask(exam, &exam->shared, puzzle, limit, &reply) == KF_CHECK_PASS) {
        return KF_CHECK_PASS;
    }
    return kf_exam_ask(exam, &exam->isolated, puzzle, limit, &reply);
}

kf_puzzle kf_exam_puzzle(kf_random *random, int lock_size) {
    int key_size = kf_percent(random, 30) ? lock_size : kf_between(random, KF_MIN_SIZE, lock_size);
    return kf_generate_sized(random, key_size, lock_size).puzzle;
}

bool kf_has_holes(const kf_puzzle *puzzle) {
    return kf_grid_count(&puzzle->lock, KF_HOLE) > 0;
}
