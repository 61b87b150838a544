#include "compiler.h"

#include "files.h"
#include "places.h"
#include "process.h"
#include "stamp.h"
#include "symbols.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name, *flags;
    const char *clang_flags; // gcc, which an installed keyfit may have to use, has none like these
    const char *link_flags;
    int layouts;
} flavours[] = {
    [KF_TIMED] = {"timed", "-O3", "", "-Wl,-z,defs", KF_LAYOUTS},
    // The worker holds the sanitizers' run-time, so none is linked here. Tracing comparisons would
    // cost 2 to 5 times the speed, and the puzzle's shape is a better guide.
    [KF_SANITISED] = {"sanitised",
                      "-O2 -fno-omit-frame-pointer -fsanitize=address,undefined "
                      "-fno-sanitize-recover=all",
                      "-fsanitize-coverage=inline-8bit-counters,pc-table "
                      "-ftrivial-auto-var-init=pattern",
                      "", 1},
    [KF_COVERED] = {"covered", "-O1",
                    "-fsanitize-coverage=inline-8bit-counters,pc-table -fprofile-instr-generate "
                    "-fcoverage-mapping",
                    "-fprofile-instr-generate", 1},
};

const char *kf_flavour_name(kf_flavour flavour) {
    return flavours[flavour].name;
}

const char *kf_flavour_flags(kf_flavour flavour) {
    return flavours[flavour].flags;
}

const char *kf_compiler(void) {
    static kf_text path;
    const char *const candidates[] = {kf_checkout_compiler(), getenv("CC"), "clang", "cc", "gcc"};
    for (size_t i = 0; i < sizeof candidates / sizeof candidates[0]; i++) {
        if (candidates[i] && kf_find_program(candidates[i], &path)) {
            return path.text;
        }
    }
    kf_die("a C compiler is needed to build a .c file, and none of $CC, clang, cc and gcc is on "
           "PATH");
}

static kf_text ask_compiler(const char *question) {
    kf_argv argv = {0};
    kf_argv_add(&argv, kf_compiler());
    kf_argv_split(&argv, question);
    kf_text answer = kf_first_line(&argv);
    kf_argv_free(&argv);
    return answer;
}

static bool is_clang(void) {
    return strstr(ask_compiler("--version").text, "clang") != NULL;
}

kf_text kf_compiler_version(void) {
    return is_clang() ? kf_format("clang %s", ask_compiler("-dumpversion").text)
                      : kf_format("gcc %s", ask_compiler("-dumpfullversion").text);
}

static bool run_to(kf_argv *argv, const char *output) {
    kf_argv_add(argv, "-o");
    kf_argv_add(argv, output);
    bool succeeded = kf_run(argv, STDERR_FILENO) == 0;
    kf_argv_free(argv);
    return succeeded;
}

static bool compile_object(const kf_build *impl, kf_flavour flavour, const char *stem) {
    kf_argv argv = {0};
    kf_argv_add(&argv, kf_compiler());
    kf_argv_split(&argv, "-std=gnu17 -Wall -Wextra -gdwarf-4 -fPIC -fno-semantic-interposition");
    kf_argv_split(&argv, flavours[flavour].flags);
    kf_argv_split(
        &argv, *flavours[flavour].clang_flags && is_clang() ? flavours[flavour].clang_flags : "");
    kf_argv_split(&argv, kf_isa_of(impl->name).flags);
    kf_argv_add(&argv, kf_format("-DKF_ENTRY=kf_%s", impl->name).text);
    kf_argv_add(&argv, kf_format("-I%s", kf_source_path("puzzle").text).text);
    kf_argv_add(&argv, kf_format("-I%s", kf_source_path("impl").text).text);
    kf_argv_split(&argv, "-MMD -MT object -MF");
    kf_argv_add(&argv, kf_format("%s.d", stem).text);
    kf_argv_add(&argv, "-c");
    kf_argv_add(&argv, impl->source.text);
    return run_to(&argv, kf_format("%s.o", stem).text);
}

