// What hints are drawn from. slips.c gives those that a model accounts for; traits.c looks at the
// failures that are left. Each hint states what was seen, and only suggests a cause.
#ifndef KF_EVIDENCE_H
#define KF_EVIDENCE_H

#include "checker.h"
#include "model.h"

typedef struct {
    kf_puzzle puzzle;
    kf_fits fits;
    bool opens;
    kf_reply_kind reply;
} kf_observation;

// One of the fuzzer's puzzles, or of the kinds that tell one slip from another.
kf_puzzle kf_probe_puzzle(kf_random *random, int n);

void kf_observe(kf_observation *seen, const kf_puzzle *puzzle, kf_reply_kind reply);

static inline bool kf_observed_failing(const kf_observation *seen) {
    return seen->reply != (seen->opens ? KF_SAID_TRUE : KF_SAID_FALSE);
}

// A hint, and the puzzles that it is about: those that `model` gets wrong, and would with only the
// one slip that `alone` has; or else, if there is a `trait`, those that have it and that `model`
// gets right.
typedef struct {
    kf_hint hint;
    kf_model model, alone;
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

void kf_claim_slips(kf_evidence *evidence);
void kf_claim_traits(kf_evidence *evidence);

#endif
