#include "bench/timer/cores.h"

#include "base/array.h"
#include "base/files.h"

#include <math.h>
#include <stdlib.h>

// Favoured cores of one kind differ in their top speed by less than this.
static const double SAME_KIND = 0.85;

// Is the core in a list such as "0-3,8"?
static bool is_listed(const char *list, int core) {
    for (char *at = (char *)list; *at >= '0' && *at <= '9';) {
        long first = strtol(at, &at, 10);
        long last = *at == '-' ? strtol(at + 1, &at, 10) : first;
        if (core >= first && core <= last) {
            return true;
        }
        if (*at == ',') {
            at++;
        }
    }
    return false;
}

// Intel lists its performance cores. Arm gives each core a capacity, and AMD a top frequency. The
// result is 0 for a core of which nothing is known.
static double strength_of(const char *devices, const char *performance_cores, int core) {
    static const char *const measures[] = {"cpu_capacity", "cpufreq/cpuinfo_max_freq"};
    if (performance_cores) {
        return is_listed(performance_cores, core) ? 2 : 1;
    }
    double strength = 0;
    for (int i = 0; i < KF_COUNT(measures); i++) {
        kf_text path = kf_format("%s/system/cpu/cpu%d/%s", devices, core, measures[i]);
        char *text = kf_read_file(path.text, NULL);
        if (text) {
            strength = fmax(strength, 1) * strtod(text, NULL);
        }
        free(text);
    }
    return strength;
}

kf_core_choice kf_choose_cores(const char *devices, const cpu_set_t *allowed) {
    char *performance_cores = kf_read_file(kf_format("%s/cpu_core/cpus", devices).text, NULL);
    double strengths[CPU_SETSIZE] = {0};
    double weakest = INFINITY;
    double strongest = 0;
    double strongest_allowed = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!kf_exists(kf_format("%s/system/cpu/cpu%d", devices, core).text)) {
            break;
        }
        strengths[core] = strength_of(devices, performance_cores, core);
        if (strengths[core] > 0) {
            weakest = fmin(weakest, strengths[core]);
            strongest = fmax(strongest, strengths[core]);
        }
        if (CPU_ISSET((size_t)core, allowed)) {
            strongest_allowed = fmax(strongest_allowed, strengths[core]);
        }
    }
    free(performance_cores);
    kf_core_choice choice = {*allowed, ""};
    if (weakest < SAME_KIND * strongest) {
        choice.kind = strongest_allowed >= SAME_KIND * strongest ? "performance" : "efficiency";
        for (int core = 0; core < CPU_SETSIZE; core++) {
            if (strengths[core] < SAME_KIND * strongest_allowed) {
                CPU_CLR((size_t)core, &choice.set);
            }
        }
    }
    return choice;
}

void kf_pin(pid_t thread, int core) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)core, &one);
    sched_setaffinity(thread, sizeof one, &one);
}
