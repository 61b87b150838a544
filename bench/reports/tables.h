// Every table of one result.
#ifndef KF_TABLES_H
#define KF_TABLES_H

#include "bench/reports/view.h"

// Of bench: on one screen, and in full.
extern const kf_view kf_ranking_table, kf_family_table;
extern const kf_view kf_all_times_table, kf_speed_up_table, kf_floor_table, kf_process_table;

// Of a comparison: of two builds, and of more.
extern const kf_view kf_pair_table;
extern const kf_view kf_against_a_table, kf_family_ratio_table;

// Of either.
extern const kf_view kf_trend_table, kf_set_up_table, kf_idea_table, kf_build_table;

#endif
