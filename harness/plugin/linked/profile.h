// What a sanitised plug-in shows of its branch counters. LLVM's run-time hides its own symbols.
#ifndef KF_LINKED_PROFILE_H
#define KF_LINKED_PROFILE_H

#include <stdint.h>

typedef struct {
    const uint64_t *(*first_counter)(void);
    const uint64_t *(*end_of_counters)(void);
    uint64_t (*size)(void);     // of the raw profile that llvm-profdata reads
    int (*write)(char *buffer); // that profile; 0 if all went well
} kf_branch_profile;

#define KF_PROFILE_SYMBOL "keyfit_profile"

#endif
