#include "compare_report.h"

#include "json.h"
#include "provenance.h"
#include "table.h"

#include <math.h>
#include <string.h>

// The sides are numbered from 0, which is A.
typedef struct {
    FILE *out;
    bool markdown;
    const json_t *results, *first;
    json_t *families; // of the first result
    int sides;
} page;

static const json_t *result_of(const page *p, int side) {
    return json_array_get(p->results, side ? (size_t)side - 1 : 0);
}

static const json_t *build_of(const page *p, int side) {
    return json_object_get(result_of(p, side), side ? "b_build" : "a_build");
}

static const char *label_of(const page *p, int side) {
    return kf_string_at(build_of(p, side), "label");
}

static bool has_verdict(const json_t *ratio, const char *verdict) {
    return strcmp(kf_string_at(ratio, "verdict"), verdict) == 0;
}

static bool has_worst(const page *p) {
    return json_is_object(json_object_get(p->first, "worst"));
}

static void add_to_list(kf_text *list, const char *item) {
    kf_append(list, "%s%s", list->text[0] ? ", " : "", item);
}

static void print_table(const page *p, kf_table *table) {
    kf_table_print(table, p->out, p->markdown);
    fputc('\n', p->out);
}

static void print_opening(const page *p) {
    kf_text sizes = kf_sizes_of(p->first);
    kf_text sides = kf_format("A = %s", label_of(p, 0));
    if (p->sides == 2) {
        kf_append(&sides, ", B = %s", label_of(p, 1));
    }
    kf_paragraph(p->out, p->markdown, "%s; time per puzzle %s %s, over %.0f processes.", sides.text,
                 sizes.text[0] ? "at" : "of", sizes.text[0] ? sizes.text : "your file",
                 kf_number_at(p->first, "processes"));
    fputs(p->markdown ? "" : "\n", p->out);
}

static void add_ratio_cells(kf_table *table, const json_t *ratio) {
    kf_cell(table, "%#.4g", kf_number_at(ratio, "ratio"));
    kf_cell(table, "%#.4g to %#.4g", kf_number_at(ratio, "low"), kf_number_at(ratio, "high"));
    kf_cell(table, "%s", kf_string_at(ratio, "verdict"));
}

static void add_row(kf_table *table, const char *name, const json_t *ratio) {
    kf_cell(table, "%s", name);
    kf_cell(table, "%s", kf_duration(kf_number_at(ratio, "a_ns")).text);
    kf_cell(table, "%s", kf_duration(kf_number_at(ratio, "b_ns")).text);
    add_ratio_cells(table, ratio);
}

static void print_pair(const page *p) {
    kf_table table = {.alignment = "lrrrrl"};
    kf_cells(&table, "family|A|B|B/A|95% interval|B is");
    const char *name;
    const json_t *family;
    json_object_foreach(p->families, name, family) {
        add_row(&table, name, family);
    }
    add_row(&table, "overall", p->first);
    if (has_worst(p)) {
        add_row(&table, "worst known", json_object_get(p->first, "worst"));
    }
    print_table(p, &table);
}

// The side that comes at that place, counting from 0, when the fastest is first.
static int side_at(const page *p, int place) {
    int count = 0;
    for (int i = 0; i < p->sides * p->sides; i++) {
        int rank = 1 + i / p->sides; // equal times share one
        if (kf_number_at(build_of(p, i % p->sides), "rank") == rank && count++ == place) {
            return i % p->sides;
        }
    }
    return 0;
}

static void print_ranking(const page *p) {
    kf_table table = {.alignment = "rlrrrlr"};
    kf_cells(&table, "rank|build|time|over A|interval|it is|worst known");
    for (int place = 0; place < p->sides; place++) {
        int side = side_at(p, place);
        const json_t *result = result_of(p, side);
        const char *time = side ? "b_ns" : "a_ns";
        kf_cell(&table, "%.0f", kf_number_at(build_of(p, side), "rank"));
        kf_cell(&table, "%s", label_of(p, side));
        kf_cell(&table, "%s", kf_duration(kf_number_at(result, time)).text);
        if (side) {
            add_ratio_cells(&table, result);
        } else {
            kf_cells(&table, "1.000||A");
        }
        double worst = kf_number_at(json_object_get(result, "worst"), time);
        kf_cell(&table, "%s", worst > 0 ? kf_duration(worst).text : "");
    }
    print_table(p, &table);
}

