#include "plugin/link.h"

#include "base/files.h"
#include "base/spawn.h"
#include "plugin/cache.h"
#include "plugin/catalog.h"
#include "plugin/compile.h"
#include "plugin/compiled.h"
#include "plugin/counting.h"
#include "plugin/fetch.h"
#include "plugin/places.h"
#include "plugin/revision.h"
#include "plugin/symbols.h"

#include <stdlib.h>
#include <string.h>

// Where a build has macros, kf_opens must not call the files that were compiled with them. It gets
// copies, whose entry points have this ending.
#define FOR_OPENS "_for_opens"

typedef struct {
    kf_target target;
    kf_argv counting, counting_link; // flags
    kf_argv objects;
    kf_argv entries;      // the symbols for whose sake they were compiled
    kf_argv renamings;    // flags, for kf_opens and what it calls
    bool is_within_opens; // the build's own callees are all there, and kf_opens has joined them
    bool has_cxx, has_own_new;
    char *messages; // of the latest link
} linking;

static kf_text own_path(const kf_build *build, const char *relative) {
    return kf_format("%s", kf_path_for(build, kf_source_path(relative)));
}

// A revision of keyfit itself has files of its own, wherever they lay then.
static kf_text own_file(const kf_build *build, const char *ending, const char *today) {
    kf_text path;
    return kf_find_in_revision(build, ending, &path) ? path : own_path(build, today);
}

static kf_target target_of(const kf_build *build, kf_flavour flavour) {
    kf_target target = {build, flavour, .impl = own_path(build, "impl")};
    target.headers = kf_folder_of(own_file(build, "keyfit.h", "include/keyfit.h").text);
    kf_text opens;
    if (kf_find_in_revision(build, "dispatch/opens.c", &opens)) {
        target.impl = kf_folder_of(kf_folder_of(opens.text).text);
    }
    return target;
}

// GNU ld needs a plug-in to read clang's bitcode, which conda-forge's lacks.
static void use_lld(kf_argv *argv) {
    kf_text lld;
    if (kf_old_found(kf_fetch("lld", "ld.lld"), &lld) || kf_find_program("ld.lld", &lld)) {
        kf_argv_add(argv, "-fuse-ld=lld");
        kf_argv_add(argv, kf_format("--ld-path=%s", lld.text).text);
    }
}

// The C++ library must allocate as the build does. With an operator new of its own, the build gets
// a hidden copy of that library, and its worker goes on with the usual one. An object file may be
// in C++ though no C++ compiler is here.
static void add_cxx_library(kf_argv *argv, const linking *l) {
    if (l->has_own_new) {
        kf_argv_split(argv,
                      "-Wl,-Bstatic -lstdc++ -Wl,-Bdynamic -Xlinker --version-script -Xlinker");
        kf_argv_add(argv, kf_source_path("harness/plugin/linked/exports.map"));
    } else if (l->has_cxx) {
        kf_argv_add(argv, "-lstdc++");
    } else if (l->target.build->language == KF_OBJECT) {
        kf_argv_split(argv, "-Wl,--as-needed -l:libstdc++.so.6");
    }
}

