// The memory that keyfit shares with keyfit-timer: a list of turns to take, and their times.
#ifndef KF_TIMER_JOB_H
#define KF_TIMER_JOB_H

#include "build.h"
#include "stream.h"

// One build is called on `count` puzzles in a row, between two readings of the clock.
typedef struct {
    int who, series;
    int round;                 // negative while warming up
    int start, length, offset; // its stream among the job's puzzles, and where in that it begins
    int count;
    bool opens_block;
    float suspect_ns; // a longer turn may hold set-up

    // From the worker.
    bool begun, taken_twice;
    float ns;
    float setup_ns; // if any; `ns` is then that of the second time, which was no first sight
    float crowding; // the higher of the yardstick's readings before and after it
} kf_turn;

typedef struct {
    int process; // from 0
    int pool, turn_count;
    bool by_google_benchmark;
    double quiet_limit; // of the yardstick

    // From the worker.
    double load_ns[KF_MAX_BUILDS];
    char picked[KF_MAX_BUILDS][64]; // what kf_opens_name says, in a build that has it

    kf_turn turns[]; // and after them the puzzles
} kf_timer_job;

static inline kf_packed *kf_puzzles_in(kf_timer_job *job) {
    return (kf_packed *)(job->turns + job->turn_count);
}

static inline const kf_packed *kf_puzzle_of_turn(kf_timer_job *job, const kf_turn *turn,
                                                 int index) {
    return kf_puzzles_in(job) + turn->start + (turn->offset + index) % turn->length;
}

#endif
