#include "bench/reports/compare_report.h"

#include "base/json.h"
#include "base/table.h"
#include "bench/reports/provenance.h"
#include "bench/reports/summary.h"
#include "bench/reports/timings.h"

#include <math.h>
#include <string.h>

// The sides are numbered from 0, which is A.
typedef struct {
    kf_document document;
    const json_t *run, *results, *first;
    json_t *families; // of the first result
    int sides;
} page;

static page page_of(kf_document document, const json_t *run) {
    const json_t *results = json_object_get(run, "comparison");
    const json_t *first = json_array_get(results, 0);
    return (page){document,
                  run,
                  results,
                  first,
                  json_object_get(first, "families"),
                  (int)json_array_size(results) + 1};
}

static const json_t *result_of(const page *p, int side) {
    return json_array_get(p->results, side ? (size_t)side - 1 : 0);
}

static const json_t *build_of(const page *p, int side) {
    return json_object_get(result_of(p, side), side ? "b_build" : "a_build");
}

static const char *label_of(const page *p, int side) {
    return kf_string_at(build_of(p, side), "label");
}

static bool has_worst(const page *p) {
    return json_is_object(json_object_get(p->first, "worst"));
}

// NULL if the run has no such row.
static const json_t *searched_in(const json_t *result) {
    const json_t *searched = json_object_get(result, "searched");
    return json_is_object(searched) ? searched : NULL;
}

static void print_opening(const page *p) {
    kf_text sizes = kf_sizes_of(p->first);
    kf_text sides = kf_format("A = %s", label_of(p, 0));
    if (p->sides == 2) {
        kf_append(&sides, ", B = %s", label_of(p, 1));
    }
    kf_paragraph(p->document, "%s; time per puzzle %s %s, over %.0f processes of each.", sides.text,
                 sizes.text[0] ? "at" : "of", sizes.text[0] ? sizes.text : "your file",
                 kf_number_at(p->first, "processes"));
    kf_gap(p->document);
}

// To that many significant digits, or more if it has more before the point: 0.5044, 4564, 19513.
static kf_text figure(double value, int digits) {
    int decimals = digits - 1;
    if (value > 0) {
        decimals -= (int)floor(log10(value * (1 + 0.5 / pow(10, digits)))); // as it will be rounded
    }
    return kf_format("%.*f", kf_max(decimals, 0), value);
}

static void add_ratio_cells(kf_table *table, const json_t *ratio, const char *verdict) {
    kf_cell(table, "%s", figure(kf_number_at(ratio, "ratio"), 4).text);
    kf_cell(table, "%s to %s", figure(kf_number_at(ratio, "low"), 4).text,
            figure(kf_number_at(ratio, "high"), 4).text);
    kf_cell(table, "%s", verdict);
}

// With no `verdict`, it has the ratio's own.
static void add_row(kf_table *table, const char *name, const json_t *ratio, const char *verdict) {
    kf_cell(table, "%s", name);
    kf_cell(table, "%s", kf_duration(kf_number_at(ratio, "a_ns")).text);
    kf_cell(table, "%s", kf_duration(kf_number_at(ratio, "b_ns")).text);
    add_ratio_cells(table, ratio, verdict ? verdict : kf_string_at(ratio, "verdict"));
}

static void print_pair(const page *p) {
    kf_table table = {.alignment = "lrrrrl", .fits = true};
    kf_cells(&table, "family|A|B|B/A|95% interval|B is");
    const char *name;
    const json_t *family;
    json_object_foreach(p->families, name, family) {
        add_row(&table, name, family, NULL);
    }
    if (searched_in(p->first)) {
        add_row(&table, "searched", searched_in(p->first), NULL);
    }
    add_row(&table, "overall", p->first, NULL);
    if (has_worst(p)) {
        add_row(&table, "worst known", json_object_get(p->first, "worst"), "(repeated)");
    }
    kf_put_table(p->document, &table);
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
    kf_table table = {.alignment = "rlrrrlr", .fits = true};
    kf_cells(&table, "rank|build|time|over A|interval|it is|worst");
    for (int place = 0; place < p->sides; place++) {
        int side = side_at(p, place);
        const json_t *result = result_of(p, side);
        const char *time = side ? "b_ns" : "a_ns";
        kf_cell(&table, "%.0f", kf_number_at(build_of(p, side), "rank"));
        kf_cell(&table, "%s", label_of(p, side));
        kf_cell(&table, "%s", kf_duration(kf_number_at(result, time)).text);
        if (side) {
            add_ratio_cells(&table, result, kf_string_at(result, "verdict"));
        } else {
            kf_cells(&table, "1.000||A");
        }
        double worst = kf_number_at(json_object_get(result, "worst"), time);
        kf_cell(&table, "%s", worst > 0 ? kf_duration(worst).text : "");
    }
    kf_put_table(p->document, &table);
}

