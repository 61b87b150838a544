#include "bench/profile/print.h"

#include "base/files.h"
#include "base/pattern.h"
#include "base/table.h"
#include "bench/profile/assembly.h"
#include "bench/profile/costs.h"
#include "plugin/adapter/source.h"
#include "plugin/places.h"
#include "plugin/record.h"
#include "plugin/revision.h"
#include "puzzle/draw.h"
#include "runner/saved.h"

#include <math.h>
#include <string.h>

#define FOLDER "bench/profiles"

enum { A, B };
enum { LEVELS_SHOWN = 3, LINES_SHOWN = 8, LONGEST_TEXT = 99 };

static const char *const event_names[KF_EVENTS] = {"instructions", "branches", "mispredicted"};

static double mean_of_family(const kf_profile_calls *calls, const double *costs, int family) {
    double sum = 0;
    for (int i = 0; i < calls->count; i++) {
        sum += kf_family_of_call(calls, i) == family ? costs[i] : 0;
    }
    return sum / calls->each;
}

static kf_word amount(double count) {
    kf_word word = kf_commas((uint64_t)llround(count));
    if (count < 100 && count != floor(count)) {
        snprintf(word.text, sizeof word.text, count < 10 ? "%.2f" : "%.1f", count);
    }
    return word;
}

// Three cells: A, B and the change.
static void add_pair(kf_table *table, double a, double b) {
    kf_cell(table, "%s", amount(a).text);
    kf_cell(table, "%s", amount(b).text);
    if (fabs(a - b) < 0.005) {
        kf_cell(table, "same");
    } else if (a == 0 || b == 0) {
        kf_cell(table, a == 0 ? "new" : "gone");
    } else {
        kf_cell(table, "%+.1f%%", 100 * (b / a - 1));
    }
}

static void print_heading(const kf_profiles *p) {
    const kf_counts *a = &p->sides[A];
    const kf_counts *b = &p->sides[p->side_count - 1];
    const kf_counts *cause = a->why_stepped && !g_str_equal(a->why_stepped, KF_TO_MATCH) ? a : b;
    const char *of_a = a->why_stepped ? "single steps" : "callgrind";
    const char *of_b = b->why_stepped ? "single steps" : "callgrind";
    if (a != b) {
        printf("A = %s, B = ", kf_word_to_paste(a->build->word));
    }
    printf("%s: counts a puzzle by %s, over %s puzzle%s%s.\n", kf_word_to_paste(b->build->word),
           g_str_equal(of_a, of_b) ? of_a : kf_intern("%s and by %s", of_a, of_b),
           amount(p->calls.each).text, kf_plural((uint64_t)p->calls.each),
           p->calls.family_count > 1 ? " a family" : "");
    for (const kf_counts *side = a; side <= b; side++) {
        if (side->threaded) {
            printf("Every thread of %s is counted. Their waiting may differ from run to run.\n",
                   side->build->label);
        }
    }
    if (cause->why_stepped) {
        printf("Branches and mispredictions are missing, since callgrind cannot count %s: %s.\n",
               cause->build->label, cause->why_stepped);
    }
    puts(
        "Counts are not times: a wait for memory or for an earlier result costs nothing here, and\n"
        "callgrind's branch predictor is a simple one. `compare` says which build is faster.\n");
}

static void add_share(kf_table *table, double count, const kf_counts *side, int puzzles) {
    kf_cell(table, "%.1f%%", 100 * count / side->total);
    kf_cell(table, "%s", amount(count / puzzles).text);
}

// Those that are inlined into `caller` and cost a build 1% or more, each followed by its own.
static void add_functions(kf_table *table, const kf_profiles *p, const GPtrArray *costs,
                          const kf_cost *caller, int level) {
    for (guint i = 0; i < costs->len && level < LEVELS_SHOWN; i++) {
        const kf_cost *cost = costs->pdata[i];
        if (cost->caller != caller || (cost->counts[A] <= p->sides[A].total / 100 &&
                                       cost->counts[B] <= p->sides[B].total / 100)) {
            continue;
        }
        if (p->side_count == 2) {
            add_pair(table, cost->counts[A] / p->calls.count, cost->counts[B] / p->calls.count);
        } else {
            add_share(table, cost->counts[A], &p->sides[A], p->calls.count);
        }
        kf_cell(table, "%*s%s", 2 * level, "", cost->at.function);
        add_functions(table, p, costs, cost, level + 1);
    }
}

