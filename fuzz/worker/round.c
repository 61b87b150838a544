#include "round.h"

#include "examine.h"
#include "laws.h"
#include "reference.h"

#include <unistd.h>

// A symmetry costs a second call of the reference, so only one puzzle in this many gets one.
enum { SYMMETRY_EVERY = 16 };

// Small, middling and large locks have separate accounts. Otherwise a slow implementation would
// spend nearly all of its time on a few large ones.
enum { BANDS = 3 };
static const double BAND_SHARE[BANDS] = {0.15, 0.2, 0.65};
static const double OPENING_CREDIT = 0.02;

static double began, spent[KF_MAX_PLUGINS][BANDS], spent_by_all;

typedef struct {
    kf_memento *memento;
    bool opens;
    int band;
    double now;
    double clock; // stands still during calls: it measures making and judging puzzles
} round_state;

static bool ask_reference(kf_fuzz_job *job, const kf_sketch *sketch) {
    bool opens = kf_reference(&sketch->puzzle.key, &sketch->puzzle.lock);
    int symmetry = (int)(job->puzzles % ((uint64_t)SYMMETRY_EVERY * KF_SYMMETRIES));
    const char *broken = kf_broken_law(kf_reference, sketch, opens, symmetry);
    if (broken) {
        job->symptom.kind = KF_BREAKS_LAW;
        snprintf(job->symptom.detail, sizeof job->symptom.detail, "%s", broken);
        _exit(KF_EXIT_WRONG);
    }
    job->puzzles++;
    job->opened += opens;
    return opens;
}

static bool has_credit(const round_state *r, int build, double allowance) {
    return spent[build][r->band] <= r->clock * allowance * BAND_SHARE[r->band];
}

static void call(round_state *r, int build) {
    r->memento->tried_by[build / 8] |= (uint8_t)(1 << build % 8);
    if (!kf_examine(build, r->opens)) {
        _exit(KF_EXIT_WRONG);
    }
    double took = kf_now() - r->now;
    r->now += took;
    spent[build][r->band] += took;
    spent_by_all += took;
}

bool kf_play_round(kf_fuzz_job *job, const kf_sketch *sketch) {
    began = began > 0 ? began : kf_now() - OPENING_CREDIT;
    job->playing = true;
    int n = sketch->puzzle.lock.size;
    kf_present(&sketch->puzzle);
    round_state r = {.opens = ask_reference(job, sketch), .band = (n > 6) + (n > 12)};
    r.memento = &job->history[job->remembered++ % KF_HISTORY];
    *r.memento = (kf_memento){0};
    kf_encode(sketch, r.memento->bytes);
    r.now = kf_now();
    r.clock = r.now - began - spent_by_all;

    // A slow implementation skips puzzles instead of holding up the rest. Those that it has no
    // time for under the sanitizers go to its optimised build, which is some ten times faster.
    for (int who = 0; who < job->count; who++) {
        double allowance = job->allowance[who];
        if (allowance > 0 && (!job->has_optimised || has_credit(&r, who, allowance / 2))) {
            call(&r, who);
        } else if (allowance > 0 && has_credit(&r, job->count + who, allowance / 2)) {
            call(&r, job->count + who);
        }
    }
    return r.opens;
}
