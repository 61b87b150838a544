// keyfit's side of one process of keyfit-timer.
#ifndef KF_SEAT_H
#define KF_SEAT_H

#include "bench/timer/workload.h"
#include "runner/pool.h"

#define KF_TIMER_PROGRAM "keyfit-timer"

// What all the processes of a command have in common.
typedef struct {
    kf_judge judge;
    bool latency;
    cpu_set_t cores;
} kf_conditions;

typedef struct {
    kf_worker *worker;
    kf_shared shared;
    kf_timer_job *job;
    const kf_workload *workload;
} kf_seat;

// Room for the plain grids that a workload holds at once. Seats that take turns may share it.
kf_shared kf_new_pool(const kf_workload *workload);

// Its job has room for that many series. It will wait for its turns on the caller's core.
kf_seat kf_open_seat(kf_plugin plugin, const kf_conditions *conditions, const kf_workload *workload,
                     const kf_shared *pool, int series);
void kf_start_seat(kf_seat *seat);
void kf_close_seat(kf_seat *seat);

// The build's series on one of a workload's streams, with no calls yet. `cost_ns` is a guess at
// what one takes.
kf_series kf_series_on(const kf_build *build, const kf_workload *workload, int stream,
                       double cost_ns);

// Has the process run the series, and moves the series on past those puzzles. `ns` gets the time
// of its calls. False, after kf_investigate_seat, if the process failed.
bool kf_take_turn(kf_seat *seat, kf_series *series, double *ns);

// Lets the process end as a plain program does. False as above.
bool kf_finish_seat(kf_seat *seat);

// Finds out why its process failed, as kf_investigate does.
void kf_investigate_seat(kf_seat *seat);

#endif
