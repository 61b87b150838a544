#include "bench/reports/verdict.h"

#include "bench/reports/figures.h"

#include <math.h>

// A lead that is known less closely than this is given with its interval.
static const double WIDE_INTERVAL = 1.15;

// Like the margin, a difference is the longer time over the shorter, whichever side has which.
static double multiple_of(double ratio) {
    return fmax(ratio, 1 / ratio);
}

// Under a fine margin, two decimals could round a difference away.
static kf_word multiple_text(double ratio) {
    kf_word word = kf_times(multiple_of(ratio));
    if (multiple_of(ratio) < 1.05) {
        g_snprintf(word.text, sizeof word.text, "%.3f×", multiple_of(ratio));
    }
    return word;
}

// A percentage, which is never rounded to 0; or a multiple, from twice on.
static kf_word size_of(double ratio) {
    double percent = 100 * (multiple_of(ratio) - 1);
    kf_word word = multiple_text(ratio);
    if (percent < 100) {
        int decimals = (int)CLAMP(ceil(-log10(percent)), 1, 5);
        g_snprintf(word.text, sizeof word.text, "%.*f%%", decimals, percent);
    }
    return word;
}

// "3.2% to 5.0% faster", or "between 0.4% faster and 0.6% slower".
static char *difference_of(kf_ratio ratio) {
    kf_word low = size_of(ratio.low);
    kf_word high = size_of(ratio.high);
    switch (kf_direction_of(ratio)) {
    case KF_FASTER:
        return g_strdup_printf("%s to %s faster", high.text, low.text);
    case KF_SLOWER:
        return g_strdup_printf("%s to %s slower", low.text, high.text);
    default:
        return g_strdup_printf("between %s faster and %s slower", low.text, high.text);
    }
}

static void say_against_a(GString *text, const kf_result *result, const kf_row *row, int scope) {
    const char *a = result->rows[0].label;
    const char *b = row->label;
    kf_ratio ratio = row->times[scope].over_a;
    kf_word times = multiple_text(ratio.value);
    g_autofree char *difference = difference_of(ratio);
    if (ratio.verdict == KF_FASTER) {
        g_string_append_printf(text, "%s is faster than %s: %s as fast", b, a, times.text);
    } else if (ratio.verdict == KF_SLOWER) {
        g_string_append_printf(text, "%s is slower than %s: it takes %s as long", b, a, times.text);
    } else if (kf_direction_of(ratio) == KF_TIE) {
        g_string_append_printf(text, "%s is tied with %s: %s", b, a, difference);
    } else {
        g_string_append_printf(text, "%s is %s than %s", b, difference, a);
    }
    static const char *const margins[] = {[KF_UNSURE] = "may or may not be beyond",
                                          [KF_TIE] = "is within",
                                          [KF_FASTER] = "is beyond",
                                          [KF_SLOWER] = "is beyond"};
    g_string_append_printf(text, ", which %s the %g%% margin.", margins[ratio.verdict],
                           100 * result->margin);
}

// The families that surely go that way, and seem to by more than the margin.
static void say_exceptions(GString *text, const kf_result *result, const kf_row *row,
                           kf_speed_verdict way) {
    kf_ratio overall = row->times[KF_OVERALL].over_a;
    if (overall.verdict == way || result->family_count == 1) {
        return;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    for (int family = 0; family < result->family_count; family++) {
        kf_ratio ratio = row->times[family].over_a;
        if (kf_direction_of(ratio) == way && multiple_of(ratio.value) > 1 + result->margin) {
            g_autofree char *item = g_strdup_printf("%s (%s as %s)", result->families[family],
                                                    multiple_text(ratio.value).text,
                                                    way == KF_SLOWER ? "long" : "fast");
            kf_list_item(list, item);
        }
    }
    if (list->len) {
        bool against = way == KF_SLOWER && kf_direction_of(overall) == KF_FASTER;
        g_string_append_printf(text, " %s is %s on %s.", against ? "But it" : "It",
                               way == KF_SLOWER ? "slower" : "faster", list->str);
    }
}

// A count of cells can win a family many times over, and so carry the mean past a slower search.
static bool searched_disagrees(const kf_row *row) {
    kf_ratio searched = row->times[KF_SEARCHED].over_a;
    kf_ratio overall = row->times[KF_OVERALL].over_a;
    bool opposite = kf_is_a_difference(kf_direction_of(searched)) &&
                    kf_is_a_difference(kf_direction_of(overall)) &&
                    kf_direction_of(searched) != kf_direction_of(overall);
    return opposite || (searched.verdict != KF_UNSURE && searched.verdict != overall.verdict);
}

static void print_against_a(kf_document document, const kf_result *result, const kf_row *row) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (searched_disagrees(row)) {
        g_string_append(text, "On the searched families, ");
        say_against_a(text, result, row, KF_SEARCHED);
        g_string_append(text, " Overall, ");
        say_against_a(text, result, row, KF_OVERALL);
    } else {
        say_against_a(text, result, row, KF_OVERALL);
        say_exceptions(text, result, row, KF_SLOWER);
        say_exceptions(text, result, row, KF_FASTER);
    }
    if (row->times[KF_OVERALL].over_a.verdict == KF_UNSURE) {
        g_string_append_printf(text, " Still unsure after %.1f s%s.", result->seconds,
                               result->stopped == KF_NOT_NARROWING
                                   ? ", when the interval had stopped narrowing"
                                   : "; --seconds gives it longer");
    }
    kf_paragraph(document, "%s", text->str);
}

