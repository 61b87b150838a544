// Shrinking a solution's failure, when a call may take a second.
#ifndef KF_CHECK_REDUCE_H
#define KF_CHECK_REDUCE_H

#include "check/checker.h"

// Which puzzles a failure may shrink to.
typedef struct {
    bool (*allows)(const kf_puzzle *puzzle, const void *context);
    const void *context;
} kf_puzzle_filter;

// Shrinks the fault's example to one with the same symptom, and confirms it. `filter` may be NULL.
void kf_reduce_fault(kf_checker *checker, kf_fault *fault, const kf_puzzle_filter *filter);

#endif
