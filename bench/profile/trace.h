// From the addresses of a trace to counts.
#ifndef KF_TRACE_H
#define KF_TRACE_H

#include "bench/profile/counts.h"

// The instructions that ran, on any thread, in order.
typedef struct {
    uint64_t *addresses;
    int count;
    int *starts; // of each call's instructions; and after them, the end of the last
    int calls;   // that returned
    bool threaded;
    char *maps; // the process's /proc/PID/maps
} kf_trace;

// Counts its first calls, and frees it.
void kf_count_trace(kf_counts *counts, kf_trace trace, int calls);

#endif
