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
#include "plugin/counting.h"
#include "plugin/places.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

// One condition in the code. Each use of a macro or a template has its own.
typedef struct {
    kf_missed_branch branch;
    bool is_in_header, is_in_macro;
    const char *listed; // its place and counts
} condition;

// The one beside the compiler reads that version's profiles.
static bool find_tool(const kf_build *build, const char *name, kf_text *path) {
    kf_text compiler;
    return (realpath(build->compiler.path, compiler.text) &&
            kf_find_program(kf_format("%s/%s", kf_folder_of(compiler.text).text, name).text,
                            path)) ||
           kf_find_program(name, path);
}

// The first line of a tool's complaint, less the file that it names: that differs for each build.
static kf_text cause_in(const char *output) {
    kf_text line = {0};
    kf_append(&line, "%.*s", (int)strcspn(output, "\n"), output);
    const char *path = strrchr(line.text, '/');
    const char *after = path ? strstr(path, ": ") : NULL;
    return after ? kf_format("%s", after + strlen(": ")) : line;
}

// What the tool printed, to be freed; or NULL, with the reason. The arguments are freed.
static char *run_tool(const kf_build *build, const char *name, kf_argv arguments,
                      kf_coverage *coverage) {
    kf_text path;
    char *output = NULL;
    if (find_tool(build, name, &path)) {
        kf_argv argv = {0};
        kf_argv_add(&argv, path.text);
        kf_argv_extend(&argv, &arguments);
        if (kf_run_capturing(argv.words, &output) != 0) {
            snprintf(coverage->why_none, sizeof coverage->why_none,
                     "%s failed on the counts of %s: %s", name, build->compiler.version,
                     cause_in(output).text);
            free(output);
            output = NULL;
        }
        kf_argv_free(&argv);
    } else {
        snprintf(coverage->why_none, sizeof coverage->why_none, "%s is not on PATH", name);
    }
    kf_argv_free(&arguments);
    return output;
}

static char *listing_of(const kf_build *build, const kf_text *profiles, int count,
                        const char *merged, kf_coverage *coverage) {
    kf_argv merge = {0};
    kf_argv_split(&merge, "merge --num-threads=1 -o");
    kf_argv_add(&merge, merged);
    for (int i = 0; i < count; i++) {
        kf_argv_add(&merge, profiles[i].text);
    }
    char *output = run_tool(build, "llvm-profdata", merge, coverage);
    if (!output) {
        return NULL;
    }
    free(output);
    kf_argv show = {0};
    kf_argv_split(&show, "show --show-branches=count --show-expansions --show-instantiations=false "
                         "--use-color=false");
    kf_argv_add(&show,
                kf_format("--path-equivalence=" KF_RECORDED_ROOT ",%s", kf_source_path("")).text);
    kf_argv_add(&show, kf_format("--instr-profile=%s", merged).text);
    kf_argv_add(&show, build->plugins[KF_SANITISED][0]);
    return run_tool(build, "llvm-cov", show, coverage);
}

// Takes the number and the text of a line of source, "NUMBER|COUNT|TEXT". False for any other line.
static bool read_source_line(const char *line, kf_missed_branch *branch) {
    char *end = NULL;
    long number = strtol(line, &end, 10);
    const char *bar = end != line && *end == '|' ? strchr(end + 1, '|') : NULL;
    if (bar) {
        branch->line = (int)number;
        g_strlcpy(branch->text, bar + 1 + strspn(bar + 1, " \t"), sizeof branch->text);
        branch->text[strcspn(branch->text, "\r")] = '\0';
        kf_make_printable(branch->text, false);
    }
    return bar;
}

// With only one file, the listing does not name it.
static GArray *read_listing(char *listing, const char *own_file) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(condition));
    condition here = {0};
    g_strlcpy(here.branch.file, own_file, sizeof here.branch.file);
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
            g_strlcpy(here.branch.file, kf_base_name(line), sizeof here.branch.file);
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
            coverage->missed[coverage->missed_count++] = c->branch;
        }
    }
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

kf_coverage kf_coverage_of(const kf_build *build, const char *folder) {
    kf_coverage coverage = {0};
    int count = 0;
    kf_text *profiles = kf_list_files(folder, ".profraw", &count);
    char *listing = NULL;
    if (count) {
        listing =
            listing_of(build, profiles, count, kf_format("%s/merged", folder).text, &coverage);
    } else {
        snprintf(coverage.why_none, sizeof coverage.why_none, "%s", why_no_profile(build));
    }
    if (listing) {
        g_autoptr(GArray) all = read_listing(listing, kf_base_name(build->source));
        drop_copies_under_definitions(all);
        coverage.missed = kf_allocate(all->len, sizeof *coverage.missed);
        count_branches(all, true, &coverage);
        count_branches(all, false, &coverage);
    }
    free(listing);
    free(profiles);
    return coverage;
}
