#include "runner/judge.h"

#include "runner/reduce.h"
#include "runner/report.h"
#include "runner/saved.h"

#include <stdlib.h>

static bool is_over_a_limit(kf_failure_kind kind) {
    return kind == KF_HANGS || kind == KF_HOARDS || kind == KF_OVERFLOWS;
}

// What the worker saw, with every call that it made: the history, after filler for those that it
// no longer has.
static kf_failure suspect(const kf_worker *worker, const kf_script *history) {
    const kf_pulse *pulse = worker->pulse;
    kf_failure failure = pulse->seen.failure;
    failure.plugin = worker->plugins[pulse->seen.who];
    uint64_t made = pulse->plugins[pulse->seen.who].calls + kf_is_in_call(pulse->seen.beats);
    uint64_t known = kf_total_calls(history);
    if (made > known || known == 0) {
        kf_script_add(&failure.script, kf_filler(made > known ? made - known : 1));
    }
    for (int i = 0; i < history->count; i++) {
        kf_script_add(&failure.script, history->calls[i]);
    }
    return failure;
}

// A failure that comes by chance may need many tries.
static bool confirm_patiently(kf_failure *failure, const kf_judge_options *judge) {
    double end = kf_now() + 2;
    for (int tries = 0; (tries < 2 || kf_now() < end) && !kf_interrupted(); tries++) {
        if (kf_confirm(failure, judge)) {
            return true;
        }
    }
    return false;
}

// The failure of the other flavour on the same calls, to be freed. It `recurs` if there is one.
static kf_failure try_other_flavour(const kf_failure *failure, const kf_judge_options *judge) {
    kf_flavour flavour = failure->plugin.flavour == KF_TIMED ? KF_SANITISED : KF_TIMED;
    kf_failure other = {.kind = failure->kind,
                        .plugin = {.build = failure->plugin.build, .flavour = flavour}};
    other.script = kf_script_copy(failure->script.calls, failure->script.count);
    kf_confirm(&other, judge);
    return other;
}

static void replace(kf_failure *failure, kf_failure other) {
    kf_failure_free(failure);
    *failure = other;
}

// If a sanitizer has something to say of the failure, that explains it better.
static void ask_the_sanitizers(kf_failure *failure, const kf_judge_options *judge) {
    if (failure->plugin.flavour != KF_TIMED || !failure->plugin.build->plugins[KF_SANITISED][0] ||
        is_over_a_limit(failure->kind)) {
        return;
    }
    kf_failure other = try_other_flavour(failure, judge);
    failure->only_optimised = !other.recurs;
    if (other.recurs && !kf_is_wrong_answer(other.kind) && !is_over_a_limit(other.kind)) {
        replace(failure, other);
    } else {
        kf_failure_free(&other);
    }
}

static kf_build_verdict verdict_on(const kf_failure *failure) {
    switch (failure->kind) {
    case KF_SAYS_TRUE:
    case KF_SAYS_FALSE:
        return kf_total_calls(&failure->script) > 1 ? KF_VERDICT_WRONG_LATER : KF_VERDICT_WRONG;
    case KF_BREAKS_LAW:
        return KF_VERDICT_WRONG;
    case KF_WRITES:
        return KF_VERDICT_WRITES;
    case KF_READS_OUTSIDE:
        return KF_VERDICT_READS_OUTSIDE;
    case KF_BREAKS_CONVENTION:
        return KF_VERDICT_BREAKS_CONVENTION;
    case KF_HANGS:
        return KF_VERDICT_HANGS;
    default:
        return KF_VERDICT_CRASHES;
    }
}

void kf_blame(const kf_failure *failure, const kf_judge_options *judge) {
    kf_build *build = failure->plugin.build;
    build->verdict = verdict_on(failure);
    snprintf(build->failure, sizeof build->failure, "%.250s.",
             kf_describe(failure, judge->timeout).text);
    kf_make_printable(build->failure, false);
    kf_remember_failure();
    const char *saved = kf_save_script(KF_FAILURES_FOLDER, build->name, &failure->script);
    kf_report(failure, saved, judge);
}

// A failure that does not recur cannot be reduced, so only its last call is shown.
static void reduce_and_blame(kf_failure *failure, const kf_judge_options *judge) {
    kf_script *script = &failure->script;
    if (failure->recurs) {
        ask_the_sanitizers(failure, judge);
        kf_reduce(failure, judge);
    } else {
        script->calls[0] = script->calls[script->count - 1];
        script->calls[0].times = 1;
        script->count = 1;
    }
    kf_blame(failure, judge);
}