// Symbols may be left undefined. A sanitised plug-in finds the sanitizers' run-time in its worker,
// and another compiler's object may need a newer C library than the toolchain links against.
static bool link_objects(linking *l, kf_text *plugin) {
    const kf_build *build = l->target.build;
    kf_flavour flavour = l->target.flavour;
    kf_text padding;
    if (!kf_compile_padding(&l->target, &padding)) {
        return false;
    }
    kf_text name = kf_format("%s.%s.so", build->name, kf_flavour_name(flavour));
    kf_step step = {&build->compiler, .name = name.text};
    kf_argv *argv = &step.arguments;
    kf_argv_split(argv, kf_format("-shared -Wl,-Bsymbolic -Wl,-u,kf_%s", build->name).text);
    kf_argv_split(argv, build->compiler.is_clang ? "-Qunused-arguments" : "");
    kf_argv_split(argv, flavour == KF_TIMED ? kf_flavour_flags(flavour) : "");
    if (flavour == KF_TIMED && kf_is_source(build->language)) {
        kf_argv_add(argv, "-Wl,-z,defs,--warn-unresolved-symbols"); // it names the line
    }
    kf_argv_add(argv, padding.text);
    kf_argv_extend(argv, &l->objects);
    kf_argv_extend(argv, &l->counting_link);
    for (int i = 0; i < build->flags.count; i++) {
        const char *flag = build->flags.words[i];
        step.always |= g_str_has_prefix(flag, "-l") || g_str_has_prefix(flag, "-Wl,");
        if (kf_flag_reaches(flag, flavour)) {
            kf_argv_add(argv, flag);
        }
        if (build->compiler.is_clang && g_str_has_prefix(flag, "-flto")) {
            use_lld(argv);
        }
    }
    add_cxx_library(argv, l);
    kf_argv_split(argv, "-Wl,--as-needed -lm -ldl -lpthread");
    g_clear_pointer(&l->messages, g_free);
    return kf_run_cached(step, plugin, &l->messages);
}

// `symbol` is the one that is wanted of it.
static bool add_source(linking *l, const char *source, const char *name, const char *symbol) {
    bool is_callee = l->objects.count > 0;
    kf_unit unit = {source, name, is_callee, .takes_macros = !l->is_within_opens,
                    .extra = is_callee ? &l->renamings : &l->counting};
    kf_text object = {0};
    bool compiled = kf_compile(&l->target, unit, &object);
    kf_argv_add(&l->entries, symbol);
    kf_argv_add(&l->objects, object.text);
    l->has_cxx |= kf_language_of(source) == KF_CXX;
    return compiled;
}

// A name in impl/ wins over a sibling of the caller.
static bool find_callee(const linking *l, const char *name, kf_text *source) {
    const kf_build *build = l->target.build;
    return kf_old_found(kf_find_source(l->target.impl.text, name), source) ||
           kf_old_found(kf_find_source(kf_path_for(build, kf_impl_folder()), name), source) ||
           kf_old_found(
               kf_find_source(kf_in_revision(build, kf_folder_of(build->source).text), name),
               source);
}

static bool is_of_opens(const char *symbol) {
    return g_str_equal(symbol, "kf_opens") || g_str_equal(symbol, "kf_opens_name");
}

// Compiles the file that defines the symbol, if one does.
static bool add_callee(linking *l, const char *symbol) {
    if (!g_str_has_prefix(symbol, "kf_") || is_of_opens(symbol) ||
        kf_argv_has(&l->entries, symbol)) {
        return true;
    }
    if (g_str_equal(symbol, "kf_invalid")) {
        kf_text source = own_file(l->target.build, "puzzle/invalid.c", "harness/puzzle/invalid.c");
        return add_source(l, source.text, "", symbol);
    }
    g_autofree char *name = g_strdup(symbol + strlen("kf_"));
    if (l->is_within_opens && g_str_has_suffix(name, FOR_OPENS)) {
        name[strlen(name) - strlen(FOR_OPENS)] = '\0';
    }
    kf_text source;
    return !find_callee(l, name, &source) || add_source(l, source.text, name, symbol);
}

static bool has_macros(const kf_build *build) {
    for (int i = 0; i < build->flags.count; i++) {
        if (kf_is_macro_flag(build->flags.words[i])) {
            return true;
        }
    }
    return false;
}

static bool add_opens(linking *l) {
    for (int i = 0; has_macros(l->target.build) && i < l->entries.count; i++) {
        const char *entry = l->entries.words[i];
        kf_text shipped;
        if (kf_old_found(kf_find_source(l->target.impl.text, entry + strlen("kf_")), &shipped)) {
            kf_argv_add(&l->renamings, kf_format("-D%s=%s" FOR_OPENS, entry, entry).text);
        }
    }
    l->is_within_opens = true;
    kf_text source = kf_format("%s/dispatch/opens.c", l->target.impl.text);
    return add_source(l, source.text, "opens", "kf_opens");
}

