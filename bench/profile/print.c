#include "bench/profile/print.h"

#include "base/files.h"
#include "base/statistics.h"
#include "base/table.h"
#include "bench/profile/assembly.h"
#include "plugin/places.h"
#include "plugin/record.h"
#include "puzzle/draw.h"
#include "runner/saved.h"

#include <math.h>
#include <string.h>

#define FOLDER "bench/profiles"

enum { A, B };
enum { LINES_SHOWN = 12, PUZZLES_SHOWN = 3, BINS = 8, LONGEST_BAR = 30 };

static const char *const event_names[KF_EVENTS] = {"instructions", "branches", "mispredicted"};

// Single steps count only the first.
static int events_shown(const kf_profiles *p) {
    return kf_stepped_sides(p) ? 1 : KF_EVENTS;
}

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
    } else if (a == 0) {
        kf_cell(table, "new");
    } else {
        kf_cell(table, "%+.1f%%", 100 * (b / a - 1));
    }
}

static const char *method_of(const kf_counts *side) {
    return side->why_stepped ? "single steps" : "callgrind";
}

static void print_heading(const kf_profiles *p) {
    const kf_counts *a = &p->sides[A];
    const kf_counts *b = &p->sides[p->side_count - 1];
    if (a == b) {
        printf("%s", kf_word_to_paste(a->build->word));
    } else {
        printf("A = %s, B = %s", kf_word_to_paste(a->build->word),
               kf_word_to_paste(b->build->word));
    }
    printf(": counts a puzzle by %s", method_of(a));
    if (!g_str_equal(method_of(a), method_of(b))) {
        printf(" and by %s", method_of(b));
    }
    uint64_t each = (uint64_t)p->calls.each;
    printf(", over %s puzzle%s%s.\n", kf_commas(each).text, kf_plural(each),
           p->calls.family_count > 1 ? " a family" : "");
    if (kf_stepped_sides(p)) {
        const kf_counts *cause =
            a->why_stepped && !g_str_equal(a->why_stepped, KF_TO_MATCH) ? a : b;
        printf("Branches and mispredictions are missing, since callgrind cannot count %s: %s.\n",
               cause->build->label, cause->why_stepped);
    }
    for (const kf_counts *side = a; side <= b; side++) {
        if (side->threaded) {
            printf("Every thread of %s is counted. Their waiting may differ from run to run.\n",
                   side->build->label);
        }
    }
    printf("Counts are not times: a wait for memory or for an earlier result costs nothing here%s"
           "`compare` says which build is faster.\n\n",
           kf_stepped_sides(p)
               ? ".\n"
               : ", and the\nmispredictions are those of a simple simulated predictor. ");
}

static void print_families(const kf_profiles *p) {
    bool paired = p->side_count == 2;
    int events = events_shown(p);
    g_autofree char *alignment = g_strnfill((size_t)(paired ? 3 * events : events) + 1, 'r');
    alignment[0] = 'l';
    kf_table table = {.alignment = alignment};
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

static bool have_same_counts(const kf_profiles *p) {
    for (int event = 0; event < events_shown(p); event++) {
        for (int i = 0; i < p->calls.count; i++) {
            if (p->sides[A].costs[event][i] != p->sides[B].costs[event][i]) {
                return false;
            }
        }
    }
    return true;
}

// What a line of source or a puzzle costs each side.
typedef struct {
    double instructions[2];
    const char *place, *text; // of a line
    int call;                 // of a puzzle
} change;

static double difference(const change *of) {
    return of->instructions[B] - of->instructions[A];
}

static int greatest_first(const void *a, const void *b) {
    double lead = fabs(difference(a)) - fabs(difference(b));
    if (lead == 0) {
        return g_strcmp0(((const change *)a)->place, ((const change *)b)->place);
    }
    return lead > 0 ? -1 : 1;
}

// Lines are matched by their text, since a copy has another name and an edit moves their numbers.
static change *change_of_line(GArray *changes, const kf_counted_line *line) {
    for (guint i = 0; i < changes->len; i++) {
        change *known = &g_array_index(changes, change, i);
        if (known->text == line->text && (*line->text || known->place == line->place)) {
            return known;
        }
    }
    g_array_append_vals(changes, &(change){.place = line->place, .text = line->text}, 1);
    return &g_array_index(changes, change, changes->len - 1);
}

static void print_changed_lines(const kf_profiles *p) {
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(change));
    for (int side = B; side >= A; side--) { // so that a line has its place in B, if it has one
        g_autoptr(GArray) lines = kf_counted_lines(&p->sides[side]);
        for (guint i = 0; i < lines->len; i++) {
            const kf_counted_line *line = &g_array_index(lines, kf_counted_line, i);
            change_of_line(changes, line)->instructions[side] += line->count / p->calls.count;
        }
    }
    g_array_sort(changes, greatest_first);
    kf_table table = {.alignment = "rrrll"};
    kf_cells(&table, "A|B|change|line|");
    for (guint i = 0; i < changes->len && i < LINES_SHOWN; i++) {
        const change *line = &g_array_index(changes, change, i);
        if (fabs(difference(line)) >= 0.05) {
            kf_cell(&table, "%s", amount(line->instructions[A]).text);
            kf_cell(&table, "%s", amount(line->instructions[B]).text);
            kf_cell(&table, "%+.1f", difference(line));
            kf_cell(&table, "%s", line->place);
            kf_cell(&table, "%s", line->text);
        }
    }
    puts("\nThe lines that changed most, in instructions a puzzle:\n");
    kf_table_print(&table, stdout, false);
}

