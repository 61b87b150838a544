// This reads the listing of `llvm-cov show`. Its exports do not say which branches the compiler
// has folded away, as in `while (true)`, so those would seem never taken.
//
//   /path/overflow.c:
//      28|  1.20M|    if (count == CAP) return false;
//     |  Branch (28:21): [True: 0, False: 1.20M]
//      29|  1.20M|    BAIL(hash == 0);
//     |  |    3|  1.20M|#define BAIL(c) if (c) return true
//     |  |  |  Branch (3:21): [True: 9, False: 1.20M]
#include "fuzz/coverage.h"

#include "base/files.h"
#include "base/spawn.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE_SHOWN = 199 }; // in bytes

// One condition in the code. Each use of a macro or a template has its own.
typedef struct {
    kf_missed_branch branch;
    bool is_in_header, is_in_macro;
    const char *listed; // its place and counts
} condition;

// The one beside the compiler reads that version's profiles.
static char *find_tool(const kf_build *build, const char *name) {
    g_autofree char *compiler = realpath(build->compiler.path, NULL);
    g_autofree char *folder = compiler ? g_path_get_dirname(compiler) : NULL;
    g_autofree char *beside = folder ? g_build_filename(folder, name, NULL) : NULL;
    char *found = beside ? g_find_program_in_path(beside) : NULL;
    return found ? found : g_find_program_in_path(name);
}

// The first line of a tool's complaint, less the file that it names: that differs for each build.
static const char *cause_in(char *output) {
    output[strcspn(output, "\n")] = '\0';
    const char *path = strrchr(output, '/');
    const char *after = path ? strstr(path, ": ") : NULL;
    return after ? after + strlen(": ") : output;
}

// What the tool printed, to be freed; or NULL, with the reason.
static char *run_tool(const kf_build *build, const char *name, const char *flags, GStrv operands,
                      const char **why_not) {
    g_autofree char *path = find_tool(build, name);
    if (!path) {
        *why_not = kf_intern("%s is not on PATH", name);
        return NULL;
    }
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, path);
    kf_add_words(command, flags);
    g_strv_builder_addv(command, (const char **)operands);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    char *output = NULL;
    if (kf_run_capturing(argv, &output) != 0) {
        *why_not = kf_intern("%s failed on the counts of %s: %s", name, build->compiler.version,
                             cause_in(output));
        g_free(output);
        return NULL;
    }
    return output;
}

static const char *why_no_profile(const kf_build *build) {
    if (!build->plugins[KF_SANITISED][0]) {
        return "it is already compiled";
    }
    if (build->compiler.major > 0 && !build->compiler.is_clang) {
        return "only clang counts branches for llvm-cov";
    }
    return "it left no counts, which takes clang's profile run-time";
}

// To be freed; or NULL, with the reason.
static char *listing_of(const kf_build *build, const char *folder, const char **why_not) {
    g_auto(GStrv) profiles = kf_files_in(folder, ".profraw");
    if (!*profiles) {
        *why_not = why_no_profile(build);
        return NULL;
    }
    g_autofree char *merged = g_build_filename(folder, "merged", NULL);
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_strv_builder_add(files, merged);
    g_strv_builder_addv(files, (const char **)profiles);
    g_auto(GStrv) operands = g_strv_builder_end(files);
    g_autofree char *said =
        run_tool(build, "llvm-profdata", "merge --num-threads=1 -o", operands, why_not);
    if (!said) {
        return NULL;
    }
    g_autofree char *root =
        g_strconcat("--path-equivalence=" KF_RECORDED_ROOT ",", kf_source_path(""), NULL);
    return run_tool(build, "llvm-cov",
                    "show --show-branches=count --show-expansions --show-instantiations=false "
                    "--use-color=false",
                    KF_WORDS(root, "--instr-profile", merged, build->plugins[KF_SANITISED][0]),
                    why_not);
}

