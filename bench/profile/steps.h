// Running one build an instruction at a time, under ptrace.
#ifndef KF_STEPS_H
#define KF_STEPS_H

#include "bench/profile/driver.h"

#ifdef __x86_64__
#define KF_CAN_STEP true
#else
#define KF_CAN_STEP false
#endif

// The instructions that ran, on any thread, in order.
typedef struct {
    uint64_t *addresses;
    int count;
    int *starts; // of each call's instructions; and after them, the end of the last
    int calls;   // that returned
    bool threaded;
    char *maps; // the process's /proc/PID/maps
} kf_trace;

// A slow first round, or a costly puzzle, may take a trace this many times over its budget.
enum { KF_OVERRUN = 2 };

// The calls come in rounds of `round`. It steps through 1, 2, 4… rounds or all of them: as many as
// should fit a budget of that many instructions. An overrun cuts it short. Dies if the run fails.
kf_trace kf_step_through(const kf_build *build, const kf_profiled_calls *calls, int round,
                         int budget);
void kf_trace_free(kf_trace *trace);

#endif
