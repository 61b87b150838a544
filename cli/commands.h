// The subcommands of keyfit.
#ifndef KF_COMMANDS_H
#define KF_COMMANDS_H

#include "base/options.h"

extern const kf_command kf_bench_command, kf_compare_command, kf_worst_command;
extern const kf_command kf_check_command, kf_race_command;
extern const kf_command kf_exhaust_command;
extern const kf_command kf_fuzz_command;
extern const kf_command kf_gen_command;
extern const kf_command kf_profile_command;
extern const kf_command kf_solve_command;

#endif