static void print_functions(const kf_profiles *p) {
    g_autoptr(GPtrArray) costs = kf_costs_by_function(p->sides, p->side_count);
    kf_table table = {.alignment = p->side_count == 2 ? "rrrl" : "rrl"};
    kf_cells(&table, p->side_count == 2 ? "A|B|change|function" : "share|a puzzle|function");
    add_functions(&table, p, costs, NULL, 0);
    puts("Instructions by function, each with all that is inlined into it:\n");
    kf_put_table((kf_document){stdout, KF_PLAIN}, &table);
}

static void print_families(const kf_profiles *p) {
    bool paired = p->side_count == 2;
    int events = kf_stepped_sides(p) ? 1 : KF_EVENTS; // single steps count only the first
    kf_table table = {.alignment = kf_intern("l%.*s", paired ? 3 * events : events, "rrrrrrrrr")};
    kf_cell(&table, "family");
    for (int event = 0; event < events; event++) {
        kf_cell(&table, paired ? "%s A" : "%s", event_names[event]);
        if (paired) {
            kf_cells(&table, "B|change");
        }
    }
    for (int family = 0; family < p->calls.family_count; family++) {
        kf_cell(&table, "%s", p->calls.families[family]);
        for (int event = 0; event < events; event++) {
            double a = mean_of_family(&p->calls, p->sides[A].costs[event], family);
            if (paired) {
                add_pair(&table, a, mean_of_family(&p->calls, p->sides[B].costs[event], family));
            } else {
                kf_cell(&table, "%s", amount(a).text);
            }
        }
    }
    kf_table_print(&table, stdout, false);
}

static const char *text_of(const kf_frame *line) {
    return line->file ? kf_intern("%.*s", LONGEST_TEXT, kf_line_of_file(line->file, line->line))
                      : kf_intern("in %s", line->function);
}

static void print_lines(const kf_counts *side, int puzzles) {
    g_autoptr(GPtrArray) costs = kf_costs_by_line(side, true);
    kf_table table = {.alignment = "rrll"};
    kf_cells(&table, "share|a puzzle|line|");
    for (guint i = 0; i < costs->len && i < LINES_SHOWN; i++) {
        const kf_cost *cost = costs->pdata[i];
        add_share(&table, cost->counts[A], side, puzzles);
        kf_cell(&table, "%s", kf_place_of(&cost->at));
        kf_cell(&table, "%s", text_of(&cost->at));
    }
    printf("\nThe hottest lines of %s, each with the helpers that it calls:\n\n",
           side->build->label);
    kf_table_print(&table, stdout, false);
}

// Draws and saves the puzzle that costs the side most.
static void print_costliest(const kf_counts *side, const kf_profile_calls *calls) {
    const double *costs = side->costs[KF_INSTRUCTIONS];
    int call = 0;
    for (int i = 0; i < calls->count; i++) {
        call = costs[i] > costs[call] ? i : call;
    }
    printf("\nIts costliest puzzle is number %d of %s, with %s instructions.\n\n",
           kf_number_in_family(calls, call) + 1, calls->families[kf_family_of_call(calls, call)],
           amount(costs[call]).text);
    kf_script script = {.calls = kf_counted_call(calls, call), .count = 1};
    kf_draw(stdout, &script.calls->puzzle, kf_wants_colour(stdout));
    const char *path = kf_save_script(FOLDER, side->build->name, &script);
    if (path) {
        printf("\nIt is saved, for --puzzles, as %s\n", kf_word_to_paste(kf_short_path(path)));
    }
}

