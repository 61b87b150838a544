// What hints are drawn from. slips.c gives those that a model accounts for; traits.c looks at the
// failures that are left. Each hint states what was seen, and only suggests a cause.
#ifndef KF_EVIDENCE_H
#define KF_EVIDENCE_H

#include "check/checker.h"
#include "check/hints/model.h"

typedef struct {
    kf_puzzle puzzle;
    kf_fits fits;
    bool opens;
    kf_reply_kind reply;
} kf_observation;

void kf_observe(kf_observation *seen, const kf_puzzle *puzzle, kf_reply_kind reply);

static inline bool kf_observed_failing(const kf_observation *seen) {
    return seen->reply != (seen->opens ? KF_SAID_TRUE : KF_SAID_FALSE);
}

// A hint, and the puzzles that it is about. With a `trait`, they are those that have it and that
// `model` gets right. Without one, they are those that both `model` and `alone` get wrong.
typedef struct {
    kf_hint hint;
    kf_model model; // with all of the solution's slips
    kf_model alone; // with only the slip that the hint names
    bool (*trait)(const kf_observation *seen);
} kf_claim;

typedef struct {
    const kf_checker *checker;
    kf_observation *seen;
    int count;
    kf_model model; // with only the slips that are borne out
    bool gives_one_answer;
    kf_claim claims[KF_MOST_HINTS - 1]; // one hint is kept for the lock with no holes
    int claim_count;
} kf_evidence;

KF_PRINTF(3)
kf_claim *kf_add_claim(kf_evidence *evidence, const char *name, const char *format, ...);

#endif
