#include "plugin/compiler.h"

#include "base/array.h"
#include "base/files.h"
#include "base/spawn.h"
#include "impl/dispatch/cpu.h"
#include "plugin/fetch.h"
#include "plugin/places.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

// Tracing comparisons would cost 2 to 5 times the speed, and the puzzle's shape is a better guide.
#define COUNTERS "-fsanitize-coverage=inline-8bit-counters,pc-table"
#define AVX2_EXTENSIONS "-mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt -mfma -mmovbe"
#define AVX512_EXTENSIONS AVX2_EXTENSIONS " -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl"
#define ICELAKE_ADDS " -mavx512vbmi -mavx512vbmi2 -mavx512bitalg -mavx512vpopcntdq -mgfni"

static const struct {
    const char *name, *flags;
} flavours[] = {
    [KF_TIMED] = {"timed", "-O3"},
    [KF_SANITISED] = {"sanitised", "-O2 -fno-omit-frame-pointer -fsanitize=address,undefined "
                                   "-fno-sanitize-recover=all"},
};

const char *kf_flavour_name(kf_flavour flavour) {
    return flavours[flavour].name;
}

const char *kf_flavour_flags(kf_flavour flavour) {
    return flavours[flavour].flags;
}

const char *kf_flags_of_compiler(const kf_compiler *compiler, kf_flavour flavour, bool for_fuzzer) {
    g_autoptr(GString) flags = g_string_new(flavours[flavour].flags);
    if (flavour == KF_SANITISED && compiler->major >= (compiler->is_clang ? 8 : 12)) {
        g_string_append(flags, " -ftrivial-auto-var-init=pattern");
    }
    if (flavour == KF_SANITISED && for_fuzzer) {
        // Each edit waits for this compilation, and these two take a fifth off it.
        g_string_append(flags, " -g1 -fno-unroll-loops");
        // The worker has clang's run-time, whose check of virtual calls differs from gcc's.
        g_string_append(flags, compiler->is_clang ? " " COUNTERS : " -fno-sanitize=vptr");
    }
    return g_intern_string(flags->str);
}

kf_language_kind kf_language_of(const char *path) {
    static const struct {
        const char *ending;
        kf_language_kind language;
    } known[] = {{".c", KF_C},      {".cc", KF_CXX},   {".cpp", KF_CXX},
                 {".cxx", KF_CXX},  {".c++", KF_CXX},  {".C", KF_CXX},
                 {".o", KF_OBJECT}, {".a", KF_OBJECT}, {".so", KF_SHARED_OBJECT}};
    for (int i = 0; i < KF_COUNT(known); i++) {
        if (kf_ends_with(path, known[i].ending)) {
            return known[i].language;
        }
    }
    return strstr(kf_base_name(path), ".so.") ? KF_SHARED_OBJECT : KF_NO_LANGUAGE;
}

static bool asks_for_icelake(const char *source) {
    regex_t line;
    regcomp(&line, "^[^/]*#[ \t]*define[ \t]+KF_NEEDS_ICELAKE\\b", REG_EXTENDED | REG_NEWLINE);
    bool asks = regexec(&line, source, 0, NULL, 0) == 0;
    regfree(&line);
    return asks;
}

kf_isa kf_isa_of(const char *name, const char *source) {
    static int level = -1; // asking is slow in a virtual machine
    if (level < 0) {
        level = kf_x86_level();
    }
    if (asks_for_icelake(source)) {
        return (kf_isa){"",
                        "the AVX-512 of Ice Lake and Zen 4",
                        "-march=x86-64-v4" ICELAKE_ADDS,
                        AVX512_EXTENSIONS ICELAKE_ADDS,
                        level > 0,
                        kf_cpu_has_icelake()};
    }
    const kf_isa sets[] = {
        {"_avx2", "AVX2", "-march=x86-64-v3", AVX2_EXTENSIONS, level > 0, level >= 3},
        {"_avx512", "AVX-512", "-march=x86-64-v4", AVX512_EXTENSIONS, level > 0, level >= 4},
        {"_neon", "NEON", "-march=armv8-a", "", kf_cpu_has_neon(), kf_cpu_has_neon()},
    };
    for (int i = 0; i < KF_COUNT(sets); i++) {
        if (kf_ends_with(name, sets[i].suffix)) {
            return sets[i];
        }
    }
    return (kf_isa){"", "", "", "", true, true};
}

// Has the compiler list the macros that it defines under these flags, which are freed. `said` gets
// all that it prints, to be freed.
static bool list_macros(const char *compiler, kf_argv flags, char **said) {
    g_auto(kf_argv) argv = {0};
    kf_argv_add(&argv, compiler);
    kf_argv_extend(&argv, &flags);
    kf_argv_split(&argv, "-dM -E /dev/null");
    kf_argv_free(&flags);
    return kf_run_capturing(argv.words, said) == 0;
}

// To be freed; NULL if the compiler fails.
static char *macros_with(const char *compiler, const char *flags) {
    kf_argv argv = {0};
    kf_argv_split(&argv, flags);
    char *said = NULL;
    if (!list_macros(compiler, argv, &said)) {
        free(said);
        return NULL;
    }
    return said;
}

static int value_of(const char *macros, const char *name) {
    kf_text line = kf_format("#define %s ", name);
    const char *at = macros ? strstr(macros, line.text) : NULL;
    return at ? (int)strtol(at + strlen(line.text), NULL, 10) : -1;
}

