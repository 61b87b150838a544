// Puzzles made to tell a wrong check from a right one. About half of them open.
#ifndef KF_GENERATE_H
#define KF_GENERATE_H

#include "search/sketch.h"

// Every pair of sizes is drawn; the smallest, the largest and those beside 8 and 16 most often.
kf_sketch kf_generate(kf_random *random);

kf_sketch kf_generate_sized(kf_random *random, int key_size, int lock_size);

// Edits the key, then cuts the lock again: about 2^k holes, a lone hole, or decoys.
void kf_replant(kf_random *random, kf_sketch *sketch);

#endif
