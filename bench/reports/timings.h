// Reading a result of `bench --json`, which every table and chart is drawn from. Its rows go from
// the slowest to the fastest, and the wrong ones come last.
#ifndef KF_TIMINGS_H
#define KF_TIMINGS_H

#include "base/text.h"

#include <jansson.h>

#define KF_BASELINE "naive_padding"

// The lines of `compare --json` for one size, in that shape; to be released. They are kept as its
// `comparison`. A time's interval is that of its ratio to A, which is its `over_a`. A's have none.
json_t *kf_timings_of_comparison(json_t *results);
bool kf_is_comparison(const json_t *result);

// The row of that name, or NULL.
const json_t *kf_row_named(const json_t *result, const char *name);

// The rows that have times, fastest first and then the floor; to be released. kf_opens is left out
// if the file that it picks is there.
json_t *kf_ranked_rows(const json_t *result);

// The rows in the order of their commits, to be released. None, unless they are three or more
// revisions of one file.
json_t *kf_rows_by_commit(const json_t *result);

// Its name; or "shadow_avx2 = kf_opens", if it stands for both.
kf_text kf_row_title(const json_t *result, const json_t *row);

bool kf_is_floor(const json_t *row);

// Of a row, or of a ratio.
bool kf_has_verdict(const json_t *object, const char *verdict);

// The name of a family, or NULL past the last.
const char *kf_family_at(const json_t *result, size_t index);

// A column is a family, or "geomean", "searched" or "worst". A row may lack it: its cell is then
// NULL, and its time in nanoseconds 0.
const json_t *kf_row_cell(const json_t *row, const char *column);
double kf_row_time(const json_t *row, const char *column);
bool kf_has_column(const json_t *result, const char *column);

// How far a cell's interval reaches, as a share of its time; 0 if it has none.
double kf_reach_of(const json_t *cell);

// "55.0 ns" and "55.0 ns ±3%"; empty if there is no such time.
kf_word kf_time_text(const json_t *cell);
kf_text kf_time_with_interval(const json_t *cell);

// The speed-ups are over this row: the baseline if it is timed, and else the slowest.
const json_t *kf_row_to_beat(const json_t *result);
double kf_speed_up(const json_t *to_beat, const json_t *row, const char *column);

// hyperfine's time for a whole process, over its puzzles; or 0.
double kf_process_ns(const json_t *row);

#endif
