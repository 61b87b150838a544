// keyfit-timer: runs the timings of one job, once.
#include "call.h"
#include "random.h"
#include "shim.h"
#include "statistics.h"
#include "timer.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const double SECONDS_A_REPETITION = 0.002;
static const double SECONDS_A_TURN = 0.0003;
static const double SECONDS_A_PAIR = 0.02;
enum { MOST_REPETITIONS = 5, FEWEST_ROUNDS = 3, MOST_ROUNDS = 64 };

static kf_timer_job *job;
static kf_check_fn *checks[KF_MAX_BUILDS];
static const kf_puzzle *puzzles;
static const bool *answers;

// The timed loop, the same for every implementation. It verifies each answer, without a branch.
__attribute__((noinline, aligned(64))) static void pass(void *context) {
    const kf_timing *timing = context;
    kf_check_fn *check = checks[timing->who];
    const bool *answer = answers + timing->first;
    const kf_puzzle *end = puzzles + timing->first + timing->count;
    bool wrong = false;
    kf_enter(timing->who);
    for (const kf_puzzle *puzzle = puzzles + timing->first; puzzle < end; puzzle++) {
        wrong |= check(&puzzle->key, &puzzle->lock) != *answer++;
    }
    kf_leave(timing->who, (uint64_t)timing->count);
    if (wrong && !kf_own_pulse->is_floor[timing->who]) {
        kf_record_answer(true); // the runner finds out which
        _exit(KF_EXIT_WRONG);
    }
}

static int passes_in(double seconds, const kf_timing *timing) {
    return (int)fmin(seconds / (timing->cost * timing->count), 1e7);
}

// Caches and the branch predictor settle within a few passes; a slow pass hides them anyway.
static void warm_up(void *timing) {
    for (int left = kf_min(passes_in(SECONDS_A_REPETITION, timing), 4); left > 0; left--) {
        pass(timing);
    }
}

static void time_each(void) {
    static kf_benchmark benchmarks[KF_MAX_TIMINGS];
    int count = 0;
    for (kf_timing *timing = job->timings; timing < job->timings + job->timing_count; timing++) {
        if (checks[timing->who]) {
            benchmarks[count++] = (kf_benchmark){
                .before = warm_up,
                .iteration = pass,
                .context = timing,
                .iterations = kf_max(1, passes_in(SECONDS_A_REPETITION, timing)),
                .repetitions = kf_clamp(passes_in(0.1, timing), 1, MOST_REPETITIONS),
            };
        }
    }
    kf_run_benchmarks(benchmarks, count);
    for (int i = 0; i < count; i++) {
        kf_timing *timing = benchmarks[i].context;
        timing->nanoseconds = benchmarks[i].seconds * 1e9 / timing->count;
    }
}

static double take_turn(kf_timing *timing) {
    int passes = kf_max(1, passes_in(SECONDS_A_TURN, timing));
    if (passes > 1) {
        pass(timing);
    }
    double before = kf_now();
    for (int i = 0; i < passes; i++) {
        pass(timing);
    }
    return (kf_now() - before) * 1e9 / passes / timing->count;
}

// Turns this short see the same machine, and the median drops those that were interrupted. The
// second's time is set to the first's times that median ratio.
static void time_pair(kf_timing pair[2], kf_random *random) {
    double firsts[MOST_ROUNDS];
    double ratios[MOST_ROUNDS];
    int rounds = 0;
    warm_up(&pair[0]);
    warm_up(&pair[1]);
    double end = kf_now() + SECONDS_A_PAIR;
    for (; rounds < FEWEST_ROUNDS || (rounds < MOST_ROUNDS && kf_now() < end); rounds++) {
        double times[2];
        int leader = kf_below(random, 2);
        times[leader] = take_turn(&pair[leader]);
        times[!leader] = take_turn(&pair[!leader]);
        firsts[rounds] = times[0];
        ratios[rounds] = times[1] / times[0];
    }
    pair[0].nanoseconds = kf_median(firsts, rounds);
    pair[1].nanoseconds = pair[0].nanoseconds * kf_median(ratios, rounds);
}

// A private copy lands on other pages, and so in other cache sets, in every process.
static bool copy_puzzles(void) {
    size_t size = (size_t)job->puzzle_count * (sizeof(kf_puzzle) + 1);
    kf_puzzle *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) {
        return false;
    }
    puzzles = memcpy(copy, job->puzzles, size);
    answers = (const bool *)(copy + job->puzzle_count);
    return mprotect(copy, size, PROT_READ) == 0;
}

int main(void) {
    job = kf_attach();
    if (!copy_puzzles()) {
        return KF_EXIT_UNABLE;
    }
    kf_ready();
    for (int i = 0; i < kf_own_pulse->count; i++) {
        int who = (i + job->process + job->process / KF_LAYOUTS) % kf_own_pulse->count;
        checks[who] = kf_load(who);
    }
    if (job->in_pairs) {
        kf_random random = {(uint64_t)job->process};
        for (int i = 0; i < job->timing_count; i += 2) {
            time_pair(&job->timings[i], &random);
        }
    } else {
        time_each();
    }
    kf_finish();
    return KF_EXIT_OK;
}
