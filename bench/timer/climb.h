// Hill climbing towards the puzzle on which a build is slowest.
#ifndef KF_CLIMB_H
#define KF_CLIMB_H

#include "bench/timer/climber.h"
#include "runner/failure.h"
#include "runner/known.h"

// If the build fails on the way, that is reported, and there are none.
kf_finalists kf_climb(kf_build *build, const kf_known_puzzles *known,
                      const kf_climb_options *options, const kf_judge *judge);

#endif
