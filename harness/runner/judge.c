#include "runner/judge.h"

#include "runner/reduce.h"
#include "runner/report.h"

#include <stdlib.h>
#include <string.h>

// What the worker saw, with every call that it made of one plug-in: the command's history of them,
// after filler for those that it no longer has.
static kf_failure suspect(const kf_worker *worker, int who, kf_history_fn *history, void *context) {
    const kf_pulse *pulse = worker->pulse;
    kf_failure failure = pulse->seen.failure;
    failure.plugin = worker->plugins[who];
    failure.under_sanitizers = worker->under_sanitizers;
    uint64_t made = pulse->seen.calls[who];
    if (who == pulse->seen.who && kf_is_in_call(pulse->seen.beats)) {
        made++;
    }
    kf_script known = history(context, who);
    uint64_t total = kf_total_calls(&known);
    if (made > total || total == 0) {
        kf_script_add(&failure.script, kf_filler(made > total ? made - total : 1));
    }
    for (int i = 0; i < known.count; i++) {
        kf_script_add(&failure.script, known.calls[i]);
    }
    free(known.calls);
    return failure;
}

// A failure that comes by chance may need many tries.
static bool confirm_patiently(kf_failure *failure, const kf_judge *judge) {
    double end = kf_now() + 2;
    for (int tries = 0; (tries < 2 || kf_now() < end) && !kf_interrupted(); tries++) {
        if (kf_confirm(failure, judge)) {
            return true;
        }
    }
    return false;
}