static void save_puzzle(const char *subject, const kf_build *build, kf_call *call) {
    const char *path = kf_save_script(FOLDER, build->name, &(kf_script){.calls = call, .count = 1});
    if (path) {
        printf("%s is saved, for --puzzles, as %s\n", subject,
               kf_word_to_paste(kf_short_path(path)));
    }
}

static void print_changed_puzzles(const kf_profiles *p) {
    const kf_profile_calls *calls = &p->calls;
    g_autoptr(GArray) changes = g_array_new(false, false, sizeof(change));
    for (int i = 0; i < calls->count; i++) {
        change puzzle = {.call = i,
                         .instructions = {p->sides[A].costs[KF_INSTRUCTIONS][i],
                                          p->sides[B].costs[KF_INSTRUCTIONS][i]}};
        g_array_append_val(changes, puzzle);
    }
    g_array_sort(changes, greatest_first); // equals keep their order
    kf_table table = {.alignment = "lrrrr"};
    kf_cells(&table, "family|puzzle|A|B|change");
    for (guint i = 0; i < changes->len && i < PUZZLES_SHOWN; i++) {
        const change *puzzle = &g_array_index(changes, change, i);
        kf_cell(&table, "%s", calls->families[kf_family_of_call(calls, puzzle->call)]);
        kf_cell(&table, "%d", kf_number_in_family(calls, puzzle->call) + 1);
        add_pair(&table, puzzle->instructions[A], puzzle->instructions[B]);
    }
    puts("\nThe puzzles that changed most, in instructions:\n");
    kf_table_print(&table, stdout, false);
    putchar('\n');
    save_puzzle("The first", p->sides[B].build,
                kf_counted_call(calls, g_array_index(changes, change, 0).call));
}

static void print_hottest(const kf_counts *side, int puzzles) {
    g_autoptr(GArray) lines = kf_counted_lines(side);
    kf_table table = {.alignment = "rrll"};
    kf_cells(&table, "share|a puzzle|line|");
    for (guint i = 0; i < lines->len && i < LINES_SHOWN; i++) {
        const kf_counted_line *line = &g_array_index(lines, kf_counted_line, i);
        kf_cell(&table, "%.1f%%", 100 * line->count / side->total);
        kf_cell(&table, "%s", amount(line->count / puzzles).text);
        kf_cell(&table, "%s", line->place);
        kf_cell(&table, "%s", line->text);
    }
    printf("\nThe hottest lines of %s:\n\n", side->build->label);
    kf_table_print(&table, stdout, false);
}

// `part` in `whole` of an amount, rounded up.
static int share_of(int amount, int part, int whole) {
    return (amount * part + whole - 1) / whole;
}

// Each bin is wider than the one before by the same factor.
static void print_histogram(const double *sorted, int count) {
    double least = sorted[0];
    double factor = pow((sorted[count - 1] + 1) / least, 1 / (double)BINS);
    kf_table table = {.alignment = "rrl"};
    kf_cells(&table, "instructions|puzzles|");
    for (int first = 0, end = 0, bin = 1; first < count; first = end, bin++) {
        double limit = ceil(least * pow(factor, bin));
        while (end < count && (sorted[end] < limit || bin == BINS)) {
            end++;
        }
        g_autofree char *bar = g_strnfill((size_t)share_of(LONGEST_BAR, end - first, count), '#');
        kf_cell(&table, "under %s", amount(limit).text);
        kf_cell(&table, "%s", kf_commas((uint64_t)(end - first)).text);
        kf_cell(&table, "%s", bar);
    }
    kf_table_print(&table, stdout, false);
}

