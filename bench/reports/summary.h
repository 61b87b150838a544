// A result of bench on one screen, and the parts of that which other reports share.
#ifndef KF_SUMMARY_H
#define KF_SUMMARY_H

#include "base/document.h"

#include <jansson.h>

void kf_print_overview(kf_document document, const json_t *result);

// The table of means, and the text that explains it.
void kf_print_ranking(kf_document document, const json_t *result);
void kf_print_ranking_notes(kf_document document, const json_t *result);

void kf_print_family_times(kf_document document, const json_t *result);

// Prints nothing unless the builds are revisions of one file.
void kf_print_trend(kf_document document, const json_t *result);

// Names the wrong builds, and then the winner and its lead, or those tied for first.
void kf_print_outcome(kf_document document, const json_t *result);

// Says who is tied for first, if several are, and returns how many are first.
int kf_print_tie(kf_document document, const json_t *result);

#endif
