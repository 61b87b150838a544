#ifndef KF_ORACLE_H
#define KF_ORACLE_H

#include "grid.h"

// The rule's answer, about ten times as fast as the reference gives it, for the tens of thousands
// of puzzles that a timing needs. It never blames a build: the reference judges every dispute.
bool kf_quick_answer(const kf_puzzle *puzzle);

#endif
