#include "bench/timer/estimate.h"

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
static const allowance WHEN_QUIET = {0.05, 0.02, 0.01};
static const allowance WHEN_CROWDED = {0.5, 0.15, 0.1};

// Two processes may bound a figure no better than this, and JSON has no infinity.
static const double LONGEST_REACH = 20;

// A round is heavy if it takes this many times the median one, which no neighbour could cause.
static const double HEAVY = 2;

enum { A_TIME = -1 }; // in place of the series below a ratio: a time is a ratio to 1 ns

// One series in one process, round by round.
typedef struct {
    int rounds;
    double least[KF_MOST_ROUNDS];  // the least time that its group saw for that round
    double excess[KF_MOST_ROUNDS]; // this process's time over that
    bool quiet[KF_MOST_ROUNDS], heavy[KF_MOST_ROUNDS];
} rounds_seen;

// The process after the last of that one's group.
static int end_of_group(const kf_timer *timer, int process) {
    int end = process + 1;
    while (end < timer->processes && kf_group_of(timer, end) == kf_group_of(timer, process)) {
        end++;
    }
    return end;
}

static rounds_seen rounds_of(const kf_timer *timer, int series, int process, double quiet_limit) {
    rounds_seen seen = {.rounds = KF_MOST_ROUNDS};
    if (series == A_TIME) {
        for (int round = 0; round < seen.rounds; round++) {
            seen.least[round] = seen.excess[round] = 1;
            seen.quiet[round] = true;
        }
        return seen;
    }
    seen.rounds = timer->series[series].rounds;
    const kf_turn_record *own = kf_timer_records(timer, series, process);
    int first = kf_group_of(timer, process) * KF_GROUP;
    int end = end_of_group(timer, process);
    double sorted[KF_MOST_ROUNDS];
    for (int round = 0; round < seen.rounds; round++) {
        double least = own[round].ns;
        for (int other = first; other < end; other++) {
            least = fmin(least, kf_timer_records(timer, series, other)[round].ns);
        }
        seen.least[round] = sorted[round] = least;
        seen.excess[round] = own[round].ns / least;
        seen.quiet[round] = own[round].crowding <= quiet_limit;
    }
    double median = kf_median(sorted, seen.rounds);
    for (int round = 0; round < seen.rounds; round++) {
        seen.heavy[round] = seen.least[round] > HEAVY * median;
    }
    return seen;
}

// What one process says of the two sides' times.
typedef struct {
    double over, under; // both 0 if it says nothing
    double variance;    // of the logarithm of their ratio, from how the rounds differ
} sample;

// A heavy round always counts, once. The other rounds that count stand for all the other rounds.
// Returns how many rounds count, or 0 if they are too few.
static int weigh_rounds(const rounds_seen *over, const rounds_seen *under, bool only_quiet,
                        double *weights) {
    int rounds = kf_min(over->rounds, under->rounds);
    int heavy = 0;
    int kept = 0;
    bool counts[KF_MOST_ROUNDS];
    for (int round = 0; round < rounds; round++) {
        counts[round] = !only_quiet || (over->quiet[round] && under->quiet[round]);
        if (over->heavy[round] || under->heavy[round]) {
            heavy++;
        } else if (counts[round]) {
            kept++;
        }
    }
    for (int round = 0; round < rounds; round++) {
        if (over->heavy[round] || under->heavy[round]) {
            weights[round] = 1.0 / rounds;
        } else if (counts[round]) {
            weights[round] = (double)(rounds - heavy) / kept / rounds;
        }
    }
    return 4 * kept >= rounds - heavy ? heavy + kept : 0;
}

// A slow puzzle is slow in every process of its group, and an interruption strikes only one. So the
// mean of the least times keeps the one and drops the other, and the median excess then gives this
// process's own level.
static sample sample_of(const rounds_seen *over, const rounds_seen *under, bool only_quiet,
                        bool is_whole) {
    double weights[KF_MOST_ROUNDS] = {0};
    if (!weigh_rounds(over, under, only_quiet, weights)) {
        return (sample){0};
    }
    double levels[KF_MOST_ROUNDS];
    double ratios[KF_MOST_ROUNDS];
    int count = 0;
    sample mean = {0};
    for (int round = 0; round < KF_MOST_ROUNDS; round++) {
        if (weights[round] > 0) {
            mean.over += weights[round] * over->least[round];
            mean.under += weights[round] * under->least[round];
            levels[count] = under->excess[round];
            ratios[count++] = over->excess[round] / under->excess[round];
        }
    }
    // Other puzzles, or other calls, would have given other rounds. The slow puzzles of a whole
    // file are no matter of luck, and must not pass for it.
    for (int round = 0; round < KF_MOST_ROUNDS; round++) {
        bool is_fixed = is_whole && (over->heavy[round] || under->heavy[round]);
        if (weights[round] > 0 && !is_fixed) {
            double error = over->least[round] / mean.over - under->least[round] / mean.under;
            mean.variance += pow(weights[round] * error, 2);
        }
    }
    double level = kf_median(levels, count);
    mean.over *= level * kf_median(ratios, count);
    mean.under *= level;
    return mean;
}

static int count_of(const sample *samples, int first, int end) {
    int count = 0;
    for (int process = first; process < end; process++) {
        count += samples[process].over > 0;
    }
    return count;
}

static sample *samples_of(const kf_timer *timer, int over, int under, bool only_quiet) {
    double limit = kf_quiet_limit(&timer->crowding);
    sample *samples = kf_allocate((size_t)timer->processes, sizeof *samples);
    for (int process = 0; process < timer->processes; process++) {
        rounds_seen sides[] = {rounds_of(timer, over, process, limit),
                               rounds_of(timer, under, process, limit)};
        samples[process] =
            sample_of(&sides[0], &sides[1], only_quiet, timer->series[over].is_whole);
    }
    return samples;
}

