#include "bench/profile/assembly.h"

#include "base/spawn.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// To be freed.
static char *disassembly_of(const char *plugin) {
    g_autofree char *llvm = g_find_program_in_path("llvm-objdump");
    g_autofree char *gnu = g_find_program_in_path("objdump");
    const char *program = llvm ? llvm : gnu;
    if (!program) {
        kf_die("--asm needs llvm-objdump or objdump, and neither is on PATH");
    }
    char *text = NULL;
    GStrv command = KF_WORDS(program, "--disassemble", "--demangle", "--no-show-raw-insn", plugin);
    if (kf_run_capturing(command, &text) != 0) {
        kf_die("%s failed:\n%s", program, text);
    }
    kf_make_printable(text, true);
    return text;
}

// NULL if it never ran.
static const kf_instruction *instruction_at(const kf_counts *counts, uint64_t address) {
    for (int i = 0; i < counts->code_count; i++) {
        if (counts->code[i].in_plugin && counts->code[i].address == address) {
            return &counts->code[i];
        }
    }
    return NULL;
}

// A function starts with "ADDRESS <NAME>:", and an instruction with " ADDRESS:".
void kf_print_assembly(const kf_counts *counts, int puzzles) {
    g_autofree char *text = disassembly_of(counts->build->plugins[KF_TIMED][0]);
    printf("\nThe assembly of %s, with the times that each instruction runs for a puzzle. Those "
           "that never run are left out.\n",
           counts->build->label);
    const char *heading = NULL; // waits for an instruction of its function that ran
    for (char *line, *rest = text; (line = strsep(&rest, "\n"));) {
        char *after = NULL;
        uint64_t address = strtoull(line, &after, 16);
        if (g_str_has_prefix(after, " <")) {
            heading = after + 1;
        }
        bool is_instruction = *line == ' ' && *after == ':';
        const kf_instruction *at = is_instruction ? instruction_at(counts, address) : NULL;
        if (!at) {
            continue;
        }
        if (heading) {
            printf("\n%s\n", heading);
            heading = NULL;
        }
        g_autofree char *place =
            at->file ? g_strdup_printf("%s:%d", basename(at->file), at->line) : g_strdup("");
        kf_make_printable(place, false);
        printf("%10.2f  %-22s %5" PRIx64 ":  %s\n", at->count / puzzles, place, address,
               g_strchug(after + 1));
    }
}
