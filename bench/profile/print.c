#include "bench/profile/print.h"

#include "base/array.h"
#include "base/files.h"
#include "base/statistics.h"
#include "base/table.h"
#include "bench/profile/lines.h"
#include "plugin/record.h"
#include "puzzle/draw.h"
#include "runner/saved.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_SHOWN = 12, PUZZLES_SHOWN = 3, BINS = 8, LONGEST_BAR = 30 };

static kf_cost mean_cost(const kf_profiles *p, const kf_counts *side, int family) {
    kf_cost sum = {0};
    for (int i = 0; i < p->script.count; i++) {
        if (kf_family_of_call(p, i) == family) {
            sum.instructions += side->puzzles[i].instructions;
            sum.branches += side->puzzles[i].branches;
            sum.mispredicted += side->puzzles[i].mispredicted;
        }
    }
    return (kf_cost){sum.instructions / p->each, sum.branches / p->each,
                     sum.mispredicted / p->each};
}

static kf_word amount(double count) {
    kf_word word = kf_commas((uint64_t)llround(count));
    if (count < 100 && count != floor(count)) {
        snprintf(word.text, sizeof word.text, count < 10 ? "%.2f" : "%.1f", count);
    }
    return word;
}

static void add_change(kf_table *table, double a, double b) {
    kf_cell(table, fabs(a - b) < 0.005 ? "same" : a > 0 ? "%+.1f%%" : "new", 100 * (b / a - 1));
}

static void print_families(const kf_profiles *p) {
    bool paired = p->side_count == 2;
    static const char *const events[] = {"instructions", "branches", "mispredicted"};
    int shown = kf_any_stepped(p) ? 1 : KF_COUNT(events);
    kf_text alignment = kf_format("l%.*s", paired ? 3 * shown : shown, "rrrrrrrrr");
    kf_table table = {.alignment = alignment.text};
    kf_cell(&table, "family");
    for (int i = 0; i < shown; i++) {
        kf_cells(&table, kf_format(paired ? "%s A|B|change" : "%s", events[i]).text);
    }
    for (int family = 0; family < p->family_count; family++) {
        kf_cost a = mean_cost(p, &p->sides[0], family);
        kf_cost b = mean_cost(p, &p->sides[paired], family);
        const double pairs[][2] = {{a.instructions, b.instructions},
                                   {a.branches, b.branches},
                                   {a.mispredicted, b.mispredicted}};
        kf_cell(&table, "%s", p->families[family]);
        for (int i = 0; i < shown; i++) {
            kf_cell(&table, "%s", amount(pairs[i][0]).text);
            if (paired) {
                kf_cell(&table, "%s", amount(pairs[i][1]).text);
                add_change(&table, pairs[i][0], pairs[i][1]);
            }
        }
    }
    kf_table_print(&table, stdout, false);
}

static void print_hottest(const kf_profiles *p, const kf_counts *side) {
    int count = 0;
    kf_counted_line *lines = kf_lines_of(side, &count);
    printf("\nThe hottest lines of %s:\n\n", side->build->label);
    kf_table table = {.alignment = "rrll"};
    kf_cells(&table, "share|a puzzle|line|");
    for (const kf_counted_line *line = lines; line < lines + kf_min(count, LINES_SHOWN); line++) {
        kf_cell(&table, "%.1f%%", 100 * line->count / side->total);
        kf_cell(&table, "%s", amount(line->count / p->script.count).text);
        kf_cell(&table, "%s", line->file);
        kf_cell(&table, "%s", line->text);
    }
    kf_table_print(&table, stdout, false);
    free(lines);
}

typedef struct {
    const kf_counted_line *line;
    double counts[2];
} line_change;

static int greatest_change_first(const void *a, const void *b) {
    const line_change *pair[] = {a, b};
    double difference = fabs(pair[1]->counts[1] - pair[1]->counts[0]) -
                        fabs(pair[0]->counts[1] - pair[0]->counts[0]);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : strcmp(pair[0]->line->file, pair[1]->line->file);
}

