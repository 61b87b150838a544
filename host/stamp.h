// Is a built file up to date? Judged by the contents of its inputs, never by their dates.
#ifndef KF_STAMP_H
#define KF_STAMP_H

#include <stdbool.h>

// Both read STEM.d, the compiler's list of inputs in Make's syntax, and use STEM.stamp.
void kf_stamp_write(const char *stem);
bool kf_stamp_holds(const char *stem);

// Adds an input that the compiler did not list.
void kf_stamp_depend(const char *stem, const char *path);

#endif
