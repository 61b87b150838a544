#include "runner/serve.h"

#include "runner/call.h"

#include <stdlib.h>

static const kf_trial_hooks *own_hooks;

static bool make_call(const kf_call *call) {
    if (own_hooks) {
        return own_hooks->make_call(call);
    }
    kf_present(call);
    return kf_answers_rightly(0, call->opens);
}

static bool make_calls(kf_trial_job *job, const kf_call *call) {
    bool passed = true;
    for (job->times = 0; passed && job->times < call->times;) {
        uint64_t time = job->times++;
        if (call->varied) {
            kf_call variation = kf_variation(call, time);
            passed = make_call(&variation);
        } else {
            passed = make_call(call);
        }
    }
    return passed;
}

static void run_script(void *context) {
    kf_trial_job *job = context;
    for (int i = 0; i < job->count && job->spent < job->seconds; i++) {
        job->index = i;
        double before = kf_now();
        if (!make_calls(job, &job->calls[i])) {
            return;
        }
        *(i == 0 ? &job->first_call_seconds : &job->spent) += kf_now() - before;
    }
    if (own_hooks) {
        own_hooks->end_script();
    }
    if (job->exits) {
        kf_finish();
        exit(KF_EXIT_OK);
    }
    kf_check_memory();
}

void kf_serve_trials(kf_trial_job *job, const kf_trial_hooks *hooks) {
    own_hooks = hooks;
    kf_serve_requests(run_script, job);
}
