// keyfit-timer: takes the turns of one job, in order.
//
// The pool is a ring that holds the puzzles of the coming turns. Once a turn is over, and outside
// the clock, its slots get the puzzles that are due a whole ring later:
//
//   | refilled | refilled | THIS TURN | next turn | the one after | … |
//
// So every puzzle is new to its build, and yet as warm in the caches as one that is met again and
// again in a pool of that size.
#include "call.h"
#include "shim.h"
#include "statistics.h"
#include "timer_job.h"
#include "yardstick.h"

#include <dlfcn.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum { CACHE_LINE = 64, FIRST_PASSES = 96, LATER_PASSES = 16, MOST_MOVES = 2 };

static kf_timer_job *job;
static kf_check_fn *checks[KF_MAX_BUILDS];
static double clock_cost_ns;
static bool has_set_up[KF_MAX_BUILDS];

static struct {
    kf_puzzle *puzzles;
    bool *answers;
    int to_time, to_fill; // slots
    int turn, index;      // of the next puzzle to fill a slot with
} pool;

static int next_turn;
static float last_reading;

// Past the last turn it starts again, so that the end of a job is timed like the rest.
static void refill(int count) {
    while (count > 0) {
        const kf_turn *turn = &job->turns[pool.turn];
        const kf_packed *packed = kf_puzzle_of_turn(job, turn, pool.index);
        const kf_packed *stream_end = kf_puzzles_in(job) + turn->start + turn->length;
        int run = kf_min(kf_min(count, turn->count - pool.index),
                         kf_min(job->pool - pool.to_fill, (int)(stream_end - packed)));
        for (int i = 0; i < run; i++) {
            kf_unpack(&packed[i], &pool.puzzles[pool.to_fill + i]);
            pool.answers[pool.to_fill + i] = packed[i].opens;
        }
        count -= run;
        pool.to_fill = (pool.to_fill + run) % job->pool;
        pool.index = (pool.index + run) % turn->count;
        pool.turn = (pool.turn + (pool.index == 0)) % job->turn_count;
    }
}

// Memory that is new, or has lain idle, settles into the last cache only after many passes. A very
// large pool never does, and gets few.
static void warm_the_pool(int passes) {
    size_t size = (size_t)job->pool * sizeof(kf_puzzle);
    for (int left = kf_min(passes, passes * 4096 / job->pool); left > 0; left--) {
        for (size_t at = 0; at < size; at += CACHE_LINE) {
            (void)((const volatile char *)pool.puzzles)[at];
        }
    }
}

// While this core is crowded, tries a few others. The scheduler is left free to move it again.
static void seek_a_quiet_core(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2) {
        return;
    }
    for (int moves = 0; moves < MOST_MOVES; moves++) {
        kf_read_yardstick(); // the first reading on a core finds its caches cold
        if (kf_read_yardstick() <= job->quiet_limit) {
            return;
        }
        cpu_set_t others = allowed;
        CPU_CLR((size_t)kf_max(sched_getcpu(), 0), &others);
        sched_setaffinity(0, sizeof others, &others);
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
}

// The timed loop, the same for every build. It verifies each answer, without a branch: bit 0 of
// the result is set by a wrong `true`, and bit 1 by a wrong `false`.
__attribute__((noinline, aligned(64))) static unsigned call_on(kf_check_fn *check, int first,
                                                               int count) {
    const kf_puzzle *puzzles = pool.puzzles + first;
    const bool *answers = pool.answers + first;
    unsigned wrong = 0;
    for (int i = 0; i < count; i++) {
        wrong |= (unsigned)(check(&puzzles[i].key, &puzzles[i].lock) != answers[i]) << answers[i];
    }
    return wrong;
}

static double time_calls(int who, int count) {
    int before_wrap = kf_min(count, job->pool - pool.to_time);
    kf_enter(who);
    int64_t start = kf_clock_ns();
    unsigned wrong = call_on(checks[who], pool.to_time, before_wrap);
    if (count > before_wrap) {
        wrong |= call_on(checks[who], 0, count - before_wrap);
    }
    int64_t end = kf_clock_ns();
    kf_leave(who, (uint64_t)count);
    if (wrong && !kf_own_pulse->is_floor[who]) {
        kf_record_answer(wrong & 1);
        _exit(KF_EXIT_WRONG);
    }
    return fmax((double)(end - start) - clock_cost_ns, 1);
}

