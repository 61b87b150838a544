// Each subcommand is defined in the file of its name.
#ifndef KF_COMMANDS_H
#define KF_COMMANDS_H

#include "options.h"

extern const kf_command kf_check_command;
extern const kf_command kf_gen_command;
extern const kf_command kf_race_command;
extern const kf_command kf_solve_command;

#endif
