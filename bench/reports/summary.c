#include "bench/reports/summary.h"

#include "base/json.h"
#include "bench/reports/provenance.h"
#include "bench/reports/timings.h"

#include <string.h>

// A lead that is known less closely than this is given with its interval.
static const double WIDE_INTERVAL = 1.15;

static size_t count_rivals(const json_t *ranked) {
    size_t count = 0;
    while (count < json_array_size(ranked) && !kf_is_floor(json_array_get(ranked, count))) {
        count++;
    }
    return count;
}

static bool has_process_times(const json_t *result) {
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (kf_process_ns(row) > 0) {
            return true;
        }
    }
    return false;
}

// Of two builds, the faster gets the paired ratio, so that the table and the last sentence agree.
static double speed_up_of(const json_t *result, const json_t *ranked, const json_t *row) {
    const json_t *to_beat = kf_row_to_beat(result);
    const json_t *paired = json_object_get(to_beat, "over_fastest");
    if (paired && count_rivals(ranked) == 2 && row == json_array_get(ranked, 0)) {
        return kf_number_at(paired, "ratio");
    }
    return kf_speed_up(to_beat, row, "geomean");
}

// A column of the ranking is left out if no row has it.
typedef struct {
    bool searched, worst, speed_up, hyperfine;
} ranking_columns;

static ranking_columns columns_of(const json_t *result) {
    json_t *ranked = kf_ranked_rows(result);
    ranking_columns has = {kf_has_column(result, "searched"), kf_has_column(result, "worst"),
                           count_rivals(ranked) > 1, has_process_times(result)};
    json_decref(ranked);
    return has;
}

static void add_cell_if(bool wanted, kf_table *table, const char *text) {
    if (wanted) {
        kf_cell(table, "%s", text);
    }
}

void kf_print_ranking(kf_document document, const json_t *result) {
    ranking_columns has = columns_of(result);
    kf_text alignment =
        kf_format("lr%.*s", has.searched + has.worst + has.speed_up + has.hyperfine, "rrrr");
    kf_table table = {.alignment = alignment.text, .fits = true};
    kf_cells(&table, "build|mean");
    add_cell_if(has.searched, &table, "searched");
    add_cell_if(has.worst, &table, "worst");
    add_cell_if(has.speed_up, &table, "speed-up");
    add_cell_if(has.hyperfine, &table, "hyperfine");
    json_t *ranked = kf_ranked_rows(result);
    size_t index;
    const json_t *row;
    json_array_foreach(ranked, index, row) {
        kf_cell(&table, "%s", kf_row_title(result, row).text);
        kf_cell(&table, "%s", kf_time_with_interval(kf_row_cell(row, "geomean")).text);
        add_cell_if(has.searched, &table, kf_time_text(kf_row_cell(row, "searched")).text);
        add_cell_if(has.worst, &table, kf_time_text(kf_row_cell(row, "worst")).text);
        add_cell_if(has.speed_up, &table,
                    kf_is_floor(row) ? "" : kf_times(speed_up_of(result, ranked, row)).text);
        add_cell_if(has.hyperfine, &table, kf_duration(kf_process_ns(row)).text);
        kf_end_row(&table);
    }
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (kf_has_verdict(row, "wrong")) {
            kf_cell(&table, "%s", kf_string_at(row, "name"));
            kf_cell(&table, "WRONG");
            kf_end_row(&table);
        }
    }
    kf_put_table(document, &table);
    json_decref(ranked);
}

void kf_print_ranking_notes(kf_document document, const json_t *result) {
    ranking_columns has = columns_of(result);
    kf_text legend = kf_format("± is the 95%% interval over %.0f processes of each.",
                               kf_number_at(result, "processes"));
    if (has.searched) {
        kf_append(&legend, " " KF_SEARCHED_MEANS);
    }
    if (has.worst) {
        kf_append(&legend, " worst is the slowest puzzle known, repeated.");
    }
    if (has.speed_up) {
        kf_append(&legend, " Speed-ups are over %s.", kf_string_at(kf_row_to_beat(result), "name"));
    }
    if (has.hyperfine) {
        kf_append(&legend, " hyperfine is a whole process's time per puzzle, with its "
                           "start and its reading.");
    }
    kf_paragraph(document, "%s", legend.text);
    json_t *ranked = kf_ranked_rows(result);
    kf_print_puzzles_met(document, ranked);
    json_decref(ranked);
    kf_print_caveats(document, result);
}

void kf_print_family_times(kf_document document, const json_t *result) {
    kf_text alignment = {"l"};
    kf_table table = {.alignment = alignment.text, .fits = true};
    kf_cell(&table, "by family");
    for (size_t i = 0; kf_family_at(result, i); i++) {
        kf_append(&alignment, "r");
        kf_cell(&table, "%s", kf_family_at(result, i));
    }
    json_t *ranked = kf_ranked_rows(result);
    size_t index;
    const json_t *row;
    json_array_foreach(ranked, index, row) {
        kf_cell(&table, "%s", kf_string_at(row, "name"));
        for (size_t i = 0; kf_family_at(result, i); i++) {
            kf_cell(&table, "%s", kf_time_text(kf_row_cell(row, kf_family_at(result, i))).text);
        }
    }
    kf_put_table(document, &table);
    json_decref(ranked);
}

