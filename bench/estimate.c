#include "estimate.h"

#include <math.h>
#include <stdlib.h>

// What no run can see of the next. A time drifts with the clock's speed, and a neighbour can slow
// it by this factor.
static const double DRIFT_OF_A_TIME = 0.02;
static const double MOST_SLOWDOWN = 1.6;

// A ratio moves only as far as its two sides are unlike, up to a limit, which is lower for a mean
// of families.
typedef struct {
    double share_of_unlikeness, most_for_one, most_for_a_mean;
} allowance;
static const allowance WHEN_QUIET = {0.03, 0.015, 0.005};
static const allowance WHEN_CROWDED = {0.25, 0.1, 0.05};

// Two processes may bound a figure no better than this, and JSON has no infinity.
static const double LONGEST_REACH = 20;

enum { GROUPS_TO_TRUST = 4, QUIET_GROUPS_TO_TRUST = 3 };

int kf_puzzles_timed(const kf_timer *timer, int series) {
    const kf_series *s = &timer->series[series];
    int groups = (timer->processes + KF_GROUP - 1) / KF_GROUP;
    return (int)fmin((double)groups * s->rounds * s->per_turn, s->stream->count);
}

// One series in one process, round by round.
typedef struct {
    int rounds;
    double least[KF_MOST_ROUNDS];  // the least time a puzzle that its group saw for that round
    double excess[KF_MOST_ROUNDS]; // this process's time over that
    bool quiet[KF_MOST_ROUNDS];
    bool repeated[KF_MOST_ROUNDS]; // after set-up
} rounds_seen;

static rounds_seen rounds_of(const kf_timer *timer, int series, int process, double limit) {
    if (series < 0) { // a time is a ratio to 1 ns
        rounds_seen unit = {.rounds = KF_MOST_ROUNDS};
        for (int round = 0; round < unit.rounds; round++) {
            unit.least[round] = unit.excess[round] = unit.quiet[round] = 1;
        }
        return unit;
    }
    const kf_series *s = &timer->series[series];
    const kf_turn_record *own = kf_timer_records(timer, series, process);
    int first = process / KF_GROUP * KF_GROUP;
    rounds_seen seen = {.rounds = s->rounds};
    for (int round = 0; round < s->rounds; round++) {
        double least = own[round].ns;
        for (int other = first; other < kf_min(first + KF_GROUP, timer->processes); other++) {
            const kf_turn_record *turn = &kf_timer_records(timer, series, other)[round];
            least = turn->setup_ns > 0 ? least : fmin(least, turn->ns);
        }
        seen.least[round] = least / s->per_turn;
        seen.excess[round] = own[round].ns / least;
        seen.repeated[round] = own[round].setup_ns > 0;
        seen.quiet[round] = own[round].crowding <= limit;
    }
    return seen;
}

// What one process says of the two sides' times.
typedef struct {
    double over, under; // both 0 if it says nothing
} sample;

// A slow puzzle is slow in every process of its group, and an interruption strikes only one. So the
// mean of the least times keeps the one and drops the other, and the median excess then gives this
// process's own level.
static sample sample_of(const rounds_seen *over, const rounds_seen *under, bool only_quiet) {
    double levels[KF_MOST_ROUNDS];
    double ratios[KF_MOST_ROUNDS];
    int rounds = kf_min(over->rounds, under->rounds);
    sample sums = {0};
    int count = 0;
    for (int round = 0; round < rounds; round++) {
        // Each side has at most one repeated turn, so with four rounds enough are left.
        bool repeated = rounds >= 4 && (over->repeated[round] || under->repeated[round]);
        if (!repeated && (!only_quiet || (over->quiet[round] && under->quiet[round]))) {
            sums.over += over->least[round];
            sums.under += under->least[round];
            levels[count] = under->excess[round];
            ratios[count++] = over->excess[round] / under->excess[round];
        }
    }
    if (3 * count < rounds) {
        return (sample){0};
    }
    double level = kf_median(levels, count) / count;
    return (sample){sums.over * level * kf_median(ratios, count), sums.under * level};
}

// The mean logarithm of some ratios, and each process's part in its error.
typedef struct {
    double logarithm;
    double squares; // the mean of their squares, which says how unlike the two sides are
    double *errors;
    int processes, groups; // that count
    bool is_crowded;       // turns that were not quiet count too
} mean;

static int groups_among(const sample *samples, int processes, int size) {
    int groups = 0;
    for (int process = 0, last = -1; process < processes; process++) {
        if (samples[process].over > 0 && process / size != last) {
            last = process / size;
            groups++;
        }
    }
    return groups;
}

// Groups are too few to judge by in a short run, and then each process stands for one.
static int group_size(const kf_timer *timer) {
    return timer->processes >= GROUPS_TO_TRUST * KF_GROUP ? KF_GROUP : 1;
}