// Under -v it gives a line such as "gcc version 12.2.0 (Debian 12.2.0-14)".
static void identify(kf_compiler *compiler) {
    static const char *const parts[2][3] = {
        {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"},
        {"__clang_major__", "__clang_minor__", "__clang_patchlevel__"}};
    g_autofree char *macros = macros_with(compiler->path, "-v -x c");
    compiler->is_clang = value_of(macros, "__clang__") > 0;
    const char *const *part = parts[compiler->is_clang];
    compiler->major = value_of(macros, part[0]);
    snprintf(compiler->version, sizeof compiler->version, "%s %d.%d.%d",
             compiler->is_clang ? "clang" : "gcc", compiler->major, value_of(macros, part[1]),
             value_of(macros, part[2]));
    const char *report = macros ? strstr(macros, " version ") : NULL;
    if (report) {
        snprintf(compiler->report, sizeof compiler->report, "%.*s", (int)strcspn(report, "\n"),
                 report);
    }
}

bool kf_find_compiler(const char *name, kf_compiler *compiler) {
    static kf_compiler latest; // a long list of builds names one compiler again and again
    bool is_gcc = strcmp(name, "gcc") == 0 || strcmp(name, "g++") == 0;
    kf_text path;
    if (!kf_find_program(name, &path) && !(is_gcc && kf_old_found(kf_fetch("gcc", name), &path))) {
        return false;
    }
    path = kf_absolute_path(path.text);
    if (g_strcmp0(latest.path, path.text) != 0) {
        latest = (kf_compiler){.path = g_intern_string(path.text)};
        identify(&latest);
    }
    *compiler = latest;
    return compiler->major > 0;
}

const kf_compiler *kf_default_compiler(void) {
    static kf_compiler compiler;
    const char *const candidates[] = {kf_checkout_compiler(), getenv("CC"), "clang", "cc", "gcc"};
    for (int i = 0; compiler.major <= 0; i++) {
        if (i == KF_COUNT(candidates)) {
            kf_die("a C compiler is needed to build a .c file, and none of $CC, clang, cc and gcc "
                   "is on PATH and works");
        }
        if (candidates[i]) {
            kf_find_compiler(candidates[i], &compiler);
        }
    }
    return &compiler;
}

// Only extensions whose instructions a compiler uses of its own accord count. Arm's are left to
// fail when they run: there -march=native leaves out many that the CPU has.
static void refuse_what_the_cpu_lacks(const char *asked, const char *native, const char *flags) {
    static const char *const extensions[] = {"AVX", "SSE",  "SSSE",  "FMA",   "XOP", "TBM",
                                             "BMI", "GFNI", "LZCNT", "MOVBE", "APX"};
    for (int i = 0; native && i < KF_COUNT(extensions); i++) {
        kf_text start = kf_format("#define __%s", extensions[i]);
        for (const char *at = strstr(asked, start.text); at; at = strstr(at + 1, start.text)) {
            const char *name = at + strlen("#define ");
            kf_text macro = kf_format("%.*s", (int)strcspn(name, " \n"), name);
            if (value_of(native, macro.text) < 0 && !strstr(macro.text, "_MATH_")) {
                kf_die("cannot run code built with%s: this CPU lacks %.*s", flags,
                       (int)strlen(macro.text) - (kf_ends_with(macro.text, "__") ? 4 : 2),
                       macro.text + 2);
            }
        }
    }
}

// Some flags serve only the compilation, and some only the link. clang takes others, such as gcc's
// --param, and uses them for neither.
static void refuse_unused_flags(const kf_compiler *compiler, const kf_argv *flags,
                                kf_language_kind language) {
    kf_argv argv = {0};
    kf_argv_add(&argv, compiler->path);
    kf_argv_extend(&argv, flags);
    kf_argv_split(&argv, language == KF_CXX ? "-x c++" : "-x c");
    kf_argv_split(&argv, "-### -Wunused-command-line-argument -shared /dev/null");
    char *messages = NULL;
    kf_run_capturing(argv.words, &messages);
    const char *unused = strstr(messages, "argument unused during compilation: ");
    if (unused) {
        unused = strchr(unused, '\'');
        kf_die("%s would ignore the flag %.*s", compiler->version, (int)strcspn(unused, "[\n") - 1,
               unused);
    }
    free(messages);
    kf_argv_free(&argv);
}

void kf_vet_flags(const kf_compiler *compiler, const kf_argv *flags, kf_language_kind language) {
    kf_argv argv = {0};
    kf_argv_split(&argv, language == KF_CXX ? "-x c++" : "-x c");
    // clang would only warn of a flag of gcc's that it ignores, and the two sides would then tie.
    kf_argv_split(&argv, compiler->is_clang ? "-Qunused-arguments -Werror=unknown-warning-option "
                                              "-Werror=ignored-optimization-argument"
                                            : "");
    kf_argv_extend(&argv, flags);
    kf_text listed = {0};
    for (int i = 0; i < flags->count; i++) {
        kf_append(&listed, " %s", flags->words[i]);
    }
    g_autofree char *said = NULL;
    if (!list_macros(compiler->path, argv, &said)) {
        kf_die("%s does not accept the flags%s\n%s", compiler->version, listed.text,
               g_strchomp(g_strndup(said, strcspn(said, "#"))));
    }
    if (compiler->is_clang) {
        refuse_unused_flags(compiler, flags, language);
    }
    if (strstr(listed.text, " -m")) {
        g_autofree char *native = macros_with(compiler->path, "-x c -march=native");
        refuse_what_the_cpu_lacks(said, native, listed.text);
    }
}
