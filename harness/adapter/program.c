#include "adapter/program.h"

#include "base/array.h"
#include "base/files.h"
#include "base/spawn.h"
#include "plugin/cache.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *kind, *variable, *compilers[3], *standard, *newest_standard;
} dialects[] = {
    [KF_C] = {"c", "CC", {"clang", "gcc", "cc"}, "-std=gnu17", "-std=gnu17"},
    [KF_CXX] = {"c++", "CXX", {"clang++", "g++", "c++"}, "-std=gnu++17", "-std=gnu++2a"},
};

kf_text kf_compiler_names(kf_language_kind language) {
    const char *const *names = dialects[language].compilers;
    return kf_format("$%s, %s, %s and %s", dialects[language].variable, names[0], names[1],
                     names[2]);
}

kf_argv kf_program_command(const kf_program_compiler *with, kf_flavour flavour,
                           bool newest_standard) {
    kf_argv argv = {0};
    kf_argv_add(&argv, with->compiler.path);
    if (flavour != KF_SANITISED || with->sanitises) {
        kf_argv_split(&argv, kf_flags_of_compiler(&with->compiler, flavour, false));
    }
    // The optimised program is run as well, so this one is built to name the line at fault.
    kf_argv_split(&argv, flavour == KF_SANITISED ? "-O1 -gdwarf-4 -D_GLIBCXX_ASSERTIONS" : "");
    kf_argv_add(&argv, newest_standard ? dialects[with->language].newest_standard
                                       : dialects[with->language].standard);
    kf_argv_split(&argv, "-w -x");
    kf_argv_add(&argv, dialects[with->language].kind);
    return argv;
}

static void keep_files_in(const void *folder) {
    setenv("TMPDIR", folder, 1); // the user's may be full
}

// Does a read outside an array get reported with its line? That takes the sanitizers' run-time, a
// symbolizer, and no cap on address space.
static bool reports_lines(kf_program_compiler with) {
    const char *folder = kf_scratch_folder();
    kf_draft source = kf_draft_open(kf_format("%s/probe.c", folder).text);
    fputs("int cells[1];\nint main(void) { int *volatile at = cells; return at[1]; }\n",
          source.stream);
    kf_draft_commit(&source);
    with.sanitises = true;
    kf_argv build = kf_program_command(&with, KF_SANITISED, false);
    kf_argv probe = {0};
    kf_argv_add(&probe, kf_format("%s/probe", folder).text);
    kf_argv_add(&build, source.path.text);
    kf_argv_add(&build, "-o");
    kf_argv_extend(&build, &probe);
    kf_launch launch = {build.words, .output = -1, .prepare = keep_files_in, .context = folder};
    bool built = kf_run(&launch) == 0;
    if (!built) {
        kf_die_if_cache_is_full();
    }
    bool works = false;
    setenv("ASAN_OPTIONS", "handle_segv=0", 1); // or one that fails to start may say so without end
    for (int start = 0; built && !works && start < KF_MOST_STARTS; start++) {
        char *output = NULL;
        works = kf_run_capturing(probe.words, &output) != 0 && strstr(output, "probe.c:2");
        free(output);
    }
    kf_argv_free(&build);
    kf_argv_free(&probe);
    return works;
}

const kf_program_compiler *kf_find_program_compiler(kf_language_kind language) {
    static kf_program_compiler chosen[KF_COUNT(dialects)];
    kf_program_compiler *best = &chosen[language];
    if (best->language) {
        return best;
    }
    const char *own = language == KF_CXX ? kf_checkout_cxx_compiler() : kf_checkout_compiler();
    const char *const *names = dialects[language].compilers;
    const char *wish = getenv(dialects[language].variable);
    kf_text users = kf_format("%s", wish ? wish : "");
    const char *const candidates[] = {own ? own : "", users.text, names[0], names[1], names[2]};
    for (int i = 0; !best->sanitises && i < KF_COUNT(candidates); i++) {
        kf_program_compiler found = {.language = language};
        kf_text path;
        if (*candidates[i] && kf_find_program(candidates[i], &path) &&
            kf_find_compiler(path.text, &found.compiler)) {
            kf_text symbolizer =
                kf_format("%s/llvm-symbolizer", kf_folder_of(found.compiler.path).text);
            if (kf_exists(symbolizer.text)) {
                setenv("ASAN_SYMBOLIZER_PATH", symbolizer.text, 1);
            }
            found.sanitises = reports_lines(found);
            if (found.sanitises || !best->language) {
                *best = found;
            }
        }
    }
    if (best->language && !best->sanitises && !kf_interrupted()) {
        kf_note(
            "no %s compiler here has working sanitizers, so a read outside an array may go unseen",
            language == KF_C ? "C" : "C++");
    }
    return best->language ? best : NULL;
}
