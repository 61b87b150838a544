// A profile as tables, or as JSON.
#ifndef KF_PROFILE_PRINT_H
#define KF_PROFILE_PRINT_H

#include "bench/profile/counts.h"
#include "puzzle/family.h"
#include "runner/script.h"

#define KF_PROFILES_FOLDER "bench/profiles"

typedef struct {
    const char *families[KF_FAMILIES];
    int family_count;
    int each;         // puzzles a family
    kf_script script; // the families, one after another; or
    bool in_rounds;   // a puzzle of each in turn, so that single steps can stop after any round
    kf_counts sides[2];
    int side_count;
} kf_profiles;

// Of the puzzle at that index of the script: its family, and its number in that family, from 0.
static inline int kf_family_of_call(const kf_profiles *p, int index) {
    return p->in_rounds ? index % p->family_count : index / p->each;
}

static inline int kf_number_in_family(const kf_profiles *p, int index) {
    return p->in_rounds ? index / p->family_count : index % p->each;
}

static inline bool kf_any_stepped(const kf_profiles *p) {
    return p->sides[0].why_stepped || p->sides[1].why_stepped;
}

// It also saves the puzzles that it singles out.
void kf_print_profiles(const kf_profiles *profiles);
void kf_print_profile_json(const kf_profiles *profiles, const kf_counts *side, const char *record);

#endif
