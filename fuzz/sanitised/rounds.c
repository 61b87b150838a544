#include "fuzz/sanitised/rounds.h"

#include "base/files.h"
#include "fuzz/bulk.h"
#include "fuzz/mutator.h"
#include "fuzz/sanitised/answer.h"
#include "fuzz/sanitised/leaks.h"
#include "fuzz/sanitised/peaks.h"
#include "fuzz/sanitised/shape.h"
#include "puzzle/family.h"
#include "runner/worker.h"

#include <stdlib.h>
#include <unistd.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// In puzzles. Addresses stay the same for a while, which exposes caches keyed on them.
enum { NEW_ADDRESSES_EVERY = 13, SAME_GRID_EVERY = 61 };

// libFuzzer gets the families first, and then the mutator's puzzles. Once those have found the
// shallow faults, it gets the worst puzzles, and from there on steps from the peaks as well, and
// some puzzles of the bulk stage's kinds, which would otherwise meet no sanitizer. The peaks
// are notable, and so is all up to the worst puzzles, the corpus included.
enum { FIRST_WORST = 128, FIRST_LATE = 2048, CLIMB_PERCENT = 30, BULK_PERCENT = 8 };

static kf_fuzz_job *job;
static uint64_t mutations;

static bool is_over(void) {
    return job->is_last_round || kf_is_told_to_stop() || kf_puzzles_left(job) == 0;
}

static bool has_our_mutator(void) {
    return job->plan.mode == KF_ALL_STAGES || job->plan.mode == KF_STRUCTURED;
}

static _Noreturn void finish(void) {
    kf_look_for_leaks();
    job->is_last_round = true;
    kf_pass_turn(job, KF_TIMED);
    kf_save_profile(job->profile.text);
    kf_finish();
    exit(KF_EXIT_OK);
}

// Returns whether it opens. A failure ends the process.
static bool play(const kf_sketch *sketch, bool same_grid) {
    kf_call_log *log = &job->logs[KF_SANITISED];
    kf_logged_call *logged = kf_logged(log, log->count);
    logged->puzzle = kf_bits_of(&sketch->puzzle);
    logged->at = kf_addresses_from(job->seed, log->count++ / NEW_ADDRESSES_EVERY);
    logged->at.same = same_grid;
    logged->times = 1;
    bool opens = logged->opens = kf_answer(sketch, &logged->puzzle);
    if (kf_own_pulse->seen.failure.kind == KF_BREAKS_LAW) {
        _exit(KF_EXIT_WRONG);
    }
    kf_count_up(&job->sanitised, 1);
    kf_count_up(&job->opened, opens);
    if (!kf_call_watching_for_leaks(0, &(kf_call){sketch->puzzle, logged->at, opens, .times = 1})) {
        kf_hold_to_reference(&sketch->puzzle, opens);
        _exit(KF_EXIT_WRONG);
    }
    bool is_peak = kf_look_for_peaks(sketch, opens);
    logged->is_notable = is_peak || mutations <= FIRST_WORST + (uint64_t)job->plan.worst_count;
    if (job->sanitised % KF_FULL_ROUND == 0 || __builtin_popcountll(job->sanitised) == 1) {
        kf_pass_turn(job, KF_TIMED);
        kf_await_turn(job, KF_SANITISED);
    }
    return opens;
}

void kf_play_in_round(const kf_sketch *sketch) {
    if (is_over()) {
        return;
    }
    bool opens = play(sketch, false);
    if (has_our_mutator()) {
        kf_report_shape(sketch, opens);
    }
    if (job->sanitised % SAME_GRID_EVERY == 0 && !is_over()) {
        play(&(kf_sketch){.puzzle = {sketch->puzzle.lock, sketch->puzzle.lock}}, true);
    }
}

static _Noreturn void play_uniform_puzzles(void) {
    int uniform = kf_family_named("uniform");
    kf_random random = {job->seed};
    while (!is_over()) {
        int n = kf_between(&random, KF_MIN_SIZE, KF_MAX_SIZE);
        int m = kf_between(&random, KF_MIN_SIZE, n);
        kf_play_in_round(&(kf_sketch){.puzzle = kf_draw_grids(&random, uniform, m, n)});
    }
    finish();
}

kf_argv kf_begin_rounds(kf_fuzz_job *own_job, const char *program) {
    job = own_job;
    job->logs[KF_SANITISED].first = job->logs[KF_SANITISED].count;
    kf_find_counters(kf_own_pulse->plugins->path);
    if (job->is_last_round) {
        finish();
    }
    kf_await_turn(job, KF_SANITISED);
    if (job->plan.mode == KF_UNIFORM) {
        play_uniform_puzzles();
    }
    // keyfit watches for hangs and handles Ctrl-C, and the sanitizers report crashes; libFuzzer
    // would save each as raw bytes. A slow build may not get through the corpus, so that is not
    // sorted by size.
    kf_argv flags = {0};
    kf_argv_add(&flags, program);
    kf_argv_split(&flags,
                  "-timeout=0 -rss_limit_mb=0 -detect_leaks=0 -reload=0 -verbosity=0 "
                  "-print_funcs=0 -use_cmp=0 -prefer_small=0 -exact_artifact_path=/dev/null "
                  "-handle_int=0 -handle_term=0 -handle_xfsz=0 -handle_segv=0");
    kf_argv_add(&flags, kf_format("-max_len=%d", KF_MAX_BYTES).text);
    kf_argv_add(&flags, kf_format("-seed=%u", job->seed | 1U).text); // 0 would mean the clock
    if (job->plan.corpus.text[0]) {
        kf_argv_add(&flags, kf_absolute_path(job->plan.corpus.text).text);
    }
    if (job->plan.read_only_corpus.text[0]) {
        kf_argv_add(&flags, kf_absolute_path(job->plan.read_only_corpus.text).text);
    }
    return flags;
}

// False if the next input is the mutator's to make.
static bool choose_own_input(kf_random *random, kf_sketch *sketch) {
    uint64_t number = mutations++;
    if (number < KF_HEADLINE_FAMILIES) {
        *sketch =
            (kf_sketch){.puzzle = kf_draw_grids(random, (int)number, KF_MAX_SIZE, KF_MAX_SIZE)};
        return true;
    }
    if (number < FIRST_WORST) {
        return false;
    }
    if (number - FIRST_WORST < (uint64_t)job->plan.worst_count) {
        *sketch = job->plan.worst[number - FIRST_WORST];
        return true;
    }
    int roll = kf_below(random, 100);
    if (roll < BULK_PERCENT) {
        static kf_puzzle_series series;
        series.seed = ~kf_series_seed(job);
        kf_make_bulk_puzzle(&series, kf_random_next(random) >> 32);
        *sketch = (kf_sketch){.puzzle = kf_cells_of(&series.puzzle)};
        return true;
    }
    return roll < BULK_PERCENT + CLIMB_PERCENT && kf_step_from_a_peak(random, sketch);
}

size_t kf_input_of_round(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    if (is_over()) {
        finish(); // here libFuzzer is writing no file, and takes an exit for no crash
    }
    if (!has_our_mutator()) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    kf_sketch sketch;
    if (choose_own_input(&(kf_random){~(uint64_t)seed}, &sketch)) {
        return kf_encode_within(&sketch, data, max_size);
    }
    return kf_mutate_bytes(data, size, max_size, seed,
                           mutations < FIRST_LATE ? KF_FRESH_PERCENT : KF_LATE_FRESH_PERCENT);
}

bool kf_round_may_cross(void) {
    return has_our_mutator() && mutations >= KF_HEADLINE_FAMILIES;
}
