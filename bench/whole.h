// Whole-process times of `keyfit solve`, by hyperfine.
#ifndef KF_WHOLE_H
#define KF_WHOLE_H

#include "hyperfine.h"
#include "measure.h"

// Returns the size of the batch, or 0 after a note if it could not be timed. Slower
// implementations get a shorter prefix of the same batch.
int kf_time_whole_process(const kf_measurement *measurement, int who, const kf_pool_choice *choice,
                          kf_wall_time *time);

#endif
