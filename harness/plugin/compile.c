#include "plugin/compile.h"

#include "base/array.h"
#include "base/files.h"
#include "base/spawn.h"
#include "plugin/cache.h"
#include "plugin/places.h"
#include "plugin/revision.h"

#include <stdlib.h>
#include <string.h>

#define PADDING "harness/plugin/linked/padding.h"

static bool is_profile_flag(const char *flag) {
    return g_regex_match_simple(
        "^-(f(no-|cs-|auto-)?profile|f?-?(test-)?coverage|fbranch-probabilities)", flag, 0, 0);
}

bool kf_is_macro_flag(const char *flag) {
    return g_str_has_prefix(flag, "-D") || g_str_has_prefix(flag, "-U");
}

bool kf_flag_reaches(const char *flag, kf_flavour flavour) {
    return flavour == KF_TIMED || !is_profile_flag(flag);
}

// With its header or folder of headers, if it names one, as the revision has it.
static kf_text flag_for(const kf_build *build, const char *flag) {
    static const char *const path_flags[] = {"-I",       "-iquote",    "-isystem", "-idirafter",
                                             "-include", "--include=", "-imacros"};
    for (int i = 0; i < KF_COUNT(path_flags); i++) {
        if (g_str_has_prefix(flag, path_flags[i])) {
            const char *path = kf_path_for(build, flag + strlen(path_flags[i]));
            path = kf_exists(path) ? g_intern_string(kf_absolute_path(path).text) : path;
            return kf_format("%s%s", path_flags[i], path);
        }
    }
    return kf_format("%s", flag);
}

// gcc names a file's profile after its object, whose name changes from one command to the next.
static void name_the_profile(kf_argv *argv, const char *source) {
    kf_argv_add(argv, "-dumpbase");
    kf_argv_add(argv, kf_format("%s/profiles%s", kf_cache_folder(), source).text);
}

static void add_users_flags(kf_argv *argv, const kf_target *target, kf_unit unit) {
    const kf_build *build = target->build;
    bool is_cxx = kf_language_of(unit.source) == KF_CXX;
    bool has_profile = false;
    for (int i = 0; i < build->flags.count; i++) {
        const char *flag = build->flags.words[i];
        bool is_for_other_language =
            g_str_has_prefix(flag, "-std=") && (strstr(flag, "++") != NULL) != is_cxx;
        if (kf_flag_reaches(flag, target->flavour) && !is_for_other_language &&
            (unit.takes_macros || !kf_is_macro_flag(flag))) {
            kf_argv_add(argv, flag_for(build, flag).text);
            has_profile |= is_profile_flag(flag);
        }
    }
    if (has_profile && !build->compiler.is_clang && build->compiler.major >= 11) {
        name_the_profile(argv, unit.source);
    }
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
        g_autoptr(GString) moved = g_string_new("");
        for (char **folder = folders; *folder; folder++) {
            g_string_append_printf(moved, "%s%s", folder == folders ? "" : ":",
                                   kf_path_for(build, **folder ? *folder : "."));
        }
        setenv(variables[i], moved->str, 1);
    }
}

// `messages` are the compiler's, on a file that did not build.
static void hint_at_instruction_set(const char *name, kf_isa isa, const char *messages) {
    if (!strstr(messages, "target feature") && !strstr(messages, "target specific option")) {
        return;
    }
    if (kf_isa_of("_neon", "").runs) {
        kf_note("a file is built for the baseline CPU. For these intrinsics, add their extension "
                "to the build, as in :-march=armv8.2-a+dotprod");
    } else if (!*isa.flags) {
        kf_note("a file is built for the baseline CPU unless its name says otherwise. For these "
                "intrinsics, name it and its function %s_%s; or add :-march=native to the build",
                name, strstr(messages, "avx512") || strstr(messages, "_mm512") ? "avx512" : "avx2");
    } else if (strcmp(isa.suffix, "_avx512") == 0) {
        kf_note("a name that ends in _avx512 means x86-64-v4. For VBMI, VBMI2, BITALG, VPOPCNTDQ "
                "and GFNI, add the line #define KF_NEEDS_ICELAKE; for others, add :-march=native "
                "to the build");
    }
}

// A whole cache line more than 16 bytes, so that code which is aligned to 64 still moves.
static void add_padding_macro(kf_argv *argv, int layout) {
    kf_argv_add(argv, kf_format("-DKF_PADDING=%d", (64 + 16) * layout).text);
}

bool kf_pads_in_the_source(const kf_target *target) {
    const kf_build *build = target->build;
    return target->flavour == KF_TIMED && kf_is_source(build->language) &&
           !build->compiler.is_clang && build->compiler.major >= 14;
}

bool kf_compile(const kf_target *target, kf_unit unit, kf_text *object) {
    const kf_build *build = target->build;
    g_autofree char *text = kf_read_file(unit.source, NULL);
    kf_isa isa = kf_isa_of(unit.name, text ? text : "");
    kf_step step = {&build->compiler, .name = "object.o", .compiles = true};
    kf_argv *argv = &step.arguments;
    kf_argv_split(argv, kf_language_of(unit.source) == KF_CXX ? "-x c++ -std=gnu++20"
                                                              : "-x c -std=gnu17");
    kf_argv_split(argv, "-Wall -Wextra -gdwarf-4 -fPIC -fno-semantic-interposition");
    // gcc would have all the plug-ins of a process share the statics of inline functions.
    kf_argv_add(argv, build->compiler.is_clang ? "-Qunused-arguments" : "-fno-gnu-unique");
    kf_argv_split(argv, kf_flags_of_compiler(&build->compiler, target->flavour, true));
    kf_argv_split(argv, isa.flags);
    kf_argv_split(argv, *unit.name ? kf_format("-DKF_ENTRY=kf_%s", unit.name).text : "");
    if (kf_pads_in_the_source(target)) {
        add_padding_macro(argv, target->layout);
        kf_argv_add(argv, "-include");
        kf_argv_add(argv, kf_source_path(PADDING));
    }
    add_users_flags(argv, target, unit);
    // A -march that is too low for a callee would only stop it building.
    kf_argv_split(argv, unit.is_callee ? isa.extensions : "");
    kf_argv_extend(argv, unit.extra);
    kf_argv_add(argv, kf_format("-I%s", target->headers.text).text);
    kf_argv_add(argv, kf_format("-I%s", target->impl.text).text);
    kf_argv_add(argv, "-c");
    kf_argv_add(argv, unit.source);
    point_variables_at_revision(build);

    g_autofree char *messages = NULL;
    bool compiled = kf_run_cached(step, object, &messages);
    fputs(messages, stderr);
    if (!compiled) {
        hint_at_instruction_set(unit.name, isa, messages);
    }
    if (!compiled && unit.is_callee) {
        kf_note("%s calls %s, which is built with the same compiler and flags", build->label,
                kf_short_path(unit.source));
    }
    return compiled;
}

bool kf_compile_padding(const kf_target *target, kf_text *object) {
    kf_step step = {&target->build->compiler, .name = "padding.o"};
    add_padding_macro(&step.arguments, target->layout);
    kf_argv_split(&step.arguments, "-x c -c");
    kf_argv_add(&step.arguments, kf_source_path(PADDING));
    g_autofree char *messages = NULL;
    bool compiled = kf_run_cached(step, object, &messages);
    fputs(messages, stderr);
    return compiled;
}
