// The answers to libFuzzer's puzzles.
#ifndef KF_ANSWER_H
#define KF_ANSWER_H

#include "puzzle/bit_grid.h"
#include "search/sketch.h"

// The quick oracle's answer; `bits` is the sketch's puzzle. The reference checks one in every few,
// and is itself held to the laws there; a broken one is recorded as the worker's failure.
bool kf_answer(const kf_sketch *sketch, const kf_bit_puzzle *bits);

#endif
