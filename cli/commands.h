// Each subcommand is defined in the file of its name.
#ifndef KF_COMMANDS_H
#define KF_COMMANDS_H

#include "options.h"

extern const kf_command kf_exhaust_command;
extern const kf_command kf_fuzz_command;
extern const kf_command kf_gen_command;
extern const kf_command kf_solve_command;

#endif
