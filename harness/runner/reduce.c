#include "runner/reduce.h"

#include "base/array.h"
#include "runner/trial.h"
#include "search/generate.h"
#include "search/mutate.h"
#include "search/shrink.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    kf_failure *failure;
    kf_trial trial;
    double deadline, seconds;
    int shrinking; // which of the calls
    bool reuse;    // the worker: sound only where no call affects another
} reduction;

// What counts as a success, when other calls are tried in place of a failure's own.
typedef enum { ANY_FAILURE, SAME_FAILURE } wanted;

static bool alike(const kf_failure *a, const kf_failure *b) {
    return a->kind == b->kind && strcmp(a->detail, b->detail) == 0;
}

static kf_call *last_call(const kf_failure *failure) {
    return &failure->script.calls[failure->script.count - 1];
}

static bool out_of_time(reduction *reducer) {
    double left = reducer->deadline - kf_now();
    kf_progress(1 - left / reducer->seconds, "%s fails; shrinking the puzzle",
                reducer->failure->plugin.build->label);
    reducer->failure->stopped_early |= left < 0 || kf_interrupted();
    return reducer->failure->stopped_early;
}

// If these calls fail in a fresh process, those up to the failure become its script. Which wrong
// answer a stale state gives is chance, so across calls either counts as the same failure.
static bool keep_if_fails(reduction *reducer, const kf_call *calls, int count, wanted want) {
    kf_failure *failure = reducer->failure;
    const kf_failure *seen = kf_try_afresh(&reducer->trial, calls, count);
    bool both_wrong = kf_is_wrong_answer(seen->kind) && kf_is_wrong_answer(failure->kind);
    bool fails =
        want == ANY_FAILURE ? seen->kind != KF_NO_FAILURE : alike(seen, failure) || both_wrong;
    if (!fails) {
        return false;
    }
    free(failure->script.calls);
    failure->script = kf_calls_made(&reducer->trial);
    failure->kind = seen->kind;
    memcpy(failure->detail, seen->detail, sizeof failure->detail);
    return true;
}

// Tries the latest calls: `shortest` of them, then four times as many, and so on up to `longest`.
static bool adopt_tail(reduction *reducer, int shortest, int longest) {
    kf_script *script = &reducer->failure->script;
    for (int length = shortest; length / 4 < kf_min(longest, script->count) && !kf_interrupted();
         length *= 4) {
        int count = kf_min(length, script->count);
        if (keep_if_fails(reducer, script->calls + script->count - count, count, ANY_FAILURE)) {
            return true;
        }
    }
    return false;
}

// A failure that comes of the number of calls needs none of their puzzles, or only that they
// differ. Small puzzles may take less memory, so they get more calls to reach the limit.
static bool adopt_by_count(reduction *reducer, bool varied) {
    const uint64_t most = varied ? 1 << 22 : 1 << 26; // some ten seconds
    uint64_t earlier = kf_total_calls(&reducer->failure->script) - 1;
    if (reducer->failure->kind == KF_GROWS) { // its calls have taken it only this part of the way
        earlier *= KF_MEMORY_LIMIT_MB / KF_GROWTH_TO_SUSPECT_MB;
    }
    if (reducer->failure->kind == KF_GROWS || reducer->failure->kind == KF_HOARDS) {
        earlier *= 4;
    }
    kf_call calls[] = {kf_filler(earlier < most ? earlier : most), *last_call(reducer->failure)};
    if (varied && calls[1].puzzle.lock.size > KF_MIN_SIZE) { // 3×3 has too few puzzles
        calls[0].puzzle.key.size = calls[0].puzzle.lock.size = 4;
    }
    calls[0].varied = varied;
    calls[1].times = 1;
    return earlier > 0 && !kf_interrupted() && keep_if_fails(reducer, calls, 2, ANY_FAILURE);
}

// Tries the last call alone. A first call is given time to set up, so a hang shows only if the call
// is made twice. What a timed build found in memory that was left as it lay is unknown, so each
// filling is tried.
static bool adopt_last(reduction *reducer) {
    kf_call alone = *last_call(reducer->failure);
    bool hangs = reducer->failure->kind == KF_HANGS;
    alone.times = hangs ? 2 : 1;
    int fillings = hangs || reducer->failure->plugin.flavour != KF_TIMED ? 1 : KF_FILLINGS;
    for (int i = 0; i < fillings; i++) {
        if (keep_if_fails(reducer, &alone, 1, ANY_FAILURE)) {
            return true;
        }
        alone.at.filling = (uint8_t)((alone.at.filling + 1) % KF_FILLINGS);
    }
    return false;
}

