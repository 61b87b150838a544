// Small implementations as shared objects. keyfit runs one as it is, in both kinds of worker, for a
// tenth of what a source costs. So these serve wherever a test is not about compiling, or about
// what the sanitizers add to a build's code.
#ifndef KF_TEST_PRECOMPILED_H
#define KF_TEST_PRECOMPILED_H

#include "tests/ideas.h"

static inline const char *precompiled_folder(void) {
    static const char *folder;
    if (!folder) {
        folder = fresh_folder();
    }
    return folder;
}

// Returns the path of NAME.o.
static inline const char *compile_object(const char *name, const char *source) {
    const char *object = kf_intern("%s/%s.o", precompiled_folder(), name);
    const char *const words[] = {"clang", "-O2",  "-fPIC", "-w",   "-I", kf_source_path("include"),
                                 "-c",    source, "-o",    object, NULL};
    assert_status(run_program(NULL, words), 0);
    return object;
}

static inline const char *skyline_object(void) {
    return kf_prefix_path("tests/skyline.o");
}

// It is run directly, since clang takes far longer to start than it does to link. What a build
// needs of the C library, it finds in its worker.
static inline const char *linker(void) {
    static const char *path;
    if (!path) {
        path = kf_first_line(KF_WORDS("clang", "-print-prog-name=ld"));
    }
    return path;
}

// Returns the path of NAME.so. Its source may call kf_skyline, and ask whether its worker is the
// SANITISED one.
static inline const char *precompile(const char *name, const char *source) {
    static const char head[] = "#include \"keyfit.h\"\n#include <stdlib.h>\n"
                               "bool kf_skyline(const kf_grid *, const kf_grid *);\n"
                               "int usleep(unsigned), pause(void), remove(const char *);\n"
                               "__attribute__((weak)) void __asan_init(void);\n"
                               "#define SANITISED (__asan_init != 0)\n";
    const char *path = write_file(precompiled_folder(), "idea.c", kf_intern("%s%s", head, source));
    const char *made = kf_intern("%s/%s.so", precompiled_folder(), name);
    const char *const words[] = {
        linker(), "-shared", compile_object(name, path), skyline_object(), "-o", made, NULL};
    assert_status(run_program(NULL, words), 0);
    return made;
}

// A check that runs `statements`, and then answers rightly. `top` comes before it.
static inline const char *check_with(const char *name, const char *top, const char *statements) {
    return precompile(name, kf_intern("%s\nbool kf_%s(const kf_grid *key, const kf_grid *lock) {\n"
                                      "%s\nreturn kf_skyline(key, lock); }\n",
                                      top, name, statements));
}

static inline const char *check_that(const char *name, const char *statements) {
    return check_with(name, "", statements);
}

// A right check whose constructor runs `statements`.
static inline const char *loader_that(const char *name, const char *statements) {
    return check_with(
        name, kf_intern("__attribute__((constructor)) static void load(void) { %s }", statements),
        "");
}

// Right checks, named `right` and `oracle`.
static inline const char *right_check(void) {
    static const char *path;
    if (!path) {
        path = check_that("right", "");
    }
    return path;
}

static inline const char *quick_oracle(void) {
    static const char *path;
    if (!path) {
        path = check_that("oracle", "");
    }
    return path;
}

// A condition that holds only for the first process to ask, after each allow_once.
#define ONLY_ONCE "!remove(getenv(\"ONCE\"))"

static inline void allow_once(void) {
    setenv("ONCE", write_file(fresh_folder(), "once", ""), 1);
}

// Budgets are in puzzles, so that a busy machine tries the same ones. Shrinking is whole or none.
#define RUNS(puzzles) "--seed", "1", "--shrink-seconds", "300", "--runs", #puzzles
#define UNSHRUNK(puzzles) "--seed", "1", "--shrink-seconds", "0", "--runs", #puzzles

// The words that put every pair of 3×3 grids to the builds, which are parted by commas.
#define EXHAUST(builds)                                                                            \
    "exhaust", "3", "3", "--jobs", "1", "--against", quick_oracle(), "--only", builds

// Those that keep a timing short.
#define BRIEFLY "--size", "3", "--family", "planted"

// In fuzz's table, a remark follows the verdict on such a build.
static inline void check_verdict(outcome result, const char *name, const char *expected) {
    const char *verdict = verdict_of(result.out, name);
    if (!g_str_equal(verdict, expected) &&
        !g_str_has_prefix(verdict, kf_intern("%s (already compiled", expected))) {
        fail_msg("%s is not %s in:\n%.900s\n%.900s", name, expected, row_of(result.out, name),
                 result.err);
    }
}

#endif
