// Timing a solution on growing puzzles, so that a slow one is known before it is waited for.
#include "checker.h"

#include "family.h"
#include "reference.h"

#include <math.h>

// Each takes the usual solution three to five times as long as the last.
static const int sizes[] = {3, 4, 6, 8, 11, 15, 20};

// It does not open, yet no count or bounding box says so: every placement has to be tried.
static kf_puzzle costly_puzzle(kf_random *random, int key_size, int lock_size) {
    for (;;) {
        kf_puzzle puzzle = {.key = kf_random_grid(random, key_size, 500)};
        int slide = lock_size - key_size + key_size / 4;
        puzzle.lock = kf_cut(&puzzle.key, lock_size, (kf_placement){0, slide, slide});
        puzzle.lock.cell[lock_size - 1][lock_size - 1] ^= 1;
        if (!kf_reference(&puzzle.key, &puzzle.lock)) {
            return puzzle;
        }
    }
}

// 0 if it gives no right answer, since a wrong one may come early.
static double time_once(kf_checker *checker, kf_random *random, int key_size, int lock_size) {
    kf_counterexample call = {0};
    for (int tries = 0; tries < 3 && call.verdict != KF_CHECK_CRASH && call.reply.seconds < 0.1;
         tries++) {
        kf_puzzle puzzle = costly_puzzle(random, key_size, lock_size);
        if (kf_triage_counted(checker, KF_SHARED, &puzzle, kf_checker_limit(checker, &puzzle),
                              &call) == KF_CHECK_PASS) {
            if (key_size == lock_size && checker->last_seconds > 0) {
                checker->optimised_share = fmin(1, call.reply.seconds / checker->last_seconds);
            }
            return checker->last_seconds;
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

void kf_time_sizes(kf_checker *checker, int from, int to) {
    kf_pace *pace = &checker->pace;
    kf_random random = {(uint64_t)from};
    int top = 0;
    for (int i = 0; i < KF_COUNT(sizes) && sizes[i] <= to; i++) {
        int size = sizes[i];
        // A solution that is wrong already is not worth a long wait.
        double affordable = kf_fails_with_holes(checker) ? 1 : kf_time_left(checker) / 3;
        if (size >= from) {
            if ((top > KF_MIN_SIZE && is_plainly_slow(checker, pace->timed[top])) ||
                kf_pace_expected(pace, size) > affordable) {
                break;
            }
            double expected = kf_pace_expected(pace, size);
            pace->timed[size] = time_once(checker, &random, size, size);
            // A time that surprises, or condemns it, may be a stall or a runtime that is warming
            // up.
            if ((pace->timed[size] > fmax(0.005, 1.5 * expected) ||
                 is_plainly_slow(checker, pace->timed[size])) &&
                pace->timed[size] < affordable / 3) {
                double again = time_once(checker, &random, size, size);
                pace->timed[size] = again > 0 ? fmin(pace->timed[size], again) : pace->timed[size];
            }
        }
        top = pace->timed[size] > 0 ? size : top;
    }
    if (to == KF_MAX_SIZE && kf_pace_expected(pace, KF_MAX_SIZE) > 0.5) {
        while (top > KF_MIN_SIZE && (pace->timed[top] == 0 || pace->timed[top] > 1)) {
            top--;
        }
        if (top > KF_MIN_SIZE) {
            pace->small_key_share =
                time_once(checker, &random, KF_MIN_SIZE, top) / pace->timed[top];
        }
    }
}

static void find_hottest_lines(kf_checker *checker) {
    int size = KF_MIN_SIZE;
    while (size < KF_MAX_SIZE && kf_pace_expected(&checker->pace, size) < 0.3) {
        size++;
    }
    kf_random random = {1};
    kf_puzzle puzzle = costly_puzzle(&random, size, size);
    kf_server server = checker->servers[KF_FRESH][KF_CHECKED_BUILD];
    server.profiles = true;
    if (kf_time_left(checker) > server.load_seconds + 1) {
        kf_reply reply =
            kf_server_ask(&server, &puzzle, (kf_addresses){0}, fmin(3, kf_time_left(checker)));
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
    result->slow |= longest > limit / 16 && result->expected_at_largest > limit;
    result->expected_at_largest = fmax(result->expected_at_largest, result->slow ? limit : 0);
    if (result->slow && checker->solution->language && checker->solution->language->profiles) {
        find_hottest_lines(checker);
    }
}
