// The answers by which a worker judges its build, and what checks those: the quick oracle
// is held to the reference, and the reference to laws, or metamorphic relations.
#ifndef KF_ANSWER_H
#define KF_ANSWER_H

#include "puzzle/bit_grid.h"
#include "search/sketch.h"

// The quick oracle's answer; `bits` is the sketch's puzzle. The reference checks one in every few,
// and a law that it breaks there is recorded as the worker's failure.
bool kf_answer(const kf_sketch *sketch, const kf_bit_puzzle *bits);

// Ends the run, with no verdict, unless the reference too gives the puzzle that answer.
void kf_assert_oracle_agrees(const kf_puzzle *puzzle, bool opens);

// The law that `opens`, the check's answer to the sketch, breaks; or NULL. A planted puzzle must
// always open. The check is also asked about its image under that one of the KF_SYMMETRIES.
enum { KF_SYMMETRIES = 4 };
const char *kf_broken_law(kf_check_fn *check, const kf_sketch *sketch, bool opens, int symmetry);

#endif
