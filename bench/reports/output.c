#include "bench/reports/output.h"

#include "bench/reports/csv.h"
#include "bench/reports/notes.h"
#include "bench/reports/tables.h"
#include "bench/reports/verdict.h"
#include "bench/result/json.h"

static kf_marks print_tables(kf_document document, const kf_result *result, bool full) {
    if (kf_is_pair(result)) {
        return kf_tabulate(document, &kf_pair_table, result);
    }
    kf_marks marks = 0;
    if (full && !result->is_comparison) {
        marks |= kf_tabulate(document, &kf_all_times_table, result);
        marks |= kf_tabulate(document, &kf_speed_up_table, result);
        marks |= kf_tabulate(document, &kf_floor_table, result);
        marks |= kf_tabulate(document, &kf_process_table, result);
        marks |= kf_tabulate(document, &kf_trend_table, result);
        return marks | kf_tabulate(document, &kf_idea_table, result);
    }
    marks |= kf_tabulate(document, result->is_comparison ? &kf_against_a_table : &kf_ranking_table,
                         result);
    if (result->size) { // a file's puzzles have no families
        marks |= kf_tabulate(document, &kf_family_ratio_table, result); // empty under bench
        marks |= kf_tabulate(document, &kf_family_table, result);
    }
    return marks | kf_tabulate(document, &kf_trend_table, result);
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
    kf_marks marks = print_tables(document, result, full);
    kf_print_warnings(document, result);
    if (full) {
        kf_tabulate(document, &kf_build_table, result);
        kf_print_terms(document, result);
    } else {
        kf_print_hint(document, result);
    }
    kf_print_legend(document, marks);
    if (full || kf_has_scope(result, KF_SEARCHED) || marks) {
        kf_gap(document);
    }
    if (!is_page) {
        kf_print_verdict(document, result);
    }
}

void kf_print_result(const kf_output *output, const kf_result *result, bool is_first) {
    if (output->json) {
        kf_print_json(stdout, result);
    } else if (output->csv) {
        kf_print_csv(stdout, result, is_first);
        kf_flush_all();
        kf_print_beside_csv(stderr, result);
    } else {
        fputs(is_first ? "" : "\n", stdout);
        kf_print_text((kf_document){stdout, output->markdown ? KF_MARKDOWN : KF_PLAIN}, result,
                      output->full);
    }
}