static sample *samples_of(const kf_timer *timer, const int pair[2], bool only_quiet) {
    double limit = kf_quiet_limit(&timer->crowding);
    sample *samples = kf_allocate((size_t)timer->processes, sizeof *samples);
    for (int process = 0; process < timer->processes; process++) {
        rounds_seen sides[] = {rounds_of(timer, pair[0], process, limit),
                               rounds_of(timer, pair[1], process, limit)};
        samples[process] = sample_of(&sides[0], &sides[1], only_quiet);
    }
    return samples;
}

// Adds one pair of series to `total`, with that weight.
static void add_pair(mean *total, const kf_timer *timer, const int pair[2], double weight,
                     bool prefer_quiet) {
    int processes = timer->processes;
    sample *samples = samples_of(timer, pair, prefer_quiet);
    bool enough = groups_among(samples, processes, group_size(timer)) >=
                  kf_min(processes, QUIET_GROUPS_TO_TRUST);
    if (!enough) {
        free(samples);
        samples = samples_of(timer, pair, false);
    }
    sample sums = {0};
    for (int process = 0; process < processes; process++) {
        sums.over += samples[process].over;
        sums.under += samples[process].under;
    }
    for (int process = 0; process < processes; process++) {
        total->errors[process] +=
            weight * (samples[process].over / sums.over - samples[process].under / sums.under);
    }
    double logarithm = log(sums.over / sums.under);
    total->logarithm += weight * logarithm;
    total->squares += weight * logarithm * logarithm;
    total->processes = kf_min(total->processes, groups_among(samples, processes, 1));
    total->groups = kf_min(total->groups, groups_among(samples, processes, group_size(timer)));
    total->is_crowded |= !prefer_quiet || !enough;
    free(samples);
}

// Half of the interval, in logarithms, if batches of `size` processes are independent.
static double reach_of(const double *errors, int processes, int size, int batches,
                       double confidence) {
    double squares = 0;
    for (int first = 0; first < processes; first += size) {
        double error = 0;
        for (int process = first; process < kf_min(first + size, processes); process++) {
            error += errors[process];
        }
        squares += error * error;
    }
    return batches < 2
               ? INFINITY
               : kf_student_t(confidence, batches - 1) * sqrt(squares * batches / (batches - 1));
}

// A figure before its allowances. `under` is NULL for a time.
typedef struct {
    kf_figure figure;
    double unlikeness;
} raw_figure;

static raw_figure figure_of(const kf_timer *timer, const int *over, const int *under, int count,
                            double confidence, bool prefer_quiet) {
    int processes = timer->processes;
    mean total = {.errors = kf_allocate((size_t)processes, sizeof(double)),
                  .processes = processes,
                  .groups = processes};
    for (int i = 0; i < count; i++) {
        add_pair(&total, timer, (int[]){over[i], under ? under[i] : -1}, 1.0 / count, prefer_quiet);
    }
    // The processes of a group share their puzzles and their moment, so they may err together; but
    // a few groups may agree by luck. The wider interval counts.
    double reach =
        fmax(reach_of(total.errors, processes, 1, total.processes, confidence),
             reach_of(total.errors, processes, group_size(timer), total.groups, confidence));
    free(total.errors);
    reach = fmin(reach, LONGEST_REACH);
    double value = exp(total.logarithm);
    return (raw_figure){{{value, value / exp(reach), value * exp(reach)}, total.is_crowded},
                        sqrt(total.squares)};
}

kf_figure kf_time_of(const kf_timer *timer, const int *series, int count) {
    kf_figure time = figure_of(timer, series, NULL, count, KF_CONFIDENCE, true).figure;
    time.estimate.low /= time.disturbed ? MOST_SLOWDOWN : 1 + DRIFT_OF_A_TIME;
    time.estimate.high *= 1 + DRIFT_OF_A_TIME;
    return time;
}

static kf_figure with_allowance(kf_figure ratio, double unlikeness, bool is_mean) {
    allowance a = ratio.disturbed ? WHEN_CROWDED : WHEN_QUIET;
    double more =
        fmin(unlikeness * a.share_of_unlikeness, is_mean ? a.most_for_a_mean : a.most_for_one);
    ratio.estimate.low /= 1 + more;
    ratio.estimate.high *= 1 + more;
    return ratio;
}

// A neighbour slows like code alike, so for such code all the turns say more than the quiet ones.
kf_figure kf_ratio_of(const kf_timer *timer, kf_pairs pairs, int only, double confidence) {
    raw_figure whole = figure_of(timer, pairs.over, pairs.under, pairs.count, confidence, false);
    kf_pairs part =
        only == KF_ALL_PAIRS ? pairs : (kf_pairs){pairs.over + only, pairs.under + only, 1};
    kf_figure ways[2];
    for (int prefer_quiet = 0; prefer_quiet < 2; prefer_quiet++) {
        raw_figure raw =
            figure_of(timer, part.over, part.under, part.count, confidence, prefer_quiet);
        ways[prefer_quiet] = with_allowance(raw.figure, whole.unlikeness, part.count > 1);
    }
    kf_estimate all = ways[false].estimate;
    kf_estimate quiet = ways[true].estimate;
    return (kf_figure){all.high / all.low < quiet.high / quiet.low ? all : quiet,
                       ways[true].disturbed};
}