static void print_spread(const kf_counts *side, const kf_profile_calls *calls, bool draw) {
    const double *costs = side->costs[KF_INSTRUCTIONS];
    int count = calls->count;
    int costliest = 0;
    for (int i = 0; i < count; i++) {
        costliest = costs[i] > costs[costliest] ? i : costliest;
    }
    g_autofree double *sorted = g_memdup2(costs, (size_t)count * sizeof *costs);
    double median = kf_median(sorted, count); // which sorts them
    printf(
        "\nHow the cost of %s is spread. Instructions: median %s, 99th percentile %s, most %s.\n\n",
        side->build->label, amount(median).text, amount(sorted[share_of(count, 99, 100) - 1]).text,
        amount(costs[costliest]).text);
    print_histogram(sorted, count);
    printf("\nIts costliest puzzle is number %d of %s.\n",
           kf_number_in_family(calls, costliest) + 1,
           calls->families[kf_family_of_call(calls, costliest)]);
    if (draw) {
        putchar('\n');
        kf_draw(stdout, &kf_counted_call(calls, costliest)->puzzle, kf_wants_colour(stdout));
        putchar('\n');
    }
    save_puzzle("It", side->build, kf_counted_call(calls, costliest));
}

static void note_missing_lines(const kf_counts *side) {
    for (int i = 0; i < side->code_count; i++) {
        if (side->code[i].in_plugin && side->code[i].file) {
            return;
        }
    }
    kf_note("%s has no line numbers, so only its functions are named. Build it with -gdwarf-4, or "
            "use --asm",
            side->build->label);
}

// Its path; or NULL, after a warning.
static const char *save_record(const kf_counts *side) {
    enum { LONGEST_LABEL = 200 };
    g_autofree char *label = g_strndup(side->build->label, LONGEST_LABEL);
    g_strcanon(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "@=+-.", '_');
    g_autofree char *path = g_strconcat(kf_save_path(FOLDER), "/callgrind.out.", label, NULL);
    g_autoptr(GError) error = NULL;
    if (!kf_write_file(path, side->record, strlen(side->record), &error)) {
        kf_note("warning: not saved: cannot write %s: %s", path, kf_cause(error));
        return NULL;
    }
    return kf_short_path(path);
}

void kf_print_profiles(const kf_profiles *p, bool with_assembly) {
    print_heading(p);
    print_families(p);
    if (p->side_count == 2 && have_same_counts(p)) {
        puts("\nThe two have the same counts on every puzzle.");
    } else if (p->side_count == 2) {
        print_changed_lines(p);
        print_changed_puzzles(p);
    }
    for (int side = 0; side < p->side_count; side++) {
        print_hottest(&p->sides[side], p->calls.count);
        print_spread(&p->sides[side], &p->calls, side == p->side_count - 1);
    }
    for (const kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        note_missing_lines(side);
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

// The path of a source file as the user knows it, though it was read from a revision.
static const char *path_in_work_tree(const kf_build *build, const char *path) {
    bool in_tree = build->revision && g_str_has_prefix(path, build->tree);
    return kf_short_path(in_tree ? kf_intern("%s%s", build->top, path + strlen(build->tree))
                                 : path);
}

static json_t *json_of_lines(const kf_counts *side) {
    g_autoptr(GArray) lines = kf_counted_lines(side);
    json_t *hottest = json_array();
    for (guint i = 0; i < lines->len; i++) {
        const kf_counted_line *line = &g_array_index(lines, kf_counted_line, i);
        if (line->first->file) {
            json_t *file = kf_json_text(path_in_work_tree(side->build, line->first->file));
            json_array_append_new(hottest,
                                  json_pack("{s:o, s:i, s:f, s:o}", "file", file, "line",
                                            line->first->line, "share", line->count / side->total,
                                            "text", kf_json_text(line->text)));
        }
    }
    return hottest;
}

void kf_print_profiles_as_json(const kf_profiles *p) {
    enum { DIGITS = 12 };
    for (const kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        note_missing_lines(side);
        const char *record = save_record(side);
        json_auto_t *result = kf_new_result("keyfit-profile");
        json_object_update_new(result, kf_record_of(side->build));
        json_object_set_new(result, "stepped", json_pack("s?", side->why_stepped));
        json_object_set_new(result, "threaded", json_boolean(side->threaded));
        json_object_set_new(result, "name", kf_json_text(side->build->label));
        json_object_set_new(result, "callgrind", record ? kf_json_text(record) : json_null());
        json_object_set_new(result, "families", json_of_families(side, &p->calls));
        json_object_set_new(result, "lines", json_of_lines(side));
        kf_print_json_line(stdout, result, DIGITS);
    }
}
