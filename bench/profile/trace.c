// The trace is written out in callgrind's format, so that one reader serves both ways of counting,
// and KCachegrind opens either.
#include "bench/profile/trace.h"

#include "base/files.h"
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

static int lowest_first(const void *a, const void *b) {
    const tally *pair[] = {a, b};
    return (pair[0]->address > pair[1]->address) - (pair[0]->address < pair[1]->address);
}

// Each address once, in order, to be freed.
static tally *tally_up(const uint64_t *addresses, int steps, int *count) {
    tally *tallies = kf_allocate((size_t)steps, sizeof *tallies);
    for (int i = 0; i < steps; i++) {
        tallies[i].address = addresses[i];
    }
    qsort(tallies, (size_t)steps, sizeof *tallies, lowest_first);
    *count = 0;
    for (int i = 0; i < steps; i++) {
        if (*count == 0 || tallies[*count - 1].address != tallies[i].address) {
            tallies[(*count)++].address = tallies[i].address;
        }
        tallies[*count - 1].count++;
    }
    return tallies;
}

typedef struct {
    kf_text path;
    uint64_t base; // where it was loaded
    uint64_t end;  // of the mapping that holds the address
} object;

// A line of the maps is START-END PERMISSIONS OFFSET DEVICE INODE PATH, and a shared object's first
// is at its base.
static object object_at(const char *maps, uint64_t address) {
    object found = {0};
    for (const char *line = maps; line && *line; line += strcspn(line, "\n") + 1) {
        char *after = NULL;
        uint64_t start = strtoull(line, &after, 16);
        found.end = strtoull(after + 1, NULL, 16);
        const char *path = line + strcspn(line, "/\n");
        kf_text name = kf_format("%.*s", (int)strcspn(path, "\n"), path);
        if (name.text[0] && strcmp(name.text, found.path.text) != 0) {
            found.path = name;
            found.base = start;
        }
        if (name.text[0] && address >= start && address < found.end) {
            return found;
        }
    }
    return (object){{UNKNOWN}, .end = address + 1};
}

static void stay_off_the_network(__attribute__((unused)) const void *context) {
    unsetenv("DEBUGINFOD_URLS");
}

// For each address, a line "0xADDRESS"; then a line FUNCTION and a line FILE:LINE for the code
// there, and two more for each function that it is inlined into. To be freed.
static char *symbolise(const object *in, const tally *tallies, int count) {
    kf_text program;
    bool is_llvm = kf_find_program("llvm-symbolizer", &program);
    if (!is_llvm && !kf_find_program("addr2line", &program)) {
        kf_die(
            "counting by single steps needs llvm-symbolizer or addr2line, and neither is on PATH");
    }
    kf_argv argv = {0};
    kf_argv_add(&argv, program.text);
    kf_argv_split(&argv, is_llvm ? "--output-style=GNU" : "");
    kf_argv_split(&argv, "-a -f -i -C -e");
    kf_argv_add(&argv, in->path.text);
    int input = kf_memory_file();
    for (int i = 0; i < count; i++) {
        dprintf(input, "0x%" PRIx64 "\n", tallies[i].address - in->base);
    }
    lseek(input, 0, SEEK_SET);
    int output = kf_memory_file();
    kf_run(&(kf_launch){argv.words, .output = -1,
                        .files = {{input, STDIN_FILENO}, {output, STDOUT_FILENO}}, .file_count = 2,
                        .prepare = stay_off_the_network});
    char *text = kf_memory_file_text(output);
    close(input);
    close(output);
    kf_argv_free(&argv);
    return text;
}

typedef struct {
    const char *file, *function;
    long line;
} place;

// Takes one address's lines from the text. Like callgrind, it gives the innermost line, and the
// function that all the others were inlined into.
static place next_place(char **rest, const char *object_path) {
    place found = {UNKNOWN, kf_base_name(object_path), 0};
    strsep(rest, "\n");
    for (int depth = 0; *rest && **rest && !kf_starts_with(*rest, "0x"); depth++) {
        const char *function = strsep(rest, "\n");
        char *file = strsep(rest, "\n");
        char *colon = file ? strrchr(file, ':') : NULL;
        if (strcmp(function, "??") != 0) {
            found.function = function;
        }
        if (depth == 0 && colon && !kf_starts_with(file, "??:")) {
            *colon = '\0';
            found.file = file;
            found.line = strtol(colon + 1, NULL, 10);
        }
    }
    return found;
}

static void write_object(FILE *out, const object *in, const tally *tallies, int count) {
    char *text = kf_is_file(in->path.text) ? symbolise(in, tallies, count) : NULL;
    char *rest = text;
    place last = {"", "", 0};
    fprintf(out, "\nob=%s\n", in->path.text);
    for (int i = 0; i < count; i++) {
        place at = next_place(&rest, in->path.text);
        if (strcmp(at.function, last.function) != 0) {
            fprintf(out, "fl=%s\nfn=%s\n", at.file, at.function);
        } else if (strcmp(at.file, last.file) != 0) {
            fprintf(out, "fi=%s\n", at.file);
        }
        fprintf(out, "0x%" PRIx64 " %ld %d\n", tallies[i].address - in->base, at.line,
                tallies[i].count);
        last = at;
    }
    free(text);
}

kf_counts kf_counts_of_trace(kf_build *build, const kf_trace *trace, int calls) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out) {
        kf_die("out of memory");
    }
    fputs("# callgrind format\nversion: 1\ncreator: keyfit\npositions: instr line\nevents: Ir\n",
          out);
    int count = 0;
    tally *tallies = tally_up(trace->addresses, trace->starts[calls], &count);
    for (int first = 0, end = 0; first < count; first = end) {
        object in = object_at(trace->maps, tallies[first].address);
        while (end < count && tallies[end].address < in.end) {
            end++;
        }
        write_object(out, &in, tallies + first, end - first);
    }
    free(tallies);
    fclose(out);
    kf_counts counts = kf_read_counts(build, text, calls, KF_UNDIVIDED);
    counts.threaded = trace->threaded;
    for (int i = 0; i < calls; i++) {
        counts.puzzles[i].instructions = trace->starts[i + 1] - trace->starts[i];
    }
    return counts;
}
