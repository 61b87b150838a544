#include "bench/profile/lines.h"

#include "base/files.h"
#include "base/spawn.h"

#include <stdlib.h>
#include <string.h>

const char *kf_path_in_work_tree(const kf_build *build, const char *path) {
    bool in_tree = build->revision && kf_starts_with(path, build->tree);
    return kf_short_path(in_tree ? kf_format("%s%s", build->top, path + strlen(build->tree)).text
                                 : path);
}

static bool same_line(const kf_instruction *a, const kf_instruction *b) {
    return a->file && b->file ? a->line == b->line && strcmp(a->file, b->file) == 0
                              : !a->file && !b->file && strcmp(a->function, b->function) == 0;
}

static void describe(kf_counted_line *line) {
    const kf_instruction *at = line->first;
    if (!at->file) {
        snprintf(line->text, sizeof line->text, "in %s", at->function);
        snprintf(line->file, sizeof line->file, "no line");
        return;
    }
    snprintf(line->file, sizeof line->file, "%.200s:%d", kf_base_name(at->file), at->line);
    char *source = kf_read_file(at->file, NULL);
    const char *text = source;
    for (int number = 1; text && number < at->line; number++) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    if (text) {
        text += strspn(text, " \t");
        snprintf(line->text, sizeof line->text, "%.*s", (int)strcspn(text, "\r\n"), text);
    }
    free(source);
}

static int hottest_first(const void *a, const void *b) {
    const kf_counted_line *pair[] = {a, b};
    int order = (pair[0]->count < pair[1]->count) - (pair[0]->count > pair[1]->count);
    return order ? order : strcmp(pair[0]->file, pair[1]->file);
}

kf_counted_line *kf_lines_of(const kf_counts *counts, int *count) {
    kf_counted_line *lines = kf_allocate((size_t)counts->code_count, sizeof *lines);
    *count = 0;
    for (const kf_instruction *at = counts->code; at < counts->code + counts->code_count; at++) {
        kf_counted_line *line = lines;
        while (line < lines + *count && !same_line(line->first, at)) {
            line++;
        }
        if (!line->first) {
            line->first = at;
            describe(line);
            ++*count;
        }
        line->count += at->count;
    }
    qsort(lines, (size_t)*count, sizeof *lines, hottest_first);
    return lines;
}

static char *disassembly_of(const char *plugin) {
    kf_text program;
    if (!kf_find_program("llvm-objdump", &program) && !kf_find_program("objdump", &program)) {
        kf_die("--asm needs llvm-objdump or objdump, and neither is on PATH");
    }
    kf_argv argv = {0};
    kf_argv_add(&argv, program.text);
    kf_argv_split(&argv, "--disassemble --demangle --no-show-raw-insn");
    kf_argv_add(&argv, plugin);
    char *text = NULL;
    if (kf_run_capturing(argv.words, &text) != 0) {
        kf_die("%s failed:\n%s", program.text, text);
    }
    kf_argv_free(&argv);
    kf_make_printable(text, true);
    return text;
}

// A function starts with "ADDRESS <NAME>:", and an instruction with " ADDRESS:".
void kf_print_assembly(const kf_counts *counts, int puzzles) {
    char *text = disassembly_of(counts->build->plugins[KF_TIMED][0]);
    printf("\nThe assembly of %s, with the times that each instruction runs for a puzzle. Those "
           "that never run are left out.\n",
           counts->build->label);
    const char *function = NULL;
    for (char *rest = text; rest;) {
        char *line = strsep(&rest, "\n");
        char *after = NULL;
        uint64_t address = strtoull(line, &after, 16);
        function = kf_starts_with(after, " <") ? after + 1 : function;
        const kf_instruction *found = NULL;
        for (int i = 0; *line == ' ' && *after == ':' && i < counts->code_count; i++) {
            if (counts->code[i].in_plugin && counts->code[i].address == address) {
                found = &counts->code[i];
            }
        }
        if (found) {
            printf(function ? "\n%s\n" : "%s", function ? function : "");
            function = NULL;
            kf_text place = {0};
            kf_append(&place, found->file ? "%s:%d" : "%s",
                      found->file ? kf_base_name(found->file) : "", found->line);
            kf_make_printable(place.text, false);
            printf("%10.2f  %-22s %5lx:  %s\n", found->count / puzzles, place.text,
                   (unsigned long)address, after + 1 + strspn(after + 1, " \t"));
        }
    }
    free(text);
}
