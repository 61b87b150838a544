// Tables from the result of `bench --json`, so that the terminal and results/ show the same.
#ifndef KF_TABLES_H
#define KF_TABLES_H

#include <jansson.h>
#include <stdbool.h>

#define KF_BASELINE "naive_padding"

// Of the headline families, those that a count of cells does not decide.
enum { KF_SEARCHED_FAMILIES = 4 };
bool kf_needs_a_search(const char *family);

// The row of that name in a result, or NULL.
const json_t *kf_row_named(const json_t *result, const char *name);

// A row's "geomean", "searched" or "worst", in nanoseconds; 0 if it has none.
double kf_row_time(const json_t *row, const char *column);

void kf_print_bench(FILE *out, const json_t *result, bool markdown);

// For the README: a row for each implementation, with its means, its worst, and their ratios.
void kf_print_headline(FILE *out, const json_t *result);

#endif
