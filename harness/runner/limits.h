// The time, memory and stack that a build may take.
#ifndef KF_LIMITS_H
#define KF_LIMITS_H

#include <stddef.h>

enum { KF_MEMORY_LIMIT_MB = 2048, KF_GROWTH_TO_SUSPECT_MB = 128 };

// Sanitizers swell all three. So where the timed flavour keeps within a limit, the sanitised one
// gets this many times as much.
enum { KF_ROOM_IN_TIME = 10, KF_ROOM_IN_MEMORY = 2, KF_ROOM_IN_STACK = 64 };

// For the program that this process becomes next. Returns the bytes that it adds, if the stack has
// a limit.
size_t kf_make_room_in_stack(void);

// How long a first call may take to build its tables: 10 s, or $KEYFIT_SETUP_SECONDS.
double kf_setup_seconds(void);

#endif
