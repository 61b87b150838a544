#include "fuzz/worker/peaks.h"

#include "base/files.h"
#include "fuzz/coverage.h"
#include "plugin/linked/profile.h"
#include "runner/call.h"
#include "search/step.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_LOOP = 4, // a lower peak is not worth a climb
    STEPS_A_BOUT = 32,
    CONTENDERS = 3, // for each bout
};

typedef struct {
    uint64_t height;
    int idle_bouts; // since it last rose
    uint8_t bytes[KF_MAX_BYTES];
} peak;

// A fault at the end of a long list may show in only one of the two answers, so a counter has a
// peak for each: those of counter C are at 2C and 2C + 1.
typedef struct {
    const kf_branch_profile *profile;
    const uint64_t *counters;
    int count;
    uint64_t *before; // the counters, after the last call
    peak *peaks;
    bool has_new_peak; // since its profile was saved
} counted_build;

static counted_build builds[KF_MAX_BUILDS];
static int build_count;
static peak *climbed;

void kf_find_counters(int build) {
    int who = kf_sanitised_of(build);
    void *plugin = kf_own_pulse->retired[who]
                       ? NULL
                       : dlopen(kf_own_pulse->files[who].path.text, RTLD_NOW | RTLD_NOLOAD);
    counted_build *b = &builds[build];
    b->profile = plugin ? dlsym(plugin, KF_PROFILE_SYMBOL) : NULL;
    build_count = build + 1;
    if (b->profile) {
        b->counters = b->profile->first_counter();
        b->count = (int)(b->profile->end_of_counters() - b->counters);
        b->before = kf_allocate((size_t)b->count, sizeof *b->before);
        b->peaks = kf_allocate(2 * (size_t)b->count, sizeof *b->peaks);
    }
}

void kf_look_for_peaks(int build, const kf_past_round *round) {
    counted_build *b = &builds[build];
    for (int i = 0; i < b->count; i++) {
        uint64_t height = b->counters[i] - b->before[i];
        b->before[i] = b->counters[i];
        peak *p = &b->peaks[2 * i + round->opens];
        // A tie moves the peak that is being climbed, so that the climb can cross level ground.
        if (height > p->height || (p == climbed && height == p->height)) {
            memcpy(p->bytes, round->bytes, KF_MAX_BYTES);
        }
        if (height > p->height) {
            p->height = height;
            p->idle_bouts = 0;
            b->has_new_peak = true;
        }
    }
}

// Of a few peaks taken at random, the one that has risen most lately.
static peak *choose_peak(kf_random *random) {
    peak *best = NULL;
    for (int tries = 0, found = 0; tries < 100 && found < CONTENDERS; tries++) {
        int build = kf_below(random, build_count);
        const counted_build *b = &builds[build];
        if (!b->count || kf_own_pulse->retired[kf_sanitised_of(build)]) {
            continue;
        }
        peak *p = &b->peaks[kf_below(random, 2 * b->count)];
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
    *sketch = kf_decode(climbed->bytes, KF_MAX_BYTES);
    kf_small_step(random, sketch);
    return true;
}

// A profile that cannot be written costs only the coverage.
void kf_save_profiles(const kf_fuzz_job *job, bool of_all) {
    for (int build = 0; build < build_count && job->profiles.text[0]; build++) {
        counted_build *b = &builds[build];
        if (b->profile && (of_all || b->has_new_peak)) {
            b->has_new_peak = false;
            size_t size = b->profile->size();
            char *raw = kf_allocate(size, 1);
            if (b->profile->write(raw) == 0) {
                kf_write_file(kf_format("%s" KF_PROFILE_ENDING, job->profiles.text, build).text,
                              raw, size);
            }
            free(raw);
        }
    }
}