// Takes the number and the text of a line of source, "NUMBER|COUNT|TEXT". False for any other line.
static bool read_source_line(char *line, kf_missed_branch *branch) {
    char *end = NULL;
    long number = strtol(line, &end, 10);
    char *bar = end != line && *end == '|' ? strchr(end + 1, '|') : NULL;
    if (bar) {
        char *text = bar + 1 + strspn(bar + 1, " \t");
        text[MIN(strcspn(text, "\r"), LONGEST_LINE_SHOWN)] = '\0';
        kf_make_printable(text, false);
        branch->line = (int)number;
        branch->text = text;
    }
    return bar;
}

// The conditions point into the listing. If that has only one file, it does not name it.
static GArray *read_listing(char *listing, const char *own_file) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(condition));
    condition here = {.branch = {.file = own_file, .text = ""}};
    for (char *rest = listing; rest;) {
        char *line = strsep(&rest, "\n");
        size_t indent = strspn(line, " |");
        if (read_source_line(line, &here.branch)) {
            continue;
        }
        if (g_str_has_prefix(line + indent, "Branch (")) {
            here.listed = line + indent;
            here.is_in_macro = indent > strlen("  |  ");
            here.branch.never_true = strstr(here.listed, "True: 0,") != NULL;
            here.branch.never_false = strstr(here.listed, "False: 0]") != NULL;
            g_array_append_val(all, here);
        } else if (*line == '/' && g_str_has_suffix(line, ":")) {
            line[strlen(line) - 1] = '\0';
            here.branch.file = basename(line);
            here.is_in_header = strcmp(here.branch.file, own_file) != 0;
        }
    }
    return all;
}

// From version 20 on, llvm-cov lists the branches of each use under the macro's definition too.
static void drop_copies_under_definitions(GArray *all) {
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        if (g_array_index(all, condition, i).is_in_macro) {
            g_ptr_array_add(uses, (gpointer)g_array_index(all, condition, i).listed);
        }
    }
    for (guint i = all->len; i-- > 0;) {
        const condition *c = &g_array_index(all, condition, i);
        guint use = 0;
        if (!c->is_in_macro &&
            g_ptr_array_find_with_equal_func(uses, c->listed, g_str_equal, &use)) {
            g_ptr_array_remove_index_fast(uses, use);
            g_array_remove_index(all, i);
        }
    }
}

// A constant is no choice, and a build that fails an assertion has its verdict already.
static bool is_a_choice(const condition *c) {
    return !strstr(c->listed, "Folded") && !g_str_has_prefix(c->branch.text, "assert(");
}

// What was never reached in a header is most likely there for some other file. If it is not, the
// branch that leads to it is missed as well.
static void count_branches(const GArray *all, bool of_reached, kf_coverage *coverage) {
    for (guint i = 0; i < all->len; i++) {
        const condition *c = &g_array_index(all, condition, i);
        int missed = c->branch.never_true + c->branch.never_false;
        bool is_reached = missed < 2;
        if (!is_a_choice(c) || is_reached != of_reached || (!is_reached && c->is_in_header)) {
            continue;
        }
        coverage->branches += 2;
        coverage->taken += 2 - missed;
        if (missed) {
            kf_missed_branch *branch = &coverage->missed[coverage->missed_count++];
            *branch = c->branch;
            branch->file = g_intern_string(branch->file);
            branch->text = g_intern_string(branch->text);
        }
    }
}

kf_coverage kf_coverage_of(const kf_build *build, const char *folder) {
    kf_coverage coverage = {.why_none = ""};
    g_autofree char *listing = listing_of(build, folder, &coverage.why_none);
    if (listing) {
        g_autoptr(GArray) all = read_listing(listing, basename(build->source));
        drop_copies_under_definitions(all);
        coverage.missed = g_new(kf_missed_branch, all->len + 1);
        count_branches(all, true, &coverage);
        count_branches(all, false, &coverage);
    }
    return coverage;
}