// One stall that passes on a retry is the machine's. One that comes back is the build's, unless
// the worker was not let run.
static void judge_stall(const kf_worker *worker, kf_failure *failure) {
    kf_build *build = failure->plugin.build;
    if (!worker->starved && ++build->stalls > 1) {
        reduce_and_blame(failure, &worker->judge);
    } else {
        kf_note("%s once took over %g s, but not when the calls were repeated: the machine may be "
                "busy",
                build->label, worker->judge.timeout);
    }
}

// These are the build's own doing, whatever the machine does, if no other shares its process.
static bool is_own_deed(const kf_worker *worker, kf_failure_kind kind) {
    return worker->pulse->count == 1 && (kf_is_wrong_answer(kind) || kind == KF_WRITES ||
                                         kind == KF_READS_OUTSIDE || kind == KF_BREAKS_CONVENTION);
}

// It was seen once, and the first try did not bring it back.
static void judge_elusive_failure(const kf_worker *worker, kf_failure *failure) {
    const kf_judge_options *judge = &worker->judge;
    kf_build *build = failure->plugin.build;
    if (confirm_patiently(failure, judge) || is_own_deed(worker, failure->kind)) {
        reduce_and_blame(failure, judge);
    } else if (kf_interrupted()) {
        build->in_doubt = true;
    } else {
        const char *why = kf_intern(
            "a worker failed %s a call of %s (%s), but no fresh process repeated that, so there is "
            "no verdict",
            kf_is_in_call(worker->pulse->seen.beats) ? "in" : "after", build->label,
            kf_describe(failure, judge->timeout).text);
        kf_die_of_worker(worker, why);
    }
}

// The limits are those of the timed flavour. If that keeps within them, the sanitised one gets more
// room, and the work goes on. Returns whether that settles the matter.
static bool judge_by_the_timed_flavour(const kf_worker *worker, kf_failure *failure) {
    const kf_judge_options *judge = &worker->judge;
    kf_build *build = failure->plugin.build;
    if (failure->plugin.flavour == KF_TIMED || !is_over_a_limit(failure->kind)) {
        return false;
    }
    kf_failure timed = try_other_flavour(failure, judge);
    if (timed.recurs) {
        replace(failure, timed);
        reduce_and_blame(failure, judge);
        return true;
    }
    kf_failure_free(&timed);
    if (worker->has_room) {
        return false;
    }
    // One stall may be the machine's, so a hang earns more room only if it recurs.
    build->needs_room =
        build->needs_room || failure->kind != KF_HANGS || kf_confirm(failure, judge);
    return build->needs_room;
}

static void judge_failure(const kf_worker *worker, kf_failure *failure) {
    const kf_judge_options *judge = &worker->judge;
    kf_failure_kind seen = failure->kind;
    kf_build *build = failure->plugin.build;
    bool was_slow_to_set_up = kf_is_slow_to_set_up(build, judge);
    if (judge_by_the_timed_flavour(worker, failure)) {
        return;
    }
    if (kf_confirm(failure, judge)) {
        reduce_and_blame(failure, judge);
    } else if (seen == KF_HANGS && !kf_interrupted()) {
        bool was_setting_up = !was_slow_to_set_up && kf_is_slow_to_set_up(build, judge);
        if (!was_setting_up) {
            judge_stall(worker, failure);
        }
    } else if (seen != KF_GROWS) {
        judge_elusive_failure(worker, failure);
    }
}

bool kf_investigate(kf_worker *worker, kf_script history) {
    kf_progress(0, "a worker failed; finding out why");
    kf_worker_kill(worker);
    kf_failure failure = suspect(worker, &history);
    judge_failure(worker, &failure);
    bool blamed = failure.plugin.build->verdict;
    kf_failure_free(&failure);
    free(history.calls);
    return blamed;
}

void kf_verify_in(kf_trial *trial, const kf_script *script) {
    while (kf_try_afresh(trial, script->calls, script->count)->kind != KF_NO_FAILURE) {
        if (kf_investigate(trial->worker, kf_calls_made(trial)) || kf_interrupted()) {
            break;
        }
    }
}

bool kf_verify(kf_plugin plugin, const kf_script *script, double seconds,
               const kf_judge_options *judge, double *seconds_a_call) {
    kf_trial trial = kf_trial_open(plugin, judge);
    trial.seconds = seconds;
    kf_verify_in(&trial, script);
    if (seconds_a_call) {
        const kf_trial_job *job = trial.job;
        *seconds_a_call = job->index ? job->spent / job->index : job->first_call_seconds;
    }
    kf_trial_close(&trial);
    return !plugin.build->verdict;
}
