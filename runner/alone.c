#include "alone.h"

#include "watch.h"

#include <unistd.h>

bool kf_fails_alone(const kf_build *build, const kf_puzzle *puzzle, bool opens, double timeout) {
    kf_shared shared = kf_share(sizeof(kf_pulse));
    kf_pulse *pulse = shared.memory;
    kf_worker worker = kf_worker_fork(pulse, -1);
    if (!worker.pid) {
        kf_puzzle copy = *puzzle;
        kf_check_fn *check = kf_load(build, 0, pulse, 0);
        kf_enter(pulse, 0);
        bool right = check && check(&copy.key, &copy.lock) == opens;
        kf_leave(pulse);
        _exit(right && kf_puzzle_equal(&copy, puzzle) ? KF_EXIT_OK : KF_EXIT_WRONG);
    }
    kf_worker_state state;
    while ((state = kf_worker_poll(&worker, timeout)) == KF_RUNNING) {
        kf_sleep(0.002);
    }
    kf_unshare(&shared);
    return state != KF_ENDED || worker.status != KF_EXIT_OK;
}
