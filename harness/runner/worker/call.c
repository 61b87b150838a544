#include "runner/worker/call.h"

#include "base/array.h"
#include "runner/worker/convention.h"

#include <stdlib.h>

__attribute__((noinline)) void kf_fill_stack(kf_filling with) {
    // Not by memset, which the sanitizers' run-time would check byte by byte.
    typedef uint8_t block __attribute__((vector_size(16)));
    volatile block below[512];
    for (int i = 0; i < KF_COUNT(below); i++) {
        below[i] = (block){0} + kf_filling_byte(with);
    }
}

// Out of line, so that its text does not lie between the caller and the stack that is filled.
__attribute__((noinline)) static void record_breach(kf_return result) {
    char detail[sizeof kf_own_pulse->seen.failure.detail];
    if (result.breach) {
        snprintf(detail, sizeof detail, "changes %s", result.breach);
    } else {
        snprintf(detail, sizeof detail, "returns %d, where a bool is 0 or 1", result.byte);
    }
    kf_record_failure(KF_BREAKS_CONVENTION, detail);
}

bool kf_ask(int who, bool *answer) {
    kf_filling filling = kf_own_grids.at.filling;
    if (filling != KF_AS_LEFT) {
        kf_fill_stack(filling);
    }
    kf_enter(who);
    kf_return result = kf_checked_call(kf_checks[who], kf_own_grids.key, kf_own_grids.lock);
    kf_leave(who, 1);
    if (result.dirty_uppers) {
        kf_own_pulse->seen.dirty_uppers = true;
    }
    if (result.breach || result.byte > 1) {
        record_breach(result);
        return false;
    }
    *answer = result.byte;
    return true;
}

bool kf_answers_rightly(int who, bool opens) {
    bool answer = false;
    if (!kf_ask(who, &answer)) {
        return false;
    }
    if (answer != opens && !kf_own_pulse->plugins[who].is_floor) {
        kf_record_answer(answer);
        return false;
    }
    return true;
}

static bool make_plain_call(const kf_call *call) {
    kf_present(call);
    return kf_answers_rightly(0, call->opens);
}

static kf_trial_hooks own_hooks = {.make_call = make_plain_call};

static bool make_calls(kf_trial_job *job, const kf_call *call) {
    bool passed = true;
    for (job->times = 0; passed && job->times < call->times;) {
        uint64_t time = job->times++;
        if (call->varied) {
            kf_call variation = kf_variation(call, time);
            passed = own_hooks.make_call(&variation);
        } else {
            passed = own_hooks.make_call(call);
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
        if (i == 0) {
            job->first_call_seconds = kf_now() - before;
        } else {
            job->spent += kf_now() - before;
        }
    }
    if (own_hooks.end_script) {
        own_hooks.end_script();
    }
    if (job->exits) {
        kf_finish();
        exit(KF_EXIT_OK);
    }
    kf_check_memory();
}

void kf_serve_trials(kf_trial_job *job, const kf_trial_hooks *hooks) {
    if (hooks) {
        own_hooks = *hooks;
    }
    kf_serve_requests(run_script, job);
}
