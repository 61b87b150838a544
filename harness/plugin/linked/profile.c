// Linked into each sanitised plug-in that counts its branches.
#include "profile.h"

// NOLINTBEGIN(bugprone-reserved-identifier): these names are LLVM's.
const uint64_t *__llvm_profile_begin_counters(void);
const uint64_t *__llvm_profile_end_counters(void);
uint64_t __llvm_profile_get_size_for_buffer(void);
int __llvm_profile_write_buffer(char *buffer);

// With this defined, the run-time writes no file of its own at exit.
int __llvm_profile_runtime;
// NOLINTEND(bugprone-reserved-identifier)

const kf_branch_profile keyfit_profile = {
    __llvm_profile_begin_counters, __llvm_profile_end_counters, __llvm_profile_get_size_for_buffer,
    __llvm_profile_write_buffer};