static reduction open_reduction(kf_failure *failure, const kf_judge_options *judge) {
    return (reduction){.failure = failure,
                       .trial = kf_trial_open(failure->plugin, judge),
                       .deadline = kf_now() + judge->shrink_seconds,
                       .seconds = judge->shrink_seconds};
}

bool kf_confirm(kf_failure *failure, const kf_judge_options *judge) {
    reduction reducer = open_reduction(failure, judge);
    const kf_build *build = failure->plugin.build;
    bool was_slow_to_set_up = kf_is_slow_to_set_up(build, judge);
    failure->recurs = adopt_last(&reducer);
    bool was_setting_up =
        failure->kind == KF_HANGS && !was_slow_to_set_up && kf_is_slow_to_set_up(build, judge);
    if (!failure->recurs && !was_setting_up) { // from the cheapest try to the dearest
        failure->recurs = adopt_tail(&reducer, 4, 64) || adopt_by_count(&reducer, false) ||
                          adopt_tail(&reducer, 256, INT32_MAX) || adopt_by_count(&reducer, true);
    }
    if (failure->recurs && failure->kind == KF_HOARDS) { // so that a replay is sure to get there
        failure->script.calls->times += failure->script.calls->times / 4;
    }
    kf_trial_close(&reducer.trial);
    return failure->recurs;
}

// Calls that depend on each other rarely survive being cut down one at a time, so look for the
// same failure among small puzzles.
static void look_for_smaller_calls(reduction *reducer) {
    enum { CALLS = 2000 };
    g_autofree kf_call *calls = g_new(kf_call, CALLS);
    kf_random random = {1};
    kf_addresses at = last_call(reducer->failure)->at;
    at.same = false;
    int largest = kf_min(last_call(reducer->failure)->puzzle.lock.size - 1, 6);
    for (int n = KF_MIN_SIZE; n <= largest && !out_of_time(reducer); n++) {
        kf_sketch sketch = {0};
        for (int i = 0; i < CALLS; i++) {
            if (i > 0 && kf_percent(&random, 50)) {
                kf_mutate(&random, &sketch, kf_percent(&random, 50));
            }
            if (i == 0 || sketch.puzzle.lock.size > n || kf_percent(&random, 30)) {
                sketch = kf_generate_sized(&random, kf_between(&random, KF_MIN_SIZE, n), n);
            }
            calls[i] = kf_call_of(&sketch.puzzle);
            calls[i].at = at;
        }
        if (keep_if_fails(reducer, calls, CALLS, SAME_FAILURE)) {
            adopt_tail(reducer, 1, CALLS);
            break;
        }
    }
}

// Tries the script without each run of `length` calls. The last calls may go too, since a leak is
// seen only some time after it is made. `fewer` has room for the script.
static void drop_runs(reduction *reducer, int length, kf_call *fewer) {
    const kf_script *script = &reducer->failure->script;
    int first = 0;
    while (first < script->count && length < script->count && !out_of_time(reducer)) {
        int rest = kf_max(script->count - first - length, 0);
        memcpy(fewer, script->calls, (size_t)first * sizeof *fewer);
        memcpy(fewer + first, script->calls + script->count - rest, (size_t)rest * sizeof *fewer);
        if (!keep_if_fails(reducer, fewer, first + rest, SAME_FAILURE)) {
            first += length;
        }
    }
}

static void drop_calls(reduction *reducer) {
    kf_script *script = &reducer->failure->script;
    g_autofree kf_call *fewer = g_new(kf_call, (size_t)script->count);
    for (int length = script->count; length > 1;) {
        length = (length + 1) / 2;
        drop_runs(reducer, length, fewer);
    }
    // The first call may stand for many: try it 1, 2, 4… times.
    for (uint64_t times = 1;
         script->count > 1 && times < script->calls->times && !out_of_time(reducer); times *= 2) {
        memcpy(fewer, script->calls, (size_t)script->count * sizeof *fewer);
        fewer->times = times;
        keep_if_fails(reducer, fewer, script->count, SAME_FAILURE);
    }
}

static void plain_addresses(kf_addresses *at) {
    *at = (kf_addresses){0};
}

static void two_grids(kf_addresses *at) {
    at->same = false;
}

static void plain_key(kf_addresses *at) {
    at->key = 0;
}

static void plain_lock(kf_addresses *at) {
    at->lock = 0;
}

static void plain_filling(kf_addresses *at) {
    at->filling = KF_PATTERN;
}

