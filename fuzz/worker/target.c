// keyfit-fuzzer: libFuzzer's entry points.
#include "call.h"
#include "family.h"
#include "files.h"
#include "generate.h"
#include "mutate.h"
#include "process.h"
#include "reference.h"
#include "round.h"
#include "shape.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum {
    SEEDS = 4 * KF_HEADLINE_FAMILIES,
    // Fresh puzzles find most faults soonest; mutation reaches what coverage has shown to be near.
    FRESH_PERCENT = 60,
};

static kf_fuzz_job *job;
static kf_random stream;
static bool rereading; // a corpus that an earlier worker of this run has been through

static bool is_over(void) {
    return kf_own_pulse->stop || job->puzzles >= job->most_puzzles;
}

static _Noreturn void try_uniform_puzzles(void) {
    while (!is_over()) {
        int n = kf_between(&stream, KF_MIN_SIZE, KF_MAX_SIZE);
        int m = kf_between(&stream, KF_MIN_SIZE, n);
        kf_sketch sketch = {.puzzle = kf_families[kf_family_named("uniform")].draw(&stream, m, n)};
        uint8_t bytes[KF_MAX_BYTES];
        kf_play_round(job, &sketch, bytes, kf_encode(&sketch, bytes));
    }
    kf_finish();
    _exit(KF_EXIT_OK);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    job = kf_attach();
    stream.state = job->seed;
    rereading = job->past_corpus;
    kf_ready();
    for (int who = 0; who < kf_own_pulse->count; who++) {
        kf_load(who);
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
        bool opens = rereading ? kf_reference(&sketch.puzzle.key, &sketch.puzzle.lock)
                               : kf_play_round(job, &sketch, data, size);
        if (job->mode == KF_STRUCTURED) {
            kf_report_shape(&sketch, opens);
        }
    }
    return 0;
}

static size_t hand_over(const kf_sketch *sketch, uint8_t *data, size_t max_size) {
    uint8_t bytes[KF_MAX_BYTES];
    size_t size = kf_encode(sketch, bytes);
    size = size < max_size ? size : max_size;
    memcpy(data, bytes, size);
    return size;
}

// Steers the share of puzzles that open towards one half.
static bool should_open(void) {
    return kf_percent(&stream, 2 * job->opened < job->puzzles ? 60 : 15);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    static int seeded;
    (void)seed;
    if (is_over()) {
        kf_finish();
        exit(KF_EXIT_OK); // here libFuzzer is writing no file, and takes an exit for no crash
    }
    job->past_corpus = true;
    rereading = false;
    if (job->mode == KF_RAW_BYTES) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    kf_sketch sketch;
    if (seeded < SEEDS) {
        sketch = kf_decode(data, size);
        static const int sizes[][2] = {{3, 3}, {3, 5}, {20, 20}, {9, 17}};
        const int *pair = sizes[seeded / KF_HEADLINE_FAMILIES];
        sketch.puzzle =
            kf_families[seeded++ % KF_HEADLINE_FAMILIES].draw(&stream, pair[0], pair[1]);
    } else if (kf_percent(&stream, FRESH_PERCENT)) {
        sketch = kf_generate(&stream);
    } else {
        sketch = kf_decode(data, size);
        kf_mutate(&stream, &sketch, should_open());
    }
    return hand_over(&sketch, data, max_size);
}

// libFuzzer calls this as often as the mutator, and picks again when it declines.
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other_data,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed) {
    (void)seed;
    if (job->mode == KF_RAW_BYTES || rereading || job->puzzles < SEEDS || !kf_percent(&stream, 6)) {
        return 0;
    }
    kf_sketch sketch = kf_decode(data, size);
    kf_sketch other = kf_decode(other_data, other_size);
    kf_cross(&stream, &sketch, &other, should_open());
    return hand_over(&sketch, out, max_size);
}
