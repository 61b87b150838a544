#include "fuzz/sanitised/rounds.h"

#include "fuzz/answer.h"
#include "fuzz/mutator.h"
#include "fuzz/sanitised/feedback.h"
#include "fuzz/sanitised/leaks.h"
#include "fuzz/series.h"
#include "fuzz/target.h"
#include "puzzle/family.h"
#include "runner/worker/worker.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

// In puzzles. Addresses stay the same for a while, which exposes caches keyed on them.
enum { NEW_ADDRESSES_EVERY = 13 };

// libFuzzer's inputs after the corpus, by their numbers:
//
//   from 0            one puzzle of each headline family
//   then              the mutator's, which find the shallow faults
//   from FIRST_WORST  the worst puzzles known
//   then              the mutator's, steps from the peaks, and some of the bulk stage's kinds,
//                     which would otherwise meet no sanitizer
//   from FIRST_LATE   the same, but the mutator leans more on the corpus
//
// The peaks are notable, and so is all up to the worst puzzles, the corpus included.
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
    kf_pass_baton(job, KF_TIMED);
    kf_save_profile(job->profile);
    kf_finish();
    exit(KF_EXIT_OK);
}

// After 1, 2, 4… puzzles, and then after each KF_FULL_ROUND.
static bool ends_a_round(uint64_t puzzles) {
    return __builtin_popcountll(puzzles) == 1 || puzzles % KF_FULL_ROUND == 0;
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
    kf_call call = {.puzzle = sketch->puzzle, .at = logged->at, .opens = opens, .times = 1};
    if (!kf_call_watching_for_leaks(0, &call)) {
        kf_assert_oracle_agrees(&sketch->puzzle, opens);
        _exit(KF_EXIT_WRONG);
    }
    bool is_peak = kf_look_for_peaks(sketch, opens);
    logged->is_notable = is_peak || mutations <= FIRST_WORST + (uint64_t)job->plan.worst_count;
    if (ends_a_round(job->sanitised)) {
        kf_pass_baton(job, KF_TIMED);
        kf_await_baton(job, KF_SANITISED);
    }
    return opens;
}

static void test(const kf_sketch *sketch) {
    if (is_over()) {
        return;
    }
    bool opens = play(sketch, false);
    if (has_our_mutator()) {
        kf_report_shape(sketch, opens);
    }
    if (job->sanitised % KF_SAME_GRID_EVERY == 0 && !is_over()) {
        play(&(kf_sketch){.puzzle = {sketch->puzzle.lock, sketch->puzzle.lock}}, true);
    }
}

static _Noreturn void play_uniform_puzzles(void) {
    int uniform = kf_family_named("uniform");
    kf_random random = {job->seed};
    while (!is_over()) {
        int n = kf_between(&random, KF_MIN_SIZE, KF_MAX_SIZE);
        int m = kf_between(&random, KF_MIN_SIZE, n);
        test(&(kf_sketch){.puzzle = kf_sample_puzzle(&random, uniform, m, n)});
    }
    finish();
}

// False if the next input is the mutator's to make.
static bool choose_own_input(kf_random *random, kf_sketch *sketch) {
    uint64_t number = mutations++;
    if (number < KF_HEADLINE_FAMILIES) {
        *sketch =
            (kf_sketch){.puzzle = kf_sample_puzzle(random, (int)number, KF_MAX_SIZE, KF_MAX_SIZE)};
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

static size_t mutate(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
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

static bool may_cross(void) {
    return has_our_mutator() && mutations >= KF_HEADLINE_FAMILIES;
}

// keyfit watches for hangs and handles Ctrl-C, and the sanitizers report crashes; libFuzzer would
// save each as raw bytes. A slow build may not get through the corpus, so that is not sorted by
// size.
static void set_flags(int *argc, char ***argv) {
    static char flags[512];
    static char *words[32];
    snprintf(flags, sizeof flags,
             "-timeout=0 -rss_limit_mb=0 -detect_leaks=0 -reload=0 -verbosity=0 -print_funcs=0 "
             "-use_cmp=0 -prefer_small=0 -exact_artifact_path=/dev/null -handle_int=0 "
             "-handle_term=0 -handle_xfsz=0 -handle_segv=0 -max_len=%d -seed=%u",
             KF_MAX_BYTES, job->seed | 1U); // 0 would mean the clock
    words[0] = **argv;
    *argv = words;
    *argc = 1;
    for (char *rest = flags; rest;) {
        words[(*argc)++] = strsep(&rest, " ");
    }
    for (int i = 0; i < KF_COUNT(job->plan.corpora) && job->plan.corpora[i][0]; i++) {
        words[(*argc)++] = job->plan.corpora[i];
    }
}

void kf_begin_rounds(kf_fuzz_job *own_job, int *argc, char ***argv) {
    job = own_job;
    job->logs[KF_SANITISED].first = job->logs[KF_SANITISED].count;
    kf_find_counters(kf_own_pulse->plugins->path);
    if (job->is_last_round) {
        finish();
    }
    kf_await_baton(job, KF_SANITISED);
    if (job->plan.mode == KF_UNIFORM) {
        play_uniform_puzzles();
    }
    kf_fuzzer = (kf_fuzzer_hooks){.test = test, .mutate = mutate, .may_cross = may_cross};
    set_flags(argc, argv);
}
