// What is said around the tables: what was timed and where, warnings, and what the words mean.
#ifndef KF_NOTES_H
#define KF_NOTES_H

#include "base/document.h"
#include "bench/reports/figures.h"

// The puzzles, the processes, and in a comparison which build is A.
void kf_print_opening(kf_document document, const kf_result *result);

// The CPU, the compilers, keyfit's own flags and commit, and the date.
void kf_print_origin(kf_document document, const kf_result *result);

// The same with the flags and commits of every build, for where no table has them. To be freed.
char *kf_origin_of_builds(const kf_result *result);

// Any set-up, memory that keeps growing, and what a stored result warns of.
void kf_print_warnings(kf_document document, const kf_result *result);

// What those marks mean.
void kf_print_legend(kf_document document, kf_marks marks);

// What the titles mean: in one line, and in full.
void kf_print_hint(kf_document document, const kf_result *result);
void kf_print_terms(kf_document document, const kf_result *result);

#endif
