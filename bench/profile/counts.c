#include "bench/profile/counts.h"

#include "base/array.h"
#include "base/files.h"
#include "bench/profile/driver.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    kf_counts *counts;
    int puzzles;
    kf_division division;
    long part; // from 1
    const char *object, *file, *function, *callee;
    bool is_call; // the next line of costs is that of a call, with all that it calls
} reading;

static void take(const char *line, const char *key, const char **value) {
    if (kf_starts_with(line, key)) {
        *value = line + strlen(key);
    }
}

// The events are Ir Bc Bcm Bi Bim: instructions, then conditional and indirect branches, each with
// those that were mispredicted.
static void charge_puzzle(const reading *r, long index, const double *events) {
    if (index >= 0 && index < r->puzzles) {
        kf_cost *cost = &r->counts->puzzles[index];
        cost->instructions += events[0];
        cost->branches += events[1] + events[3];
        cost->mispredicted += events[2] + events[4];
    }
}

// After a return that it missed, callgrind names the callee's object, but still the right file.
static bool is_in_driver(const reading *r) {
    return kf_ends_with(r->object, KF_DRIVER) ||
           kf_ends_with(r->file, "bench/profile/worker/main.c");
}

// ADDRESS LINE, then the events; zeros at the end are left out.
static void read_costs(reading *r, char *line) {
    kf_counts *counts = r->counts;
    uint64_t address = strtoull(line, &line, 16);
    int number = (int)strtol(line, &line, 10);
    double events[5];
    for (int i = 0; i < KF_COUNT(events); i++) {
        events[i] = strtod(line, &line);
    }
    if (r->division == KF_BY_DEPTH && r->is_call && kf_starts_with(r->function, "kf_walk") &&
        !kf_starts_with(r->callee, "kf_walk")) {
        const char *depth = strchr(r->function, '\'');
        charge_puzzle(r, depth ? strtol(depth + 1, NULL, 10) - 1 : 0, events);
    } else if (!r->is_call && !is_in_driver(r) && events[0] > 0) {
        counts->code[counts->code_count++] = (kf_instruction){
            .object = r->object,
            .address = address,
            .in_plugin = kf_ends_with(r->object, kf_base_name(counts->build->plugins[KF_TIMED][0])),
            .file = strcmp(r->file, "???") != 0 ? r->file : NULL,
            .function = r->function,
            .line = number,
            .count = events[0]};
        counts->total += events[0];
        if (r->division == KF_BY_PART) {
            charge_puzzle(r, r->part - 2, events);
        }
    }
    r->is_call = false;
}

static int by_place(const void *a, const void *b) {
    const kf_instruction *pair[] = {a, b};
    int order = strcmp(pair[0]->object, pair[1]->object);
    return order ? order
                 : (pair[0]->address > pair[1]->address) - (pair[0]->address < pair[1]->address);
}

// callgrind lists an instruction once for each block, and each part, that holds it.
static void merge_repeats(kf_counts *counts) {
    kf_instruction *code = counts->code;
    qsort(code, (size_t)counts->code_count, sizeof *code, by_place);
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
    for (kf_instruction *at = counts->code; at < counts->code + counts->code_count; at++) {
        const kf_instruction *before = at > counts->code ? at - 1 : at;
        if (!at->line && at->file && before->file && strcmp(at->file, before->file) == 0 &&
            strcmp(at->function, before->function) == 0) {
            at->line = before->line;
        }
        if (!at->line) {
            at->file = NULL;
        }
    }
}

kf_counts kf_read_counts(kf_build *build, char *text, int puzzles, kf_division division) {
    kf_counts counts = {.build = build, .text = text};
    size_t lines = 1;
    for (const char *at = counts.text; (at = strchr(at, '\n')); at++) {
        lines++;
    }
    counts.puzzles = kf_allocate((size_t)puzzles, sizeof *counts.puzzles);
    counts.code = kf_allocate(lines, sizeof *counts.code);
    char *kept = counts.record = kf_allocate(strlen(counts.text) + 2, 1);
    reading r = {&counts,    puzzles,        division,    .object = "",
                 .file = "", .function = "", .callee = ""};
    for (char *rest = counts.text; rest;) {
        char *line = strsep(&rest, "\n");
        if (kf_starts_with(line, "part:")) {
            r.part = strtol(line + strlen("part:"), NULL, 10);
            r.object = "";
        }
        if (division == KF_BY_PART && (r.part == 1 || r.part > puzzles + 1)) {
            continue; // the driver's start and its exit
        }
        take(line, "fl=", &r.file);
        take(line, "fi=", &r.file);
        take(line, "fe=", &r.file);
        take(line, "fn=", &r.function);
        take(line, "ob=", &r.object);
        take(line, "cfn=", &r.callee);
        bool is_sum = kf_starts_with(line, "summary:") || kf_starts_with(line, "totals:");
        if (!kf_ends_with(r.object, KF_DRIVER) && !is_sum) {
            kept = stpcpy(stpcpy(kept, line), "\n");
        }
        r.is_call |= kf_starts_with(line, "calls=");
        if (isdigit((unsigned char)*line)) {
            read_costs(&r, line);
        }
    }
    merge_repeats(&counts);
    fill_in_lines(&counts);
    return counts;
}

void kf_counts_free(kf_counts *counts) {
    free(counts->puzzles);
    free(counts->code);
    free(counts->record);
    free(counts->text);
    *counts = (kf_counts){.build = counts->build};
}
