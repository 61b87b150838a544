#include "plugin/compiler.h"

#include "base/array.h"
#include "base/pattern.h"
#include "impl/dispatch/cpu.h"
#include "plugin/cache.h"
#include "plugin/fetch.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Tracing comparisons would cost 2 to 5 times the speed, and the puzzle's shape is a better guide.
#define COUNTERS "-fsanitize-coverage=inline-8bit-counters,pc-table"
#define AVX2_EXTENSIONS "-mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt -mfma -mmovbe"
#define AVX512_EXTENSIONS AVX2_EXTENSIONS " -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl"
#define ICELAKE_ADDS " -mavx512vbmi -mavx512vbmi2 -mavx512bitalg -mavx512vpopcntdq -mgfni"

#define LIST_MACROS "-dM -E /dev/null"
#define HEADERS_DIGEST "KEYFIT_HEADERS_DIGEST"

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
    } known[] = {{".c", KF_C},      {".cc", KF_CXX},          {".cpp", KF_CXX}, {".cxx", KF_CXX},
                 {".c++", KF_CXX},  {".C", KF_CXX},           {".CPP", KF_CXX}, {".o", KF_OBJECT},
                 {".a", KF_OBJECT}, {".so", KF_SHARED_OBJECT}};
    for (int i = 0; i < KF_COUNT(known); i++) {
        if (g_str_has_suffix(path, known[i].ending)) {
            return known[i].language;
        }
    }
    return strstr(basename(path), ".so.") ? KF_SHARED_OBJECT : KF_NO_LANGUAGE;
}

kf_isa kf_isa_of(const char *name, const char *source) {
    static int level = -1; // asking is slow in a virtual machine
    if (level < 0) {
        level = kf_x86_level();
    }
    if (kf_matches("^[^/\n]*#[ \t]*define[ \t]+KF_NEEDS_ICELAKE\\b", source)) {
        return (kf_isa){.suffix = "",
                        .title = "the AVX-512 of Ice Lake and Zen 4",
                        .flags = "-march=x86-64-v4" ICELAKE_ADDS,
                        .extensions = AVX512_EXTENSIONS ICELAKE_ADDS,
                        .builds = level > 0,
                        .runs = kf_cpu_has_icelake()};
    }
    const kf_isa sets[] = {
        {"_avx2", "AVX2", "-march=x86-64-v3", AVX2_EXTENSIONS, .builds = level > 0,
         .runs = level >= 3},
        {"_avx512", "AVX-512", "-march=x86-64-v4", AVX512_EXTENSIONS, .builds = level > 0,
         .runs = level >= 4},
        {"_neon", "NEON", "-march=armv8-a", "", .builds = kf_cpu_has_neon(),
         .runs = kf_cpu_has_neon()},
    };
    for (int i = 0; i < KF_COUNT(sets); i++) {
        if (g_str_has_suffix(name, sets[i].suffix)) {
            return sets[i];
        }
    }
    return (kf_isa){"", "", "", "", .builds = true, .runs = true};
}

static void key_cpu(GChecksum *key) {
    g_autofree char *cpuinfo = NULL;
    if (g_file_get_contents("/proc/cpuinfo", &cpuinfo, NULL, NULL)) {
        const char *features = kf_first_group("^flags(.*)", cpuinfo);
        kf_key_text(key, features);
    }
}

bool kf_has_digest_of_headers(void) {
    return getenv(HEADERS_DIGEST);
}

GChecksum *kf_key_of_command(const kf_compiler *compiler, GStrv arguments) {
    static const char *const variables[] = {
        "CPATH",         "C_INCLUDE_PATH",  "CPLUS_INCLUDE_PATH",   "LIBRARY_PATH",
        "COMPILER_PATH", "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "LD_RUN_PATH",
        HEADERS_DIGEST};
    GChecksum *key = kf_new_key();
    kf_key_text(key, compiler->path);
    kf_key_text(key, compiler->identity);
    for (char **argument = arguments; *argument; argument++) {
        kf_key_text(key, *argument);
        if (g_str_has_suffix(*argument, "=native")) {
            key_cpu(key);
        }
    }
    for (int i = 0; i < KF_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        kf_key_text(key, value ? value : "");
    }
    return key;
}

// The compiler, some flags of ours, the user's, and more of ours.
static GStrv command_of(const kf_compiler *compiler, const char *before, GStrv flags,
                        const char *after) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, compiler->path);
    kf_add_words(command, before);
    g_strv_builder_addv(command, (const char **)flags);
    kf_add_words(command, after);
    return g_strv_builder_end(command);
}

// The macros that the compiler defines under these flags, interned; empty if it fails.
static const char *macros_of(const kf_compiler *compiler, GStrv flags) {
    g_auto(GStrv) argv = command_of(compiler, "", flags, LIST_MACROS);
    const char *stamp = NULL;
    if (kf_has_digest_of_headers()) {
        g_autoptr(GChecksum) key = kf_key_of_command(compiler, argv);
        stamp = kf_stamp_path(key);
    }
    kf_product macros = {0};
    if (stamp && kf_read_stamp(stamp, &macros)) {
        return macros.text;
    }
    g_autofree char *said = NULL;
    if (kf_run_capturing(argv, &said) != 0) {
        return "";
    }
    macros.text = g_intern_string(said);
    if (stamp) {
        kf_write_stamp(stamp, macros);
    }
    return macros.text;
}

