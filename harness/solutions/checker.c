#include "checker.h"

#include "generate.h"
#include "reference.h"

#include <math.h>

// With the default search this leaves 7 s of a minute for starting and cleaning up.
#define SECONDS_BESIDE_SEARCH 45.0

// A call that is cut off is put down to slowness if it was expected to take this much of its limit.
#define EXPLAINED_SHARE (1.0 / 3)

double kf_longest_call(const kf_check_options *options) {
    return options->timeout > 0 ? options->timeout : KF_JUDGE_SECONDS;
}

double kf_longest_load(const kf_check_options *options) {
    return options->timeout > 0 ? fmax(5, options->timeout) : KF_JUDGE_SECONDS;
}

kf_checker *kf_checker_open(const kf_solution *solution, const kf_check_options *options) {
    kf_checker *checker = kf_allocate(1, sizeof *checker);
    checker->options = options;
    checker->solution = solution;
    checker->result = kf_allocate(1, sizeof *checker->result);
    checker->trusts_shared = true;
    checker->optimised_share = 1;
    checker->deadline = kf_now() + options->seconds + 6 * options->timeout +
                        fmax(10, SECONDS_BESIDE_SEARCH - solution->build_seconds);
    for (kf_isolation isolation = 0; isolation < KF_ISOLATIONS; isolation++) {
        for (int build = 0; build < KF_SOLUTION_BUILDS; build++) {
            checker->servers[isolation][build] = (kf_server){
                .solution = solution,
                .isolation =
                    solution->is_command && isolation == KF_ISOLATED ? KF_FRESH : isolation,
                .load_limit = kf_longest_load(options),
                .optimised = build == KF_OPTIMISED_BUILD,
                .greeting = &checker->result->greeting};
        }
    }
    return checker;
}

void kf_checker_stop(kf_checker *checker, kf_isolation isolation) {
    for (int build = 0; build < KF_SOLUTION_BUILDS; build++) {
        kf_server_stop(&checker->servers[isolation][build]);
    }
}

bool kf_has_holes(const kf_puzzle *puzzle) {
    return kf_grid_count(&puzzle->lock, KF_HOLE) > 0;
}

bool kf_is_tolerated(const kf_puzzle *puzzle, const kf_reply *reply) {
    const kf_grid *key = &puzzle->key;
    int last = key->size - 1;
    return reply->kind == KF_SAID_FALSE && !reply->optimised && !kf_has_holes(puzzle) &&
           key->cell[0][0] && key->cell[0][last] && key->cell[last][0] && key->cell[last][last];
}

// The reply is the sanitised build's, which explains more, unless only the other is at fault. Its
// time is the optimised build's, which is nearer to the judge's.
static kf_reply ask_builds(kf_checker *checker, kf_server *servers, const kf_puzzle *puzzle,
                           double limit, kf_reply_kind right) {
    kf_reply reply = kf_server_ask(&servers[KF_CHECKED_BUILD], puzzle, checker->addresses, limit);
    checker->last_seconds = reply.seconds;
    if (checker->solution->optimised.count && kf_is_answer(reply.kind)) {
        kf_reply second = kf_server_ask(&servers[KF_OPTIMISED_BUILD], puzzle, checker->addresses,
                                        fmin(limit, fmax(1, kf_time_left(checker))));
        reply.seconds = second.seconds;
        if (second.kind != reply.kind && second.kind != right &&
            (reply.kind == right || kf_is_tolerated(puzzle, &reply))) {
            reply = second;
            reply.optimised = true;
        }
    }
    return reply;
}

static kf_check_verdict verdict_on_cut_off(kf_checker *checker, int size, double limit,
                                           bool shortened) {
    double expected = kf_pace_expected(&checker->pace, size);
    if (expected < EXPLAINED_SHARE * limit) {
        return shortened ? KF_CHECK_SKIPPED : KF_CHECK_TIMEOUT;
    }
    checker->result->slow |= limit >= kf_checker_slow_limit(checker) &&
                             expected * checker->optimised_share >= EXPLAINED_SHARE * limit;
    return KF_CHECK_SKIPPED;
}

// Isolating a call may cost far more than the call, but that cost does not grow with the lock.
static void note_time(kf_checker *checker, kf_isolation isolation, int size) {
    if (isolation == (checker->trusts_shared ? KF_SHARED : KF_ISOLATED)) {
        kf_pace_add(&checker->pace, size, checker->last_seconds);
    } else if (isolation == KF_ISOLATED && size == KF_MIN_SIZE) {
        checker->isolation_seconds = checker->last_seconds;
    }
    checker->result->largest_answered = kf_max(checker->result->largest_answered, size);
}

