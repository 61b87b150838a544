// Long runs, for counters that wrap.
//
// A check may stamp its scratch space with the number of the call, to save clearing it. When that
// number comes round again, old stamps pass for new. To bring that about, the stamps must be left
// alone for so many calls, and so one puzzle is repeated in between.
#ifndef KF_LONG_RUNS_H
#define KF_LONG_RUNS_H

#include "puzzle/bit_grid.h"
#include "puzzle/random.h"

// Calls the build on the puzzle, that many times in a row.
typedef void kf_repeat_fn(kf_bit_puzzle puzzle, uint32_t times);

// Makes calls in which a cell comes back after `distance` calls or fewer, and a whole puzzle after
// just that many. The puzzle that is repeated has a lock of at most `largest`.
void kf_make_long_runs(kf_random *random, uint32_t distance, int largest, kf_repeat_fn *repeat);

#endif
