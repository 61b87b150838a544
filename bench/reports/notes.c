#include "bench/reports/notes.h"

#include "bench/reports/tables.h"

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

// The different texts that the builds have at that offset in their rows. To be freed.
static char *list_of(const kf_result *result, size_t field, const char *separator) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (const kf_row *row = result->rows; row < result->rows + result->count; row++) {
        char *text = G_STRUCT_MEMBER(char *, row, field);
        if (*text && row->kind != KF_FLOOR_ROW &&
            !g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL)) {
            g_ptr_array_add(texts, text);
        }
    }
    g_ptr_array_add(texts, NULL);
    return g_strjoinv(separator, (char **)texts->pdata);
}

void kf_print_origin(kf_document document, const kf_result *result) {
    g_autofree char *compilers = list_of(result, offsetof(kf_row, compiler), ", ");
    kf_paragraph(document, "CPU: %s. Compiler: %s%s%s. Commit: %s. Date: %s.", result->cpu,
                 *compilers ? compilers : result->compiler, *result->flags ? " " : "",
                 result->flags, result->commit, result->date);
}

char *kf_origin_of_builds(const kf_result *result) {
    g_autofree char *compilers = list_of(result, offsetof(kf_row, compiler), ", ");
    g_autofree char *flags = list_of(result, offsetof(kf_row, flags), "; ");
    g_autofree char *commits = list_of(result, offsetof(kf_row, commit), ", ");
    return g_strdup_printf("CPU: %s. Compiler: %s. Flags: %s. Commit: %s. Date: %s.", result->cpu,
                           compilers, flags, commits, result->date);
}

void kf_print_warnings(kf_document document, const kf_result *result) {
    kf_tabulate(document, &kf_set_up_table, result);
    if (result->empty_solution_ns > 0) {
        kf_paragraph(document,
                     "The time of a C++ solution includes copying the grids into vectors, as the "
                     "judge's signature demands: an empty one takes %s at %s.",
                     kf_duration(result->empty_solution_ns).text,
                     result->size ? kf_sizes_of(result).text : "20×20");
    }
    for (guint i = 0; i < result->warnings->len; i++) {
        kf_paragraph(document, "%s", (const char *)result->warnings->pdata[i]);
    }
}

void kf_print_legend(kf_document document, kf_marks marks) {
    static const char repeats[] = KF_REPEATS_MARK " Timed on repeated puzzles.";
    static const char unsteady[] =
        KF_UNSTEADY_MARK " Unsteady: a busy machine, or rare slow calls.";
    if (marks == (KF_SHOWS_REPEATS | KF_SHOWS_UNSTEADY)) {
        kf_paragraph(document, "%s %s", repeats, unsteady);
    } else if (marks) {
        kf_paragraph(document, "%s", marks == KF_SHOWS_REPEATS ? repeats : unsteady);
    }
}

void kf_print_hint(kf_document document, const kf_result *result) {
    if (!kf_has_scope(result, KF_SEARCHED)) {
        return;
    }
    g_autoptr(GString) others = g_string_new(NULL);
    for (int i = 0; i < result->family_count; i++) {
        int family = kf_family_named(result->families[i]);
        if (family < 0 || !kf_families[family].is_searched) {
            kf_list_item(others, result->families[i]);
        }
    }
    kf_paragraph(document, "overall: geometric mean of the families. searched: without %s.",
                 others->str);
}

void kf_print_terms(kf_document document, const kf_result *result) {
    if (result->size) {
        kf_paragraph(document, "A family is one kind of random puzzle. overall is the geometric "
                               "mean of a build's times on all the families here.");
    }
    if (kf_has_scope(result, KF_SEARCHED)) {
        kf_paragraph(
            document,
            "searched is the geometric mean of planted, near_miss, sparse and one_hole "
            "alone. A count of cells cannot decide those, so the key's place must be sought.");
    }
    if (kf_has_scope(result, KF_WORST)) {
        kf_paragraph(document, "worst is the slowest puzzle known for that build. One puzzle "
                               "repeated flatters a build, so it decides no verdict.");
    }
    kf_paragraph(document, "The margin, %g%%, is the least difference that is taken to matter.",
                 100 * result->margin);
    if (result->is_comparison) {
        kf_paragraph(document, "A ratio below 1 means faster. A build is called faster or slower "
                               "only if its whole interval says so. The overall intervals "
                               "all hold together 19 times in 20.");
    } else {
        kf_paragraph(document, "read_floor only reads a puzzle's cells, and solves nothing.");
    }
    if (kf_row_labelled(result, "kf_opens")) {
        kf_paragraph(document, "kf_opens is keyfit's library, which picks a build for the CPU.");
    }
    if (*result->baseline) {
        kf_paragraph(document, "speed-up is how many times as fast as %s a build is.",
                     result->baseline);
    }
    if (result->ran_hyperfine) {
        kf_paragraph(document, "hyperfine is a second opinion: a whole program's time, with its "
                               "start and its reading, divided by its puzzles.");
    }
}
