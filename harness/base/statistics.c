#include "base/statistics.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    if (first < second) {
        return -1;
    }
    return first > second ? 1 : 0;
}

double kf_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// The chance that |t| is below √freedom × tan(angle). For whole degrees of freedom that is a finite
// series in the angle's cosine, over its odd or its even powers.
static double chance_within(double angle, int freedom) {
    double cosine = cos(angle);
    bool is_odd = freedom % 2 != 0;
    double term = is_odd ? cosine : 1;
    double sum = 0;
    for (int power = is_odd ? 1 : 0; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    if (is_odd) {
        return (angle + sin(angle) * sum) / M_PI_2;
    }
    return sin(angle) * sum;
}

double kf_student_t(double confidence, int freedom) {
    if (freedom < 1) {
        return INFINITY;
    }
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        if (chance_within(middle, freedom) < confidence) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return sqrt(freedom) * tan(low);
}
