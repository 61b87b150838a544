#include "bench/reports/figures.h"

#include <math.h>
#include <string.h>

kf_marks kf_marks_of_scope(const kf_result *result, int scope) {
    return kf_has_scope(result, scope) && kf_repeats(result, scope) ? KF_SHOWS_REPEATS : 0;
}

kf_marks kf_marks_of_result(const kf_result *result) {
    kf_marks marks = 0;
    for (int scope = 0; scope < KF_SCOPES; scope++) {
        marks |= kf_marks_of_scope(result, scope);
        marks |= kf_is_disturbed_in(result, scope) ? KF_SHOWS_UNSTEADY : 0;
    }
    return marks;
}

static kf_word write_time(const kf_time *time, const char *interval) {
    kf_word word = {""};
    if (time->ns.value > 0) {
        g_snprintf(word.text, sizeof word.text, "%s%s%s", time->disturbed ? KF_UNSTEADY_MARK : "",
                   kf_duration(time->ns.value).text, interval);
    }
    return word;
}

kf_word kf_time_text(const kf_time *time) {
    return write_time(time, "");
}

kf_word kf_time_with_interval(const kf_time *time) {
    kf_estimate ns = time->ns;
    if (ns.high == 0) {
        return write_time(time, "");
    }
    double percent = ceil(100 * fmax(ns.high - ns.value, ns.value - ns.low) / ns.value);
    g_autofree char *interval = g_strdup_printf(" ±%.0f%%", percent);
    return write_time(time, percent > 999 ? " ±>999%" : interval);
}

// Three decimals near 1. Further off, four significant digits above, and two or three below.
kf_word kf_ratio_text(double ratio) {
    int magnitude = (int)floor(log10(ratio * 1.00005)); // as it will be rounded
    int digits_below_1 = magnitude < -3 ? 2 : 3;
    int digits = magnitude < 0 ? digits_below_1 : 4;
    kf_word word;
    g_snprintf(word.text, sizeof word.text, "%.*f", kf_max(digits - 1 - magnitude, 0), ratio);
    return word;
}

kf_word kf_bound_text(double bound) {
    kf_word word = kf_ratio_text(bound);
    for (int decimals = 4; decimals < 8 && g_ascii_strtod(word.text, NULL) == 1; decimals++) {
        g_snprintf(word.text, sizeof word.text, "%.*f", decimals, bound);
    }
    return word;
}

kf_word kf_sizes_of(const kf_result *result) {
    int m = result->key_size;
    int n = result->size;
    kf_word word = {""};
    if (m != n) {
        g_snprintf(word.text, sizeof word.text, "%d×%d keys on %d×%d locks", m, m, n, n);
    } else if (n) {
        g_snprintf(word.text, sizeof word.text, "%d×%d", n, n);
    }
    return word;
}

char *kf_scope_title(const kf_result *result, int scope) {
    return g_strconcat(kf_scope_name(result, scope),
                       kf_repeats(result, scope) ? KF_REPEATS_MARK : "", NULL);
}

char *kf_row_title(const kf_row *row) {
    if (*row->runs) {
        return g_strdup_printf("%s (runs %s)", row->label, row->runs);
    }
    return g_strconcat(row->label, row->kind == KF_FLOOR_ROW ? " (only reads)" : "", NULL);
}

char *kf_ranking_title(const kf_result *result, const kf_row *row) {
    for (int i = 0; i < result->count; i++) {
        if (strcmp(result->rows[i].same_as, row->label) == 0) {
            return g_strdup_printf("%s = %s", row->label, result->rows[i].label);
        }
    }
    return kf_row_title(row);
}
