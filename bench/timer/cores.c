#include "bench/timer/cores.h"

#include "base/array.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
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

// To be freed; NULL if there is no such file.
static char *read_in(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

// Arm gives each core a capacity, and AMD a top frequency. The result is 0 for a core of which
// nothing is known.
static double strength_in(const char *folder) {
    static const char *const measures[] = {"cpu_capacity", "cpufreq/cpuinfo_max_freq"};
    double strength = 0;
    for (int i = 0; i < KF_COUNT(measures); i++) {
        g_autofree char *text = read_in(folder, measures[i]);
        if (text) {
            strength = fmax(strength, 1) * strtod(text, NULL);
        }
    }
    return strength;
}

kf_core_choice kf_choose_cores(const char *devices, const cpu_set_t *allowed) {
    g_autofree char *performance_cores = read_in(devices, "cpu_core/cpus"); // Intel lists them
    double strengths[CPU_SETSIZE] = {0};
    double weakest = INFINITY;
    double strongest = 0;
    double strongest_allowed = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        g_autofree char *folder = g_strdup_printf("%s/system/cpu/cpu%d", devices, core);
        if (!g_file_test(folder, G_FILE_TEST_EXISTS)) {
            break;
        }
        if (performance_cores) {
            strengths[core] = is_listed(performance_cores, core) ? 2 : 1;
        } else {
            strengths[core] = strength_in(folder);
        }
        if (strengths[core] > 0) {
            weakest = fmin(weakest, strengths[core]);
            strongest = fmax(strongest, strengths[core]);
        }
        if (CPU_ISSET((size_t)core, allowed)) {
            strongest_allowed = fmax(strongest_allowed, strengths[core]);
        }
    }
    kf_core_choice choice = {.set = *allowed, .kind = ""};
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
