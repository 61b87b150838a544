// This reads the listing of `llvm-cov show`. Its exports do not say which branches the compiler
// has folded away, as in `while (true)`, so those would seem never taken.
//
//   /path/overflow.c:
//      28|  1.20M|    if (count == CAP) return false;
//     |  Branch (28:21): [True: 0, False: 1.20M]
#include "fuzz/coverage.h"

#include "base/files.h"
#include "plugin/counting.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>

// One condition in the source. A macro or a template has one for all its uses.
typedef struct {
    kf_missed_branch branch;
    int column;
    bool is_in_header;
} condition;

typedef struct {
    condition *items;
    int count;
} conditions;

// The one beside the compiler reads that version's profiles.
static bool find_tool(const kf_build *build, const char *name, kf_text *path) {
    kf_text compiler;
    return (realpath(build->compiler.path.text, compiler.text) &&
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
        if (kf_run_capturing(&argv, &output) != 0) {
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
    kf_argv_split(&show,
                  "show --show-branches=count --show-instantiations=false --use-color=false");
    kf_argv_add(
        &show,
        kf_format("--path-equivalence=" KF_RECORDED_ROOT ",%s", kf_source_path("").text).text);
    kf_argv_add(&show, kf_format("--instr-profile=%s", merged).text);
    kf_argv_add(&show, build->plugins[KF_SANITISED][0]);
    return run_tool(build, "llvm-cov", show, coverage);
}

// A line of source is "NUMBER|COUNT|TEXT". NULL for any other line.
static const char *source_in(const char *line) {
    const char *number = line + strspn(line, " ");
    size_t digits = strspn(number, "0123456789");
    const char *bar = digits && number[digits] == '|' ? strchr(number + digits + 1, '|') : NULL;
    return bar ? bar + 1 + strspn(bar + 1, " \t") : NULL;
}

// `here` has the file and the text. `listed` is what follows "Branch (".
static void add_condition(conditions *all, condition here, const char *listed) {
    char *rest = NULL;
    here.branch.line = (int)strtol(listed, &rest, 10);
    here.column = (int)strtol(rest + 1, NULL, 10);
    here.branch.never_true = strstr(listed, "True: 0,") != NULL;
    here.branch.never_false = strstr(listed, "False: 0]") != NULL;
    // A constant is no choice, and a build that fails an assertion has its verdict already.
    if (strstr(listed, "Folded") || kf_starts_with(here.branch.text, "assert(")) {
        return;
    }
    for (condition *known = all->items; known < all->items + all->count; known++) {
        if (known->branch.line == here.branch.line && known->column == here.column &&
            strcmp(known->branch.file, here.branch.file) == 0) {
            known->branch.never_true &= here.branch.never_true;
            known->branch.never_false &= here.branch.never_false;
            return;
        }
    }
    all->items = kf_reallocate(all->items, (size_t)all->count + 1, sizeof here);
    all->items[all->count++] = here;
}

// With only one file, the listing does not name it.
static conditions read_listing(char *listing, const char *own_file) {
    static const char mark[] = "  |  Branch (";
    conditions all = {0};
    condition here = {0};
    snprintf(here.branch.file, sizeof here.branch.file, "%s", own_file);
    for (char *rest = listing; rest;) {
        char *line = strsep(&rest, "\n");
        if (source_in(line)) {
            snprintf(here.branch.text, sizeof here.branch.text, "%s", source_in(line));
            here.branch.text[strcspn(here.branch.text, "\r")] = '\0';
            kf_make_printable(here.branch.text, false);
        } else if (kf_starts_with(line, mark)) {
            add_condition(&all, here, line + strlen(mark));
        } else if (*line == '/' && kf_ends_with(line, ":")) {
            line[strlen(line) - 1] = '\0';
            snprintf(here.branch.file, sizeof here.branch.file, "%s", kf_base_name(line));
            here.is_in_header = strcmp(here.branch.file, own_file) != 0;
        }
    }
    return all;
}

// What was never reached in a header is most likely there for some other file. If it is not, the
// branch that leads to it is missed as well.
static void count_branches(const conditions *all, bool of_reached, kf_coverage *coverage) {
    for (const condition *c = all->items; c < all->items + all->count; c++) {
        int missed = c->branch.never_true + c->branch.never_false;
        bool is_reached = missed < 2;
        if (is_reached != of_reached || (!is_reached && c->is_in_header)) {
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
    return "it left no counts, which takes clang's profile run-time and no -fprofile flag";
}

kf_coverage kf_coverage_of(const kf_build *build, int index, const char *folder) {
    kf_coverage coverage = {0};
    int count = 0;
    kf_text *profiles = kf_list_files(folder, kf_format(KF_PROFILE_ENDING, index).text, &count);
    char *listing = NULL;
    if (count) {
        listing =
            listing_of(build, profiles, count, kf_format("%s/merged", folder).text, &coverage);
    } else {
        snprintf(coverage.why_none, sizeof coverage.why_none, "%s", why_no_profile(build));
    }
    if (listing) {
        conditions all = read_listing(listing, kf_base_name(build->source.text));
        coverage.missed = kf_allocate((size_t)all.count, sizeof *coverage.missed);
        count_branches(&all, true, &coverage);
        count_branches(&all, false, &coverage);
        free(all.items);
    }
    free(listing);
    free(profiles);
    return coverage;
}