static void print_ratios_by_family(const page *p) {
    char alignment[KF_FAMILIES + 2] = "l";
    memset(alignment + 1, 'r', json_object_size(p->families));
    kf_table table = {.alignment = alignment};
    for (int side = 0; side < p->sides; side++) {
        kf_cell(&table, "%s", side ? label_of(p, side) : "time over A");
        const char *name;
        const json_t *family;
        json_object_foreach(json_object_get(result_of(p, side), "families"), name, family) {
            kf_cell(&table, "%s",
                    side ? kf_format("%#.3g", kf_number_at(family, "ratio")).text : name);
        }
    }
    print_table(p, &table);
}

static void print_builds(const page *p) {
    kf_table table = {.alignment = "llll"};
    kf_cells(&table, "build|compiler|flags|commit");
    for (int side = 0; side < p->sides; side++) {
        kf_add_build_cells(&table, build_of(p, side));
    }
    print_table(p, &table);
    kf_paragraph(p->out, true, "CPU: %s. Measured on %s by keyfit compare, at %s.",
                 kf_string_at(p->first, "cpu"), kf_string_at(p->first, "date"),
                 kf_string_at(p->first, "commit"));
}

static kf_text repeated_figures(const page *p) {
    kf_text list = {0};
    const char *name;
    const json_t *family;
    json_object_foreach(p->families, name, family) {
        if (json_is_true(json_object_get(family, "repeats"))) {
            add_to_list(&list, name);
        }
    }
    return list;
}

static void print_notes(const page *p) {
    kf_text repeated = repeated_figures(p);
    if (repeated.text[0]) {
        kf_print_repeats(p->out, p->markdown, repeated.text);
    }
    if (has_worst(p)) {
        add_to_list(&repeated, "worst known");
        kf_paragraph(p->out, p->markdown,
                     "worst known is each side's slowest stored puzzle, repeated; it is no part of "
                     "the verdict.");
    }
    if (p->sides > 2) {
        kf_paragraph(p->out, p->markdown,
                     "Each interval is %.3g%% sure, so that all %d hold together at 95%%.",
                     100 * kf_number_at(p->first, "confidence"), p->sides - 1);
    }
    bool disturbed = false;
    for (int side = 0; side < p->sides; side++) {
        kf_print_build_notes(p->out, p->markdown, label_of(p, side), build_of(p, side),
                             repeated.text);
        disturbed |= json_is_true(json_object_get(result_of(p, side), "disturbed"));
    }
    if (disturbed) {
        kf_print_disturbance(p->out, p->markdown, p->first);
    }
}

// "faster by 0.2% to 1.4%", or empty if the interval holds 1.
static kf_text known_difference(const json_t *ratio) {
    double low = 100 * (kf_number_at(ratio, "low") - 1);
    double high = 100 * (kf_number_at(ratio, "high") - 1);
    if (low <= 0 && high >= 0) {
        return kf_format("%s", "");
    }
    double least = fmin(fabs(low), fabs(high));
    int digits = least < 0.05 ? 2 : 1;
    return kf_format("%s by %.*f%% to %.*f%%", low > 0 ? "slower" : "faster", digits, least, digits,
                     fmax(fabs(low), fabs(high)));
}

static kf_text verdict_sentence(const page *p, int side) {
    const json_t *result = result_of(p, side);
    const char *a = label_of(p, 0);
    const char *b = label_of(p, side);
    double ratio = kf_number_at(result, "ratio");
    double margin = 100 * kf_number_at(result, "margin");
    kf_text known = known_difference(result);
    if (has_verdict(result, "faster")) {
        return kf_format("%s is faster than %s: %s as fast.", b, a, kf_times(1 / ratio).text);
    }
    if (has_verdict(result, "slower")) {
        return kf_format("%s is slower than %s: it takes %s as long.", b, a, kf_times(ratio).text);
    }
    if (has_verdict(result, "tie")) {
        return known.text[0]
                   ? kf_format("%s is tied with %s: it is %s, within the %g%% margin.", b, a,
                               known.text, margin)
                   : kf_format("%s is tied with %s: they differ by less than %g%%.", b, a, margin);
    }
    kf_text unsure = kf_format("Unsure after %.2g s: ", kf_number_at(result, "seconds"));
    if (known.text[0]) {
        kf_append(&unsure, "against %s, %s is %s", a, b, known.text);
    } else {
        kf_append(&unsure, "%s takes %+.1f%% to %+.1f%% of time over %s", b,
                  100 * (kf_number_at(result, "low") - 1), 100 * (kf_number_at(result, "high") - 1),
                  a);
    }
    kf_append(&unsure, ", which crosses the %g%% margin.", margin);
    return unsure;
}

