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

// The rest is inline, since workers use it too, and cores.c needs GLib.

static inline int kf_this_core(void) {
    int core = sched_getcpu();
    return core < 0 ? 0 : core;
}

static inline void kf_run_on(const cpu_set_t *cores) {
    sched_setaffinity(0, sizeof *cores, cores);
}

// Keeps the thread on that core. Thread 0 is the caller.
static inline void kf_pin(pid_t thread, int core) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)core, &one);
    sched_setaffinity(thread, sizeof one, &one);
}

#endif
