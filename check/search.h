// The search: generated puzzles, for as long as the user asks.
#ifndef KF_SOLUTIONS_SEARCH
#define KF_SOLUTIONS_SEARCH

#include "check/checker.h"
#include "puzzle/random.h"

// Each stream has its own generator, so timing decides how far it gets, and never what is in it.
typedef struct {
    kf_random random;
    double seconds_spent;
} kf_search_stream;

// A band is a range of sizes of lock. It has a stream for each way of calling the solution.
typedef struct {
    kf_search_stream shared;
    kf_search_stream isolated;
} kf_search_band;

enum { KF_SEARCH_BANDS = 7 };

typedef struct {
    kf_search_band bands[KF_SEARCH_BANDS];
    double seconds_spent;
} kf_search;

kf_search kf_search_from(uint64_t seed);

// Goes on for that long, with locks up to that size. Once the solution has failed, it goes on only
// a little, for faults with other symptoms.
void kf_search_for(kf_checker *checker, kf_search *search, int largest, double seconds);

#endif