// The overall ratio of those two, if a table shows it that way round.
static kf_ratio tabled_ratio(const kf_result *result, const kf_row *over, const kf_row *under) {
    if (result->is_comparison && under == result->rows) {
        return over->times[KF_OVERALL].over_a;
    }
    return over->order == under->order + 1 ? over->over_previous : (kf_ratio){0};
}

static kf_ratio shown_ratio(const kf_result *result, const kf_row *over, const kf_row *under) {
    kf_ratio reversed = tabled_ratio(result, under, over);
    return reversed.value > 0 ? kf_inverse_of(reversed) : tabled_ratio(result, over, under);
}

// `over_fastest` allows for every pair of builds, and so is wider than a ratio in a table. Where
// there is one of those, it counts, or the sentence could call a tie what the table does not.
static kf_ratio behind(const kf_result *result, const kf_row *row, const kf_row *fastest) {
    kf_ratio shown = shown_ratio(result, row, fastest);
    return shown.value > 0 ? shown : row->over_fastest;
}

static bool is_shown_to_lose(const kf_result *result, const kf_row *row) {
    bool loses = false;
    for (int i = 0; i < result->count; i++) {
        loses |= kf_direction_of(shown_ratio(result, row, &result->rows[i])) == KF_SLOWER;
    }
    return loses;
}

static void say_lead(GString *text, const kf_row *next, kf_ratio lead) {
    g_string_append_printf(text, ": %s as fast as %s", multiple_text(lead.value).text, next->label);
    if (lead.high > WIDE_INTERVAL * lead.low) {
        g_string_append_printf(text, " (%s to %s)", kf_times(lead.low).text,
                               kf_times(lead.high).text);
    }
}

static void print_standing(kf_document document, const kf_result *result) {
    kf_row_list rivals = kf_rows_in(result, KF_RIVALS);
    if (!rivals.count || !rivals.at[0]->first) {
        return; // nothing is right, or there are no paired ratios to go by
    }
    const kf_row *fastest = rivals.at[0];
    if (rivals.count == 1) {
        kf_paragraph(document, "%s takes %s a puzzle. No other build is there to rank it against.",
                     fastest->label, kf_duration(kf_ns(fastest, KF_OVERALL)).text);
        return;
    }
    g_autoptr(GString) tied = g_string_new(NULL);
    g_autoptr(GString) close = g_string_new(NULL);
    for (int place = 1; place < rivals.count; place++) {
        const kf_row *row = rivals.at[place];
        kf_ratio ratio = behind(result, row, fastest);
        if (!row->first || ratio.verdict == KF_SLOWER) {
            continue;
        }
        if (kf_is_a_difference(kf_direction_of(ratio))) {
            g_autofree char *difference = difference_of(ratio);
            g_string_append_printf(
                close, " %s is %s, %s within the margin of the fastest (%g%%).", row->label,
                difference, ratio.verdict == KF_TIE ? "but" : "and may be", 100 * result->margin);
        } else if (!is_shown_to_lose(result, row)) {
            kf_list_item(tied, row->label);
        }
    }
    g_autoptr(GString) lead = g_string_new(NULL);
    kf_ratio of_next = behind(result, rivals.at[1], fastest);
    if (of_next.verdict == KF_SLOWER) {
        say_lead(lead, rivals.at[1], of_next);
    }
    if (tied->len) {
        kf_paragraph(document, "Tied for first, with no sure difference: %s, %s.%s", fastest->label,
                     tied->str, close->str);
    } else {
        kf_paragraph(document, "%s is the fastest%s.%s", fastest->label, lead->str, close->str);
    }
}

static void print_details_of_bench(kf_document document, const kf_result *result) {
    kf_row_list rows = kf_rows_in(result, KF_RANKING);
    for (int i = 0; i < rows.count; i++) {
        const kf_row *row = rows.at[i];
        if (row->kind == KF_WRONG_ROW) {
            kf_paragraph(document, "WRONG, and so not timed: %s %s", row->label, row->failure);
        } else if (row->searched_over_fastest.verdict == KF_FASTER) {
            kf_paragraph(document, "On the searched families, %s is %s as fast as %s.", row->label,
                         multiple_text(row->searched_over_fastest.value).text, rows.at[0]->label);
        }
    }
}

// A commit that lost much may still be faster than A, or not be the last, and so go unnoticed.
static void print_regressions(kf_document document, const kf_result *result) {
    kf_row_list history = kf_rows_in(result, KF_HISTORY);
    for (int i = 1; i < history.count; i++) {
        kf_ratio step = history.at[i]->over_previous;
        if (step.verdict == KF_SLOWER) {
            kf_paragraph(document, "A step back: %s takes %s as long as %s.", history.at[i]->label,
                         multiple_text(step.value).text, history.at[i - 1]->label);
        }
    }
}

void kf_print_verdict(kf_document document, const kf_result *result) {
    if (result->cut_short_at) {
        kf_paragraph(
            document, "No verdict: --seconds gave time for only %s of the file's %s puzzles.",
            kf_commas((uint64_t)result->cut_short_at).text, kf_commas((uint64_t)result->pool).text);
        return;
    }
    bool ranks = !kf_is_pair(result);
    if (ranks && document.markup != KF_PLAIN) {
        print_standing(document, result);
    }
    if (result->is_comparison) {
        for (int side = 1; side < result->count; side++) {
            print_against_a(document, result, &result->rows[side]);
        }
    } else {
        print_details_of_bench(document, result);
    }
    print_regressions(document, result);
    if (ranks && document.markup == KF_PLAIN) {
        print_standing(document, result);
    }
}