// A failure keeps only the addresses and the filling that it needs.
static void simplify_addresses(reduction *reducer) {
    static void (*const steps[])(kf_addresses *) = {plain_addresses, two_grids, plain_key,
                                                    plain_lock, plain_filling};
    kf_script *script = &reducer->failure->script;
    for (int step = 0; step < KF_COUNT(steps) && !kf_interrupted(); step++) {
        kf_script plainer = kf_script_copy(script->calls, script->count);
        bool differs = false;
        for (int i = 0; i < plainer.count; i++) {
            steps[step](&plainer.calls[i].at);
            differs |=
                memcmp(&plainer.calls[i].at, &script->calls[i].at, sizeof(kf_addresses)) != 0;
        }
        if (differs) {
            keep_if_fails(reducer, plainer.calls, plainer.count, SAME_FAILURE);
        }
        free(plainer.calls);
    }
}

// Where one grid is both, the lock is that grid.
static kf_call with_puzzle(kf_call call, const kf_puzzle *puzzle) {
    call.puzzle.key = call.at.same ? puzzle->lock : puzzle->key;
    call.puzzle.lock = puzzle->lock;
    call.opens = kf_call_of(&call.puzzle).opens;
    return call;
}

static kf_trial_result try_candidate(const kf_puzzle *candidate, void *context) {
    reduction *reducer = context;
    kf_script *script = &reducer->failure->script;
    if (out_of_time(reducer)) {
        return KF_GIVE_UP;
    }
    kf_call *call = &script->calls[reducer->shrinking];
    kf_call replaced = *call;
    *call = with_puzzle(replaced, candidate);
    const kf_failure *seen = reducer->reuse
                                 ? kf_try(&reducer->trial, call)
                                 : kf_try_afresh(&reducer->trial, script->calls, script->count);
    *call = replaced;
    bool at_last_call = reducer->trial.job->index == script->count - 1;
    return at_last_call && alike(seen, reducer->failure) ? KF_FAILS_ALIKE : KF_PASSES;
}

static void shrink_call(reduction *reducer, int index, bool reuse) {
    kf_call *call = &reducer->failure->script.calls[index];
    kf_puzzle puzzle = call->puzzle;
    reducer->shrinking = index;
    reducer->reuse = reuse;
    kf_shrinker shrinker = {
        .trial = try_candidate, .context = reducer, .fresh_tries = reuse ? 6000 : 0};
    kf_shrink(&puzzle, &shrinker);
    *call = with_puzzle(*call, &puzzle);
}

// Shrinks quickly, with one worker and a short timeout; and again slowly if that misled it.
static void shrink_lone_call(reduction *reducer) {
    kf_failure *failure = reducer->failure;
    kf_call original = *failure->script.calls;
    double *timeout = &reducer->trial.worker->judge.timeout;
    double full = *timeout;
    if (failure->kind == KF_HANGS) {
        *timeout = fmin(full, fmax(full / 20, 0.05));
    }
    kf_worker_kill(reducer->trial.worker);
    shrink_call(reducer, 0, true);
    *timeout = full;
    if (!alike(kf_try_afresh(&reducer->trial, failure->script.calls, 1), failure)) {
        *failure->script.calls = original;
        shrink_call(reducer, 0, false);
    }
}

void kf_reduce(kf_failure *failure, const kf_judge_options *judge) {
    enum { MOST_CALLS_TO_SHRINK = 4 };
    kf_script *script = &failure->script;
    if (failure->kind == KF_HOARDS) {
        return; // each try would take gigabytes
    }
    failure->first_key_size = last_call(failure)->puzzle.key.size;
    failure->first_lock_size = last_call(failure)->puzzle.lock.size;
    reduction reducer = open_reduction(failure, judge);
    kf_worker *worker = reducer.trial.worker;
    // By now its set-up has been timed, so no try at a hang need wait out the whole allowance.
    worker->setup_seconds = fmin(worker->setup_seconds, 3 * failure->plugin.build->setup_seconds);
    worker->pulse->check_leaks = failure->kind == KF_LEAKS;
    if (script->count > 1) {
        look_for_smaller_calls(&reducer);
        drop_calls(&reducer);
    }
    simplify_addresses(&reducer);
    if (kf_total_calls(script) == 1) {
        shrink_lone_call(&reducer);
    } else if (script->count <= MOST_CALLS_TO_SHRINK) {
        for (int call = script->count - 1; call >= 0; call--) {
            shrink_call(&reducer, call, false);
        }
    }
    if (failure->kind != KF_HANGS) {
        worker->pulse->explain = true;
        failure->recurs = kf_try_afresh(&reducer.trial, script->calls, script->count)->kind;
        failure->output = kf_worker_output(worker);
    }
    kf_trial_close(&reducer.trial);
}
