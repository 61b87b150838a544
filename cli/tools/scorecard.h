// How strong the fuzzer is: puzzles needed to catch each planted fault.
#ifndef KF_SCORECARD_H
#define KF_SCORECARD_H

#include "fuzz/job.h"

#include <jansson.h>

// From an empty corpus. 0 if `budget` puzzles do not catch it. The fault must have its plug-ins.
uint64_t kf_puzzles_to_catch(const kf_build *fault, kf_fuzz_mode mode, uint64_t seed,
                             uint64_t budget);

// Every C file in the folder against each way of fuzzing, on seeds 1 to `seeds`.
json_t *kf_scorecard(const char *folder, int seeds, uint64_t budget);

void kf_print_scorecard(FILE *out, const json_t *scorecard, bool markdown);

#endif
