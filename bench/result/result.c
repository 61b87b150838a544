#include "bench/result/result.h"

#include <string.h>

kf_result *kf_result_new(bool is_comparison) {
    kf_result *result = g_new(kf_result, 1);
    *result = (kf_result){.is_comparison = is_comparison,
                          .warnings = g_ptr_array_new_with_free_func(g_free),
                          .texts = g_string_chunk_new(1024)};
    result->date = result->cpu = result->cores = result->commit = "";
    result->compiler = result->flags = result->baseline = result->beside = "";
    return result;
}

void kf_result_free(kf_result *result) {
    g_free(result->rows);
    g_ptr_array_unref(result->warnings);
    g_string_chunk_free(result->texts);
    g_free(result);
}

static void free_result(void *result) {
    kf_result_free(result);
}

GPtrArray *kf_results_new(void) {
    return g_ptr_array_new_with_free_func(free_result);
}

kf_row *kf_add_row(kf_result *result) {
    result->rows = g_renew(kf_row, result->rows, (size_t)result->count + 1);
    kf_row *row = &result->rows[result->count++];
    *row = (kf_row){.kind = KF_RIGHT_ROW};
    row->word = row->label = row->description = row->failure = "";
    row->compiler = row->flags = row->isa_flags = row->commit = "";
    row->runs = row->same_as = "";
    return row;
}

const char *kf_keep_text(kf_result *result, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(result->texts, valid);
}

kf_time kf_time_against_a(double a_ns, kf_ratio ratio) {
    kf_estimate ns = {
        .value = a_ns * ratio.value, .low = a_ns * ratio.low, .high = a_ns * ratio.high};
    return (kf_time){.ns = ns, .over_a = ratio};
}

double kf_whole_ns(const kf_row *row) {
    return row->whole.puzzles ? 1e9 * row->whole.time.mean / row->whole.puzzles : 0;
}

const kf_row *kf_row_labelled(const kf_result *result, const char *label) {
    for (int i = 0; i < result->count; i++) {
        if (strcmp(result->rows[i].label, label) == 0) {
            return &result->rows[i];
        }
    }
    return NULL;
}

const kf_row *kf_same_build(const kf_result *other, const kf_result *result, const kf_row *row) {
    return result->is_comparison ? &other->rows[row - result->rows]
                                 : kf_row_labelled(other, row->label);
}

const char *kf_scope_name(const kf_result *result, int scope) {
    static const char *const names[] = {
        [KF_OVERALL] = "overall", [KF_SEARCHED] = "searched", [KF_WORST] = "worst"};
    return scope < KF_FAMILIES ? result->families[scope] : names[scope];
}

bool kf_has_scope(const kf_result *result, int scope) {
    bool has = false;
    for (int i = 0; i < result->count; i++) {
        has |= kf_ns(&result->rows[i], scope) > 0;
    }
    return has;
}

bool kf_is_disturbed_in(const kf_result *result, int scope) {
    bool disturbed = false;
    for (int i = 0; i < result->count; i++) {
        disturbed |= kf_is_disturbed(&result->rows[i].times[scope]);
    }
    return disturbed;
}

static bool family_repeats(const kf_result *result, int family) {
    bool repeats = false;
    for (int i = 0; i < result->count; i++) {
        repeats |= result->rows[i].times[family].repeats;
    }
    return repeats;
}

bool kf_repeats(const kf_result *result, int scope) {
    if (scope < KF_FAMILIES) {
        return family_repeats(result, scope);
    }
    bool all_repeat = true;
    for (int family = 0; family < result->family_count; family++) {
        all_repeat &= family_repeats(result, family);
    }
    return scope == KF_WORST || all_repeat;
}

static bool is_among(const kf_row *row, kf_row_order order) {
    switch (order) {
    case KF_RIVALS:
        return kf_is_rival(row);
    case KF_CHARTED:
        return row->kind != KF_WRONG_ROW && !*row->same_as;
    case KF_RANKING:
        return !*row->same_as;
    case KF_HISTORY:
        return row->order > 0;
    default:
        return true;
    }
}

static bool comes_before(const kf_row *a, const kf_row *b, kf_row_order order) {
    if (order == KF_HISTORY) {
        return a->order < b->order;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind;
    }
    return order == KF_LADDER ? kf_ns(a, KF_OVERALL) > kf_ns(b, KF_OVERALL)
                              : kf_ns(a, KF_OVERALL) < kf_ns(b, KF_OVERALL);
}

// Equal rows stay as they were named.
kf_row_list kf_rows_in(const kf_result *result, kf_row_order order) {
    kf_row_list list = {0};
    for (const kf_row *row = result->rows; row < result->rows + result->count; row++) {
        if (is_among(row, order)) {
            int place = list.count++;
            for (; place > 0 && comes_before(row, list.at[place - 1], order); place--) {
                list.at[place] = list.at[place - 1];
            }
            list.at[place] = row;
        }
    }
    if (order == KF_HISTORY && list.count < 3) {
        list.count = 0;
    }
    return list;
}
