#ifndef KF_COVER_H
#define KF_COVER_H

#include <stdint.h>

// Fuzzes impl/ from an empty corpus, built for llvm-cov, and prints the path of each build. The
// profiles go where $LLVM_PROFILE_FILE says. Returns the exit status.
int kf_cover(uint64_t puzzles);

#endif