static bool link_layout(kf_flavour flavour, const char *stem, int layout, const kf_argv *inputs) {
    kf_argv argv = {0};
    kf_argv_add(&argv, kf_compiler());
    kf_argv_split(&argv, "-shared -Wl,-Bsymbolic");
    kf_argv_split(&argv, flavours[flavour].link_flags);
    if (flavours[flavour].layouts > 1) {
        kf_argv_add(&argv, kf_format("-DKF_PADDING=%d", 16 * layout).text);
        kf_argv_add(&argv, kf_source_path("plugin/padding.S").text);
    }
    kf_argv_extend(&argv, inputs);
    kf_argv_add(&argv, "-lm");
    // Renamed into place, since a running worker may have the old one mapped.
    kf_text fresh = kf_format("%s.new", stem);
    return run_to(&argv, fresh.text) &&
           rename(fresh.text, kf_format("%s-%d.so", stem, layout).text) == 0;
}

// Implementations that it calls, as kf_opens does, are built as it is: by the same compiler, and
// with the same sanitizers.
static bool add_callees(kf_argv *inputs, kf_flavour flavour, const char *stem) {
    kf_builds shipped = kf_builds_in(kf_source_path("impl").text);
    bool built = true;
    for (const kf_build *callee = shipped.items; built && callee < shipped.items + shipped.count;
         callee++) {
        if (kf_object_symbol(inputs->words[0], kf_format("kf_%s", callee->name).text) ==
            KF_SYMBOL_NEEDED) {
            kf_text callee_stem = kf_format("%s.%s", stem, callee->name);
            built = compile_object(callee, flavour, callee_stem.text);
            kf_stamp_inherit(stem, callee_stem.text);
            kf_argv_add(inputs, kf_format("%s.o", callee_stem.text).text);
        }
    }
    free(shipped.items);
    return built;
}

static bool add_library(kf_argv *inputs, const kf_build *impl, const char *stem) {
    static const char *const exported[] = {"kf_opens", "kf_opens_name", "kf_invalid"};
    bool needed = false;
    for (size_t i = 0; i < sizeof exported / sizeof exported[0]; i++) {
        needed |= kf_object_symbol(inputs->words[0], exported[i]) == KF_SYMBOL_NEEDED;
    }
    kf_text library = kf_prefix_path("lib/libkeyfit.a");
    if (needed && !kf_exists(library.text)) {
        char *log = kf_read_file(kf_prefix_path("library.log").text, NULL);
        kf_note("%s needs libkeyfit.a, which did not build\n%s", impl->label, log ? log : "");
        free(log);
        return false;
    }
    if (needed) {
        kf_stamp_depend(stem, library.text);
        kf_argv_add(inputs, library.text);
    }
    return true;
}

static bool link_object(const kf_build *impl, kf_flavour flavour, const char *stem) {
    kf_text object = kf_format("%s.o", stem);
    if (kf_object_symbol(object.text, kf_format("kf_%s", impl->name).text) != KF_SYMBOL_DEFINED) {
        kf_note("%s must define: bool kf_%s(const kf_grid *key, const kf_grid *lock)",
                kf_short_path(impl->source.text).text, impl->name);
        return false;
    }
    kf_argv inputs = {0};
    kf_argv_add(&inputs, object.text);
    bool linked = add_callees(&inputs, flavour, stem) && add_library(&inputs, impl, stem);
    for (int layout = 0; linked && layout < flavours[flavour].layouts; layout++) {
        linked = link_layout(flavour, stem, layout, &inputs);
    }
    kf_argv_free(&inputs);
    return linked;
}

bool kf_compile(const kf_build *impl, kf_flavour flavour, const char *stem) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (!impl->name[0] || impl->name[strspn(impl->name, allowed)]) {
        kf_note("%s: NAME.c defines kf_NAME, so its name may hold only letters, digits and _",
                kf_short_path(impl->source.text).text);
        return false;
    }
    bool built = compile_object(impl, flavour, stem) && link_object(impl, flavour, stem);
    unlink(kf_format("%s.o", stem).text);
    return built;
}
