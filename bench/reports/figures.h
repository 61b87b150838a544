// How a figure and a build's name are written, in every table and chart.
#ifndef KF_FIGURES_H
#define KF_FIGURES_H

#include "bench/result/result.h"

// The first stands before a figure that is disturbed, and the second after the name of a scope
// whose puzzles repeat.
#define KF_UNSTEADY_MARK "~"
#define KF_REPEATS_MARK "†"

// A set of those marks, for a legend to explain.
typedef unsigned kf_marks;
enum { KF_SHOWS_UNSTEADY = 1, KF_SHOWS_REPEATS = 2 };

// Those that its name gets, and those that any name or figure of the result would.
kf_marks kf_marks_of_scope(const kf_result *result, int scope);
kf_marks kf_marks_of_result(const kf_result *result);

// "55.0 ns" and "55.0 ns ±3%"; empty if there is no such time.
kf_word kf_time_text(const kf_time *time);
kf_word kf_time_with_interval(const kf_time *time);

// 0.504, 1.032, 4564.
kf_word kf_ratio_text(double ratio);

// The same, with as many more digits as show on which side of 1 it lies.
kf_word kf_bound_text(double bound);

// "20×20", "5×5 keys on 20×20 locks", or empty for a file's puzzles.
kf_word kf_sizes_of(const kf_result *result);

// Its name, with any mark. To be freed.
char *kf_scope_title(const kf_result *result, int scope);

// Its label, with what a reader would not guess: "kf_opens (runs sieve)". To be freed.
char *kf_row_title(const kf_row *row);

// In a ranking, the file that kf_opens runs stands for both: "sieve = kf_opens". To be freed.
char *kf_ranking_title(const kf_result *result, const kf_row *row);

#endif
