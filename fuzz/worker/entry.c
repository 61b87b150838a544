// keyfit-fuzzer: libFuzzer's entry points, in a campaign. libFuzzer owns the main loop, so the
// other stages take their turns from here.
#include "base/files.h"
#include "base/process.h"
#include "fuzz/mutator.h"
#include "fuzz/worker/peaks.h"
#include "fuzz/worker/round.h"
#include "fuzz/worker/shape.h"
#include "fuzz/worker/turns.h"
#include "puzzle/family.h"
#include "reference/reference.h"
#include "runner/call.h"

#include <stdlib.h>
#include <unistd.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// libFuzzer gets the families first, and then the mutator's puzzles. Once those have found the
// shallow faults, it gets the worst puzzles, and from there on steps from the peaks as well, and
// some puzzles of the bulk stage's kinds, which would otherwise meet no sanitizer.
enum {
    FIRST_WORST = 128,
    CLIMB_PERCENT = 30,
    BULK_PERCENT = 8,
    SAME_GRID_EVERY = 61,
    SAVE_PROFILES_EVERY = 1024,
};

static kf_fuzz_job *job;
static bool rereading; // a corpus that an earlier worker of this run has been through
static uint64_t mutations;
static kf_round next; // how to play the input that was handed over last

static bool is_over(void) {
    return kf_own_pulse->stop || kf_budget_is_dealt(job);
}

static bool has_our_mutator(void) {
    return job->mode == KF_ALL_STAGES || job->mode == KF_STRUCTURED;
}

static void finish(void) {
    kf_take_turns(job);
    job->is_spent = !kf_own_pulse->stop;
    kf_save_profiles(job, true);
    kf_finish();
}

static bool play(const kf_sketch *sketch) {
    next.sketch = *sketch;
    bool opens = kf_play_round(job, &next);
    next.for_everyone = next.is_climb = false;
    if (job->puzzles[KF_LIBFUZZER] % SAME_GRID_EVERY == 0 && !is_over()) {
        const kf_grid *lock = &sketch->puzzle.lock;
        kf_play_round(job, &(kf_round){.sketch.puzzle = {*lock, *lock}, .same_grid = true});
    }
    if (job->puzzles[KF_LIBFUZZER] % SAVE_PROFILES_EVERY == 0) {
        kf_save_profiles(job, false); // another build may end this process at any call
    }
    kf_take_turns(job);
    return opens;
}

static _Noreturn void try_uniform_puzzles(void) {
    kf_random random = {job->seed};
    while (!is_over()) {
        int n = kf_between(&random, KF_MIN_SIZE, KF_MAX_SIZE);
        int m = kf_between(&random, KF_MIN_SIZE, n);
        play(&(kf_sketch){.puzzle = kf_families[kf_family_named("uniform")].draw(&random, m, n)});
    }
    finish();
    _exit(KF_EXIT_OK);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    job = kf_attach();
    rereading = job->past_corpus;
    kf_ready();
    for (int build = 0; build < job->count; build++) {
        kf_load(kf_sanitised_of(build));
        kf_load(kf_timed_of(build));
        kf_find_counters(build);
    }
    if (job->mode == KF_UNIFORM) {
        try_uniform_puzzles();
    }
    // keyfit watches for hangs and handles Ctrl-C, and the sanitizers report crashes; libFuzzer
    // would save each as raw bytes.
    static kf_argv flags;
    kf_argv_add(&flags, (*argv)[0]);
    kf_argv_split(&flags, "-timeout=0 -rss_limit_mb=0 -detect_leaks=0 -reload=0 -verbosity=0 "
                          "-print_funcs=0 -use_cmp=0 -exact_artifact_path=/dev/null "
                          "-handle_int=0 -handle_term=0 -handle_xfsz=0 -handle_segv=0");
    kf_argv_add(&flags, kf_format("-max_len=%d", KF_MAX_BYTES).text);
    kf_argv_add(&flags, kf_format("-seed=%u", job->seed | 1U).text); // 0 would mean the clock
    if (job->corpus.text[0]) {
        kf_argv_add(&flags, kf_absolute_path(job->corpus.text).text);
    }
    if (job->read_only_corpus.text[0]) {
        kf_argv_add(&flags, kf_absolute_path(job->read_only_corpus.text).text);
    }
    *argc = flags.count;
    *argv = flags.words;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!is_over()) {
        kf_sketch sketch = kf_decode(data, size);
        bool opens =
            rereading ? kf_reference(&sketch.puzzle.key, &sketch.puzzle.lock) : play(&sketch);
        if (has_our_mutator()) {
            kf_report_shape(&sketch, opens);
        }
    }
    return 0;
}

// False if the next input is the mutator's to make.
static bool choose_own_input(kf_random *random, kf_sketch *sketch) {
    uint64_t number = mutations++;
    if (number < KF_HEADLINE_FAMILIES) {
        *sketch = (kf_sketch){.puzzle = kf_families[number].draw(random, KF_MAX_SIZE, KF_MAX_SIZE)};
        return true;
    }
    if (number < FIRST_WORST) {
        return false;
    }
    if (number - FIRST_WORST < (uint64_t)job->worst_count) {
        next.for_everyone = true;
        *sketch = job->worst[number - FIRST_WORST];
        return true;
    }
    int roll = kf_below(random, 100);
    if (roll < BULK_PERCENT) {
        static kf_puzzle_series series;
        kf_make_puzzle(job, KF_BULK, kf_random_next(random) >> 32, &series);
        *sketch = (kf_sketch){.puzzle = kf_cells_of(&series.puzzle)};
        return true;
    }
    next.is_climb = roll < BULK_PERCENT + CLIMB_PERCENT && kf_step_from_a_peak(random, sketch);
    return next.is_climb;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (is_over()) {
        finish();
        exit(KF_EXIT_OK); // here libFuzzer is writing no file, and takes an exit for no crash
    }
    job->past_corpus = true;
    rereading = false;
    if (!has_our_mutator()) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    kf_sketch sketch;
    if (choose_own_input(&(kf_random){~(uint64_t)seed}, &sketch)) {
        return kf_encode_within(&sketch, data, max_size);
    }
    return kf_mutate_bytes(data, size, max_size, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other_data,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed) {
    if (!has_our_mutator() || mutations < KF_HEADLINE_FAMILIES) {
        return 0;
    }
    return kf_cross_bytes(data, size, other_data, other_size, out, max_size, seed);
}
