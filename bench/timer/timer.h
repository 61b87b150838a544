// Runs builds in turns, each in a fresh process of its own. One process for each build is a set.
// plan.h decides what the turns are, and docs/method.md explains the terms.
#ifndef KF_TIMER_H
#define KF_TIMER_H

#include "bench/timer/cores.h"
#include "bench/timer/crowding.h"
#include "bench/timer/job.h"
#include "bench/timer/stream.h"
#include "runner/pool.h"

// The sets of a group make the very same calls, each with another layout of the builds.
enum { KF_GROUP = KF_LAYOUTS, KF_MOST_ROUNDS = 64 };

// The turns of one build on one stream.
typedef struct {
    int who;
    kf_series_kind kind;
    kf_stream *stream, *warm_up;
    int only; // if not 0, the stream's puzzle number `only` is repeated, counting from 1
    int offset, warm_offset; // puzzles of each stream that come before its own
    int batch, warm_calls, calls, rounds;
    // If not 0, turns come two in a row, and the second has this many calls to warm up.
    int long_warm_calls;
    bool settles;  // its one turn only brings the build to its steady state
    bool is_whole; // it goes through a whole file, so nothing is left to the draw

    // Set by the timer.
    int block;        // series of one block take turns, round by round
    int first_record; // among those of a set
} kf_series;

typedef struct {
    float ns; // a call
    float crowding;
    int faults, new_pages;
} kf_turn_record;

typedef struct {
    // Set by the caller, with all else zero.
    kf_builds *builds;
    const kf_judge *judge;
    const kf_core_choice *cores;
    int size, pool; // the first only names the benchmarks
    bool latency;
    bool in_order; // the series of a block take their turns as listed, and not at random
    int groups;    // if not 0, any sets beyond that many groups join the last

    kf_series *series;
    int series_count, block_count;

    int processes; // of each build, so far
    int records_a_set;
    kf_turn_record *records;
    kf_crowding crowding;
    double load_ns[KF_MAX_BUILDS];  // the least that any process saw
    char picked[KF_MAX_BUILDS][64]; // the implementation that a build of kf_opens runs
} kf_timer;

// Adds series that take turns, and returns the index of the first. They are of different builds,
// and have one number of rounds.
int kf_timer_add_block(kf_timer *timer, const kf_series *series, int count);

// Times every series in one more set. A build that fails there is reported and has its verdict set;
// the others are timed without it.
void kf_timer_run(kf_timer *timer);

// A series' rounds in one process.
const kf_turn_record *kf_timer_records(const kf_timer *timer, int series, int process);

int kf_group_of(const kf_timer *timer, int process);

// The calls in one of its turns in that group. Groups settle for different lengths, so that work
// which a build does on every so many calls falls at other places in each.
int kf_calls_in(const kf_series *series, int group);

// Forgets the series and their records.
void kf_timer_clear(kf_timer *timer);

#endif
