// Error messages, put in terms of the user's own file.
#ifndef KF_CRASH_TEXT_H
#define KF_CRASH_TEXT_H

#include "check/languages/solution.h"

// What matters in a dead process's standard error: of a sanitizer's report, the cause and the
// solution's own frames; of anything else, the last lines.
kf_text kf_crash_summary(const kf_solution *solution, const char *errors);

// The first line of the solution's copy that the message names, or 0.
int kf_line_named(const kf_solution *solution, const char *message);

// That line's text, without its indent.
kf_text kf_source_line(const kf_solution *solution, int line);

// The message with the user's file and its lines named in place of our copy's.
kf_text kf_in_users_terms(const kf_solution *solution, const char *message);

#endif