// The sanitised flavour explains a failure better, if it has the failure too.
static void prefer_sanitised(kf_failure *failure, const kf_judge *judge) {
    kf_build *build = failure->plugin.build;
    if (failure->plugin.flavour != KF_TIMED || !build->plugins[KF_SANITISED][0] ||
        failure->kind == KF_HANGS || failure->kind == KF_HOARDS) {
        return;
    }
    kf_failure other = {.plugin = {build, KF_SANITISED, 0}, .under_sanitizers = true};
    other.script = kf_script_copy(failure->script.calls, failure->script.count);
    if (kf_confirm(&other, judge)) {
        kf_failure_free(failure);
        *failure = other;
    } else {
        kf_failure_free(&other);
        failure->only_optimised = true;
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

void kf_blame(const kf_failure *failure, const kf_judge *judge) {
    kf_build *build = failure->plugin.build;
    build->verdict = verdict_on(failure);
    snprintf(build->failure, sizeof build->failure, "%.250s.", kf_describe(failure, judge).text);
    kf_make_printable(build->failure, false);
    kf_remember_failure();
    kf_text saved = kf_save_script(KF_FAILURES_FOLDER, build->name, &failure->script);
    kf_report(failure, saved.text, judge);
}

// A failure that does not recur cannot be reduced, so only its last call is shown.
static kf_build *reduce_and_blame(kf_failure *failure, const kf_judge *judge) {
    kf_script *script = &failure->script;
    if (failure->recurs) {
        prefer_sanitised(failure, judge);
        kf_reduce(failure, judge);
    } else {
        script->calls[0] = script->calls[script->count - 1];
        script->calls[0].times = 1;
        script->count = 1;
    }
    kf_blame(failure, judge);
    return failure->plugin.build;
}

// One stall that passes on a retry is the machine's. One that comes back is the build's, unless
// the worker was not let run.
static kf_build *judge_stall(const kf_worker *worker, kf_failure *failure) {
    kf_build *build = failure->plugin.build;
    if (!worker->starved) {
        build->stalls++;
        if (build->stalls > 1) {
            return reduce_and_blame(failure, &worker->judge);
        }
    }
    kf_note("%s once took over %g s, but not when the calls were repeated: the machine may be busy",
            build->label, worker->judge.timeout);
    return NULL;
}

// Memory belongs to the whole process, so what one build does to it can show in another's call.
static bool could_cause(kf_failure_kind own, kf_failure_kind seen) {
    if (seen == KF_LEAKS || seen == KF_HOARDS) {
        return own == seen;
    }
    return own == KF_CRASHES || own == KF_HOARDS || own == KF_READS_OUTSIDE;
}

// Blames any that fail alone, and returns one that explains what was seen. Several may have
// leaked, and the next worker might not meet their puzzles again.
static kf_build *blame_neighbours(const kf_worker *worker, kf_history_fn *history, void *context) {
    const kf_pulse *pulse = worker->pulse;
    kf_failure_kind seen = pulse->seen.failure.kind;
    kf_build *blamed = NULL;
    for (int who = 0; who < pulse->count && !kf_interrupted(); who++) {
        if (who == pulse->seen.who || pulse->retired[who] || worker->plugins[who].build->verdict) {
            continue;
        }
        kf_failure failure = suspect(worker, who, history, context);
        if (kf_confirm(&failure, &worker->judge)) {
            if (could_cause(failure.kind, seen)) {
                blamed = failure.plugin.build;
            }
            reduce_and_blame(&failure, &worker->judge);
        }
        kf_failure_free(&failure);
        if (blamed && seen != KF_LEAKS) {
            break;
        }
    }
    return blamed;
}

// The reference is keyfit's own, and does not count.
static bool ran_alone(const kf_worker *worker, const kf_build *build) {
    for (int who = 0; who < worker->pulse->count; who++) {
        const kf_build *other = worker->plugins[who].build;
        if (other != build && worker->pulse->seen.calls[who] &&
            strcmp(other->word.text, "reference") != 0) {
            return false;
        }
    }
    return true;
}

// Returns if the work may be tried again.
static void blame_nobody(const kf_worker *worker) {
    kf_pulse *pulse = worker->pulse;
    int called = 0;
    for (int who = 0; who < pulse->count; who++) {
        if (!pulse->seen.calls[who]) {
            continue;
        }
        called++;
        if (worker->plugins[who].build->verdict) {
            return; // it has since been blamed, and may have done this too
        }
    }
    if (pulse->seen.failure.kind == KF_HOARDS &&
        pulse->memory_limit < (long)called * KF_MEMORY_LIMIT_MB) {
        kf_note("a worker held over %ld GB, but no build passes the limit of %d GB on its own",
                pulse->memory_limit / 1024, KF_MEMORY_LIMIT_MB / 1024);
        pulse->memory_limit += KF_MEMORY_LIMIT_MB;
        return;
    }
    kf_text why =
        kf_format("a worker failed %s a call of %s (%s), but no build repeated that on its own, "
                  "so there is no verdict",
                  kf_is_in_call(pulse->seen.beats) ? "in" : "after",
                  worker->plugins[pulse->seen.who].build->label,
                  kf_describe(&pulse->seen.failure, &worker->judge).text);
    kf_die_of_worker(worker, why.text);
}

// A failure that was seen in this build's call, but that neither it nor a neighbour repeats at
// once.
static bool is_guilty_by_chance(const kf_worker *worker, kf_failure *failure) {
    kf_failure_kind kind = failure->kind;
    if (kind != KF_LEAKS && kind != KF_HOARDS && confirm_patiently(failure, &worker->judge)) {
        return true;
    }
    bool is_own_deed = kf_is_wrong_answer(kind) || kind == KF_WRITES || kind == KF_READS_OUTSIDE ||
                       kind == KF_BREAKS_CONVENTION;
    return is_own_deed && ran_alone(worker, failure->plugin.build);
}

// `failure` is that of the plug-in which was called last.
static kf_build *find_culprit(kf_worker *worker, kf_failure *failure, kf_history_fn *history,
                              void *context) {
    const kf_judge *judge = &worker->judge;
    kf_failure_kind seen = failure->kind;
    kf_build *build = failure->plugin.build;
    bool was_slow_to_set_up = kf_is_slow_to_set_up(build, judge);
    if (kf_confirm(failure, judge)) {
        reduce_and_blame(failure, judge);
        if (seen == KF_LEAKS) {
            blame_neighbours(worker, history, context);
        }
        return build;
    }
    if (seen == KF_GROWS) {
        worker->pulse->watch_growth[worker->pulse->seen.who] = false;
        return NULL;
    }
    if (seen == KF_HANGS && !kf_interrupted()) {
        bool was_setting_up = !was_slow_to_set_up && kf_is_slow_to_set_up(build, judge);
        return was_setting_up ? NULL : judge_stall(worker, failure);
    }
    kf_build *neighbour = blame_neighbours(worker, history, context);
    if (neighbour) {
        return neighbour;
    }
    if (is_guilty_by_chance(worker, failure)) {
        return reduce_and_blame(failure, judge);
    }
    if (kf_interrupted()) {
        build->in_doubt = true;
    } else {
        blame_nobody(worker);
    }
    return NULL;
}

kf_build *kf_investigate(kf_worker *worker, kf_history_fn *history, void *context) {
    const kf_pulse *pulse = worker->pulse;
    if (worker->plugins[pulse->seen.who].build->verdict) { // from another worker
        bool leaks = pulse->seen.failure.kind == KF_LEAKS;
        return leaks ? blame_neighbours(worker, history, context) : NULL;
    }
    kf_progress(0, "a worker failed; finding out why");
    kf_failure failure = suspect(worker, pulse->seen.who, history, context);
    kf_build *culprit = find_culprit(worker, &failure, history, context);
    kf_failure_free(&failure);
    return culprit;
}

static kf_script calls_made(void *trial, int who) {
    (void)who;
    return kf_calls_made(trial);
}

void kf_verify_in(kf_trial *trial, const kf_script *script) {
    while (kf_try_afresh(trial, script->calls, script->count)->kind != KF_NO_FAILURE) {
        kf_worker_kill(trial->worker);
        if (kf_investigate(trial->worker, calls_made, trial) || kf_interrupted()) {
            break;
        }
    }
}

bool kf_verify(kf_plugin plugin, const kf_script *script, double seconds, const kf_judge *judge,
               double *seconds_a_call) {
    kf_trial trial = kf_trial_open(plugin, false, judge);
    trial.seconds = seconds;
    kf_verify_in(&trial, script);
    if (seconds_a_call) {
        const kf_trial_job *job = trial.job;
        *seconds_a_call = job->index ? job->spent / job->index : job->first_call_seconds;
    }
    kf_trial_close(&trial);
    return !plugin.build->verdict;
}
