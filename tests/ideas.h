// Dropping small implementations into a folder that stands for impl/.
#ifndef KF_TEST_IDEAS_H
#define KF_TEST_IDEAS_H

#include "tests/support.h"

#include <stdlib.h>

// An empty impl/ and no saved failures, for the commands that follow.
static inline const char *fresh_impl_folder(void) {
    const char *folder = fresh_folder();
    setenv("KEYFIT_IMPL_DIR", folder, 1);
    fresh_saves();
    return folder;
}

// A setup function, so that no test depends on those before it.
static inline int start_afresh(__attribute__((unused)) void **state) {
    unsetenv("KEYFIT_IMPL_DIR");
    fresh_saves();
    return 0;
}

#define FRESH_TEST(name) cmocka_unit_test_setup(name, start_afresh)

static inline int files_saved_in(const char *relative) {
    g_auto(GStrv) paths = kf_files_in(kf_save_path(relative), "");
    return (int)g_strv_length(paths);
}

// Runs a line of shell, in which $KEYFIT is the command under test.
static inline outcome shell(const char *line) {
    setenv("KEYFIT", keyfit_path(), 1);
    return run_program(NULL, (const char *const[]){"bash", "-o", "pipefail", "-c", line, NULL});
}

// Runs the command that a report gives to see its failure again.
static inline outcome replay_from(const char *report) {
    assert_has(report, "Run it again with: ");
    const char *words = strstr(strstr(report, "Run it again with: "), " fuzz ");
    return shell(kf_intern("\"$KEYFIT\"%.*s --shrink-seconds 0", (int)strcspn(words, "\n"), words));
}

// A check that runs `statements`, and then answers rightly. kf_opens would bring three files of
// intrinsics, which each command has to preprocess.
static inline const char *drop_idea(const char *folder, const char *name, const char *statements) {
    const char *source = kf_intern("// The idea of %s.\n#include \"keyfit.h\"\n"
                                   "#include <stdio.h>\n#include <stdlib.h>\n"
                                   "bool kf_skyline(const kf_grid *, const kf_grid *); "
                                   "bool kf_%s(const kf_grid *key, const kf_grid *lock) {\n"
                                   "    %s\n    return kf_skyline(key, lock);\n}\n",
                                   name, name, statements);
    return write_file(folder, kf_intern("%s.c", name), source);
}

// A right check whose constructor runs `statements`.
static inline const char *drop_loader(const char *folder, const char *name,
                                      const char *statements) {
    return drop_idea(folder, name,
                     kf_intern("return kf_skyline(key, lock); }\n"
                               "__attribute__((constructor)) static void load(void) { %s }\n"
                               "bool rest(const kf_grid *key, const kf_grid *lock) {",
                               statements));
}

// The line of a table that starts with this name.
static inline const char *row_of(const char *output, const char *name) {
    const char *row = strstr(output, kf_intern("\n  %s ", name));
    return row ? kf_intern("%.*s", (int)strcspn(row + 1, "\n"), row + 1) : "no row";
}

// The last cell of that line, where a table has its verdict.
static inline const char *verdict_of(const char *output, const char *name) {
    const char *row = row_of(output, name);
    const char *last = row;
    for (const char *gap = strstr(last, "  "); gap; gap = strstr(gap + 1, "  ")) {
        last = gap + 2;
    }
    return last;
}

#define assert_verdict(result, name, expected)                                                     \
    do {                                                                                           \
        if (strcmp(verdict_of((result).out, name), expected) != 0) {                               \
            fail_msg("%s is not %s in:\n%.900s\n%.900s", name, expected,                           \
                     row_of((result).out, name), (result).err);                                    \
        }                                                                                          \
    } while (0)

#endif