// Its path; or NULL, after a warning.
static const char *save_record(const kf_counts *side) {
    g_autofree char *label = kf_replaced("[^-\\w@=+.\\x80-\\xff]", side->build->label, "_");
    const char *path = kf_intern("%s/callgrind.out.%.200s", kf_save_path(FOLDER), label);
    g_autoptr(GError) error = NULL;
    if (!kf_write_file(path, side->record, strlen(side->record), &error)) {
        kf_note("warning: not saved: cannot write %s: %s", path, kf_cause(error));
        return NULL;
    }
    return kf_short_path(path);
}

void kf_print_profiles(const kf_profiles *p, bool with_assembly) {
    const kf_counts *last = &p->sides[p->side_count - 1];
    print_heading(p);
    print_functions(p);
    print_families(p);
    print_lines(last, p->calls.count);
    print_costliest(last, &p->calls);
    for (const kf_counts *side = p->sides; side <= last; side++) {
        const char *record = save_record(side);
        if (with_assembly) {
            kf_print_assembly(side, p->calls.count);
        }
        if (record) {
            printf("\nTo explore %s: kcachegrind %s\n", side->build->label,
                   kf_word_to_paste(record));
        }
    }
}

static json_t *json_of_families(const kf_counts *side, const kf_profile_calls *calls) {
    json_t *families = json_object();
    for (int family = 0; family < calls->family_count; family++) {
        json_t *means = json_object();
        for (int event = 0; event < KF_EVENTS; event++) {
            bool is_counted = event == KF_INSTRUCTIONS || !side->why_stepped;
            double mean = mean_of_family(calls, side->costs[event], family);
            json_object_set_new(means, event_names[event],
                                is_counted ? json_real(mean) : json_null());
        }
        json_object_set_new(means, "puzzles", json_integer(calls->each));
        json_object_set_new(families, calls->families[family], means);
    }
    return families;
}

static json_t *json_of_functions(const kf_counts *side) {
    g_autoptr(GPtrArray) costs = kf_costs_by_function(side, 1);
    json_t *hottest = json_array();
    for (guint i = 0; i < costs->len; i++) {
        const kf_cost *cost = costs->pdata[i];
        json_t *caller = cost->caller ? kf_json_text(cost->caller->at.function) : json_null();
        json_array_append_new(
            hottest, json_pack("{s:o, s:f, s:o}", "name", kf_json_text(cost->at.function), "share",
                               cost->counts[A] / side->total, "inlined_into", caller));
    }
    return hottest;
}

static json_t *json_of_lines(const kf_counts *side) {
    g_autoptr(GPtrArray) costs = kf_costs_by_line(side, false);
    json_t *hottest = json_array();
    for (guint i = 0; i < costs->len; i++) {
        const kf_cost *cost = costs->pdata[i];
        if (cost->at.file) {
            json_t *file = kf_json_text(kf_short_path(kf_in_work_tree(side->build, cost->at.file)));
            json_array_append_new(hottest,
                                  json_pack("{s:o, s:i, s:f, s:o}", "file", file, "line",
                                            cost->at.line, "share", cost->counts[A] / side->total,
                                            "text", kf_json_text(text_of(&cost->at))));
        }
    }
    return hottest;
}

void kf_print_profiles_as_json(const kf_profiles *p) {
    enum { DIGITS = 12 };
    for (const kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        const char *record = save_record(side);
        json_auto_t *result = kf_new_result("keyfit-profile");
        json_object_update_new(result, kf_record_of(side->build));
        json_object_set_new(result, "stepped", json_pack("s?", side->why_stepped));
        json_object_set_new(result, "threaded", json_boolean(side->threaded));
        json_object_set_new(result, "name", kf_json_text(side->build->label));
        json_object_set_new(result, "callgrind", record ? kf_json_text(record) : json_null());
        json_object_set_new(result, "families", json_of_families(side, &p->calls));
        json_object_set_new(result, "functions", json_of_functions(side));
        json_object_set_new(result, "lines", json_of_lines(side));
        kf_print_json_line(stdout, result, DIGITS);
    }
}
