#include "round.h"

#include "examine.h"
#include "laws.h"
#include "reference.h"

#include <math.h>
#include <unistd.h>

// A symmetry costs a second call of the reference, so only one puzzle in this many gets one.
enum { SYMMETRY_EVERY = 16 };

static double began, spent[KF_MAX_IMPLS], spent_by_all;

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

// How far the clock must have run for the implementation to have earned the time that it has used.
static double due(const kf_fuzz_job *job, int who) {
    float allowance = job->allowance[who];
    return allowance > 0 ? spent[who] / allowance : INFINITY;
}

bool kf_play_round(kf_fuzz_job *job, const kf_sketch *sketch) {
    began = began > 0 ? began : kf_now();
    kf_present(&sketch->puzzle);
    bool opens = ask_reference(job, sketch);
    kf_memento *memento = &job->history[job->remembered++ % KF_HISTORY];
    *memento = (kf_memento){0};
    kf_encode(sketch, memento->bytes);

    // The clock stands still during calls, so a slow implementation skips puzzles instead of
    // holding up the rest. It jumps ahead rather than let all of them skip one.
    double now = kf_now();
    double earliest = INFINITY;
    for (int who = 0; who < job->count; who++) {
        earliest = fmin(earliest, due(job, who));
    }
    double clock = fmax(now - began - spent_by_all, earliest);
    for (int who = 0; who < job->count && isfinite(clock); who++) {
        if (due(job, who) > clock) {
            continue;
        }
        memento->tried_by[who / 8] |= (uint8_t)(1 << who % 8);
        if (!kf_examine(who, opens)) {
            _exit(KF_EXIT_WRONG);
        }
        double took = kf_now() - now;
        now += took;
        spent[who] += took;
        spent_by_all += took;
    }
    return opens;
}
