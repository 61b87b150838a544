#include "bench/profile/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;    // interned
    uint64_t base;       // where it was loaded
    uint64_t start, end; // of the mapping that holds the address
} object;

// A line of the maps is START-END PERMISSIONS OFFSET DEVICE INODE PATH, and a shared object's first
// is at its base.
static object object_at(GStrv maps, uint64_t address) {
    object found = {0};
    for (char **line = maps; *line; line++) {
        char *dash = NULL;
        uint64_t start = strtoull(*line, &dash, 16);
        const char *path = g_intern_string(strchr(*line, '/'));
        if (path) {
            found = (object){path, path == found.path ? found.base : start, start,
                             strtoull(dash + 1, NULL, 16)};
        }
        if (address >= found.start && address < found.end) {
            return found;
        }
    }
    return (object){.path = g_intern_string("???")}; // as callgrind has it
}

// For KCachegrind. Like callgrind, it gives the innermost line, and the outermost function.
static char *record_of(const kf_counts *counts) {
    GString *out = g_string_new(
        "# callgrind format\nversion: 1\ncreator: keyfit\npositions: instr line\nevents: Ir\n");
    for (const kf_instruction *at = counts->code; at < counts->code + counts->code_count; at++) {
        const kf_frame *inner = at->frames;
        const kf_frame *outer = inner + at->depth - 1;
        g_string_append_printf(out, "ob=%s\nfl=%s\nfn=%s\nfi=%s\n0x%" PRIx64 " %d %.0f\n",
                               at->object, outer->file ? outer->file : "???", outer->function,
                               inner->file ? inner->file : "???", at->address, inner->line,
                               at->count);
    }
    return g_string_free_and_steal(out);
}

void kf_count_trace(kf_counts *counts, kf_trace trace, int calls) {
    kf_clear_counts(counts, calls);
    g_auto(GStrv) maps = g_strsplit(trace.maps ? trace.maps : "", "\n", -1);
    GArray *code = g_array_new(false, false, sizeof(kf_instruction));
    object in = {0};
    for (int step = 0; step < trace.starts[calls]; step++) {
        uint64_t address = trace.addresses[step];
        in = address >= in.start && address < in.end ? in : object_at(maps, address);
        g_array_append_vals(code, &(kf_instruction){in.path, address - in.base, .count = 1}, 1);
    }
    kf_take_code(counts, code);
    counts->record = record_of(counts);
    counts->threaded = trace.threaded;
    for (int i = 0; i < calls; i++) {
        counts->costs[KF_INSTRUCTIONS][i] = trace.starts[i + 1] - trace.starts[i];
    }
    g_free(trace.addresses);
    g_free(trace.starts);
    g_free(trace.maps);
}
