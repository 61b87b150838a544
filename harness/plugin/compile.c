#include "plugin/compile.h"

#include "base/array.h"
#include "base/files.h"
#include "base/pattern.h"
#include "plugin/adapter/entry.h"
#include "plugin/adapter/source.h"
#include "plugin/places.h"
#include "plugin/revision.h"
#include "plugin/step.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PADDING "harness/plugin/linked/padding.h"

static bool is_profile_flag(const char *flag) {
    return kf_matches("\\A-(f(no-|cs-|auto-)?profile|f?-?(test-)?coverage|fbranch-probabilities)",
                      flag);
}

bool kf_is_macro_flag(const char *flag) {
    return g_str_has_prefix(flag, "-D") || g_str_has_prefix(flag, "-U");
}

bool kf_flag_reaches(const char *flag, kf_flavour flavour) {
    return flavour == KF_TIMED || !is_profile_flag(flag);
}

// With its header or folder of headers, if it names one, as the revision has it.
static char *flag_for(const kf_build *build, const char *flag) {
    static const char *const path_flags[] = {"-I",       "-iquote",    "-isystem", "-idirafter",
                                             "-include", "--include=", "-imacros"};
    for (int i = 0; i < KF_COUNT(path_flags); i++) {
        if (g_str_has_prefix(flag, path_flags[i])) {
            const char *path = kf_path_for(build, flag + strlen(path_flags[i]));
            g_autofree char *here = g_get_current_dir();
            bool is_here = !g_path_is_absolute(path) && g_file_test(path, G_FILE_TEST_EXISTS);
            return is_here ? g_strconcat(path_flags[i], here, "/", path, NULL)
                           : g_strconcat(path_flags[i], path, NULL);
        }
    }
    return g_strdup(flag);
}

// Returns whether any of them is about profiles.
static bool add_users_flags(GStrvBuilder *command, const kf_target *target, bool is_cxx,
                            bool with_macros) {
    bool has_profile = false;
    for (char **flag = target->build->flags; *flag; flag++) {
        bool is_for_other_language =
            g_str_has_prefix(*flag, "-std=") && (strstr(*flag, "++") != NULL) != is_cxx;
        if (kf_flag_reaches(*flag, target->flavour) && !is_for_other_language &&
            (with_macros || !kf_is_macro_flag(*flag))) {
            g_strv_builder_take(command, flag_for(target->build, *flag));
            has_profile |= is_profile_flag(*flag);
        }
    }
    return has_profile;
}

// This process builds nothing else, so the variables themselves can be pointed at the revision.
static void point_variables_at_revision(const kf_build *build) {
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (int i = 0; build->revision && i < KF_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (!value || !*value) {
            continue;
        }
        g_auto(GStrv) folders = g_strsplit(value, ":", -1);
        for (char **folder = folders; *folder; folder++) {
            g_set_str(folder, kf_path_for(build, **folder ? *folder : "."));
        }
        g_autofree char *moved = g_strjoinv(":", folders);
        setenv(variables[i], moved, 1);
    }
}

// `messages` are the compiler's, on a file that did not build.
static void hint_at_instruction_set(const kf_compilation *file, const char *messages) {
    if (!strstr(messages, "target feature") && !strstr(messages, "target specific option")) {
        return;
    }
    if (kf_isa_of("_neon", "").runs) {
        kf_note("a file is built for the baseline CPU. For these intrinsics, add their extension "
                "to the build, as in :-march=armv8.2-a+dotprod");
    } else if (!*file->isa.flags) {
        kf_note("a file is built for the baseline CPU unless its name says otherwise. For these "
                "intrinsics, name it and its function %s_%s; or add :-march=native to the build",
                kf_entry_named_after(file->unit.file) + strlen("kf_"),
                strstr(messages, "avx512") || strstr(messages, "_mm512") ? "avx512" : "avx2");
    } else if (strcmp(file->isa.suffix, "_avx512") == 0) {
        kf_note("a name that ends in _avx512 means x86-64-v4. For VBMI, VBMI2, BITALG, VPOPCNTDQ "
                "and GFNI, add the line #define KF_NEEDS_ICELAKE; for others, add :-march=native "
                "to the build");
    }
}

// A whole cache line more than 16 bytes, so that code which is aligned to 64 still moves.
static const char *padding_macro(int layout) {
    return kf_intern("-DKF_PADDING=%d", (64 + 16) * layout);
}

bool kf_pads_in_the_source(const kf_target *target) {
    const kf_build *build = target->build;
    return target->flavour == KF_TIMED && kf_is_source(build->language) &&
           !build->compiler.is_clang && build->compiler.major >= 14;
}

