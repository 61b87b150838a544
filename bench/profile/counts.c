#include "bench/profile/counts.h"

#include "bench/profile/driver.h"

#include <stdlib.h>
#include <string.h>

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
    line = strchrnul(line + 1, ' ');
    double events[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        events[i] = strtod(line, &line);
    }
    if (r->division == KF_BY_DEPTH && r->is_call && g_str_has_prefix(r->function, "kf_walk") &&
        !g_str_has_prefix(r->callee, "kf_walk")) {
        const char *depth = strchr(r->function, '\''); // kf_walk, kf_walk'2, kf_walk'3…
        charge_puzzle(r, depth ? strtol(depth + 1, NULL, 10) - 1 : 0, events);
    } else if (!r->is_call && !is_in_driver(r) && events[IR] > 0) {
        g_array_append_vals(r->code, &(kf_instruction){r->object, address, .count = events[IR]}, 1);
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

// An instruction comes once for each step, or each of callgrind's blocks and parts, that holds it.
void kf_take_code(kf_counts *counts, GArray *code) {
    g_array_sort(code, by_place);
    const char *plugin = basename(counts->build->plugins[KF_TIMED][0]);
    kf_instruction *all = (void *)code->data;
    int kept = 0;
    for (guint i = 0; i < code->len; i++) {
        counts->total += all[i].count;
        if (kept > 0 && by_place(&all[kept - 1], &all[i]) == 0) {
            all[kept - 1].count += all[i].count;
        } else {
            all[i].in_plugin = g_str_has_suffix(all[i].object, plugin);
            all[kept++] = all[i];
        }
    }
    for (int first = 0, end = 1; first < kept; end++) {
        if (end == kept || all[end].object != all[first].object) {
            bool has_lines = kf_find_frames(all + first, end - first);
            counts->has_lines |= all[first].in_plugin && has_lines;
            counts->calls_a_library |= !all[first].in_plugin;
            first = end;
        }
    }
    counts->code = (void *)g_array_free(code, false);
    counts->code_count = kept;
}

void kf_read_counts(kf_counts *counts, char *text, int puzzles, kf_division division) {
    kf_clear_counts(counts, puzzles);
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
    kf_take_code(counts, r.code);
}

void kf_clear_counts(kf_counts *counts, int puzzles) {
    for (int i = 0; i < counts->code_count; i++) {
        g_free(counts->code[i].frames);
    }
    g_free(counts->code);
    g_free(counts->record);
    kf_counts cleared = {.build = counts->build, .why_stepped = counts->why_stepped};
    for (int event = 0; event < KF_EVENTS; event++) {
        g_free(counts->costs[event]);
        cleared.costs[event] = g_new0(double, (size_t)puzzles);
    }
    *counts = cleared;
}
