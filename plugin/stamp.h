// Is a built file up to date? Judged by the contents of its inputs, never by their dates.
#ifndef KF_STAMP_H
#define KF_STAMP_H

#include <stdbool.h>
#include <time.h>

// These read STEM.d, the compiler's list of inputs in Make's syntax, and use STEM.stamp. No stamp
// is written if an input has changed since the build `began`, for it may have seen the old text.
struct timespec kf_stamp_clock(void);
void kf_stamp_write(const char *stem, struct timespec began);
bool kf_stamp_holds(const char *stem);

// Adds an input that the compiler did not list; or all the inputs of another build.
void kf_stamp_depend(const char *stem, const char *path);
void kf_stamp_inherit(const char *stem, const char *other_stem);

#endif