// The linker says what is still needed, which works for archives and under -flto too. kf_opens
// comes last, so that what it alone calls is known for that.
static bool add_callees(linking *l, const char *plugin) {
    g_auto(kf_argv) needed = kf_dynamic_symbols(plugin, false);
    int before = l->objects.count;
    bool needs_opens = false;
    for (int i = 0; i < needed.count; i++) {
        needs_opens |= is_of_opens(needed.words[i]);
        if (!add_callee(l, needed.words[i])) {
            return false;
        }
    }
    return !needs_opens || l->is_within_opens || l->objects.count > before || add_opens(l);
}

static bool defines_entry(const kf_build *build, const char *plugin) {
    g_auto(kf_argv) exported = kf_dynamic_symbols(plugin, true);
    bool found = kf_argv_has(&exported, kf_format("kf_%s", build->name).text);
    if (!found) {
        kf_note("%s must define: %sbool kf_%s(const kf_grid *key, const kf_grid *lock)",
                kf_short_path(build->source), build->language == KF_CXX ? "extern \"C\" " : "",
                build->name);
    }
    return found;
}

static bool defines_operator_new(const char *plugin) {
    g_auto(kf_argv) defined = kf_dynamic_symbols(plugin, true);
    return kf_argv_has(&defined, "_Znwm") || kf_argv_has(&defined, "_Znam");
}

// Compiles the source and all that it calls, and links them.
static bool gather_objects(linking *l, const char *source, kf_text *plugin) {
    const kf_build *build = l->target.build;
    kf_argv_free(&l->objects);
    kf_argv_free(&l->entries);
    kf_argv_free(&l->renamings);
    l->is_within_opens = l->has_own_new = false;
    bool built = true;
    if (build->language == KF_OBJECT) {
        kf_argv_add(&l->objects, kf_fix_object(source).text);
    } else {
        built = add_source(l, source, build->name, kf_format("kf_%s", build->name).text);
    }
    for (int linked = 0; built && linked < l->objects.count;) {
        linked = l->objects.count;
        built = link_objects(l, plugin) && defines_entry(build, plugin->text) &&
                add_callees(l, plugin->text);
    }
    if (built && defines_operator_new(plugin->text)) {
        l->has_own_new = true;
        built = link_objects(l, plugin);
    }
    return built;
}

static bool link_layouts(const kf_build *build, kf_flavour flavour, const char *source, int layouts,
                         kf_text *plugins) {
    linking l = {.target = target_of(build, flavour)};
    if (flavour == KF_SANITISED) {
        kf_counting_flags(build, &l.counting, &l.counting_link);
    }
    bool built = true;
    for (int layout = 0; built && layout < layouts; layout++) {
        l.target.layout = layout;
        built = layout == 0 || kf_pads_in_the_source(&l.target)
                    ? gather_objects(&l, source, &plugins[layout])
                    : link_objects(&l, &plugins[layout]);
    }
    fputs(l.messages ? l.messages : "", stderr);
    return built;
}

// A plug-in of keyfit's own making is fixed already.
static kf_text fixed_shared_object(const char *path) {
    bool is_ours = kf_is_cached(path) || kf_starts_with(path, kf_worker_path(""));
    return is_ours ? kf_format("%s", path) : kf_fix_shared_object(path);
}

bool kf_link(const kf_build *build, kf_flavour flavour, int layouts, kf_text *plugins) {
    if (!g_regex_match_simple("^\\w+\\z", build->name, G_REGEX_RAW, 0)) {
        kf_note("%s: NAME.c defines kf_NAME, so its name may hold only letters, digits and _",
                kf_short_path(build->source));
        return false;
    }
    const char *source = kf_in_revision(build, build->source);
    bool built = false;
    if (build->language == KF_SHARED_OBJECT) {
        plugins[0] = fixed_shared_object(source);
        for (int layout = 1; layout < layouts; layout++) {
            plugins[layout] = plugins[0];
        }
        built = defines_entry(build, plugins[0].text);
    } else {
        built = link_layouts(build, flavour, source, layouts, plugins);
    }
    return built && (flavour != KF_TIMED || kf_can_load(build, plugins[0].text));
}
