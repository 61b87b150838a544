#include "check/timing.h"

#include "base/array.h"
#include "check/puzzles.h"
#include "check/triage.h"

#include <math.h>

// Each takes the usual solution three to five times as long as the last.
static const int sizes[] = {3, 4, 6, 8, 11, 15, 20};

// 0 if it gives no right answer, since a wrong one may come early.
static double time_once(kf_checker *checker, kf_random *random, int key_size, int lock_size) {
    for (int tries = 0; tries < 3; tries++) {
        kf_puzzle puzzle = kf_costly_puzzle(random, key_size, lock_size);
        kf_counterexample call = {0};
        kf_triage_counted(checker, KF_SHARED, &puzzle, kf_checker_limit(checker, &puzzle), &call);
        if (call.verdict == KF_CHECK_PASS) {
            if (key_size == lock_size && checker->last_seconds > 0) {
                checker->optimised_share = fmin(1, call.reply.seconds / checker->last_seconds);
            }
            return checker->last_seconds;
        }
        if (call.verdict == KF_CHECK_CRASH || call.reply.seconds >= 0.1) {
            break; // another try would cost too much
        }
    }
    return 0;
}

// Only a time that is far above the noise is a safe start for a prediction.
static bool is_plainly_slow(const kf_checker *checker, double last_seconds) {
    double limit = kf_checker_slow_limit(checker);
    return last_seconds > limit / 16 &&
           kf_pace_predicted(&checker->pace, KF_MAX_SIZE) > 1.5 * limit;
}

static void time_size(kf_checker *checker, kf_random *random, int size, double affordable) {
    double expected = kf_pace_expected(&checker->pace, size);
    double seconds = time_once(checker, random, size, size);
    checker->pace.timed[size] = seconds;
    // A time that surprises, or condemns it, may be a stall or a runtime that is warming up.
    bool is_suspect = seconds > fmax(0.005, 1.5 * expected) || is_plainly_slow(checker, seconds);
    if (is_suspect && seconds < affordable / 3) {
        double again = time_once(checker, random, size, size);
        if (again > 0) {
            checker->pace.timed[size] = fmin(seconds, again);
        }
    }
}

// What a small key saves, on the largest lock that was timed at a second or less.
static void time_small_key(kf_checker *checker, kf_random *random) {
    kf_pace *pace = &checker->pace;
    for (int size = KF_MAX_SIZE; size > KF_MIN_SIZE; size--) {
        if (pace->timed[size] > 0 && pace->timed[size] <= 1) {
            pace->small_key_share =
                time_once(checker, random, KF_MIN_SIZE, size) / pace->timed[size];
            return;
        }
    }
}

void kf_time_sizes(kf_checker *checker, int from, int to) {
    const kf_pace *pace = &checker->pace;
    kf_random random = {(uint64_t)from};
    int largest_timed = 0;
    for (int i = 0; i < KF_COUNT(sizes) && sizes[i] <= to; i++) {
        int size = sizes[i];
        if (size >= from) {
            // A solution that is wrong already is not worth a long wait.
            double affordable = kf_fails_with_holes(checker) ? 1 : kf_time_left(checker) / 3;
            bool known_slow =
                largest_timed > KF_MIN_SIZE && is_plainly_slow(checker, pace->timed[largest_timed]);
            if (known_slow || kf_pace_expected(pace, size) > affordable) {
                break;
            }
            time_size(checker, &random, size, affordable);
        }
        if (pace->timed[size] > 0) {
            largest_timed = size;
        }
    }
    if (to == KF_MAX_SIZE && kf_pace_expected(pace, KF_MAX_SIZE) > 0.5) {
        time_small_key(checker, &random);
    }
}

static void find_hottest_lines(kf_checker *checker) {
    int size = KF_MIN_SIZE;
    while (size < KF_MAX_SIZE && kf_pace_expected(&checker->pace, size) < 0.3) {
        size++;
    }
    kf_random random = {1};
    kf_puzzle puzzle = kf_costly_puzzle(&random, size, size);
    kf_server server = checker->servers[KF_FRESH][KF_CHECKED_BUILD];
    server.profiles = true;
    if (kf_time_left(checker) > server.load_seconds + 1) {
        kf_reply reply = kf_checker_call(checker, &server, &puzzle, fmin(3, kf_time_left(checker)));
        if (reply.kind == KF_SAID_OTHER) {
            checker->result->hottest = reply.message;
        }
    }
}

void kf_judge_speed(kf_checker *checker) {
    const kf_pace *pace = &checker->pace;
    kf_check_result *result = checker->result;
    double limit = kf_checker_slow_limit(checker);
    double longest = 0;
    for (int size = KF_MIN_SIZE; size <= KF_MAX_SIZE; size++) {
        longest = fmax(longest, pace->timed[size]);
    }
    result->expected_at_largest = kf_pace_predicted(pace, KF_MAX_SIZE) * checker->optimised_share;
    if (longest > limit / 16 && result->expected_at_largest > limit) {
        result->slow = true;
    }
    if (result->slow) {
        result->expected_at_largest = fmax(result->expected_at_largest, limit);
        if (checker->solution->language && checker->solution->language->profiles) {
            find_hottest_lines(checker);
        }
    }
}