// -1 if it is not defined.
static int value_of(const char *macros, const char *name) {
    g_autofree char *line = g_strdup_printf("#define %s ", name);
    const char *at = strstr(macros, line);
    return at ? (int)strtol(at + strlen(line), NULL, 10) : -1;
}

static kf_compiler identify(const char *path) {
    static const char *const gcc_parts[] = {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"};
    static const char *const clang_parts[] = {"__clang_major__", "__clang_minor__",
                                              "__clang_patchlevel__"};
    struct stat program = {0};
    stat(path, &program);
    const char *file = kf_intern("%ld bytes, %ld.%ld", program.st_size, program.st_mtim.tv_sec,
                                 program.st_mtim.tv_nsec);
    kf_compiler compiler = {.path = g_intern_string(path), .identity = file};
    const char *macros = macros_of(&compiler, KF_WORDS("-v", "-x", "c"));
    compiler.is_clang = value_of(macros, "__clang__") > 0;
    const char *const *parts = compiler.is_clang ? clang_parts : gcc_parts;
    compiler.major = value_of(macros, parts[0]);
    snprintf(compiler.version, sizeof compiler.version, "%s %d.%d.%d",
             compiler.is_clang ? "clang" : "gcc", compiler.major, value_of(macros, parts[1]),
             value_of(macros, parts[2]));

    // A line such as "gcc version 12.2.0 (Debian 12.2.0-14)" tells apart two releases of a version.
    const char *release = kf_first_group(" version (.*)", macros);
    compiler.identity = kf_intern("%s, %s, %s", compiler.version, release, file);
    return compiler;
}

bool kf_find_compiler(const char *name, kf_compiler *compiler) {
    static kf_compiler latest; // a long list of builds names one compiler again and again
    g_autofree char *path = g_find_program_in_path(name);
    if (!path && (g_str_equal(name, "gcc") || g_str_equal(name, "g++"))) {
        path = g_strdup(kf_fetch("gcc", name));
    }
    if (!path) {
        return false;
    }
    if (g_strcmp0(latest.path, path) != 0) {
        latest = identify(path);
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
static void refuse_what_the_cpu_lacks(const kf_compiler *compiler, const char *macros,
                                      const char *flags) {
    const char *native = macros_of(compiler, KF_WORDS("-x", "c", "-march=native"));
    static const char *const extensions[] = {"AVX", "SSE",  "SSSE",  "FMA",   "XOP", "TBM",
                                             "BMI", "GFNI", "LZCNT", "MOVBE", "APX"};
    for (int i = 0; *native && i < KF_COUNT(extensions); i++) {
        g_autofree char *start = g_strconcat("#define __", extensions[i], NULL);
        for (const char *at = strstr(macros, start); at; at = strstr(at + 1, start)) {
            const char *macro = kf_first_group("#define (\\S+)", at);
            if (value_of(native, macro) < 0 && !strstr(macro, "_MATH_")) {
                kf_die("cannot run code built with %s: this CPU lacks %s", flags,
                       kf_first_group("__(.*?)(__)?$", macro));
            }
        }
    }
}

// Some flags serve only the compilation, and some only the link. clang takes others, such as gcc's
// --param, and uses them for neither.
static void refuse_unused_flags(const kf_compiler *compiler, GStrv flags, const char *language) {
    g_autofree char *rest =
        g_strconcat(language, " -### -Wunused-command-line-argument -shared /dev/null", NULL);
    g_auto(GStrv) argv = command_of(compiler, "", flags, rest);
    g_autofree char *said = NULL;
    kf_run_capturing(argv, &said);
    const char *unused = kf_first_group("argument unused during compilation: ('.*')", said);
    if (*unused) {
        kf_die("%s would ignore the flag %s", compiler->version, unused);
    }
}

void kf_vet_flags(const kf_compiler *compiler, GStrv flags, kf_language_kind language) {
    // clang would only warn of a flag of gcc's that it ignores, and the two sides would then tie.
    static const char strictly[] = " -Qunused-arguments -Werror=unknown-warning-option "
                                   "-Werror=ignored-optimization-argument";
    const char *as_language = language == KF_CXX ? "-x c++" : "-x c";
    g_autofree char *ours = g_strconcat(as_language, compiler->is_clang ? strictly : "", NULL);
    g_auto(GStrv) argv = command_of(compiler, ours, flags, LIST_MACROS);
    g_autoptr(GChecksum) key = kf_key_of_command(compiler, argv);
    key_cpu(key);
    const char *passed = kf_stamp_path(key);
    kf_product nothing = {.text = ""};
    if (kf_read_stamp(passed, &nothing)) {
        return;
    }
    g_autofree char *listed = g_strjoinv(" ", flags);
    g_autofree char *said = NULL;
    if (kf_run_capturing(argv, &said) != 0) {
        said[strcspn(said, "#")] = '\0'; // the macros follow its complaint
        kf_die("%s does not accept the flags %s\n%s", compiler->version, listed, g_strchomp(said));
    }
    bool only_macros = kf_matches("\\A(-[DU]\\S+( |\\Z))+\\Z", listed);
    if (compiler->is_clang && !only_macros) {
        refuse_unused_flags(compiler, flags, as_language);
    }
    if (g_str_has_prefix(listed, "-m") || strstr(listed, " -m")) {
        refuse_what_the_cpu_lacks(compiler, said, listed);
    }
    kf_write_stamp(passed, nothing);
}
