// What llvm-mca's model of this CPU makes of a build's hottest loop, or straight block.
#ifndef KF_MODEL_H
#define KF_MODEL_H

#include "bench/profile/frames.h"

// An instruction that ran, as objdump lists it.
typedef struct {
    const kf_instruction *at;
    const char *function, *text;
    bool is_hottest;
} kf_listed;

// Marks those of that loop or block, and says what the model does. The text is interned.
const char *kf_model_hottest(kf_listed *listing, int count, double total_instructions);

#endif