// The mean logarithm of some ratios, and what bears on its error.
typedef struct {
    double logarithm;
    double squares; // the mean of their squares, which says how unlike the two sides are
    double *errors; // each process's part
    double variance_of_rounds;
    int processes;   // that count
    bool is_crowded; // turns that were not quiet count too
} mean;

// The processes of a group share their rounds, so a group counts as one draw of those.
static double variance_of_rounds(const kf_timer *timer, const sample *samples) {
    int count = count_of(samples, 0, timer->processes);
    double variance = 0;
    for (int first = 0, end = 0; first < timer->processes; first = end) {
        end = end_of_group(timer, first);
        int members = count_of(samples, first, end);
        for (int process = first; process < end; process++) {
            variance += samples[process].variance * members / count / count;
        }
    }
    return variance;
}

// Adds one pair of series to `total`, with that weight.
static void add_pair(mean *total, const kf_timer *timer, int over, int under, double weight,
                     bool prefer_quiet) {
    enum { ENOUGH_QUIET = 3 };
    int processes = timer->processes;
    sample *samples = samples_of(timer, over, under, prefer_quiet);
    bool enough = count_of(samples, 0, processes) >= kf_min(processes, ENOUGH_QUIET);
    if (!enough) {
        free(samples);
        samples = samples_of(timer, over, under, false);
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
    total->variance_of_rounds += weight * weight * variance_of_rounds(timer, samples);
    total->processes = kf_min(total->processes, count_of(samples, 0, processes));
    total->is_crowded |= !prefer_quiet || !enough;
    free(samples);
}

// Half of the interval, in logarithms. The rounds are many, and the processes few.
static double reach_of(const mean *total, int processes, double confidence) {
    if (total->processes < 2) {
        return LONGEST_REACH;
    }
    double squares = 0;
    for (int process = 0; process < processes; process++) {
        squares += total->errors[process] * total->errors[process];
    }
    int freedom = total->processes - 1;
    double of_processes =
        kf_student_t(confidence, freedom) * sqrt(squares * (freedom + 1) / freedom);
    double of_rounds = kf_student_t(confidence, KF_MOST_ROUNDS) * sqrt(total->variance_of_rounds);
    return fmin(hypot(of_processes, of_rounds), LONGEST_REACH);
}

// A figure before its allowances.
typedef struct {
    kf_figure figure;
    double unlikeness;
} raw_figure;

static int pairs_in(kf_series_pairs pairs, unsigned chosen) {
    return __builtin_popcount(chosen & ((1U << pairs.count) - 1));
}

// `pairs.under` is NULL for a time.
static raw_figure figure_of(const kf_timer *timer, kf_series_pairs pairs, unsigned chosen,
                            double confidence, bool prefer_quiet) {
    int processes = timer->processes;
    mean total = {.errors = kf_allocate((size_t)processes, sizeof(double)), .processes = processes};
    for (int i = 0; i < pairs.count; i++) {
        if (chosen >> i & 1) {
            add_pair(&total, timer, pairs.over[i], pairs.under ? pairs.under[i] : A_TIME,
                     1.0 / pairs_in(pairs, chosen), prefer_quiet);
        }
    }
    double reach = reach_of(&total, processes, confidence);
    free(total.errors);
    double value = exp(total.logarithm);
    return (raw_figure){{{value, value / exp(reach), value * exp(reach)}, total.is_crowded},
                        sqrt(total.squares)};
}

kf_figure kf_time_among(const kf_timer *timer, const int *series, int count, unsigned chosen) {
    kf_series_pairs alone = {series, NULL, count};
    kf_figure time = figure_of(timer, alone, chosen, KF_CONFIDENCE, true).figure;
    time.estimate.low /= time.disturbed ? MOST_SLOWDOWN : 1 + DRIFT_OF_A_TIME;
    time.estimate.high *= 1 + DRIFT_OF_A_TIME;
    return time;
}

kf_figure kf_time_of(const kf_timer *timer, const int *series, int count) {
    return kf_time_among(timer, series, count, KF_ALL_PAIRS);
}

static kf_figure with_allowance(kf_figure ratio, double unlikeness, bool is_mean) {
    allowance a = ratio.disturbed ? WHEN_CROWDED : WHEN_QUIET;
    double more =
        fmin(unlikeness * a.share_of_unlikeness, is_mean ? a.most_for_a_mean : a.most_for_one);
    ratio.estimate.low /= 1 + more;
    ratio.estimate.high *= 1 + more;
    return ratio;
}

static double width_of(kf_figure figure) {
    return figure.estimate.high / figure.estimate.low;
}

// A neighbour slows like code alike, so for such code all the turns say more than the quiet ones.
kf_figure kf_ratio_of(const kf_timer *timer, kf_series_pairs pairs, unsigned chosen,
                      double confidence) {
    double unlikeness = figure_of(timer, pairs, KF_ALL_PAIRS, confidence, false).unlikeness;
    bool is_mean = pairs_in(pairs, chosen) > 1;
    kf_figure all = with_allowance(figure_of(timer, pairs, chosen, confidence, false).figure,
                                   unlikeness, is_mean);
    kf_figure quiet = with_allowance(figure_of(timer, pairs, chosen, confidence, true).figure,
                                     unlikeness, is_mean);
    return (kf_figure){width_of(all) < width_of(quiet) ? all.estimate : quiet.estimate,
                       quiet.disturbed};
}
