// A build's assembly, beside its counts.
#ifndef KF_PROFILE_ASSEMBLY_H
#define KF_PROFILE_ASSEMBLY_H

#include "bench/profile/counts.h"

// The instructions that ran, each with its count for one of that many puzzles; and then what
// llvm-mca says of the hottest loop or block.
void kf_print_assembly(const kf_counts *counts, int puzzles);

#endif
