// Timing a solution on growing puzzles, so that a slow one is known before it is waited for.
#ifndef KF_CHECK_TIMING_H
#define KF_CHECK_TIMING_H

#include "check/checker.h"

// Times it at each size in the range, until it is plainly too slow for the next.
void kf_time_sizes(kf_checker *checker, int from, int to);

// Decides the note `slow`, and finds the hottest lines.
void kf_judge_speed(kf_checker *checker);

#endif
