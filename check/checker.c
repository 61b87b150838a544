#include "checker.h"

#include "generate.h"
#include "reference.h"

#include <math.h>

void kf_checker_stop(kf_checker *checker, kf_isolation isolation) {
    kf_server_stop(&checker->servers[isolation][0]);
    kf_server_stop(&checker->servers[isolation][1]);
}

kf_check_verdict kf_checker_ask(kf_checker *checker, kf_isolation isolation,
                                const kf_puzzle *puzzle, double limit, kf_reply *reply) {
    static const kf_check_verdict verdicts[] = {
        [KF_SAID_FALSE] = KF_CHECK_WRONG,  [KF_SAID_TRUE] = KF_CHECK_WRONG,
        [KF_SAID_OTHER] = KF_CHECK_WRONG,  [KF_DIED] = KF_CHECK_CRASH,
        [KF_USED_MEMORY] = KF_CHECK_CRASH, [KF_USED_TIME] = KF_CHECK_TIMEOUT,
        [KF_CANNOT_RUN] = KF_CHECK_ERROR,  [KF_WAS_INTERRUPTED] = KF_CHECK_INTERRUPTED,
    };
    kf_reply_kind right = kf_reference(&puzzle->key, &puzzle->lock) ? KF_SAID_TRUE : KF_SAID_FALSE;
    *reply = kf_server_ask(&checker->servers[isolation][0], puzzle, checker->addresses, limit);
    if (checker->solution->optimised.count && kf_is_answer(reply->kind)) {
        kf_reply second =
            kf_server_ask(&checker->servers[isolation][1], puzzle, checker->addresses, limit);
        second.optimised = true;
        *reply = reply->kind == right && second.kind != right ? second : *reply;
    }
    if (reply->kind != KF_USED_TIME && isolation != KF_FRESH) {
        double *slowest = &checker->slowest[puzzle->lock.size];
        *slowest = fmax(*slowest, reply->seconds);
    }
    return reply->kind == right ? KF_CHECK_PASS : verdicts[reply->kind];
}

double kf_longest_call(const kf_check_options *options) {
    return options->timeout > 0 ? options->timeout : 60;
}

double kf_longest_load(const kf_check_options *options) {
    return options->timeout > 0 ? fmax(5, options->timeout) : 10;
}

double kf_checker_scaled(const kf_checker *checker, int known_size, int size) {
    // The usual solution tries N² placements, at N² cells each.
    return checker->slowest[known_size] * pow((double)size / known_size, 4);
}

static double expected_seconds(const kf_checker *checker, int size) {
    int known = size;
    while (known > KF_MIN_SIZE && checker->slowest[known] == 0) {
        known--;
    }
    return kf_checker_scaled(checker, known, size);
}

double kf_checker_limit(const kf_checker *checker, const kf_puzzle *puzzle) {
    if (checker->options->timeout > 0) {
        return checker->options->timeout;
    }
    // Slow is not endless: the judge accepts Python that copies a whole board for each placement.
    // Such a pace shows on the named 5×5 case, even if every call at this size has ended early.
    int size = puzzle->lock.size;
    double expected = fmax(expected_seconds(checker, size), kf_checker_scaled(checker, 5, size));
    return fmin(fmax(fmax(3, size / 2.0), 10 * expected), kf_longest_call(checker->options));
}

double kf_checker_short_limit(const kf_checker *checker, const kf_puzzle *puzzle) {
    double expected = expected_seconds(checker, puzzle->lock.size);
    return fmin(fmax(0.2, 5 * expected), kf_checker_limit(checker, puzzle));
}

kf_check_verdict kf_checker_try(kf_checker *checker, const kf_puzzle *puzzle) {
    kf_reply reply;
    double limit = kf_checker_short_limit(checker, puzzle);
    if (checker->trusts_shared &&
        kf_checker_ask(checker, KF_SHARED, puzzle, limit, &reply) == KF_CHECK_PASS) {
        return KF_CHECK_PASS;
    }
    return kf_checker_ask(checker, KF_ISOLATED, puzzle, limit, &reply);
}

kf_puzzle kf_random_puzzle(kf_random *random, int lock_size) {
    int key_size = kf_percent(random, 30) ? lock_size : kf_between(random, KF_MIN_SIZE, lock_size);
    return kf_generate_sized(random, key_size, lock_size).puzzle;
}

bool kf_has_holes(const kf_puzzle *puzzle) {
    return kf_grid_count(&puzzle->lock, KF_HOLE) > 0;
}
