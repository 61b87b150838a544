#include "fuzz/sanitised/feedback.h"

#include "base/console.h"
#include "plugin/linked/profile.h"
#include "plugin/load.h"
#include "search/mutate.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIZES = KF_MAX_SIZE + 1, OFFSETS = 2 * KF_MAX_SIZE, MISSES = 4, COUNTS = 40 };

typedef enum {
    TOUCHES_START,
    OVERHANGS_START,
    FLUSH_WITH_START,
    TOUCHES_END,
    OVERHANGS_END,
    FLUSH_WITH_END,
    INSIDE,
    PLACES
} place;

// libFuzzer keeps an input that sets a new one of these. Where the last index is 2, it is the
// answer.
__attribute__((used, section("__libfuzzer_extra_counters"))) static struct {
    _Alignas(64) uint8_t sizes[SIZES][SIZES][2];
    uint8_t placement[4][PLACES][PLACES][MISSES];
    uint8_t offset[2][OFFSETS][2];
    uint8_t count[2][COUNTS][2];
} seen;

// Along one axis. At either end the key just touches the lock, overhangs it, or is flush with it.
static place place_of(int offset, int key_size, int lock_size) {
    int slack = lock_size - key_size;
    if (offset == 1 - key_size) {
        return TOUCHES_START;
    }
    if (offset <= 0) {
        return offset < 0 ? OVERHANGS_START : FLUSH_WITH_START;
    }
    if (offset == lock_size - 1) {
        return TOUCHES_END;
    }
    if (offset >= slack) {
        return offset > slack ? OVERHANGS_END : FLUSH_WITH_END;
    }
    return INSIDE;
}

// The power of two, and whether the count is just below it, on it, just above it or further on.
static int class_of(int count) {
    int power = 31 - __builtin_clz((unsigned)count + 1);
    return 4 * power + kf_min(count + 1 - (1 << power), 3);
}

void kf_report_shape(const kf_sketch *sketch, bool opens) {
    const kf_puzzle *puzzle = &sketch->puzzle;
    kf_placement at = sketch->placement;
    int m = puzzle->key.size;
    int n = puzzle->lock.size;
    int miss = opens ? 0 : kf_min(kf_misfits(puzzle, at), MISSES - 1);
    seen.sizes[m][n][opens] = 1;
    seen.placement[at.turn][place_of(at.down, m, n)][place_of(at.right, m, n)][miss] = 1;
    seen.offset[0][at.down + KF_MAX_SIZE][opens] = 1;
    seen.offset[1][at.right + KF_MAX_SIZE][opens] = 1;
    seen.count[0][class_of(kf_grid_count(&puzzle->key, KF_BUMP))][opens] = 1;
    seen.count[1][class_of(kf_grid_count(&puzzle->lock, KF_HOLE))][opens] = 1;
}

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
static int counter_count;
static uint64_t *before; // the counters, after the last call

// A fault at the end of a long list may show in only one of the two answers, so a counter has a
// peak for each: those of counter C are at 2C and 2C + 1.
static peak *peaks;
static peak *climbed;

void kf_find_counters(const char *plugin) {
    profile = kf_symbol_in(plugin, KF_PROFILE_SYMBOL);
    if (profile) {
        counters = profile->first_counter();
        counter_count = (int)(profile->end_of_counters() - counters);
        before = kf_allocate((size_t)counter_count, sizeof *before);
        peaks = kf_allocate(2 * (size_t)counter_count, sizeof *peaks);
    }
}

bool kf_look_for_peaks(const kf_sketch *sketch, bool opens) {
    bool has_raised = false;
    for (int i = 0; i < counter_count; i++) {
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
    for (int tries = 0, found = 0; counter_count && tries < 100 && found < CONTENDERS; tries++) {
        peak *p = &peaks[kf_below(random, 2 * counter_count)];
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
    FILE *file = profile && *path ? fopen(path, "wbe") : NULL;
    if (file) {
        size_t size = profile->size();
        char *raw = kf_allocate(size, 1);
        bool is_whole = profile->write(raw) == 0 && fwrite(raw, 1, size, file) == size;
        if (fclose(file) != 0 || !is_whole) {
            remove(path);
        }
        free(raw);
    }
}
