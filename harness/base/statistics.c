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

// The chance that |t| is below √freedom × tan(angle). For whole degrees of freedom that is a finite
// series in the angle's cosine, over its odd or its even powers.
static double chance_within(double angle, int freedom) {
    double cosine = cos(angle);
    double term = freedom % 2 ? cosine : 1;
    double sum = 0;
    for (int power = freedom % 2; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double kf_student_t(double confidence, int freedom) {
    if (freedom < 1) {
        return INFINITY;
    }
    double low = 0;
    double high = M_PI_2;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(chance_within(middle, freedom) < confidence ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(low);
}