// The ratio is beyond the margin in that direction, and its interval leaves no doubt of the sign.
static bool goes(const json_t *ratio, bool slower, double margin) {
    return slower ? kf_number_at(ratio, "low") > 1 && kf_number_at(ratio, "ratio") > 1 + margin
                  : kf_number_at(ratio, "high") < 1 && kf_number_at(ratio, "ratio") < 1 - margin;
}

static void add_exception(kf_text *list, const char *name, const json_t *ratio, bool slower) {
    double value = kf_number_at(ratio, "ratio");
    add_to_list(list, kf_format("%s (%s as %s)", name, kf_times(slower ? value : 1 / value).text,
                                slower ? "long" : "fast")
                          .text);
}

// Where the build is slower, or else faster, although it is not so overall.
static kf_text exceptions(const page *p, int side, bool slower) {
    const json_t *result = result_of(p, side);
    double margin = kf_number_at(result, "margin");
    kf_text list = {0};
    if (has_verdict(result, slower ? "slower" : "faster")) {
        return list;
    }
    const char *name;
    const json_t *family;
    json_object_foreach(json_object_get(result, "families"), name, family) {
        if (json_object_size(p->families) > 1 && goes(family, slower, margin)) {
            add_exception(&list, name, family, slower);
        }
    }
    const json_t *worst = json_object_get(result, "worst");
    if (has_verdict(worst, slower ? "slower" : "faster")) {
        add_exception(&list, "its worst known puzzle", worst, slower);
    }
    return list;
}

static void print_verdicts(const page *p) {
    kf_text leaders = {0};
    int leader_count = 0;
    for (int place = 0; place < p->sides; place++) {
        int side = side_at(p, place);
        if (json_is_true(json_object_get(build_of(p, side), "first"))) {
            add_to_list(&leaders, label_of(p, side));
            leader_count++;
        }
    }
    for (int side = 1; side < p->sides; side++) {
        kf_text sentence = verdict_sentence(p, side);
        kf_text losses = exceptions(p, side, true);
        kf_text gains = exceptions(p, side, false);
        if (losses.text[0]) {
            kf_append(&sentence, " %s is slower on %s.",
                      has_verdict(result_of(p, side), "unsure") ? "It" : "But it", losses.text);
        }
        if (gains.text[0]) {
            kf_append(&sentence, " It is faster on %s.", gains.text);
        }
        kf_paragraph(p->out, p->markdown, "%s", sentence.text);
    }
    if (p->sides > 2 && leader_count == 1) {
        kf_paragraph(p->out, p->markdown, "The winner is %s.", leaders.text);
    } else if (p->sides > 2) {
        kf_paragraph(p->out, p->markdown,
                     "Tied for first, none surely more than %g%% behind the fastest: %s.",
                     100 * kf_number_at(p->first, "margin"), leaders.text);
    }
}

void kf_print_comparison(FILE *out, const json_t *results, bool markdown) {
    const json_t *first = json_array_get(results, 0);
    page p = {out,
              markdown,
              results,
              first,
              json_object_get(first, "families"),
              (int)json_array_size(results) + 1};
    // A reader of a pull request starts at the top, and one at a terminal at the bottom.
    if (markdown) {
        print_verdicts(&p);
    }
    print_opening(&p);
    if (p.sides == 2) {
        print_pair(&p);
    } else {
        print_ranking(&p);
        print_ratios_by_family(&p);
    }
    print_notes(&p);
    if (markdown) {
        print_builds(&p);
    } else {
        print_verdicts(&p);
    }
}
