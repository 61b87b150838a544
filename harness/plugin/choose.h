// Choosing the function of a source file that a build is to call.
#ifndef KF_CHOOSE_H
#define KF_CHOOSE_H

#include "plugin/compile.h"

// Sets the file's `entry`, and for a solution its unit's `call`. False, after a message, if it has
// several checks. If it shows none, that is left for the compiler and the linker to find.
bool kf_choose_check(const kf_target *target, kf_compilation *file);

// Says what a build that has no check does define, and what it should.
void kf_note_lack_of_check(const kf_build *build);

#endif
