// keyfit-replayer: runs scripts under the sanitizers' run-time.
#include "runner/call.h"
#include "runner/trial.h"

#include <unistd.h>

int main(void) {
    void *job = kf_attach();
    kf_ready();
    if (kf_own_pulse->count > 0) {
        kf_serve_trials(job);
    }
    // With nothing to call, it is being asked whether LeakSanitizer survives a check.
    kf_sanitizers.find_leaks();
    kf_finish();
    _exit(KF_EXIT_OK);
}
