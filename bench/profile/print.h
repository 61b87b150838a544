// A profile as tables, or as JSON.
#ifndef KF_PROFILE_PRINT_H
#define KF_PROFILE_PRINT_H

#include "callgrind.h"
#include "family.h"

#define KF_PROFILES_FOLDER "bench/profiles"

typedef struct {
    const char *families[KF_FAMILIES];
    int family_count;
    int each;         // puzzles a family
    kf_script script; // the families, one after another
    kf_counts sides[2];
    int side_count;
} kf_profiles;

// It also saves the puzzles that it singles out.
void kf_print_profiles(const kf_profiles *profiles);
void kf_print_profile_json(const kf_profiles *profiles, const kf_counts *side, const char *record);

#endif
