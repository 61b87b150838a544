// Results that are made up, for the tests of what is said of them.
#ifndef KF_TEST_MADE_UP_H
#define KF_TEST_MADE_UP_H

#include "tests/results.h"

#include "bench/reports/output.h"

static inline kf_ratio ratio_between(double low, double high) {
    kf_estimate e = {(low + high) / 2, low, high};
    return (kf_ratio){
        .value = e.value, .low = low, .high = high, .verdict = kf_verdict_on(e, KF_USUAL_MARGIN)};
}

static inline kf_result *empty_result(bool is_comparison, int family_count) {
    kf_result *result = kf_result_new(is_comparison);
    result->cpu = "Intel(R) Xeon(R) Processor (family 6, model 207)";
    result->commit = "a9acd8037719 with changes";
    result->date = "2026-12-26";
    result->size = result->key_size = 20;
    result->pool = KF_USUAL_POOL;
    result->processes = 16;
    result->margin = KF_USUAL_MARGIN;
    result->confidence = KF_CONFIDENCE;
    for (; result->family_count < family_count; result->family_count++) {
        result->families[result->family_count] = kf_families[result->family_count].name;
    }
    return result;
}

// It has that time in every scope.
static inline kf_row *add_row(kf_result *result, const char *label, kf_time time) {
    kf_row *row = kf_add_row(result);
    row->word = row->label = label;
    row->compiler = "clang 22.1.0";
    for (int scope = 0; scope < KF_SCOPES; scope++) {
        bool is_family = scope < KF_FAMILIES;
        row->times[scope] = !is_family || scope < result->family_count ? time : (kf_time){0};
    }
    return row;
}

// Each build is twice as fast as the one before, and then comes the read floor.
static inline kf_result *bench_of(const char *const *labels, int count, int family_count) {
    kf_result *result = empty_result(false, family_count);
    result->baseline = labels[0];
    result->ran_hyperfine = true;
    for (int i = 0; i <= count; i++) {
        double behind = i < count ? 1 << (count - 1 - i) : 0.25;
        double ns = 55.5 * behind;
        kf_row *row = add_row(result, i < count ? labels[i] : "read_floor",
                              (kf_time){.ns = {ns, 0.91 * ns, 1.09 * ns}, .speed_up = 1 << i});
        row->kind = i < count ? KF_RIGHT_ROW : KF_FLOOR_ROW;
        row->first = i == count - 1;
        row->over_fastest = ratio_between(0.99 * behind, 1.01 * behind);
        row->whole = (kf_whole_time){.puzzles = 1000, .time.mean = 0.002 + ns / 1e6};
        row->times[family_count - 1].repeats = true;
    }
    return result;
}

// A is "old". The others are first, until a test says otherwise.
static inline kf_result *comparison_of(const char *const *labels, const kf_ratio *ratios,
                                       int count) {
    kf_result *result = empty_result(true, KF_HEADLINE_FAMILIES);
    add_row(result, "old", (kf_time){.ns.value = 50})->first = true;
    for (int i = 0; i < count; i++) {
        add_row(result, labels[i], kf_time_against_a(50, ratios[i]))->first = true;
    }
    return result;
}

// It lives until the program ends.
static inline const char *screen_of(const kf_result *result) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    kf_print_text((kf_document){out, KF_PLAIN}, result, false);
    fclose(out);
    return text;
}

#endif
