// Calling an implementation in this process, for a command that stops at its first crash or hang.
#ifndef KF_GUARD_H
#define KF_GUARD_H

#include "base/process.h"
#include "paste/puzzles.h"

// Builds an implementation, and starts keyfit again with it loaded, on the arguments `argv`. There
// it returns. From then on, a crash or a call of over `timeout` seconds names it and the puzzle's
// line, and exits with KF_EXIT_WRONG. What it prints goes to standard error, and the stream that is
// returned takes the place of standard output.
FILE *kf_guard(const char *word, double timeout, const kf_argv *argv);
bool kf_guarded_call(const kf_record *record);

#endif