void kf_checker_end(kf_checker *checker, kf_check_verdict verdict, const kf_puzzle *puzzle,
                    const kf_reply *reply) {
    kf_check_result *result = checker->result;
    checker->over = true;
    result->verdict = verdict;
    if (verdict == KF_CHECK_ERROR) {
        result->error = reply->message;
    } else if (kf_is_fault(verdict)) {
        result->failures[result->failure_count++] =
            (kf_counterexample){.puzzle = *puzzle,
                                .verdict = verdict,
                                .reply = *reply,
                                .fully_shrunk = true,
                                .first_key_size = puzzle->key.size,
                                .first_lock_size = puzzle->lock.size};
    }
}

kf_check_verdict kf_checker_ask(kf_checker *checker, kf_isolation isolation,
                                const kf_puzzle *puzzle, double limit, kf_reply *reply) {
    static const kf_check_verdict verdicts[] = {
        [KF_SAID_FALSE] = KF_CHECK_WRONG,
        [KF_SAID_TRUE] = KF_CHECK_WRONG,
        [KF_SAID_OTHER] = KF_CHECK_WRONG,
        [KF_DIED] = KF_CHECK_CRASH,
        [KF_USED_MEMORY] = KF_CHECK_CRASH,
        [KF_USED_TIME] = KF_CHECK_TIMEOUT,
        [KF_USED_OUTPUT] = KF_CHECK_TIMEOUT,
        [KF_CANNOT_RUN] = KF_CHECK_ERROR,
        [KF_WAS_INTERRUPTED] = KF_CHECK_INTERRUPTED,
    };
    kf_server *servers = checker->servers[isolation];
    double left = kf_time_left(checker) - (servers->channel ? 0 : servers->load_seconds);
    if (left <= 0) {
        reply->kind = KF_USED_TIME;
        return KF_CHECK_SKIPPED;
    }
    int size = puzzle->lock.size;
    kf_reply_kind right = kf_reference(&puzzle->key, &puzzle->lock) ? KF_SAID_TRUE : KF_SAID_FALSE;
    *reply = ask_builds(checker, servers, puzzle, fmin(limit, left), right);
    kf_check_verdict verdict = reply->kind == right || kf_is_tolerated(puzzle, reply)
                                   ? KF_CHECK_PASS
                                   : verdicts[reply->kind];
    if (reply->while_loading || verdict == KF_CHECK_ERROR || verdict == KF_CHECK_INTERRUPTED) {
        kf_checker_end(checker, verdict, puzzle, reply);
        return verdict;
    }
    if (reply->kind == KF_USED_TIME) {
        verdict = verdict_on_cut_off(checker, size, fmin(limit, left), left < limit);
    } else if (kf_is_answer(reply->kind)) {
        note_time(checker, isolation, size);
    }
    if (reply->seconds > checker->result->slowest[size]) {
        checker->result->cut_off[size] = reply->kind == KF_USED_TIME;
    }
    checker->result->slowest[size] = fmax(checker->result->slowest[size], reply->seconds);
    checker->right_answers[size] += verdict == KF_CHECK_PASS;
    return verdict;
}

double kf_checker_slow_limit(const kf_checker *checker) {
    return fmin(kf_longest_call(checker->options), KF_JUDGE_SECONDS);
}

double kf_checker_limit(const kf_checker *checker, const kf_puzzle *puzzle) {
    if (checker->options->timeout > 0) {
        return checker->options->timeout;
    }
    int size = puzzle->lock.size;
    double expected = kf_pace_expected(&checker->pace, size);
    // A slow solution that misses an early fit shows it only after trying every placement.
    return fmin(fmax(fmax(3, size / 2.0), 5 * expected), fmax(KF_JUDGE_SECONDS, 1.5 * expected));
}

double kf_checker_short_limit(const kf_checker *checker, const kf_puzzle *puzzle) {
    double expected = kf_pace_expected(&checker->pace, puzzle->lock.size);
    return fmin(fmax(0.2, 5 * (expected + checker->isolation_seconds)),
                kf_checker_limit(checker, puzzle));
}

kf_puzzle kf_random_puzzle(kf_random *random, int lock_size) {
    int key_size = kf_percent(random, 30) ? lock_size : kf_between(random, KF_MIN_SIZE, lock_size);
    return kf_generate_sized(random, key_size, lock_size).puzzle;
}
