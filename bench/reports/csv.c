#include "bench/reports/csv.h"

#include "bench/reports/notes.h"
#include "bench/reports/verdict.h"
#include "bench/result/json.h"

#include <string.h>

static bool starts_a_formula(const char *text) {
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@", first);
}

// A spreadsheet takes what follows an apostrophe as text. Some part their fields at semicolons, so
// a field may begin after one of those too.
static void put_field(FILE *out, const char *text) {
    const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
    fputs(quote, out);
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == ';') && starts_a_formula(at + strspn(at, "\""))) {
            fputc('\'', out);
        }
        if (*at == '"') {
            fputc('"', out);
        }
        fputc(*at, out);
    }
    fputs(quote, out);
}

// A line is written field by field. For the header, each field gives its title instead.
typedef struct {
    FILE *out;
    bool is_header, has_begun;
} csv_line;

static void put_text(csv_line *line, const char *title, const char *text) {
    g_autofree char *printable = g_strdup(line->is_header ? title : text);
    kf_make_printable(printable, false);
    fputs(line->has_begun ? "," : "", line->out);
    put_field(line->out, printable);
    line->has_begun = true;
}

static void put_number(csv_line *line, const char *title, double number) {
    g_autofree char *text = g_strdup_printf("%.6g", number);
    put_text(line, title, number > 0 ? text : "");
}

static void put_count(csv_line *line, const char *title, int count) {
    g_autofree char *text = g_strdup_printf("%d", count);
    put_text(line, title, count ? text : "");
}

static void put_line(csv_line line, const kf_result *result, const kf_row *row, int family) {
    const kf_time *time = &row->times[family];
    put_text(&line, "build", row->label);
    put_count(&line, "size", result->size);
    put_count(&line, "key_size", result->key_size);
    put_text(&line, "family", result->families[family]);
    put_number(&line, "ns", time->ns.value);
    if (result->is_comparison) {
        put_number(&line, "ratio", time->over_a.value);
        put_number(&line, "ratio_low", time->over_a.low);
        put_number(&line, "ratio_high", time->over_a.high);
        put_text(&line, "verdict",
                 row == result->rows ? "" : kf_verdict_names[time->over_a.verdict]);
    } else {
        put_number(&line, "low", time->ns.low);
        put_number(&line, "high", time->ns.high);
        put_number(&line, "speed_up", result->is_usual_baseline ? time->speed_up : 0);
        put_number(&line, "over_floor", time->over_floor);
        put_count(&line, "met", time->met);
        put_text(&line, "verdict", kf_kind_names[row->kind]);
    }
    put_number(&line, "geomean_ns", kf_ns(row, KF_OVERALL));
    put_number(&line, "searched_ns", kf_ns(row, KF_SEARCHED));
    put_number(&line, "worst_ns", kf_ns(row, KF_WORST));
    put_text(&line, "compiler", row->compiler);
    put_text(&line, "flags", row->flags);
    put_text(&line, "commit", row->commit);
    put_text(&line, "subject", row->subject ? row->subject : "");
    if (!result->is_comparison) {
        put_text(&line, "description", row->description);
    }
    put_text(&line, "cpu", result->cpu);
    put_text(&line, "date", result->date);
    fputc('\n', line.out);
}

void kf_print_csv(FILE *out, const kf_result *result, bool with_header) {
    if (with_header) {
        put_line((csv_line){.out = out, .is_header = true}, result, result->rows, 0);
    }
    kf_row_list rows = kf_rows_in(result, KF_LADDER);
    for (int i = 0; i < rows.count; i++) {
        for (int family = 0; family < result->family_count; family++) {
            put_line((csv_line){.out = out}, result, rows.at[i], family);
        }
    }
}

static void print_unsteady(kf_document document, const kf_result *result, const kf_row *row) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int scope = 0; scope < KF_SCOPES; scope++) {
        if (kf_is_disturbed(&row->times[scope])) {
            kf_list_item(list, kf_scope_name(result, scope));
        }
    }
    if (list->len) {
        kf_paragraph(document, "Unsteady figures of %s: %s.", row->label, list->str);
    }
}

void kf_print_beside_csv(FILE *out, const kf_result *result) {
    kf_document document = {out, KF_PLAIN};
    kf_print_opening(document, result);
    kf_print_warnings(document, result);
    for (int family = 0; family < result->family_count; family++) {
        if (kf_repeats(result, family)) {
            kf_paragraph(document, "Timed on repeated puzzles: %s.", result->families[family]);
        }
    }
    for (int i = 0; i < result->count; i++) {
        print_unsteady(document, result, &result->rows[i]);
    }
    kf_print_verdict(document, result);
}