// Lines are matched by their text, since a copy has another name and an edit moves their numbers.
static void print_changed_lines(const kf_profiles *p) {
    int counts[2];
    kf_counted_line *lines[] = {kf_lines_of(&p->sides[0], &counts[0]),
                                kf_lines_of(&p->sides[1], &counts[1])};
    line_change *changes = kf_allocate((size_t)counts[0] + (size_t)counts[1], sizeof *changes);
    int count = 0;
    for (int side = 1; side >= 0; side--) {
        for (const kf_counted_line *line = lines[side]; line < lines[side] + counts[side]; line++) {
            line_change *change = changes;
            while (change->line &&
                   (strcmp(change->line->text, line->text) != 0 ||
                    (!line->text[0] && strcmp(change->line->file, line->file) != 0))) {
                change++;
            }
            count += !change->line;
            change->line = change->line ? change->line : line;
            change->counts[side] += line->count / p->script.count;
        }
    }
    qsort(changes, (size_t)count, sizeof *changes, greatest_change_first);
    puts("\nThe lines that changed most, in instructions a puzzle:\n");
    kf_table table = {.alignment = "rrrll"};
    kf_cells(&table, "A|B|change|line|");
    for (const line_change *change = changes; change < changes + kf_min(count, LINES_SHOWN);
         change++) {
        if (fabs(change->counts[1] - change->counts[0]) >= 0.05) {
            kf_cell(&table, "%s", amount(change->counts[0]).text);
            kf_cell(&table, "%s", amount(change->counts[1]).text);
            kf_cell(&table, "%+.1f", change->counts[1] - change->counts[0]);
            kf_cell(&table, "%s", change->line->file);
            kf_cell(&table, "%s", change->line->text);
        }
    }
    kf_table_print(&table, stdout, false);
    free(changes);
    free(lines[0]);
    free(lines[1]);
}

static void print_saved(const kf_profiles *p, const kf_build *build, int index,
                        const char *subject) {
    const char *path = kf_save_script(KF_PROFILES_FOLDER, build->name,
                                      &(kf_script){&p->script.calls[index], 1, 1});
    if (path) {
        printf("%s is saved, for --puzzles, as %s\n", subject,
               kf_word_to_paste(kf_short_path(path)));
    }
}

// Each bin is wider than the one before by the same factor.
static void print_histogram(const double *sorted, int count) {
    double least = sorted[0];
    double step = pow((sorted[count - 1] + 1) / least, 1 / (double)BINS);
    kf_table table = {.alignment = "rrl"};
    kf_cells(&table, "instructions|puzzles|");
    for (int first = 0, bin = 1; first < count; bin++) {
        int end = first;
        double above = ceil(least * pow(step, bin));
        while (end < count && (sorted[end] < above || bin == BINS)) {
            end++;
        }
        kf_cell(&table, "under %s", amount(above).text);
        kf_cell(&table, "%s", kf_commas((uint64_t)(end - first)).text);
        kf_cell(&table, "%.*s", (LONGEST_BAR * (end - first) + count - 1) / count,
                "##############################");
        first = end;
    }
    kf_table_print(&table, stdout, false);
}

static void print_spread(const kf_profiles *p, const kf_counts *side, bool draw) {
    int count = p->script.count;
    double *costs = kf_allocate((size_t)count, sizeof *costs);
    int costliest = 0;
    for (int i = 0; i < count; i++) {
        costs[i] = side->puzzles[i].instructions;
        costliest = costs[i] > costs[costliest] ? i : costliest;
    }
    double median = kf_median(costs, count); // which sorts them
    printf(
        "\nHow the cost of %s is spread. Instructions: median %s, 99th percentile %s, most %s.\n\n",
        side->build->label, amount(median).text, amount(costs[(99 * count + 99) / 100 - 1]).text,
        amount(costs[count - 1]).text);
    print_histogram(costs, count);
    printf("\nIts costliest puzzle is number %d of %s.\n", kf_number_in_family(p, costliest) + 1,
           p->families[kf_family_of_call(p, costliest)]);
    if (draw) {
        putchar('\n');
        kf_draw(stdout, &p->script.calls[costliest].puzzle, kf_wants_colour(stdout));
        putchar('\n');
    }
    print_saved(p, side->build, costliest, "It");
    free(costs);
}

static double change_on(const kf_profiles *p, int index) {
    return fabs(p->sides[1].puzzles[index].instructions - p->sides[0].puzzles[index].instructions);
}

static void print_changed_puzzles(const kf_profiles *p) {
    bool *shown = kf_allocate((size_t)p->script.count, sizeof *shown);
    int first = -1;
    kf_table table = {.alignment = "lrrrr"};
    kf_cells(&table, "family|puzzle|A|B|change");
    for (int rank = 0; rank < kf_min(PUZZLES_SHOWN, p->script.count); rank++) {
        int most = -1;
        for (int i = 0; i < p->script.count; i++) {
            most = !shown[i] && (most < 0 || change_on(p, i) > change_on(p, most)) ? i : most;
        }
        shown[most] = true;
        first = first < 0 ? most : first;
        kf_cell(&table, "%s", p->families[kf_family_of_call(p, most)]);
        kf_cell(&table, "%d", kf_number_in_family(p, most) + 1);
        kf_cell(&table, "%s", amount(p->sides[0].puzzles[most].instructions).text);
        kf_cell(&table, "%s", amount(p->sides[1].puzzles[most].instructions).text);
        add_change(&table, p->sides[0].puzzles[most].instructions,
                   p->sides[1].puzzles[most].instructions);
    }
    puts("\nThe puzzles that changed most, in instructions:\n");
    kf_table_print(&table, stdout, false);
    putchar('\n');
    print_saved(p, p->sides[1].build, first, "The first");
    free(shown);
}

