#include "judge.h"

#include "trial.h"

#include <stdlib.h>
#include <string.h>

// What the worker saw, with every call that it made of one plug-in: the command's history of them,
// after filler for those that it no longer has.
static kf_failure suspect(const kf_worker *worker, int who, kf_history_fn *history, void *context) {
    const kf_pulse *pulse = worker->pulse;
    kf_failure failure = pulse->seen.failure;
    failure.plugin = worker->plugins[who];
    failure.under_sanitizers = worker->under_sanitizers;
    uint64_t made = pulse->seen.calls[who] + (who == pulse->seen.who && pulse->seen.beats % 2);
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
        free(failure->script.calls);
        *failure = other;
    } else {
        free(other.script.calls);
        failure->only_optimised = true;
    }
}

static kf_build *blame(kf_failure *failure, const kf_judge *judge) {
    kf_script *script = &failure->script;
    if (failure->recurs) {
        prefer_sanitised(failure, judge);
        kf_reduce(failure, judge);
    } else {
        script->calls[0] = script->calls[script->count - 1];
        script->calls->times = 1;
        script->count = 1;
    }
    kf_report(failure, judge);
    return failure->plugin.build;
}

// One stall that passes on a retry is the machine's. One that comes back is the build's, unless
// the worker was not let run.
static kf_build *judge_stall(const kf_worker *worker, kf_failure *failure, bool was_setting_up) {
    kf_build *build = failure->plugin.build;
    if (!was_setting_up && !worker->starved && ++build->stalls > 1) {
        return blame(failure, &worker->judge);
    }
    if (!was_setting_up) {
        kf_note("%s once took over %g s, but not when the calls were repeated: the machine may be "
                "busy",
                build->label, worker->judge.timeout);
    }
    free(failure->script.calls);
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
    for (int who = 0; who < pulse->count && !kf_interrupted() && (!blamed || seen == KF_LEAKS);
         who++) {
        if (who != pulse->seen.who && !pulse->retired[who] &&
            !worker->plugins[who].build->verdict) {
            kf_failure failure = suspect(worker, who, history, context);
            if (kf_confirm(&failure, &worker->judge)) {
                bool explains = could_cause(failure.kind, seen);
                kf_build *build = blame(&failure, &worker->judge);
                blamed = explains ? build : blamed;
            } else {
                free(failure.script.calls);
            }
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
        called += pulse->seen.calls[who] > 0;
        if (pulse->seen.calls[who] && worker->plugins[who].build->verdict) {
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
    kf_text why = kf_format(
        "a worker failed %s a call of %s (%s), but no build repeated that on its own, "
        "so there is no verdict",
        pulse->seen.beats % 2 ? "in" : "after", worker->plugins[pulse->seen.who].build->label,
        kf_describe(&pulse->seen.failure, &worker->judge).text);
    kf_die_of_worker(worker, why.text);
}

kf_build *kf_investigate(kf_worker *worker, kf_history_fn *history, void *context) {
    kf_pulse *pulse = worker->pulse;
    const kf_judge *judge = &worker->judge;
    kf_failure_kind kind = pulse->seen.failure.kind;
    kf_build *build = worker->plugins[pulse->seen.who].build;
    if (build->verdict) { // from another worker
        return kind == KF_LEAKS ? blame_neighbours(worker, history, context) : NULL;
    }
    kf_progress(0, "a worker failed; finding out why");
    bool slow_to_set_up = build->setup_seconds > judge->timeout;
    kf_failure failure = suspect(worker, pulse->seen.who, history, context);
    if (kf_confirm(&failure, judge)) {
        blame(&failure, judge);
        if (kind == KF_LEAKS) {
            blame_neighbours(worker, history, context);
        }
        return build;
    }
    if (kind == KF_GROWS) {
        pulse->watch_growth[pulse->seen.who] = false;
        free(failure.script.calls);
        return NULL;
    }
    if (kind == KF_HANGS && !kf_interrupted()) {
        return judge_stall(worker, &failure,
                           !slow_to_set_up && build->setup_seconds > judge->timeout);
    }
    kf_build *neighbour = blame_neighbours(worker, history, context);
    bool may_be_chance = kind != KF_LEAKS && kind != KF_HOARDS;
    bool is_own_deed = kf_is_wrong_answer(kind) || kind == KF_WRITES || kind == KF_READS_OUTSIDE;
    if (!neighbour && ((may_be_chance && confirm_patiently(&failure, judge)) ||
                       (is_own_deed && ran_alone(worker, build)))) {
        return blame(&failure, judge);
    }
    free(failure.script.calls);
    if (!neighbour && kf_interrupted()) {
        build->in_doubt = true;
    } else if (!neighbour) {
        blame_nobody(worker);
    }
    return neighbour;
}

static kf_script calls_made(void *trial, int who) {
    (void)who;
    return kf_calls_made(trial);
}

bool kf_verify(kf_plugin plugin, bool under_sanitizers, const kf_script *script, double seconds,
               const kf_judge *judge, kf_pace *pace) {
    kf_trial trial = kf_trial_open(plugin, under_sanitizers, judge);
    trial.seconds = seconds;
    while (kf_try_afresh(&trial, script->calls, script->count)->kind != KF_NO_FAILURE) {
        kf_worker_kill(trial.worker);
        if (kf_investigate(trial.worker, calls_made, &trial) || kf_interrupted()) {
            break;
        }
    }
    if (pace) {
        const kf_trial_job *job = trial.job;
        *pace = (kf_pace){job->index + !trial.cut_off,
                          job->index ? job->spent / job->index : job->first_call_seconds,
                          job->first_call_seconds};
    }
    kf_trial_close(&trial);
    return !plugin.build->verdict;
}
