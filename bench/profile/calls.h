// The calls of a profile: a warm-up, and then those that are counted.
#ifndef KF_PROFILE_CALLS_H
#define KF_PROFILE_CALLS_H

#include "puzzle/family.h"
#include "runner/worker/script.h"

typedef struct {
    const kf_puzzle *own; // the user's puzzles, which make one family; or NULL, and then
    int own_count;
    kf_family_list families;
    int size;
} kf_profile_source;

typedef struct {
    kf_script script; // to be freed
    int warm_up;      // how many at its start only build any tables
    int count;        // of those that follow
    const char *families[KF_FAMILIES];
    int family_count;
    int each; // puzzles a family

    // A round has one puzzle of each family, so that single steps can stop after any. Without
    // rounds, one whole family follows another.
    bool in_rounds;
} kf_profile_calls;

// The first `each` puzzles of every family, as `gen` writes them.
kf_profile_calls kf_choose_calls(const kf_profile_source *source, int each, bool in_rounds);

// Keeps as many whole rounds as fit in `most` calls. If none does, it keeps the first families.
void kf_cut_rounds(kf_profile_calls *calls, int most);

// Indexes start at the first call that is counted, and numbers in a family at 0.
static inline kf_call *kf_counted_call(const kf_profile_calls *calls, int index) {
    return &calls->script.calls[calls->warm_up + index];
}

static inline int kf_family_of_call(const kf_profile_calls *calls, int index) {
    return calls->in_rounds ? index % calls->family_count : index / calls->each;
}

static inline int kf_number_in_family(const kf_profile_calls *calls, int index) {
    return calls->in_rounds ? index / calls->family_count : index % calls->each;
}

#endif
