// The search: generated puzzles, for as long as the user asks.
#ifndef KF_CHECK_SEARCH_H
#define KF_CHECK_SEARCH_H

#include "check/checker.h"

typedef struct kf_search kf_search;

// To be freed.
kf_search *kf_search_new(uint64_t seed);

// Goes on for that long, with locks up to that size. Once the solution has failed, it goes on only
// a little, for faults with other symptoms.
void kf_search_for(kf_checker *checker, kf_search *search, int largest, double seconds);

#endif
