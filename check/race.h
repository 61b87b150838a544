// Timing solutions against each other, and against kf_opens.
#ifndef KF_RACE_H
#define KF_RACE_H

#include "check/options.h"

// Checks each file, times those that pass for about `timing` seconds each, and prints the table.
// Returns the exit status.
int kf_race(char *const *paths, int path_count, const kf_check_options *options, double timing);

#endif
