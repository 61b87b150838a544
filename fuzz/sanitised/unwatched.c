#include "fuzz/sanitised/unwatched.h"

#include "fuzz/answer.h"
#include "fuzz/libfuzzer.h"
#include "fuzz/sanitised/feedback.h"
#include "fuzz/sanitised/leaks.h"
#include "fuzz/target.h"
#include "runner/worker/worker.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOOK_FOR_FIRST_EVERY = 256 };

static bool was_preloaded;
static const char *first_process;
static size_t spare_stack[KF_MAX_PLUGINS];
static struct sigaction earlier_alarm;

static const char *variable(const char *format, int who) {
    char name[64];
    snprintf(name, sizeof name, format, who);
    return getenv(name);
}

static void announce(const kf_failure *failure) {
    const char *label = variable(KF_LABEL_VARIABLE, kf_own_pulse->seen.who);
    fprintf(stderr, "%s %s\n", failure->kind == KF_BREAKS_LAW ? "reference" : label,
            kf_describe(failure, 0).text);
}

static void on_alarm(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    kf_give_up("a build hangs while it is being loaded; try each in a run of its own");
}

bool kf_start_if_unwatched(char **argv, char **environment) {
    environ = environment;
    first_process = getenv(KF_FIRST_VARIABLE);
    if (!first_process || !variable(KF_PLUGIN_VARIABLE, 0)) {
        return false;
    }
    was_preloaded = kf_forget_preloads(environment);
    kf_start_unwatched(argv, announce);
    kf_catch_signal(SIGALRM, on_alarm, &earlier_alarm);
    alarm((unsigned)fmin(kf_seconds_for_an_input(), INT32_MAX));
    return true;
}

// The processes of -fork would run on for minutes after the first had been killed.
static void end_with_the_first_process(void) {
    static uint64_t inputs;
    if (inputs++ % LOOK_FOR_FIRST_EVERY == 0 && access(first_process, F_OK) != 0) {
        _exit(KF_EXIT_UNABLE);
    }
}

// The stack has room for the sanitised flavour. The timed one starts so far down it that only the
// usual amount is left.
__attribute__((noinline)) static bool call_with_its_stack(int who, const kf_call *call) {
    char *volatile skipped = alloca(spare_stack[who] + 1);
    return kf_call_watching_for_leaks(who, call) && skipped;
}

// Returns whether it opens.
static bool test_at(const kf_sketch *sketch, kf_addresses at) {
    kf_bit_puzzle bits = kf_bits_of(&sketch->puzzle);
    kf_call call = {
        .puzzle = sketch->puzzle, .at = at, .opens = kf_answer(sketch, &bits), .times = 1};
    for (int who = 0; who < kf_own_pulse->count; who++) {
        if (!call_with_its_stack(who, &call)) {
            kf_assert_oracle_agrees(&call.puzzle, call.opens);
        }
        if (kf_own_pulse->seen.failure.kind != KF_NO_FAILURE) {
            abort();
        }
    }
    return call.opens;
}

static uint64_t seed_from(const kf_puzzle *puzzle) {
    kf_bit_puzzle bits = kf_bits_of(puzzle);
    uint64_t seed = (uint64_t)bits.key.size << 32 | (uint64_t)bits.holes.size;
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        uint64_t rows = (uint64_t)bits.key.row[row] << 32 | bits.holes.row[row];
        seed = kf_random_next(&(kf_random){seed}) ^ rows;
    }
    return kf_random_next(&(kf_random){seed});
}

// The input alone decides where its grids lie, so that a crash file fails again.
static void test(const kf_sketch *sketch) {
    end_with_the_first_process();
    uint64_t seed = seed_from(&sketch->puzzle);
    kf_report_shape(sketch, test_at(sketch, (kf_addresses){0}));
    test_at(sketch, kf_addresses_from(seed, 1));
    if (seed % KF_SAME_GRID_EVERY == 0) {
        const kf_grid *lock = &sketch->puzzle.lock;
        test_at(&(kf_sketch){.puzzle = {*lock, *lock}}, (kf_addresses){.same = true});
    }
}

// libFuzzer starts itself again through a shell, which must not load the plug-ins. So each of its
// processes starts without them, and then once more with them.
void kf_ready_unwatched(char **argv) {
    bool starts_again = !was_preloaded && !getenv(KF_LOADS_LATE_VARIABLE);
    for (int who = 0; who < KF_MAX_PLUGINS && variable(KF_PLUGIN_VARIABLE, who); who++) {
        kf_held_plugin *plugin = &kf_own_pulse->plugins[kf_own_pulse->count++];
        snprintf(plugin->path, sizeof plugin->path, "%s", variable(KF_PLUGIN_VARIABLE, who));
        snprintf(plugin->entry, sizeof plugin->entry, "%s", variable(KF_ENTRY_VARIABLE, who));
        spare_stack[who] = strtoul(variable(KF_SPARE_STACK_VARIABLE, who), NULL, 10);
        if (starts_again) {
            kf_preload(plugin->path);
        }
    }
    if (starts_again) {
        execv("/proc/self/exe", argv);
        kf_die("cannot start again: %s", strerror(errno));
    }
    kf_ready();
    alarm(0);
    sigaction(SIGALRM, &earlier_alarm, NULL);
    kf_fuzzer.test = test;
}
