#include "statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double kf_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void kf_tally_add(kf_tally *tally, double sample) {
    double step = log(sample) - tally->mean;
    tally->mean += step / ++tally->count;
    tally->squares += step * (log(sample) - tally->mean);
}

// The 97.5th percentile. Past the table, a series in 1/n is right to three digits.
static double student_t(int freedom) {
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    double n = freedom;
    return freedom <= 9 ? table[freedom - 1]
                        : 1.95996 + 2.3723 / n + 2.8225 / (n * n) + 2.556 / (n * n * n);
}

kf_estimate kf_estimate_of(const kf_tally *tally) {
    int freedom = tally->count - 1;
    double reach =
        freedom > 0 ? student_t(freedom) * sqrt(tally->squares / freedom / tally->count) : INFINITY;
    return (kf_estimate){exp(tally->mean), exp(tally->mean - reach), exp(tally->mean + reach)};
}
