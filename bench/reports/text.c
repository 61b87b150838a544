#include "bench/reports/text.h"

#include "bench/reports/notes.h"
#include "bench/reports/tables.h"
#include "bench/reports/verdict.h"

// Each list ends with NULL. A file's puzzles have no families.
static const kf_view *const *tables_of(const kf_result *result, bool full) {
    static const kf_view *const pair[] = {&kf_pair_table, NULL};
    static const kf_view *const many[] = {&kf_against_a_table, &kf_family_ratio_table,
                                          &kf_family_table, &kf_trend_table, NULL};
    static const kf_view *const many_on_a_file[] = {&kf_against_a_table, &kf_trend_table, NULL};
    static const kf_view *const bench[] = {&kf_ranking_table, &kf_family_table, &kf_trend_table,
                                           NULL};
    static const kf_view *const bench_on_a_file[] = {&kf_ranking_table, &kf_trend_table, NULL};
    static const kf_view *const all[] = {&kf_all_times_table,
                                         &kf_speed_up_table,
                                         &kf_floor_table,
                                         &kf_process_table,
                                         &kf_trend_table,
                                         &kf_idea_table,
                                         NULL};
    if (kf_is_pair(result)) {
        return pair;
    }
    if (result->is_comparison) {
        return result->size ? many : many_on_a_file;
    }
    if (full) {
        return all;
    }
    return result->size ? bench : bench_on_a_file;
}

void kf_print_text(kf_document document, const kf_result *result, bool full) {
    bool is_page = document.markup != KF_PLAIN;
    full |= is_page;
    if (is_page) {
        kf_print_verdict(document, result);
    }
    kf_print_opening(document, result);
    if (full || !result->is_comparison) {
        kf_print_origin(document, result);
    }
    kf_gap(document);
    kf_marks marks = {0};
    for (const kf_view *const *table = tables_of(result, full); *table; table++) {
        kf_print_view(document, *table, result, &marks);
    }
    kf_print_warnings(document, result);
    if (full) {
        kf_print_view(document, &kf_build_table, result, &marks);
        kf_print_terms(document, result);
    } else {
        kf_print_hint(document, result);
    }
    kf_print_legend(document, marks);
    if (full || kf_has_scope(result, KF_SEARCHED) || marks.repeats || marks.unsteady) {
        kf_gap(document);
    }
    if (!is_page) {
        kf_print_verdict(document, result);
    }
}