static void print_ratios_by_family(const page *p) {
    char alignment[KF_FAMILIES + 3] = "l";
    memset(alignment + 1, 'r', json_object_size(p->families) + (searched_in(p->first) ? 1 : 0));
    kf_table table = {.alignment = alignment, .fits = true};
    for (int side = 0; side < p->sides; side++) {
        kf_cell(&table, "%s", side ? label_of(p, side) : "time over A");
        const char *name;
        const json_t *family;
        json_object_foreach(json_object_get(result_of(p, side), "families"), name, family) {
            kf_cell(&table, "%s", side ? figure(kf_number_at(family, "ratio"), 3).text : name);
        }
        const json_t *searched = searched_in(result_of(p, side));
        if (searched) {
            kf_cell(&table, "%s",
                    side ? figure(kf_number_at(searched, "ratio"), 3).text : "searched");
        }
    }
    kf_put_table(p->document, &table);
}

static void print_origin(const page *p) {
    kf_print_builds(p->document, p->run);
    kf_paragraph(p->document, "CPU: %s. Measured on %s by keyfit compare, at %s.",
                 kf_string_at(p->first, "cpu"), kf_string_at(p->first, "date"),
                 kf_string_at(p->first, "commit"));
}

void kf_print_compare_notes(kf_document document, const json_t *run) {
    page p = page_of(document, run);
    if (searched_in(p.first)) {
        kf_paragraph(document, KF_SEARCHED_MEANS);
    }
    if (has_worst(&p)) {
        kf_paragraph(document, "The worst known puzzle comes of a brief search, and is no part of "
                               "the verdict. The worst command looks longer.");
    }
    if (p.sides > 2) {
        kf_paragraph(document,
                     "Each interval is %.3g%% sure, so that all %d hold together at 95%%.",
                     100 * kf_number_at(p.first, "confidence"), p.sides - 1);
    }
    json_t *ranked = kf_ranked_rows(run);
    kf_print_puzzles_met(document, ranked);
    json_decref(ranked);
    kf_print_caveats(document, run);
}

// "faster by 0.2% to 1.4%", or empty if the interval holds 1. Like the margin, it is the longer
// time over the shorter, whichever side has which.
static kf_text known_difference(const json_t *ratio) {
    double low = kf_number_at(ratio, "low");
    double high = kf_number_at(ratio, "high");
    if (low <= 1 && high >= 1) {
        return kf_format("%s", "");
    }
    bool slower = low > 1;
    double least = 100 * ((slower ? low : 1 / high) - 1);
    double most = 100 * ((slower ? high : 1 / low) - 1);
    int digits = least < 0.05 ? 2 : 1;
    return kf_format("%s by %.*f%% to %.*f%%", slower ? "slower" : "faster", digits, least, digits,
                     most);
}

// `result` is the overall ratio, or that of the searched families.
static kf_text verdict_sentence(const page *p, int side, const json_t *result) {
    const char *a = label_of(p, 0);
    const char *b = label_of(p, side);
    double ratio = kf_number_at(result, "ratio");
    double margin = 100 * kf_number_at(p->first, "margin");
    kf_text known = known_difference(result);
    if (kf_has_verdict(result, "faster")) {
        return kf_format("%s is faster than %s: %s as fast.", b, a, kf_times(1 / ratio).text);
    }
    if (kf_has_verdict(result, "slower")) {
        return kf_format("%s is slower than %s: it takes %s as long.", b, a, kf_times(ratio).text);
    }
    if (kf_has_verdict(result, "tie")) {
        return known.text[0]
                   ? kf_format("%s is tied with %s: it is %s, within the %g%% margin.", b, a,
                               known.text, margin)
                   : kf_format("%s is tied with %s: they differ by less than %g%%.", b, a, margin);
    }
    bool gave_up = strcmp(kf_string_at(p->first, "stopped"), "not_narrowing") == 0;
    kf_text unsure =
        kf_format("Unsure after %s s%s: ", figure(kf_number_at(p->first, "seconds"), 2).text,
                  gave_up ? ", when the interval had stopped narrowing" : "");
    if (known.text[0]) {
        kf_append(&unsure, "against %s, %s is %s", a, b, known.text);
    } else {
        kf_append(&unsure, "against %s, %s is between %.1f%% faster and %.1f%% slower", a, b,
                  100 * (1 / kf_number_at(result, "low") - 1),
                  100 * (kf_number_at(result, "high") - 1));
    }
    kf_append(&unsure, ", which crosses the %g%% margin.", margin);
    return unsure;
}

