// Every table of a report.
#ifndef KF_TABLES_H
#define KF_TABLES_H

#include "bench/reports/tabulate.h"

// Of bench: on one screen, and in full.
extern const kf_table_spec kf_ranking_table, kf_family_table;
extern const kf_table_spec kf_all_times_table, kf_speed_up_table, kf_floor_table, kf_process_table;

// Of a comparison: of two builds, and of more.
extern const kf_table_spec kf_pair_table;
extern const kf_table_spec kf_against_a_table, kf_family_ratio_table;

// Of either.
extern const kf_table_spec kf_trend_table, kf_set_up_table, kf_idea_table, kf_build_table;

// Each build's overall time at a few of the sizes, and how fast it grows. There are two or more
// results, from the smallest size up.
void kf_print_growth(kf_document document, const GPtrArray *results);

#endif
