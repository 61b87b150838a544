// The check command, for a caller that has its own defaults.
#ifndef KF_CLI_CHECK_H
#define KF_CLI_CHECK_H

#include "check/options.h"

// The options change `settings`. The arguments are those after the command's name. Returns the exit
// status.
int kf_run_check(kf_check_options settings, int argc, char **argv);

#endif
