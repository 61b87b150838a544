// Calling an implementation in this process, for a command that stops at its first crash or hang.
#ifndef KF_GUARD_H
#define KF_GUARD_H

#include "puzzles.h"

// Loads a built implementation, and from here on a crash or a call of over `timeout` seconds in
// kf_guarded_call names it and the puzzle's line, and exits with KF_EXIT_WRONG.
void kf_guard(const char *word, double timeout);
bool kf_guarded_call(const kf_record *record);

#endif
