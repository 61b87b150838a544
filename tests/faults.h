// The planted faults, compiled as one file, which saves hundreds of runs of the compiler.
#ifndef KF_TEST_FAULTS_H
#define KF_TEST_FAULTS_H

#include "tests/support.h"

#include "plugin/plugin.h"
#include "plugin/select.h"

#include <stdlib.h>

static inline kf_builds faults_in(const char *folder) {
    g_auto(GStrv) paths = kf_files_in(folder, ".c");
    return kf_select(NULL, paths, (int)g_strv_length(paths));
}

// Its path is the same in each run, and it is left to age, so that the cache serves.
static inline kf_build built_from(const char *name, const char *source, int wants) {
    kf_build build = kf_build_named(write_file(kf_prefix_path("tests/faults"), name, source));
    let_files_age();
    kf_make_plugins(&(kf_builds){&build, 1}, wants);
    return build;
}

// Its static functions and its constants get names that no other fault has.
static inline void include_fault(GString *source, const kf_build *fault) {
    const char *text = text_of(fault->source);
    g_autoptr(GRegex) own_name = g_regex_new("^static [^(\\n]* \\K\\w+(?=\\()|\\b[A-Z_]+(?= = )",
                                             G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GString) undo = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(own_name, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        g_string_append_printf(source, "#define %s %s_of_%s\n", name, name, fault->name);
        g_string_append_printf(undo, "#undef %s\n", name);
    }
    g_autofree char *path = realpath(fault->source, NULL);
    g_string_append_printf(source, "#include \"%s\"\n%s", path, undo->str);
}

// Its plug-ins define the entry point of each.
static inline kf_build all_faults(int wants) {
    static const char *const folders[] = {"fuzz/faults", "fuzz/faults/blind", NULL};
    g_autoptr(GString) all = g_string_new(NULL);
    for (const char *const *folder = folders; *folder; folder++) {
        kf_builds found = faults_in(*folder);
        for (int i = 0; i < found.count; i++) {
            include_fault(all, &found.items[i]);
        }
        free(found.items);
    }
    return built_from("three_turns.c", all->str, wants); // it must be named for one of them
}

#endif
