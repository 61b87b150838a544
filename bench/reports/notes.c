#include "bench/reports/notes.h"

#include "bench/reports/figures.h"

void kf_print_opening(kf_document document, const kf_result *result) {
    g_autoptr(GString) text = g_string_new("Time per puzzle ");
    if (!result->size) {
        g_string_append_printf(text, "on your file of %s", kf_commas((uint64_t)result->pool).text);
    } else {
        g_string_append_printf(text, "at %s", kf_sizes_of(result).text);
    }
    if (result->size && result->pool != KF_USUAL_POOL) {
        g_string_append_printf(text, " with a pool of %s", kf_commas((uint64_t)result->pool).text);
    }
    kf_paragraph(document, "%s, over %d processes of each build%s.", text->str, result->processes,
                 result->is_comparison ? "" : "; ± is the 95% interval");
    if (result->latency) {
        kf_paragraph(document, "Each call waited for the answer of the last (--latency).");
    }
    if (*result->cores) {
        kf_paragraph(document, "All was timed on the CPU's %s cores.", result->cores);
    }
    if (result->is_comparison) {
        g_autofree char *a = kf_row_title(&result->rows[0]);
        g_autofree char *b = kf_row_title(&result->rows[1]);
        kf_paragraph(document, kf_is_pair(result) ? "A = %s, B = %s." : "A = %s.", a, b);
    }
}

char *kf_origin_text(const kf_result *result) {
    g_autoptr(GPtrArray) compilers = g_ptr_array_new();
    for (const kf_row *row = result->rows; row < result->rows + result->count; row++) {
        bool is_new =
            !g_ptr_array_find_with_equal_func(compilers, row->compiler, g_str_equal, NULL);
        if (is_new && *row->compiler && row->kind != KF_FLOOR_ROW) {
            g_ptr_array_add(compilers, (void *)row->compiler);
        }
    }
    g_ptr_array_add(compilers, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)compilers->pdata);
    return g_strdup_printf("CPU: %s. Compiler: %s%s%s. Commit: %s. Date: %s.", result->cpu,
                           *list ? list : result->compiler, *result->flags ? " " : "",
                           result->flags, result->commit, result->date);
}

static void say_set_up(GString *list, const kf_row *row) {
    g_string_append_printf(list, "%s%s %s", list->len ? ", " : "", row->label,
                           kf_duration(row->setup_seconds * 1e9).text);
    double whole = row->whole.time.mean;
    if (whole > 2 * row->setup_seconds) {
        g_string_append_printf(list, " (%.0f%% of hyperfine's figure)",
                               100 * row->setup_seconds / whole);
    } else if (whole > 0) {
        g_string_append(list, " (most of hyperfine's figure)");
    }
}

bool kf_print_warnings(kf_document document, const kf_result *result) {
    g_autoptr(GString) set_ups = g_string_new(NULL);
    bool any_unsettled = false;
    for (const kf_row *row = result->rows; row < result->rows + result->count; row++) {
        if (row->unsettled) {
            kf_paragraph(document, "%s goes on touching new memory, and its time includes that.",
                         row->label);
            any_unsettled = true;
        }
        if (row->setup_seconds > 0) {
            say_set_up(set_ups, row);
        }
    }
    if (set_ups->len) {
        kf_paragraph(document, "One-off set-up, not counted: %s.", set_ups->str);
    }
    for (guint i = 0; i < result->warnings->len; i++) {
        kf_paragraph(document, "%s", (const char *)result->warnings->pdata[i]);
    }
    return any_unsettled || set_ups->len || result->warnings->len;
}

void kf_print_legend(kf_document document, kf_marks marks) {
    static const char repeats[] = KF_REPEATS_MARK " Timed on repeated puzzles.";
    static const char unsteady[] =
        KF_UNSTEADY_MARK " Unsteady: a busy machine, or rare slow calls.";
    if (marks.repeats && marks.unsteady) {
        kf_paragraph(document, "%s %s", repeats, unsteady);
    } else if (marks.repeats || marks.unsteady) {
        kf_paragraph(document, "%s", marks.repeats ? repeats : unsteady);
    }
}

void kf_print_hint(kf_document document, const kf_result *result) {
    if (kf_has_scope(result, KF_SEARCHED)) {
        kf_paragraph(
            document,
            "overall: geometric mean of all families. searched: of the 4 that need a search.");
    }
}

void kf_print_terms(kf_document document, const kf_result *result) {
    if (result->size) {
        kf_paragraph(document, "A family is one kind of random puzzle. overall is the geometric "
                               "mean of a build's times on all the families here.");
    }
    if (kf_has_scope(result, KF_SEARCHED)) {
        kf_paragraph(document,
                     "searched is the same for planted, near_miss, sparse and one_hole. Those need "
                     "a search, where a count of cells often decides the others at once.");
    }
    if (kf_has_scope(result, KF_WORST)) {
        kf_paragraph(document, "worst is the slowest puzzle that a short search found for that "
                               "build. It is repeated, and so decides no verdict.");
    }
    if (result->is_comparison) {
        kf_paragraph(document, "A ratio is a build's time over A's, so below 1 is faster. It is "
                               "called faster or slower only if its whole interval says so.");
    } else {
        kf_paragraph(document, "read_floor only reads a puzzle's cells, as any check must.");
    }
    if (kf_row_labelled(result, "kf_opens")) {
        kf_paragraph(document,
                     "kf_opens is the check in keyfit's library. It picks a build for the CPU.");
    }
    if (*result->baseline) {
        kf_paragraph(document, "speed-up is how many times as fast as %s a build is.",
                     result->baseline);
    }
    if (result->ran_hyperfine) {
        kf_paragraph(document, "hyperfine is a second opinion: a whole program's time per puzzle, "
                               "with its start and its reading, on a mix of the families.");
    }
}
