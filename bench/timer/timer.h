// Times builds on one workload, by the recipe of docs/method.md, which explains the terms.
#ifndef KF_TIMER_H
#define KF_TIMER_H

#include "bench/timer/climber.h"
#include "bench/timer/estimate.h"
#include "bench/timer/seat.h"

// A process's run is cut into this many turns, which the streams share. Shorter ones let less of a
// neighbour's coming and going into a ratio, but take longer, and leave a table less time in the
// cache.
enum { KF_USUAL_TURNS = 144, KF_MOST_TURNS = 1008 };

// Each set starts a turn later in its builds' lives than the one before. So in this many, every
// headline family has met whatever work a build does at a fixed call.
enum { KF_CYCLE = KF_HEADLINE_FAMILIES };

// One build.
typedef struct {
    kf_timing streams[KF_FAMILIES];
    double warm_up; // as a share of its run
    bool unsettled; // its memory was still growing when its rehearsal ran out of time

    kf_finalists finalists;
    kf_cursor finalist_lists[KF_MOST_FINALISTS];
    kf_timing worst[KF_MOST_FINALISTS];

    double setup_ns; // the least that any process saw
    char picked[64]; // the implementation that a build of kf_opens runs
} kf_entry;

typedef struct {
    kf_builds *builds;
    kf_entry *entries; // one for each
    const kf_conditions *conditions;
    kf_workload *workload;
    const char *kind_of_cores;
    int turns;      // in a run
    int processes;  // of each build, so far
    bool cut_short; // there is time for only a part of the file, to which its list has been cut
} kf_timer;

static inline bool kf_is_timed(const kf_timer *timer, int who) {
    return !timer->builds->items[who].verdict;
}

// Does the build's run go past the end of that stream's puzzles?
static inline bool kf_runs_out(const kf_timer *timer, int who, int stream) {
    return timer->entries[who].streams[stream].calls > timer->workload->streams[stream].timed.count;
}

// How many different puzzles of the stream the build has been timed on.
int kf_puzzles_met(const kf_timer *timer, int who, int stream);

// Runs one more set, and adds a sample to every timing. A build that fails there is reported and
// has its verdict set; the others are timed without it.
void kf_run_set(kf_timer *timer);

#endif
