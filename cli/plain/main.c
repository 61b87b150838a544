// keyfit-plain: the timed flavour of one build, in an ordinary process. It has the C library's own
// heap and the usual stack, and no sanitizer. Its task is a job of `fuzz`, a job of `exhaust`, the
// search for the worst puzzle, or else trials.
#include "bench/timer/climber.h"
#include "fuzz/pairs.h"
#include "fuzz/plain/stages.h"
#include "runner/worker/call.h"

#include <stdlib.h>
#include <string.h>

// malloc promises 16 bytes of alignment, and a first block gets more by luck alone. These blocks
// take 48 bytes each, so one or two leave the next at an odd multiple of 16.
static void spoil_the_luck_of_malloc(void) {
    static void *volatile blocks[2];
    blocks[0] = malloc(40);
    if ((uintptr_t)blocks[0] % 32 != 0) {
        blocks[1] = malloc(40);
    }
}

KF_BEFORE_LOADING(kf_start_worker);

int main(void) {
    void *job = kf_ready();
    spoil_the_luck_of_malloc();
    const char *task = kf_own_pulse->task;
    if (strcmp(task, KF_FUZZ_TASK) == 0) {
        kf_play_stages(job);
    } else if (strcmp(task, KF_PAIRS_TASK) == 0) {
        kf_serve_requests(kf_try_batch, job);
    } else if (strcmp(task, KF_CLIMB_TASK) == 0) {
        kf_own_grids.at.filling = KF_AS_LEFT; // or the filling of the heap would be timed
        kf_seek_finalists(job);
    } else {
        kf_serve_trials(job, NULL);
    }
    kf_finish();
    return KF_EXIT_OK;
}