static GStrv arguments_for(const kf_target *target, const kf_compilation *file) {
    const kf_compiler *compiler = &target->build->compiler;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    kf_add_words(command, kf_dialect_of(&file->unit));
    kf_add_words(command, "-Wall -Wextra -gdwarf-4 -fPIC -fno-semantic-interposition");
    // gcc would have all the plug-ins of a process share the statics of inline functions.
    kf_add_words(command, compiler->is_clang ? "-Qunused-arguments" : "-fno-gnu-unique");
    kf_add_words(command, kf_flags_of_compiler(compiler, target->flavour, true));
    kf_add_words(command, file->isa.flags);
    if (*file->entry) {
        g_strv_builder_take(command, g_strconcat("-DKF_ENTRY=", file->entry, NULL));
    }
    if (kf_pads_in_the_source(target)) {
        g_strv_builder_add_many(command, padding_macro(target->layout), "-include",
                                kf_source_path(PADDING), NULL);
    }
    bool has_profile =
        add_users_flags(command, target, file->unit.language == KF_CXX, file->takes_macros);
    if (has_profile && !compiler->is_clang && compiler->major >= 11) {
        // gcc names a file's profile after its object, whose name changes with each command.
        g_strv_builder_add(command, "-dumpbase");
        g_strv_builder_take(command,
                            g_strconcat(kf_cache_folder(), "/profiles", file->unit.file, NULL));
    }
    // A -march that is too low for a callee would only stop it building. With no flags there is
    // none, and the callee shares the object of its own build.
    kf_add_words(command, file->is_callee && *target->build->flags ? file->isa.extensions : "");
    g_strv_builder_addv(command, (const char **)file->extra);
    g_strv_builder_take(command, g_strconcat("-I", target->headers, NULL));
    g_strv_builder_take(command, g_strconcat("-I", target->impl, NULL));
    g_strv_builder_add(command, "-c");
    kf_add_unit(command, &file->unit);
    return g_strv_builder_end(command);
}

// What the adapter's tries at one file share.
typedef struct {
    const kf_target *target;
    kf_compilation *file;
    const char *object;
    char *preprocessed;
} attempt;

static bool try_to_compile(G_GNUC_UNUSED const kf_unit *unit, void *context, char **output) {
    attempt *one = context;
    g_auto(GStrv) arguments = arguments_for(one->target, one->file);
    kf_product object = kf_run_step(&(kf_step){&one->target->build->compiler, arguments,
                                               .name = "object.o", .has_headers = true});
    one->object = object.file;
    *output = g_strdup(object.text);
    return object.file;
}

// The result is large, and its key would cost as much as it does, so it is not cached.
static bool try_to_preprocess(G_GNUC_UNUSED const kf_unit *unit, void *context, char **output) {
    attempt *one = context;
    g_auto(GStrv) arguments = arguments_for(one->target, one->file);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, one->target->build->compiler.path, "-w", "-E", "-P", NULL);
    g_strv_builder_addv(command, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(command);
    g_autofd int code = kf_memory_file();
    g_autofd int messages = kf_memory_file();
    int status =
        kf_run(&(kf_launch){argv, messages, .files = {{code, STDOUT_FILENO}}, .file_count = 1});
    *output = kf_memory_file_text(messages);
    one->preprocessed = status == 0 ? kf_read_source(kf_memory_file_path(code)) : NULL;
    return status == 0;
}

static bool adapt(attempt *one, kf_compile_fn *try) {
    const kf_build *build = one->target->build;
    kf_unit *unit = &one->file->unit;
    point_variables_at_revision(build);
    g_autofree char *output = NULL;
    bool built = kf_adapt_unit(unit, try, one, &output);
    fputs(output, stderr);
    if (built) {
        return true;
    }
    fputs(kf_tell_of_missing_headers(unit), stderr);
    hint_at_instruction_set(one->file, output);
    if (kf_blames_entry(unit, output)) {
        g_autofree char *text = kf_read_source(unit->file);
        kf_note("%s has no solution that can be called as %s. Its functions: %s",
                kf_short_path(build->source), kf_signature_of_solution(unit->language),
                kf_functions_in(text));
    }
    if (one->file->is_callee) {
        kf_note("%s calls %s, which is built with the same compiler and flags", build->label,
                kf_short_path(unit->file));
    }
    return false;
}

char *kf_preprocess(const kf_target *target, kf_compilation *file) {
    attempt one = {.target = target, .file = file};
    return adapt(&one, try_to_preprocess) ? one.preprocessed : NULL;
}

const char *kf_compile(const kf_target *target, kf_compilation *file) {
    attempt one = {.target = target, .file = file};
    return adapt(&one, try_to_compile) ? one.object : NULL;
}

const char *kf_compile_padding(const kf_target *target) {
    GStrv arguments =
        KF_WORDS(padding_macro(target->layout), "-x", "c", "-c", kf_source_path(PADDING));
    kf_product object =
        kf_run_step(&(kf_step){&target->build->compiler, arguments, .name = "padding.o"});
    fputs(object.text, stderr);
    return object.file;
}

const char *kf_compile_counting(const kf_compiler *compiler) {
    enum { FIRST_WITH_BRANCHES = 12 };
    if (!compiler->is_clang || compiler->major < FIRST_WITH_BRANCHES) {
        return NULL;
    }
    GStrv compile = KF_WORDS("-fPIC", "-c", kf_source_path("harness/plugin/linked/profile.c"));
    const char *object = kf_run_step(&(kf_step){compiler, compile, .name = "profile.o"}).file;
    GStrv link = KF_WORDS("-shared", "-Wl,-z,defs", KF_COUNT_BRANCHES, object);
    bool has_run_time =
        object && kf_run_step(&(kf_step){compiler, link, .name = "profile.so"}).file;
    return has_run_time ? object : NULL;
}
