// The cores on which a run is timed. Times from two kinds of core would not compare.
#ifndef KF_CORES_H
#define KF_CORES_H

#include <sched.h>

typedef struct {
    cpu_set_t set;
    const char *kind; // "performance" or "efficiency"; empty on a CPU with one kind
} kf_core_choice;

// Those of the fastest kind among `allowed`. `devices` is the folder /sys/devices.
kf_core_choice kf_choose_cores(const char *devices, const cpu_set_t *allowed);

// Keeps the thread on that core. Thread 0 is the caller.
void kf_pin(pid_t thread, int core);

#endif