static bool have_same_counts(const kf_profiles *p) {
    for (int i = 0; i < p->script.count; i++) {
        kf_cost a = p->sides[0].puzzles[i];
        kf_cost b = p->sides[1].puzzles[i];
        bool same_branches = a.branches == b.branches && a.mispredicted == b.mispredicted;
        if (a.instructions != b.instructions || !(same_branches || kf_any_stepped(p))) {
            return false;
        }
    }
    return true;
}

static const char *method_of(const kf_counts *side) {
    return side->why_stepped ? "single steps" : "callgrind";
}

static void print_heading(const kf_profiles *p) {
    bool paired = p->side_count == 2;
    const kf_counts *a = &p->sides[0];
    const kf_counts *b = &p->sides[paired];
    printf(paired ? "A = %s, B = %s" : "%s", kf_word_to_paste(a->build->word),
           kf_word_to_paste(b->build->word));
    printf(!a->why_stepped == !b->why_stepped ? ": counts a puzzle by %s"
                                              : ": counts a puzzle by %s and by %s",
           method_of(a), method_of(b));
    printf(", over %s puzzle%s%s.\n", kf_commas((uint64_t)p->each).text, p->each == 1 ? "" : "s",
           p->family_count > 1 ? " a family" : "");
    if (kf_any_stepped(p)) {
        const kf_counts *stepped =
            a->why_stepped && strcmp(a->why_stepped, KF_TO_MATCH) != 0 ? a : b;
        printf("Branches and mispredictions are missing, since callgrind cannot count %s: %s.\n",
               stepped->build->label, stepped->why_stepped);
    }
    for (const kf_counts *side = a; side <= b; side++) {
        if (side->threaded) {
            printf("Every thread of %s is counted. Their waiting may differ from run to run.\n",
                   side->build->label);
        }
    }
    printf("Counts are not times: a wait for memory or for an earlier result costs nothing here%s"
           "`compare` says which build is faster.\n\n",
           kf_any_stepped(p)
               ? ".\n"
               : ", and the\nmispredictions are those of a simple simulated predictor. ");
}

void kf_print_profiles(const kf_profiles *p) {
    bool paired = p->side_count == 2;
    print_heading(p);
    print_families(p);
    if (paired && have_same_counts(p)) {
        puts("\nThe two have the same counts on every puzzle.");
    } else if (paired) {
        print_changed_lines(p);
        print_changed_puzzles(p);
    }
    for (int side = 0; side < p->side_count; side++) {
        print_hottest(p, &p->sides[side]);
        print_spread(p, &p->sides[side], side == p->side_count - 1);
    }
}

static json_t *unless_stepped(const kf_counts *side, double count) {
    return side->why_stepped ? json_null() : json_real(count);
}

void kf_print_profile_json(const kf_profiles *p, const kf_counts *side, const char *record) {
    json_t *families = json_object();
    for (int family = 0; family < p->family_count; family++) {
        kf_cost cost = mean_cost(p, side, family);
        json_object_set_new(families, p->families[family],
                            json_pack("{s:f, s:o, s:o, s:i}", "instructions", cost.instructions,
                                      "branches", unless_stepped(side, cost.branches),
                                      "mispredicted", unless_stepped(side, cost.mispredicted),
                                      "puzzles", p->each));
    }
    int count = 0;
    kf_counted_line *lines = kf_lines_of(side, &count);
    json_t *hottest = json_array();
    for (const kf_counted_line *line = lines; line < lines + count; line++) {
        if (line->first->file) {
            const char *file = kf_path_in_work_tree(side->build, line->first->file);
            json_array_append_new(hottest, json_pack("{s:o, s:i, s:f, s:o}", "file",
                                                     kf_json_text(file), "line", line->first->line,
                                                     "share", line->count / side->total, "text",
                                                     kf_json_text(line->text)));
        }
    }
    json_t *result = kf_new_result("keyfit-profile");
    json_object_update_new(result, kf_record_of(side->build));
    json_object_update_new(
        result, json_pack("{s:s?, s:b}", "stepped", side->why_stepped, "threaded", side->threaded));
    json_object_update_new(result, json_pack("{s:o, s:o, s:o, s:o}", "name",
                                             kf_json_text(side->build->label), "callgrind",
                                             *record ? kf_json_text(record) : json_null(),
                                             "families", families, "lines", hottest));
    kf_print_json_line(stdout, result, 12);
    json_decref(result);
    free(lines);
}
