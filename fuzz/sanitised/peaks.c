#include "fuzz/sanitised/peaks.h"

#include "base/files.h"
#include "plugin/linked/profile.h"
#include "plugin/load.h"
#include "search/step.h"

#include <stdlib.h>

enum {
    LEAST_LOOP = 4, // a lower peak is not worth a climb
    STEPS_A_BOUT = 32,
    CONTENDERS = 3, // for each bout
};

typedef struct {
    uint64_t height;
    int idle_bouts; // since it last rose
    kf_sketch sketch;
} peak;

static const kf_branch_profile *profile;
static const uint64_t *counters;
static int count;
static uint64_t *before; // the counters, after the last call

// A fault at the end of a long list may show in only one of the two answers, so a counter has a
// peak for each: those of counter C are at 2C and 2C + 1.
static peak *peaks;
static peak *climbed;

void kf_find_counters(const char *plugin) {
    profile = kf_symbol_in(plugin, KF_PROFILE_SYMBOL);
    if (profile) {
        counters = profile->first_counter();
        count = (int)(profile->end_of_counters() - counters);
        before = kf_allocate((size_t)count, sizeof *before);
        peaks = kf_allocate(2 * (size_t)count, sizeof *peaks);
    }
}

bool kf_look_for_peaks(const kf_sketch *sketch, bool opens) {
    bool has_raised = false;
    for (int i = 0; i < count; i++) {
        uint64_t height = counters[i] - before[i];
        before[i] = counters[i];
        peak *p = &peaks[2 * i + opens];
        // A tie moves the peak that is being climbed, so that the climb can cross level ground.
        if (height > p->height || (p == climbed && height == p->height)) {
            p->sketch = *sketch;
        }
        if (height > p->height) {
            p->height = height;
            p->idle_bouts = 0;
            has_raised = true;
        }
    }
    return has_raised;
}

// Of a few peaks taken at random, the one that has risen most lately.
static peak *choose_peak(kf_random *random) {
    peak *best = NULL;
    for (int tries = 0, found = 0; count && tries < 100 && found < CONTENDERS; tries++) {
        peak *p = &peaks[kf_below(random, 2 * count)];
        if (p->height >= LEAST_LOOP) {
            found++;
            best = !best || p->idle_bouts < best->idle_bouts ? p : best;
        }
    }
    return best;
}

bool kf_step_from_a_peak(kf_random *random, kf_sketch *sketch) {
    static unsigned steps;
    if (steps++ % STEPS_A_BOUT == 0) {
        climbed = choose_peak(random);
        if (climbed) {
            climbed->idle_bouts++;
        }
    }
    if (!climbed) {
        return false;
    }
    *sketch = climbed->sketch;
    kf_small_step(random, sketch);
    return true;
}

// A profile that cannot be written costs only the coverage.
void kf_save_profile(const char *path) {
    if (profile && *path) {
        size_t size = profile->size();
        char *raw = kf_allocate(size, 1);
        if (profile->write(raw) == 0) {
            kf_old_write_file(path, raw, size);
        }
        free(raw);
    }
}
