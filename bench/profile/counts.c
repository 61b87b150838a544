#include "bench/profile/counts.h"

#include "bench/profile/driver.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 99 }; // bytes of a line of source

// The columns of callgrind's events: instructions, then conditional and indirect branches, each
// with those that were mispredicted.
enum { IR, BC, BCM, BI, BIM, COLUMNS };

typedef struct {
    kf_counts *counts;
    int puzzles;
    kf_division division;
    GArray *code;

    // What the lines so far have said of those that follow.
    long part; // from 1
    const char *object, *file, *function, *callee;
    bool is_call; // the next line of costs is that of a call, with all that it calls
} reading;

static void charge_puzzle(const reading *r, long index, const double *events) {
    if (index >= 0 && index < r->puzzles) {
        r->counts->costs[KF_INSTRUCTIONS][index] += events[IR];
        r->counts->costs[KF_BRANCHES][index] += events[BC] + events[BI];
        r->counts->costs[KF_MISPREDICTED][index] += events[BCM] + events[BIM];
    }
}

// After a return that it missed, callgrind names the callee's object, but still the right file.
static bool is_in_driver(const reading *r) {
    return g_str_has_suffix(r->object, KF_DRIVER) ||
           g_str_has_suffix(r->file, "bench/profile/worker/main.c");
}

// ADDRESS LINE, then the events; zeros at the end are left out.
static void read_costs(reading *r, char *line) {
    uint64_t address = strtoull(line, &line, 16);
    int number = (int)strtol(line, &line, 10);
    double events[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        events[i] = strtod(line, &line);
    }
    if (r->division == KF_BY_DEPTH && r->is_call && g_str_has_prefix(r->function, "kf_walk") &&
        !g_str_has_prefix(r->callee, "kf_walk")) {
        const char *depth = strchr(r->function, '\''); // kf_walk, kf_walk'2, kf_walk'3…
        charge_puzzle(r, depth ? strtol(depth + 1, NULL, 10) - 1 : 0, events);
    } else if (!r->is_call && !is_in_driver(r) && events[IR] > 0) {
        const char *plugin = basename(r->counts->build->plugins[KF_TIMED][0]);
        kf_instruction instruction = {.object = r->object,
                                      .address = address,
                                      .in_plugin = g_str_has_suffix(r->object, plugin),
                                      .function = r->function,
                                      .file = g_str_equal(r->file, "???") ? NULL : r->file,
                                      .line = number,
                                      .count = events[IR]};
        g_array_append_val(r->code, instruction);
        r->counts->total += events[IR];
        if (r->division == KF_BY_PART) {
            charge_puzzle(r, r->part - 2, events);
        }
    }
    r->is_call = false;
}

static void take_name(const char *line, const char *key, const char **name) {
    if (g_str_has_prefix(line, key)) {
        *name = g_intern_string(line + strlen(key));
    }
}

// False if the line does not belong in the record.
static bool read_line(reading *r, char *line) {
    if (g_str_has_prefix(line, "part:")) {
        r->part = strtol(line + strlen("part:"), NULL, 10);
        r->object = "";
    }
    if (r->division == KF_BY_PART && (r->part == 1 || r->part > r->puzzles + 1)) {
        return false; // the driver's start and its exit
    }
    take_name(line, "ob=", &r->object);
    take_name(line, "fl=", &r->file);
    take_name(line, "fi=", &r->file);
    take_name(line, "fe=", &r->file);
    take_name(line, "fn=", &r->function);
    take_name(line, "cfn=", &r->callee);
    r->is_call |= g_str_has_prefix(line, "calls=");
    if (g_ascii_isdigit(*line)) {
        read_costs(r, line);
    }
    return !g_str_has_suffix(r->object, KF_DRIVER) && !g_str_has_prefix(line, "summary:") &&
           !g_str_has_prefix(line, "totals:");
}

static int by_place(const void *first, const void *second) {
    const kf_instruction *a = first;
    const kf_instruction *b = second;
    return a->object != b->object ? strcmp(a->object, b->object)
                                  : (a->address > b->address) - (a->address < b->address);
}