// A very long turn is taken again. If it is long again, its puzzles are slow. If not, the build was
// setting something up, which outside its warm-ups it may do once: what recurs is a cost per
// puzzle.
static double time_turn(kf_turn *turn) {
    turn->begun = true;
    double ns = time_calls(turn->who, turn->count);
    if (ns > turn->suspect_ns && (turn->round < 0 || !has_set_up[turn->who])) {
        turn->taken_twice = true;
        double again = time_calls(turn->who, turn->count);
        if (again < ns / 4) {
            turn->setup_ns = (float)(ns - again);
            has_set_up[turn->who] |= turn->round >= 0;
            return again;
        }
    }
    return ns;
}

// Returns its seconds.
static double take_next_turn(void) {
    kf_turn *turn = &job->turns[next_turn++];
    if (turn->opens_block) {
        seek_a_quiet_core();
        warm_the_pool(turn == job->turns ? FIRST_PASSES : LATER_PASSES);
        last_reading = kf_read_yardstick();
    }
    double ns = checks[turn->who] ? time_turn(turn) : 1;
    pool.to_time = (pool.to_time + turn->count) % job->pool;
    refill(turn->count);
    float before = last_reading;
    last_reading = kf_read_yardstick();
    turn->crowding = fmaxf(before, last_reading);
    return ns / 1e9;
}

static void take_turns(void) {
    double *seconds = kf_allocate((size_t)job->turn_count, sizeof *seconds);
    int *lengths = kf_allocate((size_t)job->turn_count, sizeof *lengths);
    int runs = 0; // of turns of one series
    for (int i = 0; i < job->turn_count; i++) {
        runs += i == 0 || job->turns[i].series != job->turns[i - 1].series;
        lengths[runs - 1]++;
    }
    if (job->by_google_benchmark &&
        kf_run_benchmarks(take_next_turn, lengths, runs, seconds) != job->turn_count) {
        kf_own_pulse->seen.trouble = kf_format("Google Benchmark left out some repetitions");
        _exit(KF_EXIT_UNABLE);
    }
    for (int i = 0; i < job->turn_count; i++) {
        job->turns[i].ns =
            (float)(1e9 * (job->by_google_benchmark ? seconds[i] : take_next_turn()));
    }
    free(lengths);
    free(seconds);
}

static double cost_of_the_clock(void) {
    double costs[31];
    for (int i = 0; i < KF_COUNT(costs); i++) {
        int64_t start = kf_clock_ns();
        costs[i] = (double)(kf_clock_ns() - start);
    }
    return kf_median(costs, KF_COUNT(costs));
}

static void ask_what_it_picks(int who) {
    void *plugin = dlopen(kf_own_pulse->files[who].path.text, RTLD_NOW | RTLD_NOLOAD);
    union {
        void *object;
        const char *(*function)(void);
    } name = {plugin ? dlsym(plugin, "kf_opens_name") : NULL};
    if (name.object && dlsym(plugin, "kf_opens") == dlsym(plugin, kf_own_pulse->files[who].entry)) {
        kf_enter(who);
        snprintf(job->picked[who], sizeof job->picked[who], "%s", name.function());
        kf_leave(who, 0);
    }
}

// In an order that changes with the process, since it decides the addresses.
static void load_builds(void) {
    int count = kf_own_pulse->count;
    for (int i = 0; i < count; i++) {
        int who = (i + job->process + job->process / KF_LAYOUTS) % count;
        int64_t start = kf_clock_ns();
        checks[who] = kf_load(who);
        job->load_ns[who] = (double)(kf_clock_ns() - start);
        if (checks[who]) {
            ask_what_it_picks(who);
        }
    }
}

int main(void) {
    job = kf_attach();
    size_t size = (size_t)job->pool * sizeof(kf_puzzle);
    pool.puzzles = kf_allocate(size + CACHE_LINE, 1);
    pool.puzzles = (kf_puzzle *)((char *)pool.puzzles + -(uintptr_t)pool.puzzles % CACHE_LINE);
    pool.answers = kf_allocate((size_t)job->pool, sizeof(bool));
    refill(job->turn_count ? job->pool : 0);
    kf_ready();
    load_builds();
    clock_cost_ns = cost_of_the_clock();
    take_turns();
    kf_finish();
    return KF_EXIT_OK;
}
