// The trace is written out in callgrind's format, so that one reader serves both ways of counting,
// and KCachegrind opens either.
#include "bench/profile/trace.h"

#include "base/spawn.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define UNKNOWN "???" // as callgrind has it

typedef struct {
    uint64_t address;
    int count;
} tally;

static int lowest_first(const void *first, const void *second) {
    const uint64_t *a = first;
    const uint64_t *b = second;
    return (*a > *b) - (*a < *b);
}

// Each address once, in order, to be freed. It sorts those that it is given.
static tally *tally_up(uint64_t *addresses, int steps, int *count) {
    qsort(addresses, (size_t)steps, sizeof *addresses, lowest_first);
    tally *tallies = g_new0(tally, (size_t)steps);
    *count = 0;
    for (int i = 0; i < steps; i++) {
        if (i == 0 || addresses[i] != addresses[i - 1]) {
            tallies[(*count)++].address = addresses[i];
        }
        tallies[*count - 1].count++;
    }
    return tallies;
}

typedef struct {
    const char *path; // interned
    uint64_t base;    // where it was loaded
    uint64_t end;     // of the mapping that holds the address
} object;

// A line of the maps is START-END PERMISSIONS OFFSET DEVICE INODE PATH, and a shared object's first
// is at its base.
static object object_at(GStrv maps, uint64_t address) {
    object found = {0};
    for (char **line = maps; *line; line++) {
        char *dash = NULL;
        uint64_t start = strtoull(*line, &dash, 16);
        const char *path = g_intern_string(strchr(*line, '/'));
        if (!path) {
            continue;
        }
        if (path != found.path) {
            found = (object){.path = path, .base = start};
        }
        found.end = strtoull(dash + 1, NULL, 16);
        if (address >= start && address < found.end) {
            return found;
        }
    }
    return (object){.path = UNKNOWN, .end = address + 1};
}

static void stay_off_the_network(__attribute__((unused)) const void *context) {
    unsetenv("DEBUGINFOD_URLS");
}

// For each address, a line "0xADDRESS"; then a line FUNCTION and a line FILE:LINE for the code
// there, and two more for each function that it is inlined into. To be freed.
static char *symbolise(const object *in, const tally *tallies, int count) {
    g_autofree char *llvm = g_find_program_in_path("llvm-symbolizer");
    g_autofree char *gnu = g_find_program_in_path("addr2line");
    if (!llvm && !gnu) {
        kf_die(
            "counting by single steps needs llvm-symbolizer or addr2line, and neither is on PATH");
    }
    GStrv command =
        llvm ? KF_WORDS(llvm, "--output-style=GNU", "-a", "-f", "-i", "-C", "-e", in->path)
             : KF_WORDS(gnu, "-a", "-f", "-i", "-C", "-e", in->path);
    int input = kf_memory_file();
    for (int i = 0; i < count; i++) {
        dprintf(input, "0x%" PRIx64 "\n", tallies[i].address - in->base);
    }
    lseek(input, 0, SEEK_SET);
    int output = kf_memory_file();
    kf_run(&(kf_launch){.argv = command,
                        .output = -1,
                        .files = {{input, STDIN_FILENO}, {output, STDOUT_FILENO}},
                        .file_count = 2,
                        .prepare = stay_off_the_network});
    char *text = kf_memory_file_text(output);
    close(input);
    close(output);
    return text;
}

typedef struct {
    const char *file, *function;
    long line;
} place;

// Takes one address's lines from the text. Like callgrind, it gives the innermost line, and the
// function that all the others were inlined into.
static place next_place(char **rest, const char *object_path) {
    place found = {.file = UNKNOWN, .function = basename(object_path)};
    strsep(rest, "\n");
    for (int depth = 0; *rest && **rest && !g_str_has_prefix(*rest, "0x"); depth++) {
        const char *function = strsep(rest, "\n");
        char *file = strsep(rest, "\n");
        char *colon = file ? strrchr(file, ':') : NULL;
        if (strcmp(function, "??") != 0) {
            found.function = function;
        }
        if (depth == 0 && colon && !g_str_has_prefix(file, "??:")) {
            *colon = '\0';
            found.file = file;
            found.line = strtol(colon + 1, NULL, 10);
        }
    }
    return found;
}

static void write_object(GString *out, const object *in, const tally *tallies, int count) {
    g_autofree char *text =
        g_file_test(in->path, G_FILE_TEST_IS_REGULAR) ? symbolise(in, tallies, count) : NULL;
    char *rest = text;
    place last = {.file = "", .function = ""};
    g_string_append_printf(out, "\nob=%s\n", in->path);
    for (int i = 0; i < count; i++) {
        place at = next_place(&rest, in->path);
        if (strcmp(at.function, last.function) != 0) {
            g_string_append_printf(out, "fl=%s\nfn=%s\n", at.file, at.function);
        } else if (strcmp(at.file, last.file) != 0) {
            g_string_append_printf(out, "fi=%s\n", at.file);
        }
        g_string_append_printf(out, "0x%" PRIx64 " %ld %d\n", tallies[i].address - in->base,
                               at.line, tallies[i].count);
        last = at;
    }
}

void kf_count_trace(kf_counts *counts, kf_trace trace, int calls) {
    g_autoptr(GString) out = g_string_new(
        "# callgrind format\nversion: 1\ncreator: keyfit\npositions: instr line\nevents: Ir\n");
    g_auto(GStrv) maps = g_strsplit(trace.maps ? trace.maps : "", "\n", -1);
    int count = 0;
    tally *tallies = tally_up(trace.addresses, trace.starts[calls], &count);
    for (int first = 0, end = 0; first < count; first = end) {
        object in = object_at(maps, tallies[first].address);
        while (end < count && tallies[end].address < in.end) {
            end++;
        }
        write_object(out, &in, tallies + first, end - first);
    }
    kf_read_counts(counts, out->str, calls, KF_UNDIVIDED);
    counts->threaded = trace.threaded;
    for (int i = 0; i < calls; i++) {
        counts->costs[KF_INSTRUCTIONS][i] = trace.starts[i + 1] - trace.starts[i];
    }
    g_free(tallies);
    g_free(trace.addresses);
    g_free(trace.starts);
    g_free(trace.maps);
}