// callgrind lists an instruction once for each block, and each part, that holds it.
static void merge_repeats(kf_counts *counts) {
    kf_instruction *code = counts->code;
    int kept = 0;
    for (int i = 0; i < counts->code_count; i++) {
        if (kept > 0 && by_place(&code[kept - 1], &code[i]) == 0) {
            code[kept - 1].count += code[i].count;
        } else {
            code[kept++] = code[i];
        }
    }
    counts->code_count = kept;
}

// What the compiler made up has line 0, and goes with the line before it in the same file.
static void fill_in_lines(kf_counts *counts) {
    for (int i = 0; i < counts->code_count; i++) {
        kf_instruction *at = &counts->code[i];
        if (!at->line && i > 0 && at->file == at[-1].file && at->function == at[-1].function) {
            at->line = at[-1].line;
        }
        if (!at->line) {
            at->file = NULL;
        }
    }
}

void kf_read_counts(kf_counts *counts, char *text, int puzzles, kf_division division) {
    kf_clear_counts(counts);
    for (int event = 0; event < KF_EVENTS; event++) {
        counts->costs[event] = g_new0(double, (size_t)puzzles);
    }
    reading r = {.counts = counts,
                 .puzzles = puzzles,
                 .division = division,
                 .code = g_array_new(false, false, sizeof(kf_instruction))};
    r.object = r.file = r.function = r.callee = "";
    GString *record = g_string_new("");
    for (char *line; (line = strsep(&text, "\n"));) {
        if (read_line(&r, line)) {
            g_string_append_c(g_string_append(record, line), '\n');
        }
    }
    counts->record = g_string_free_and_steal(record);
    g_array_sort(r.code, by_place);
    counts->code_count = (int)r.code->len;
    counts->code = (void *)g_array_free(r.code, false);
    merge_repeats(counts);
    fill_in_lines(counts);
}

void kf_clear_counts(kf_counts *counts) {
    for (int event = 0; event < KF_EVENTS; event++) {
        g_free(counts->costs[event]);
    }
    g_free(counts->code);
    g_free(counts->record);
    *counts = (kf_counts){.build = counts->build, .why_stepped = counts->why_stepped};
}

static const char *text_of_line(const char *file, int number) {
    g_autofree char *source = NULL;
    g_file_get_contents(file, &source, NULL, NULL);
    char *rest = source;
    for (int i = 1; i < number; i++) {
        strsep(&rest, "\n");
    }
    const char *line = rest ? rest + strspn(rest, " \t") : "";
    return kf_intern("%.*s", kf_min((int)strcspn(line, "\r\n"), LONGEST_TEXT), line);
}

static kf_counted_line line_of(const kf_instruction *at) {
    if (!at->file) {
        const char *text = kf_intern("%.*s", LONGEST_TEXT, kf_intern("in %s", at->function));
        return (kf_counted_line){.first = at, .place = g_intern_string("no line"), .text = text};
    }
    return (kf_counted_line){.first = at,
                             .place = kf_intern("%s:%d", basename(at->file), at->line),
                             .text = text_of_line(at->file, at->line)};
}

static bool share_a_line(const kf_instruction *a, const kf_instruction *b) {
    return a->file == b->file && (a->file ? a->line == b->line : a->function == b->function);
}

static int hottest_first(const void *first, const void *second) {
    const kf_counted_line *a = first;
    const kf_counted_line *b = second;
    return a->count == b->count ? strcmp(a->place, b->place) : a->count > b->count ? -1 : 1;
}

GArray *kf_counted_lines(const kf_counts *counts) {
    GArray *lines = g_array_new(false, false, sizeof(kf_counted_line));
    for (const kf_instruction *at = counts->code; at < counts->code + counts->code_count; at++) {
        guint i = 0;
        while (i < lines->len &&
               !share_a_line(g_array_index(lines, kf_counted_line, i).first, at)) {
            i++;
        }
        if (i == lines->len) {
            kf_counted_line line = line_of(at);
            g_array_append_val(lines, line);
        }
        g_array_index(lines, kf_counted_line, i).count += at->count;
    }
    g_array_sort(lines, hottest_first);
    return lines;
}
