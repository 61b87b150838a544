// keyfit's side of one process of keyfit-timer, whose own side is bench/worker/main.c. The process
// sleeps until it is given a slice: some calls to make and time, while no other build runs.
#ifndef KF_TIMER_PROCESS_H
#define KF_TIMER_PROCESS_H

#include "bench/timer/cores.h"
#include "bench/timer/workload.h"
#include "runner/pool.h"

#define KF_TIMER_PROGRAM "keyfit-timer"

// What all the processes of a command have in common.
typedef struct {
    kf_judge_options judge;
    bool latency;
    kf_core_choice cores;
} kf_conditions;

typedef struct {
    kf_worker *worker;
    kf_shared shared;
    kf_timer_job *job;
    const kf_packed *listed; // the workload's puzzles
} kf_timer_process;

// Room for the plain grids that a workload holds at once. The processes of a set share it.
kf_shared kf_new_pool(const kf_workload *workload);

// Its job has room for that many series. It will wait for its slices on the caller's core.
kf_timer_process kf_timer_process_open(kf_plugin plugin, const kf_conditions *conditions,
                                       const kf_workload *workload, const kf_shared *pool,
                                       int series);
void kf_timer_process_start(kf_timer_process *process);
void kf_timer_process_close(kf_timer_process *process);

// The build's series on one of a workload's streams, with no calls yet. `cost_ns` is a guess at
// what one takes.
kf_benchmark_spec kf_series_on(const kf_build *build, const kf_workload *workload, int stream,
                               double cost_ns);

// Has the process make the series' calls, and moves the series on past those puzzles. `ns` gets
// their time. False if the process failed, which has then been investigated.
bool kf_run_slice(kf_timer_process *process, kf_benchmark_spec *series, double *ns);

// Lets the process end as a plain program does. False as above.
bool kf_timer_process_finish(kf_timer_process *process);

// Finds out why it failed, as kf_investigate does.
void kf_timer_process_investigate(kf_timer_process *process);

#endif
