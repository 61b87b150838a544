#include "finding.h"

#include "generate.h"
#include "mutate.h"
#include "shrink.h"
#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    kf_finding *finding;
    kf_trial trial;
    double deadline, seconds;
    int shrinking; // which of the calls
    bool reuse;    // the worker: sound only where no call affects another
} reduction;

static bool is_wrong_answer(kf_symptom symptom) {
    return symptom.kind == KF_SAYS_TRUE || symptom.kind == KF_SAYS_FALSE;
}

static bool alike(kf_symptom a, kf_symptom b) {
    return a.kind == b.kind && strcmp(a.detail, b.detail) == 0;
}

static bool out_of_time(reduction *r) {
    double left = r->deadline - kf_now();
    kf_progress(1 - left / r->seconds, "%s fails; shrinking the puzzle", r->finding->build->label);
    r->finding->stopped_early |= left < 0 || kf_interrupted();
    return r->finding->stopped_early;
}

// If these calls fail in a fresh process, those up to the failure become the finding. Which wrong
// answer a stale state gives is chance, so across calls either counts as the same failure.
static bool adopt_calls(reduction *r, const kf_puzzle *calls, int count, bool any_symptom) {
    kf_finding *finding = r->finding;
    kf_symptom symptom;
    int run = kf_try_afresh(&r->trial, calls, count, &symptom);
    bool fails = any_symptom ? symptom.kind != KF_NO_SYMPTOM
                             : alike(symptom, finding->symptom) ||
                                   (is_wrong_answer(symptom) && is_wrong_answer(finding->symptom));
    if (fails) {
        kf_puzzle *kept =
            memcpy(kf_allocate((size_t)run, sizeof *kept), calls, (size_t)run * sizeof *kept);
        free(finding->calls);
        finding->calls = kept;
        finding->count = run;
        finding->symptom = symptom;
    }
    return fails;
}

// The last call alone, then ever longer runs of the calls before it.
static bool confirm(reduction *r) {
    int count = r->finding->count;
    for (int length = 1;; length = kf_min(4 * length, count)) {
        if (adopt_calls(r, r->finding->calls + count - length, length, true)) {
            return true;
        }
        if (length == count || kf_interrupted()) {
            return false;
        }
    }
}

// Calls that depend on each other rarely survive being cut down one at a time, so look for the
// same failure among small puzzles.
static void look_for_smaller_calls(reduction *r) {
    enum { CALLS = 2000 };
    kf_puzzle *calls = kf_allocate(CALLS, sizeof *calls);
    kf_random random = {1};
    int largest = kf_min(r->finding->calls[r->finding->count - 1].lock.size - 1, 6);
    for (int n = KF_MIN_SIZE; n <= largest && !out_of_time(r); n++) {
        kf_sketch sketch = {0};
        for (int i = 0; i < CALLS; i++) {
            if (i > 0 && kf_percent(&random, 50)) {
                kf_mutate(&random, &sketch, kf_percent(&random, 50));
            }
            if (i == 0 || sketch.puzzle.lock.size > n || kf_percent(&random, 30)) {
                sketch = kf_generate_sized(&random, kf_between(&random, KF_MIN_SIZE, n), n);
            }
            calls[i] = sketch.puzzle;
        }
        if (adopt_calls(r, calls, CALLS, false)) {
            confirm(r);
            break;
        }
    }
    free(calls);
}

static void drop_calls(reduction *r) {
    kf_finding *finding = r->finding;
    kf_puzzle *fewer = kf_allocate((size_t)finding->count, sizeof *fewer);
    for (int length = finding->count / 2; length > 0; length /= 2) {
        for (int first = 0; first + length < finding->count && !out_of_time(r);) {
            int rest = finding->count - first - length;
            memcpy(fewer, finding->calls, (size_t)first * sizeof *fewer);
            memcpy(fewer + first, finding->calls + first + length, (size_t)rest * sizeof *fewer);
            first += adopt_calls(r, fewer, first + rest, false) ? 0 : length;
        }
    }
    free(fewer);
}

static kf_trial_result try_candidate(const kf_puzzle *candidate, void *context) {
    reduction *r = context;
    kf_finding *finding = r->finding;
    if (out_of_time(r)) {
        return KF_GIVE_UP;
    }
    kf_symptom symptom;
    int run = 1;
    if (r->reuse) {
        symptom = kf_try(&r->trial, candidate);
    } else {
        kf_puzzle replaced = finding->calls[r->shrinking];
        finding->calls[r->shrinking] = *candidate;
        run = kf_try_afresh(&r->trial, finding->calls, finding->count, &symptom);
        finding->calls[r->shrinking] = replaced;
    }
    return run == finding->count && alike(symptom, finding->symptom) ? KF_FAILS_ALIKE : KF_PASSES;
}

static void shrink_call(reduction *r, int call, bool reuse) {
    kf_puzzle puzzle = r->finding->calls[call];
    r->shrinking = call;
    r->reuse = reuse;
    kf_shrink(&puzzle, &(kf_shrinker){try_candidate, r, reuse ? 6000 : 0});
    r->finding->calls[call] = puzzle;
}

// Shrinks quickly, with one worker and a short timeout; and again slowly if that misled it.
static void shrink_lone_call(reduction *r) {
    kf_finding *finding = r->finding;
    kf_puzzle original = finding->calls[0];
    double timeout = r->trial.timeout;
    if (finding->symptom.kind == KF_HANGS) {
        r->trial.timeout = fmin(timeout, fmax(timeout / 20, 0.05));
    }
    shrink_call(r, 0, true);
    r->trial.timeout = timeout;
    kf_symptom symptom;
    kf_try_afresh(&r->trial, finding->calls, 1, &symptom);
    if (!alike(symptom, finding->symptom)) {
        finding->calls[0] = original;
        shrink_call(r, 0, false);
    }
}

void kf_reduce(kf_finding *finding, double timeout, double seconds) {
    enum { MOST_CALLS_TO_SHRINK = 4 };
    finding->first_key_size = finding->calls[finding->count - 1].key.size;
    finding->first_lock_size = finding->calls[finding->count - 1].lock.size;
    reduction r = {.finding = finding, .trial = kf_trial_open(finding->build, timeout)};
    finding->recurs = confirm(&r);
    r.seconds = seconds;
    r.deadline = kf_now() + seconds;
    if (finding->recurs && finding->count > 1) {
        look_for_smaller_calls(&r);
        drop_calls(&r);
    }
    if (!finding->recurs) {
        finding->calls[0] = finding->calls[finding->count - 1];
        finding->count = 1;
    } else if (finding->count == 1) {
        shrink_lone_call(&r);
    } else if (finding->count <= MOST_CALLS_TO_SHRINK) {
        for (int call = finding->count - 1; call >= 0; call--) {
            shrink_call(&r, call, false);
        }
    }
    if (finding->recurs && finding->symptom.kind != KF_HANGS) {
        kf_symptom symptom;
        finding->output = kf_try_aloud(&r.trial, finding->calls, finding->count, &symptom);
    }
    kf_trial_close(&r.trial);
    kf_progress_clear();
}

void kf_finding_free(kf_finding *finding) {
    free(finding->calls);
    free(finding->output);
}
