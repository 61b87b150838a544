// What is said around the tables: what was timed and where, warnings, and what the words mean.
#ifndef KF_NOTES_H
#define KF_NOTES_H

#include "bench/reports/view.h"

// The puzzles, the processes, and in a comparison which build is A.
void kf_print_opening(kf_document document, const kf_result *result);

// The CPU, the compilers, keyfit's commit and the date. To be freed.
char *kf_origin_text(const kf_result *result);

// What is unusual in a build, or in the run. Returns whether there was anything.
bool kf_print_warnings(kf_document document, const kf_result *result);

// What those marks mean.
void kf_print_legend(kf_document document, kf_marks marks);

// What the titles mean: in one line, and in full.
void kf_print_hint(kf_document document, const kf_result *result);
void kf_print_terms(kf_document document, const kf_result *result);

#endif
