#include "check/checker.h"

#include "check/puzzles.h"
#include "reference/reference.h"

#include <math.h>

// With the default search this leaves 7 s of a minute for starting and cleaning up.
#define SECONDS_BESIDE_SEARCH 45.0
#define LEAST_SECONDS_BESIDE_SEARCH 10.0 // however much of that the compiler has taken
#define TIMEOUTS_WAITED_FOR 6            // the time that --timeout adds

// A call that is cut off is put down to slowness if it was expected to take this much of its limit.
#define EXPLAINED_SHARE (1.0 / 3)

// keyfit was stopped, if it missed this much of a call.
#define PAUSE_SECONDS 0.5

// On a simulated clock: what a new process is taken to cost, and how long one is really waited for.
#define SIMULATED_START_SECONDS 0.05
#define PATIENCE_SECONDS 120.0

kf_checker *kf_checker_open(const kf_solution *solution, const kf_check_options *options) {
    kf_checker *checker = g_new0(kf_checker, 1);
    checker->options = options;
    checker->solution = solution;
    checker->result = g_new0(kf_check_result, 1);
    checker->trusts_shared = true;
    checker->optimised_share = 1;
    bool simulated = options->simulated_seconds != NULL;
    double build_seconds = simulated ? 0 : solution->build_seconds;
    double other_stages = fmax(LEAST_SECONDS_BESIDE_SEARCH, SECONDS_BESIDE_SEARCH - build_seconds);
    checker->deadline = kf_checker_now(checker) + options->seconds + other_stages +
                        TIMEOUTS_WAITED_FOR * options->timeout;
    for (kf_isolation isolation = 0; isolation < KF_ISOLATIONS; isolation++) {
        // Only a new process can isolate a call of a command.
        bool needs_process = solution->is_command && isolation == KF_ISOLATED;
        for (int build = 0; build < KF_SOLUTION_BUILDS; build++) {
            checker->servers[isolation][build] =
                (kf_server){.solution = solution,
                            .isolation = needs_process ? KF_FRESH : isolation,
                            .load_limit = simulated ? PATIENCE_SECONDS : kf_longest_load(options),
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

bool kf_is_tolerated(const kf_puzzle *puzzle, const kf_reply *reply) {
    return reply->kind == KF_SAID_FALSE && !reply->optimised && kf_judge_overlooks(puzzle);
}

kf_reply kf_checker_call(kf_checker *checker, kf_server *server, const kf_puzzle *puzzle,
                         double limit) {
    if (!checker->options->simulated_seconds) {
        return kf_server_ask(server, puzzle, checker->offsets, limit);
    }
    if (!server->channel) {
        checker->simulated_now += SIMULATED_START_SECONDS;
    }
    double seconds = checker->options->simulated_seconds(puzzle);
    kf_reply reply = seconds > limit
                         ? kf_server_cut_off(server, limit)
                         : kf_server_ask(server, puzzle, checker->offsets, PATIENCE_SECONDS);
    server->load_seconds = SIMULATED_START_SECONDS;
    reply.seconds = fmin(seconds, limit);
    checker->simulated_now += reply.seconds;
    return reply;
}

// The reply is the sanitised build's, which explains more, unless only the other is at fault. Its
// time is the optimised build's, which is nearer to the judge's.
static kf_reply ask_builds(kf_checker *checker, kf_server *servers, const kf_puzzle *puzzle,
                           double limit, kf_reply_kind right) {
    kf_reply reply = kf_checker_call(checker, &servers[KF_CHECKED_BUILD], puzzle, limit);
    checker->last_seconds = reply.seconds;
    if (!checker->solution->optimised || !kf_is_answer(reply.kind)) {
        return reply;
    }
    kf_reply optimised = kf_checker_call(checker, &servers[KF_OPTIMISED_BUILD], puzzle,
                                         fmin(limit, fmax(1, kf_time_left(checker))));
    bool sanitised_passes = reply.kind == right || kf_is_tolerated(puzzle, &reply);
    if (sanitised_passes && optimised.kind != reply.kind && optimised.kind != right) {
        optimised.optimised = true;
        return optimised;
    }
    reply.seconds = optimised.seconds;
    return reply;
}

// A call is `shortened` if the check had less time left than the call's own limit.
static kf_check_verdict verdict_on_cut_off(kf_checker *checker, int size, double limit,
                                           bool shortened) {
    double expected = kf_pace_expected(&checker->pace, size);
    if (expected < EXPLAINED_SHARE * limit) {
        return shortened ? KF_CHECK_SKIPPED : KF_CHECK_TIMEOUT;
    }
    if (limit >= kf_checker_slow_limit(checker) &&
        expected * checker->optimised_share >= EXPLAINED_SHARE * limit) {
        checker->result->slow = true;
    }
    return KF_CHECK_SKIPPED;
}

// Isolating a call may cost far more than the call, but that cost does not grow with the lock.
static void note_time(kf_checker *checker, kf_isolation isolation, int size) {
    kf_isolation usual = checker->trusts_shared ? KF_SHARED : KF_ISOLATED;
    if (isolation == usual) {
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

static double seconds_unwatched(void) {
    return kf_now() - kf_watched_time();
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
    double left = kf_time_left(checker);
    if (!servers->channel) {
        left -= servers->load_seconds;
    }
    if (left <= 0) {
        *reply = (kf_reply){.kind = KF_USED_TIME};
        return KF_CHECK_SKIPPED;
    }
    int size = puzzle->lock.size;
    kf_reply_kind right = kf_reference(&puzzle->key, &puzzle->lock) ? KF_SAID_TRUE : KF_SAID_FALSE;
    double missed = seconds_unwatched();
    *reply = ask_builds(checker, servers, puzzle, fmin(limit, left), right);
    // The solution runs on while keyfit is stopped, so such a call's time is unknown.
    if (reply->kind == right && !checker->options->simulated_seconds &&
        seconds_unwatched() - missed > PAUSE_SECONDS) {
        *reply = ask_builds(checker, servers, puzzle, fmin(limit, left), right);
    }
    bool passes = reply->kind == right || kf_is_tolerated(puzzle, reply);
    kf_check_verdict verdict = passes ? KF_CHECK_PASS : verdicts[reply->kind];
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
        checker->result->slowest[size] = reply->seconds;
        checker->result->cut_off[size] = reply->kind == KF_USED_TIME;
    }
    if (passes) {
        checker->right_answers[size]++;
    }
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
    double usual = fmax(3, size / 2.0);
    // A slow solution that misses an early fit shows it only after trying every placement, so it
    // gets more than the judge's limit if it needs that.
    double most = fmax(KF_JUDGE_SECONDS, 1.5 * expected);
    return fmin(fmax(usual, 5 * expected), most);
}

double kf_checker_short_limit(const kf_checker *checker, const kf_puzzle *puzzle) {
    double expected = kf_pace_expected(&checker->pace, puzzle->lock.size);
    return fmin(fmax(0.2, 5 * (expected + checker->isolation_seconds)),
                kf_checker_limit(checker, puzzle));
}
