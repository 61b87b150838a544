#include "check/languages/program.h"

#include "base/array.h"
#include "base/files.h"
#include "base/spawn.h"
#include "plugin/cache.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *title, *kind, *variable, *compilers[3];
} dialects[] = {
    [KF_C] = {"C", "c", "CC", {"clang", "gcc", "cc"}},
    [KF_CXX] = {"C++", "c++", "CXX", {"clang++", "g++", "c++"}},
};

const char *kf_compiler_names(kf_language_kind language) {
    const char *const *names = dialects[language].compilers;
    return kf_intern("$%s, %s, %s and %s", dialects[language].variable, names[0], names[1],
                     names[2]);
}

GStrvBuilder *kf_program_command(const kf_program_compiler *with, kf_flavour flavour) {
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, with->compiler.path);
    if (flavour != KF_SANITISED || with->sanitises) {
        kf_add_words(command, kf_flags_of_compiler(&with->compiler, flavour, false));
    }
    if (flavour == KF_SANITISED) {
        // The optimised program is run as well, so this one is built to name the line at fault.
        kf_add_words(command, "-O1 -gdwarf-4 -D_GLIBCXX_ASSERTIONS");
    }
    return command;
}

void kf_write_source(const char *folder, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    kf_write_or_die(path, text);
}

static void keep_files_in(const void *folder) {
    setenv("TMPDIR", folder, 1); // the user's may be full
}

// Does a read outside an array get reported with its line? That takes the sanitizers' run-time, a
// symbolizer, and no cap on address space.
static bool reports_lines(kf_program_compiler with) {
    const char *folder = kf_scratch_folder();
    g_autofree char *source = g_build_filename(folder, "probe.c", NULL);
    g_autofree char *probe = g_build_filename(folder, "probe", NULL);
    kf_write_source(folder, "probe.c",
                    "int cells[1];\nint main(void) { int *volatile at = cells; return at[1]; }\n");
    with.sanitises = true;
    g_autoptr(GStrvBuilder) command = kf_program_command(&with, KF_SANITISED);
    g_strv_builder_add_many(command, "-x", dialects[with.language].kind, source, "-o", probe, NULL);
    g_auto(GStrv) words = g_strv_builder_end(command);
    kf_launch launch = {.argv = words, .output = -1, .prepare = keep_files_in, .context = folder};
    if (kf_run(&launch) != 0) {
        kf_die_if_cache_is_full();
        return false;
    }
    setenv("ASAN_OPTIONS", "handle_segv=0", 1); // or one that fails to start may say so without end
    for (int start = 0; start < KF_MOST_STARTS; start++) {
        g_autofree char *output = NULL;
        if (kf_run_capturing(KF_WORDS(probe), &output) != 0 && strstr(output, "probe.c:2")) {
            return true;
        }
    }
    return false;
}

static void use_own_symbolizer(const kf_compiler *compiler) {
    g_autofree char *folder = g_path_get_dirname(compiler->path);
    g_autofree char *symbolizer = g_build_filename(folder, "llvm-symbolizer", NULL);
    if (g_file_test(symbolizer, G_FILE_TEST_EXISTS)) {
        setenv("ASAN_SYMBOLIZER_PATH", symbolizer, 1);
    }
}

const kf_program_compiler *kf_find_program_compiler(kf_language_kind language) {
    static kf_program_compiler chosen[KF_COUNT(dialects)];
    kf_program_compiler *best = &chosen[language];
    if (best->language) {
        return best;
    }
    const char *own = language == KF_CXX ? kf_checkout_cxx_compiler() : kf_checkout_compiler();
    const char *users = g_intern_string(getenv(dialects[language].variable));
    const char *const *names = dialects[language].compilers;
    const char *const candidates[] = {own, users, names[0], names[1], names[2]};
    for (int i = 0; !best->sanitises && i < KF_COUNT(candidates); i++) {
        kf_program_compiler found = {.language = language};
        g_autofree char *path = candidates[i] ? g_find_program_in_path(candidates[i]) : NULL;
        if (path && kf_find_compiler(path, &found.compiler)) {
            use_own_symbolizer(&found.compiler);
            found.sanitises = reports_lines(found);
            if (found.sanitises || !best->language) {
                *best = found;
            }
        }
    }
    if (best->language && !best->sanitises && !kf_interrupted()) {
        kf_note(
            "no %s compiler here has working sanitizers, so a read outside an array may go unseen",
            dialects[language].title);
    }
    return best->language ? best : NULL;
}
