// keyfit-sanitised: target.c, with libFuzzer and the sanitizers' run-time. It plays in a job of
// `fuzz`, serves trials, or runs unwatched under `fuzz --libfuzzer`.
#include "fuzz/sanitised/leaks.h"
#include "fuzz/sanitised/rounds.h"
#include "fuzz/sanitised/unwatched.h"
#include "fuzz/target.h"
#include "runner/serve.h"
#include "runner/worker.h"

#include <string.h>
#include <unistd.h>

static bool is_unwatched;

static void start(int argc, char **argv, char **environment) {
    is_unwatched = kf_start_if_unwatched(argv, environment);
    if (!is_unwatched) {
        kf_start_worker(argc, argv, environment);
    }
    kf_begin_watching_for_leaks(!is_unwatched);
}
KF_BEFORE_LOADING(start);

static bool make_call(const kf_call *call) {
    return kf_call_watching_for_leaks(0, call);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    if (is_unwatched) {
        kf_ready_unwatched(*argv);
        return 0;
    }
    void *job = kf_ready();
    if (strcmp(kf_own_pulse->task, KF_TRIAL_TASK) == 0) {
        kf_serve_trials(job, &(kf_trial_hooks){make_call, kf_look_for_leaks});
        _exit(KF_EXIT_OK);
    }
    static kf_argv flags;
    flags = kf_begin_rounds(job, (*argv)[0]);
    *argc = flags.count;
    *argv = flags.words;
    return 0;
}

void kf_put_to_builds(const kf_sketch *sketch) {
    (is_unwatched ? kf_put_to_every_plugin : kf_play_in_round)(sketch);
}

size_t kf_own_input(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    return is_unwatched ? 0 : kf_input_of_round(data, size, max_size, seed);
}

bool kf_may_cross(void) {
    return is_unwatched || kf_round_may_cross();
}
