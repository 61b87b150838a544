// From a user's file to the solutions in it.
#ifndef KF_LOAD_SOLUTIONS_H
#define KF_LOAD_SOLUTIONS_H

#include "check/languages/solution.h"

// Dies unless it is NULL or could be the name of a function.
void kf_vet_entry(const char *entry);

// At least one, in a list that owns them: a post or a notebook may hold several. If the file is of
// no use there is one, whose `error` says why. `entry` may be NULL.
GPtrArray *kf_read_solutions(const char *path, const char *entry);

kf_solution *kf_solution_from_command(const char *command);

// If that fails, `error` says why.
void kf_build_solution(kf_solution *solution);

#endif
