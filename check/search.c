#include "check/search.h"

#include "base/array.h"
#include "check/languages/languages.h"
#include "check/puzzles.h"
#include "check/triage.h"

#include <math.h>

// Time is shared out by size of lock, so that a few large puzzles cannot crowd out thousands of
// small ones. Faults in two-digit indexes first show at 11 or 12, the cheapest place to meet them.
static const struct {
    int low, high;
    double share;
} bands[] = {{3, 3, 2}, {4, 4, 3}, {5, 6, 2}, {7, 10, 2}, {11, 13, 4}, {14, 19, 2}, {20, 20, 2}};

// Each stream has its own generator, so timing decides how far it gets, and never what is in it.
typedef struct {
    kf_random random;
    double seconds_spent;
} puzzle_stream;

// A band is a range of sizes of lock. It has a stream for each way of calling the solution.
typedef struct {
    puzzle_stream shared;
    puzzle_stream isolated;
} band_streams;

struct kf_search {
    band_streams bands[KF_COUNT(bands)];
    double seconds_spent;
};

kf_search *kf_search_new(uint64_t seed) {
    kf_search *search = g_new0(kf_search, 1);
    kf_random seeds = {seed};
    for (int i = 0; i < KF_COUNT(bands); i++) {
        search->bands[i].shared.random.state = kf_random_next(&seeds);
        search->bands[i].isolated.random.state = kf_random_next(&seeds);
    }
    return search;
}

static double spent_per_share(const kf_search *search, int band) {
    const band_streams *streams = &search->bands[band];
    return (streams->shared.seconds_spent + streams->isolated.seconds_spent) / bands[band].share;
}

// A band is left out if one call in it would outlast the search.
static int most_neglected_band(const kf_checker *checker, const kf_search *search, int largest,
                               double seconds_left) {
    int neglected = 0;
    for (int band = 1; band < KF_COUNT(bands) && bands[band].high <= largest; band++) {
        if (kf_pace_expected(&checker->pace, bands[band].high) > seconds_left) {
            break;
        }
        if (spent_per_share(search, band) < spent_per_share(search, neglected)) {
            neglected = band;
        }
    }
    return neglected;
}

// A C solution gets its grids at every address that their type allows, and sometimes one as both.
static kf_grid_offsets random_offsets(kf_random *random) {
    enum { STEP = _Alignof(kf_grid) };
    kf_grid_offsets offsets;
    offsets.key_offset = STEP * kf_below(random, 64 / STEP);
    offsets.lock_offset = STEP * kf_below(random, 64 / STEP);
    offsets.one_grid = kf_percent(random, 3);
    return offsets;
}

// Isolated calls get a fifth of a band's time, or all of it once the solution has kept state.
static bool isolation_is_due(const kf_checker *checker, const band_streams *streams) {
    return !checker->trusts_shared ||
           4 * streams->isolated.seconds_spent < streams->shared.seconds_spent;
}

static void try_one(kf_checker *checker, kf_search *search, int band) {
    double start = kf_checker_now(checker);
    band_streams *streams = &search->bands[band];
    bool isolated = isolation_is_due(checker, streams);
    puzzle_stream *stream = isolated ? &streams->isolated : &streams->shared;

    int size = kf_between(&stream->random, bands[band].low, bands[band].high);
    kf_puzzle puzzle = kf_random_puzzle(&stream->random, size);
    if (checker->solution->language == &kf_c) {
        checker->offsets = random_offsets(&stream->random);
    }
    if (checker->offsets.one_grid) {
        puzzle.key = puzzle.lock;
    }
    kf_counterexample call;
    kf_triage_counted(checker, isolated ? KF_ISOLATED : KF_SHARED, &puzzle,
                      kf_checker_limit(checker, &puzzle), &call);
    checker->offsets = (kf_grid_offsets){0};

    double seconds = kf_checker_now(checker) - start;
    stream->seconds_spent += seconds;
    search->seconds_spent += seconds;
}

void kf_search_for(kf_checker *checker, kf_search *search, int largest, double seconds) {
    enum { PUZZLES_AFTER_FAILING = 1000 };
    double end = kf_checker_now(checker) + fmin(seconds, kf_time_left(checker));
    int after_failing = 0;
    while (kf_checker_now(checker) < end && !checker->over &&
           after_failing < PUZZLES_AFTER_FAILING) {
        if (kf_fails_with_holes(checker)) {
            end = fmin(end, kf_checker_now(checker) + 0.5);
            after_failing++;
        }
        kf_progress(search->seconds_spent / checker->options->seconds, "%s puzzles tried",
                    kf_commas(checker->result->tried).text);
        try_one(checker, search,
                most_neglected_band(checker, search, largest, end - kf_checker_now(checker)));
    }
}
