// Timing builds in fresh processes. docs/method.md explains turns, rounds and groups.
#ifndef KF_TIMER_H
#define KF_TIMER_H

#include "crowding.h"
#include "timer_job.h"
#include "watch.h"

// The processes of a group time the same puzzles, each with another layout of the builds.
enum { KF_GROUP = KF_LAYOUTS, KF_MOST_ROUNDS = 128 };

// The turns of one build on one stream.
typedef struct {
    int who;
    const kf_stream *stream;
    double cost_ns; // a rough guess, for one puzzle
    int per_turn;   // puzzles
    int warm_up, rounds;

    int block;        // series of one block take turns, round by round
    int first_record; // among those of a process
    int start;        // of its stream among the job's puzzles
} kf_series;

typedef struct {
    float ns, crowding, setup_ns;
} kf_turn_record;

typedef struct {
    // Set by the caller, with all else zero.
    kf_builds *builds;
    const kf_judge *judge;
    int pool;
    bool by_google_benchmark;
    bool in_order; // the series of a block take their turns as listed, and not at random

    kf_series *series;
    int series_count, block_count;

    int processes, records_a_process;
    kf_turn_record *records;
    kf_crowding crowding;
    double load_ns[KF_MAX_BUILDS]; // the least that any process saw
    kf_shared shared;
    kf_worker *worker;
} kf_timer;

// Adds series that take turns, and returns the index of the first. Each has its fields up to
// `rounds` set, and the last two are the same in all.
int kf_timer_add_block(kf_timer *timer, const kf_series *series, int count);

// The same for series that have their fields up to `cost_ns` set: it chooses the rest, so that the
// slowest takes about that long in each process.
int kf_timer_plan_block(kf_timer *timer, kf_series *series, int count, double seconds);

// Times every series in one more process. A build that fails there is reported and has its verdict
// set; the others are timed without it.
void kf_timer_run(kf_timer *timer);

// A series' rounds in one process. Those of its warm-up have negative indexes.
const kf_turn_record *kf_timer_records(const kf_timer *timer, int series, int process);

// The time that a build takes to load and to set up, in each process.
double kf_timer_setup_ns(const kf_timer *timer, int who);

// The implementation that a build of kf_opens picked; empty for other builds.
const char *kf_timer_picked(const kf_timer *timer, int who);

void kf_timer_free(kf_timer *timer);

#endif