// "HEAD~3", from "my_idea@HEAD~3:gcc".
static kf_text revision_of(const json_t *build) {
    const char *mark = strchr(kf_string_at(build, "label"), '@');
    if (!mark || !json_object_get(build, "subject")) {
        return kf_format("work tree");
    }
    return kf_format("%.*s", (int)strcspn(mark + 1, ":"), mark + 1);
}

static kf_text change_of(const json_t *step) {
    double ratio = kf_number_at(step, "ratio");
    if (kf_has_verdict(step, "slower")) {
        return kf_format("%s slower", kf_times(ratio).text);
    }
    if (kf_has_verdict(step, "faster")) {
        return kf_format("%s faster", kf_times(1 / ratio).text);
    }
    return kf_format("%s", kf_string_at(step, "verdict"));
}

void kf_print_trend(kf_document document, const json_t *result) {
    enum { REVISION_WIDTH = 12, COMMIT_WIDTH = 40 }; // which fill a terminal, with the other two
    bool clips = document.markup == KF_PLAIN;
    json_t *rows = kf_rows_by_commit(result);
    if (json_array_size(rows)) {
        kf_table table = {.alignment = "lrrl"};
        kf_cells(&table, "oldest first|time|change|commit");
        size_t index;
        const json_t *row;
        json_array_foreach(rows, index, row) {
            const json_t *build = json_object_get(row, "build");
            kf_text revision = revision_of(build);
            kf_text commit = kf_commit_title(build);
            kf_cell(&table, "%s",
                    clips ? kf_clipped(revision.text, REVISION_WIDTH).text : revision.text);
            kf_cell(&table, "%s", kf_time_text(kf_row_cell(row, "geomean")).text);
            kf_cell(&table, "%s", change_of(json_object_get(build, "over_previous")).text);
            kf_cell(&table, "%s", clips ? kf_clipped(commit.text, COMMIT_WIDTH).text : commit.text);
        }
        kf_put_table(document, &table);
    }
    json_decref(rows);
}

int kf_print_tie(kf_document document, const json_t *result) {
    json_t *ranked = kf_ranked_rows(result);
    kf_text leaders = {0};
    int count = 0;
    size_t index;
    const json_t *row;
    json_array_foreach(ranked, index, row) {
        if (json_is_true(json_object_get(json_object_get(row, "build"), "first"))) {
            kf_add_to_list(&leaders, kf_string_at(row, "name"));
            count++;
        }
    }
    if (count > 1) {
        kf_paragraph(document, "Tied for first, none surely more than %g%% behind the fastest: %s.",
                     100 * kf_number_at(result, "margin"), leaders.text);
    }
    json_decref(ranked);
    return count;
}

// A count of cells can win a family many times over, and so carry the mean past a slower search.
static void print_faster_searches(kf_document document, const json_t *ranked) {
    kf_text list = {0};
    size_t index;
    const json_t *row;
    json_array_foreach(ranked, index, row) {
        const json_t *searched = json_object_get(row, "searched_over_fastest");
        if (kf_has_verdict(searched, "faster")) {
            kf_add_to_list(&list, kf_format("%s (%s as fast)", kf_string_at(row, "name"),
                                            kf_times(1 / kf_number_at(searched, "ratio")).text)
                                      .text);
        }
    }
    if (list.text[0]) {
        kf_paragraph(document, "Where a search is needed, %s is beaten by %s.",
                     kf_string_at(json_array_get(ranked, 0), "name"), list.text);
    }
}

static void print_lead(kf_document document, const json_t *ranked) {
    const json_t *winner = json_array_get(ranked, 0);
    const json_t *next = json_array_get(ranked, 1);
    const json_t *lead = json_object_get(next, "over_fastest");
    if (!lead) {
        kf_paragraph(document, "%s takes %s a puzzle. No other build is there to rank it against.",
                     kf_string_at(winner, "name"),
                     kf_time_text(kf_row_cell(winner, "geomean")).text);
        return;
    }
    double low = kf_number_at(lead, "low");
    double high = kf_number_at(lead, "high");
    kf_text interval = {0};
    if (high > WIDE_INTERVAL * low) {
        interval = kf_format(" (%s to %s)", kf_times(low).text, kf_times(high).text);
    }
    kf_paragraph(document, "%s is the fastest: %s as fast as %s%s.", kf_string_at(winner, "name"),
                 kf_times(kf_number_at(lead, "ratio")).text, kf_string_at(next, "name"),
                 interval.text);
}

void kf_print_outcome(kf_document document, const json_t *result) {
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (kf_has_verdict(row, "wrong")) {
            kf_paragraph(document, "WRONG, and so not timed: %s %s", kf_string_at(row, "name"),
                         kf_string_at(row, "failure"));
        }
    }
    json_t *ranked = kf_ranked_rows(result);
    print_faster_searches(document, ranked);
    if (kf_print_tie(document, result) == 1) {
        print_lead(document, ranked);
    }
    json_decref(ranked);
}

void kf_print_overview(kf_document document, const json_t *result) {
    kf_print_opening(document, result);
    kf_gap(document);
    kf_print_ranking(document, result);
    if (kf_number_at(result, "size") > 0) { // a file's puzzles have no families
        kf_print_family_times(document, result);
    }
    kf_print_trend(document, result);
    kf_print_ranking_notes(document, result);
    kf_gap(document);
    kf_print_outcome(document, result);
}
