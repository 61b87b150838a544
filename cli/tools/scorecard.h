// How strong the fuzzer is: the puzzles that it needs to catch each planted fault, and the branches
// of impl/ that it takes. No command shows the first, or fuzzes with libFuzzer's stage alone.
#ifndef KF_SCORECARD_H
#define KF_SCORECARD_H

#include "fuzz/job.h"

// From an empty corpus. 0 if `budget` puzzles do not catch it. The fault must have its plug-ins.
uint64_t kf_puzzles_to_catch(const kf_build *fault, kf_fuzz_mode mode, uint64_t seed,
                             uint64_t budget);

// Puts every C file in the folder to each way of fuzzing, on seeds 1 to `seeds`, and prints the
// table. A NULL folder stands for the planted faults, whose scorecard is saved in results/ too.
// Returns the exit status.
int kf_scorecard(const char *folder, int seeds, uint64_t budget);

// Fuzzes impl/ from an empty corpus, and prints the branches that it took as a page of Markdown.
// Returns the exit status.
int kf_cover(uint64_t puzzles);

#endif