// The ratio is beyond the margin in that direction, and its interval leaves no doubt of the sign.
static bool goes(const json_t *ratio, bool slower, double margin) {
    double value = kf_number_at(ratio, "ratio");
    return slower ? kf_number_at(ratio, "low") > 1 && value > 1 + margin
                  : kf_number_at(ratio, "high") < 1 && 1 / value > 1 + margin;
}

static void add_exception(kf_text *list, const char *name, const json_t *ratio, bool slower) {
    double value = kf_number_at(ratio, "ratio");
    kf_add_to_list(list, kf_format("%s (%s as %s)", name, kf_times(slower ? value : 1 / value).text,
                                   slower ? "long" : "fast")
                             .text);
}

// Where the build is slower, or else faster, although it is not so overall.
static kf_text exceptions(const page *p, int side, bool slower) {
    const json_t *result = result_of(p, side);
    double margin = kf_number_at(result, "margin");
    kf_text list = {0};
    if (kf_has_verdict(result, slower ? "slower" : "faster")) {
        return list;
    }
    const char *name;
    const json_t *family;
    json_object_foreach(json_object_get(result, "families"), name, family) {
        if (json_object_size(p->families) > 1 && goes(family, slower, margin)) {
            add_exception(&list, name, family, slower);
        }
    }
    return list;
}

// A count of cells can win a family many times over, and so carry the mean past a slower search.
static bool search_disagrees(const json_t *result) {
    const json_t *searched = searched_in(result);
    return searched && !kf_has_verdict(searched, "unsure") &&
           !kf_has_verdict(searched, kf_string_at(result, "verdict"));
}

static void print_verdict(const page *p, int side) {
    const json_t *result = result_of(p, side);
    kf_text sentence = verdict_sentence(p, side, result);
    if (search_disagrees(result)) {
        kf_text searched = verdict_sentence(p, side, searched_in(result));
        kf_paragraph(p->document, "Where a search is needed, %s Over all the families%s %s",
                     searched.text, kf_has_verdict(result, "unsure") ? ":" : ",", sentence.text);
        return;
    }
    kf_text losses = exceptions(p, side, true);
    kf_text gains = exceptions(p, side, false);
    if (losses.text[0]) {
        kf_append(&sentence, " %s is slower on %s.",
                  kf_has_verdict(result, "unsure") ? "It" : "But it", losses.text);
    }
    if (gains.text[0]) {
        kf_append(&sentence, " It is faster on %s.", gains.text);
    }
    kf_paragraph(p->document, "%s", sentence.text);
}

void kf_print_compare_verdicts(kf_document document, const json_t *run) {
    page p = page_of(document, run);
    uint64_t timed = (uint64_t)kf_number_at(p.first, "cut_short_at");
    if (timed) {
        kf_paragraph(
            document, "No verdict: --seconds gave time for only %s of the file's %s puzzles.",
            kf_commas(timed).text, kf_commas((uint64_t)kf_number_at(p.first, "pool")).text);
        return;
    }
    for (int side = 1; side < p.sides; side++) {
        print_verdict(&p, side);
    }
    if (p.sides > 2 && kf_print_tie(document, run) == 1) {
        kf_paragraph(document, "The winner is %s.", label_of(&p, side_at(&p, 0)));
    }
}

void kf_print_compare_ranking(kf_document document, const json_t *run) {
    page p = page_of(document, run);
    print_opening(&p);
    if (p.sides == 2) {
        print_pair(&p);
    } else {
        print_ranking(&p);
        print_ratios_by_family(&p);
    }
}

void kf_print_comparison(kf_document document, const json_t *run) {
    page p = page_of(document, run);
    // A reader of a pull request starts at the top, and one at a terminal at the bottom.
    if (document.markup == KF_MARKDOWN) {
        kf_print_compare_verdicts(document, run);
    }
    kf_print_compare_ranking(document, run);
    if (p.sides > 2) {
        kf_print_family_times(document, run);
        kf_print_trend(document, run);
    }
    kf_print_compare_notes(document, run);
    if (document.markup == KF_MARKDOWN) {
        print_origin(&p);
    } else {
        kf_gap(document);
        kf_print_compare_verdicts(document, run);
    }
}
