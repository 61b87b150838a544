#include "bench/profile/assembly.h"

#include "base/spawn.h"
#include "base/table.h"
#include "bench/profile/model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// An instruction's line starts with " ADDRESS:". The listing points into the text.
static GArray *list_what_ran(const kf_counts *counts, char *text) {
    GArray *listing = g_array_new(false, false, sizeof(kf_listed));
    const kf_instruction *at = counts->code;
    const kf_instruction *last = at + counts->code_count - 1;
    for (char *line, *after; (line = strsep(&text, "\n"));) {
        uint64_t address = strtoull(line, &after, 16);
        if (*line != ' ' || *after != ':') {
            continue;
        }
        while (at < last && (!at->in_plugin || at->address < address)) {
            at++;
        }
        if (at->in_plugin && at->address == address) {
            kf_listed one = {at, at->frames[at->depth - 1].function, .text = g_strchug(after + 1)};
            g_array_append_val(listing, one);
        }
    }
    return listing;
}

void kf_print_assembly(const kf_counts *counts, int puzzles) {
    const char *plugin = counts->build->plugins[KF_TIMED][0];
    GStrv command = KF_WORDS(kf_binary_tool("objdump"), "-dC", "--no-show-raw-insn", plugin);
    g_autofree char *text = kf_filter(command, "");
    if (!*text) {
        kf_die("objdump cannot read the code of %s", counts->build->label);
    }
    g_strdelimit(text, "\t", ' ');
    g_autoptr(GArray) listing = list_what_ran(counts, text);
    kf_listed *all = (void *)listing->data;
    const char *model = kf_model_hottest(all, (int)listing->len, counts->total);
    printf("\nThe assembly of %s, with the times that each instruction runs for a puzzle. Those "
           "that never run are left out.\n\n",
           counts->build->label);
    kf_table table = {.alignment = "lrlrl"};
    kf_cells(&table, "|times|line|at|");
    for (const kf_listed *line = all; line < all + listing->len; line++) {
        if (line == all || line->function != line[-1].function) {
            kf_cells(&table, "|||");
            kf_cell(&table, "%s:", line->function);
        }
        kf_cell(&table, "%s", line->is_hottest ? "*" : "");
        kf_cell(&table, "%.2f", line->at->count / puzzles);
        kf_cell(&table, "%s", kf_place_of(line->at->frames));
        kf_cell(&table, "%" PRIx64, line->at->address);
        kf_cell(&table, "  %s", kf_clipped(line->text, 60));
    }
    kf_put_table((kf_document){stdout, KF_PLAIN}, &table);
    kf_paragraph((kf_document){stdout, KF_PLAIN}, "%s", model);
}
