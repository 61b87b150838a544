#ifndef KF_STATISTICS_H
#define KF_STATISTICS_H

// Sorts the values.
double kf_median(double *values, int count);

// A figure with its interval.
typedef struct {
    double value, low, high;
} kf_estimate;

// How many standard errors a two-sided interval reaches, by Student's t: 2.26 for a confidence of
// 0.95 and 9 degrees of freedom. With none, it is infinite.
double kf_student_t(double confidence, int freedom);

#endif
