#include "plugin/link.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/cache.h"
#include "plugin/catalog.h"
#include "plugin/counting.h"
#include "plugin/fetch.h"
#include "plugin/places.h"
#include "plugin/revision.h"
#include "plugin/symbols.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const kf_build *build;
    kf_flavour flavour;
    kf_argv sources, objects;
    kf_argv counting, counting_link; // flags
    bool has_cxx;
    int layout; // that the objects are compiled for
} linking;

// Where keyfit keeps the files that a build needs: today, and in its earlier commits.
typedef struct {
    const char *header_folder, *invalid;
} tree_layout;

static const tree_layout layouts_of_keyfit[] = {
    {"include", "harness/puzzle/invalid.c"},
    {"puzzle", "puzzle/invalid.c"},
};

// NULL unless the build is at a revision of keyfit itself.
static const tree_layout *layout_of_revision(const kf_build *build) {
    if (!build->revision || !kf_exists(kf_format("%s/impl", build->tree.text).text)) {
        return NULL;
    }
    for (int i = 0; i < KF_COUNT(layouts_of_keyfit); i++) {
        const char *folder = layouts_of_keyfit[i].header_folder;
        if (kf_exists(kf_format("%s/%s/keyfit.h", build->tree.text, folder).text)) {
            return &layouts_of_keyfit[i];
        }
    }
    return NULL;
}

static const tree_layout *layout_for(const kf_build *build) {
    const tree_layout *own = layout_of_revision(build);
    return own ? own : &layouts_of_keyfit[0];
}

// One of keyfit's files. A revision of keyfit itself has its own.
static kf_text own_path(const kf_build *build, const char *relative) {
    if (layout_of_revision(build)) {
        return kf_format("%s/%s", build->tree.text, relative);
    }
    return kf_path_for(build, kf_source_path(relative).text);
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

// `name` and `isa` are those of a file to compile, or NULL.
static bool run(kf_step step, kf_text *made, const char *name, const kf_isa *isa) {
    char *messages = NULL;
    bool ran = kf_run_cached(step, made, &messages);
    fputs(messages, stderr);
    if (!ran && name) {
        hint_at_instruction_set(name, *isa, messages);
    }
    free(messages);
    return ran;
}

// The user's flags, with each header and folder of headers as the revision has it.
static void add_users_flags(kf_argv *argv, const kf_build *build, kf_language_kind language,
                            kf_argv *searched) {
    static const char *const path_flags[] = {"-I",       "-iquote",    "-isystem", "-idirafter",
                                             "-include", "--include=", "-imacros"};
    for (int i = 0; i < build->flags.count; i++) {
        kf_text flag = kf_format("%s", build->flags.words[i]);
        for (int j = 0; j < KF_COUNT(path_flags); j++) {
            if (kf_starts_with(flag.text, path_flags[j])) {
                kf_text path = kf_path_for(build, flag.text + strlen(path_flags[j]));
                path = kf_exists(path.text) ? kf_absolute_path(path.text) : path;
                kf_argv_add(searched, path.text);
                flag = kf_format("%s%s", path_flags[j], path.text);
            }
        }
        bool for_the_other = kf_starts_with(flag.text, "-std=") &&
                             (strstr(flag.text, "++") != NULL) != (language == KF_CXX);
        if (!for_the_other) {
            kf_argv_add(argv, flag.text);
        }
    }
}

// This process builds nothing else, so the variable itself can be pointed at the revision.
static void add_folders_of(const char *variable, const kf_build *build, kf_argv *searched) {
    const char *value = getenv(variable);
    kf_text folders = kf_format("%.4000s", value ? value : "");
    kf_text moved = {0};
    for (char *rest = folders.text; value && *value && rest;) {
        const char *given = strsep(&rest, ":");
        kf_text folder = kf_path_for(build, *given ? given : ".");
        kf_argv_add(searched, folder.text);
        kf_append(&moved, "%s%s", folder.text, rest ? ":" : "");
    }
    if (build->revision && moved.text[0]) {
        setenv(variable, moved.text, 1);
    }
}

// A whole cache line more than 16 bytes, so that code which is aligned to 64 still moves.
static int padding_of(int layout) {
    return (64 + 16) * layout;
}

// gcc aligns tight loops to 64 bytes, and so the whole of a file's code: padding that is linked
// ahead of it would be rounded up. So there it goes inside, and each layout is compiled afresh.
static bool pads_in_the_source(const linking *l) {
    const kf_build *build = l->build;
    return l->flavour == KF_TIMED && kf_is_source(build->language) && !build->compiler.is_clang &&
           build->compiler.major >= 14;
}

// `name` is that of its entry point, or "".
static bool compile(linking *l, const char *source, const char *name) {
    const kf_build *build = l->build;
    kf_language_kind language = kf_language_of(source);
    char *text = kf_read_file(source, NULL);
    kf_isa isa = kf_isa_of(name, text ? text : "");
    free(text);
    kf_argv searched = {0};
    kf_step step = {.name = "object.o", .searched = &searched};
    kf_argv *argv = &step.command;
    kf_argv_add(argv, build->compiler.path.text);
    kf_argv_split(argv, language == KF_CXX ? "-x c++ -std=gnu++20" : "-x c -std=gnu17");
    kf_argv_split(argv, "-Wall -Wextra -gdwarf-4 -fPIC -fno-semantic-interposition");
    // gcc would have all the plug-ins of a process share the statics of inline functions.
    kf_argv_add(argv, build->compiler.is_clang ? "-Qunused-arguments" : "-fno-gnu-unique");
    kf_add_flavour_flags(argv, &build->compiler, l->flavour, true);
    kf_argv_split(argv, isa.flags);
    kf_argv_split(argv, *name ? kf_format("-DKF_ENTRY=kf_%s", name).text : "");
    if (pads_in_the_source(l)) {
        kf_argv_split(argv, kf_format("-DKF_PADDING=%d -include", padding_of(l->layout)).text);
        kf_argv_add(argv, kf_source_path("harness/plugin/padding.h").text);
    }
    add_users_flags(argv, build, language, &searched);
    // A -march that is too low for a callee would only stop it building.
    bool is_callee = l->objects.count > 0;
    kf_argv_split(argv, is_callee && build->flags.count ? isa.extensions : "");
    if (!is_callee) {
        kf_argv_extend(argv, &l->counting);
    }
    const char *const folders[] = {layout_for(build)->header_folder, "impl"};
    for (int i = 0; i < KF_COUNT(folders); i++) {
        kf_text folder = own_path(build, folders[i]);
        kf_argv_add(&searched, folder.text);
        kf_argv_add(argv, kf_format("-I%s", folder.text).text);
    }
    kf_argv_add(&searched, kf_folder_of(source).text);
    add_folders_of("CPATH", build, &searched);
    add_folders_of(language == KF_CXX ? "CPLUS_INCLUDE_PATH" : "C_INCLUDE_PATH", build, &searched);
    kf_argv_add(argv, "-c");
    kf_argv_add(argv, source);
    kf_text object = {0};
    bool compiled = run(step, &object, name, &isa);
    if (!compiled && is_callee) {
        kf_note("%s calls %s, which is built with the same compiler and flags", build->label,
                kf_short_path(source).text);
    }
    kf_argv_add(&l->sources, source);
    kf_argv_add(&l->objects, object.text);
    l->has_cxx |= language == KF_CXX;
    kf_argv_free(&searched);
    return compiled;
}

static bool assemble_padding(const linking *l, kf_text *object) {
    kf_step step = {.name = "padding.o", .searched = &(kf_argv){0}};
    kf_argv_add(&step.command, l->build->compiler.path.text);
    kf_argv_split(&step.command, kf_format("-DKF_PADDING=%d -x c -c", padding_of(l->layout)).text);
    kf_argv_add(&step.command, kf_source_path("harness/plugin/padding.h").text);
    return run(step, object, NULL, NULL);
}

// A sanitised plug-in finds the sanitizers' run-time in its worker, so none is linked here.
static bool link_objects(const linking *l, bool complete, kf_text *plugin) {
    const kf_build *build = l->build;
    kf_text padding;
    if (!assemble_padding(l, &padding)) {
        return false;
    }
    kf_text name = kf_format("%s.%s.so", build->name, kf_flavour_name(l->flavour));
    kf_step step = {.name = name.text};
    kf_argv *argv = &step.command;
    kf_argv_add(argv, build->compiler.path.text);
    kf_argv_split(argv, kf_format("-shared -Wl,-Bsymbolic -Wl,-u,kf_%s", build->name).text);
    kf_argv_split(argv, build->compiler.is_clang ? "-Qunused-arguments" : "");
    kf_argv_split(argv, l->flavour == KF_SANITISED ? "" : kf_flavour_flags(l->flavour));
    // Another compiler's object may need a newer C library than the toolchain links against. The
    // system's own serves it when it is loaded.
    if (complete && kf_is_source(build->language)) {
        kf_argv_add(argv, "-Wl,-z,defs");
    }
    kf_argv_add(argv, padding.text);
    kf_argv_extend(argv, &l->objects);
    kf_argv_extend(argv, &l->counting_link);
    for (int i = 0; i < build->flags.count; i++) {
        const char *flag = build->flags.words[i];
        step.always |= kf_starts_with(flag, "-l") || kf_starts_with(flag, "-Wl,");
        kf_argv_add(argv, flag);
        kf_text lld; // GNU ld needs a plug-in to read clang's bitcode, which conda-forge's lacks
        if (build->compiler.is_clang && kf_starts_with(flag, "-flto") &&
            (kf_fetch("lld", "ld.lld", &lld) || kf_find_program("ld.lld", &lld))) {
            kf_argv_add(argv, "-fuse-ld=lld");
            kf_argv_add(argv, kf_format("--ld-path=%s", lld.text).text);
        }
    }
    kf_argv_split(argv, l->has_cxx ? "-lstdc++" : "");
    kf_argv_split(argv, "-Wl,--as-needed -lm -ldl -lpthread");
    return run(step, plugin, NULL, NULL);
}

// A name in impl/ wins over a sibling of the caller.
static bool find_callee(const kf_build *build, const char *name, kf_text *source) {
    if (strcmp(name, "opens") == 0 || strcmp(name, "opens_name") == 0) {
        *source = own_path(build, "impl/dispatch/opens.c");
        return true;
    }
    if (strcmp(name, "invalid") == 0) {
        *source = own_path(build, layout_for(build)->invalid);
        return true;
    }
    return kf_find_source(own_path(build, "impl").text, name, source) ||
           kf_find_source(kf_path_for(build, kf_impl_folder().text).text, name, source) ||
           kf_find_source(kf_in_revision(build, kf_folder_of(build->source.text).text).text, name,
                          source);
}

// The linker says what is still needed, which works for archives and under -flto too. Callees are
// built as the caller is.
static bool add_callees(linking *l, const char *plugin) {
    kf_argv needed = kf_dynamic_symbols(plugin, false);
    bool built = true;
    for (int i = 0; built && i < needed.count; i++) {
        const char *symbol = needed.words[i];
        kf_text source;
        l->has_cxx |= kf_starts_with(symbol, "_Z") || kf_starts_with(symbol, "__gxx_");
        if (kf_starts_with(symbol, "kf_") && find_callee(l->build, symbol + 3, &source) &&
            !kf_argv_has(&l->sources, source.text)) {
            bool is_check =
                strcmp(symbol, "kf_invalid") != 0 && strcmp(symbol, "kf_opens_name") != 0;
            built = compile(l, source.text, is_check ? symbol + 3 : "");
        }
    }
    kf_argv_free(&needed);
    return built;
}

static bool defines_entry(const kf_build *build, const char *plugin) {
    kf_argv defined = kf_dynamic_symbols(plugin, true);
    bool found = kf_argv_has(&defined, kf_format("kf_%s", build->name).text);
    if (!found) {
        kf_note("%s must define: %sbool kf_%s(const kf_grid *key, const kf_grid *lock)",
                kf_short_path(build->source.text).text,
                build->language == KF_CXX ? "extern \"C\" " : "", build->name);
    }
    kf_argv_free(&defined);
    return found;
}

static bool looks_beside_itself(const char *library) {
    size_t length = 0;
    char *bytes = kf_read_file(library, &length);
    bool found =
        bytes && (memmem(bytes, length, "$ORIGIN", 7) || memmem(bytes, length, "${ORIGIN}", 9));
    if (found) {
        kf_note("%s looks for libraries beside itself, so it is loaded from where it lies: do not "
                "rebuild it during this run",
                kf_short_path(library).text);
    }
    free(bytes);
    return found;
}

// Compiles the source and all that it calls. `plugin` is their link, which may lack symbols.
static bool gather_objects(linking *l, const char *source, kf_text *plugin) {
    kf_argv_free(&l->sources);
    kf_argv_free(&l->objects);
    bool built = true;
    if (l->build->language == KF_OBJECT) {
        kf_argv_add(&l->objects, kf_cache_copy(source, kf_base_name(source), 0).text);
    } else {
        built = compile(l, source, l->build->name);
    }
    for (int linked = 0; built && linked < l->objects.count;) {
        linked = l->objects.count;
        built = link_objects(l, false, plugin) && defines_entry(l->build, plugin->text) &&
                add_callees(l, plugin->text);
    }
    return built;
}

bool kf_link(const kf_build *build, kf_flavour flavour, int layouts, kf_text *plugins) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (!build->name[0] || build->name[strspn(build->name, allowed)]) {
        kf_note("%s: NAME.c defines kf_NAME, so its name may hold only letters, digits and _",
                kf_short_path(build->source.text).text);
        return false;
    }
    kf_text source = kf_in_revision(build, build->source.text);
    if (build->language == KF_SHARED_OBJECT) {
        plugins[0] = looks_beside_itself(source.text)
                         ? source
                         : kf_cache_copy(source.text, kf_base_name(source.text), 0);
        for (int layout = 1; layout < layouts; layout++) {
            plugins[layout] = plugins[0];
        }
        return defines_entry(build, plugins[0].text);
    }
    linking l = {.build = build, .flavour = flavour};
    if (flavour == KF_SANITISED) {
        kf_counting_flags(build, &l.counting, &l.counting_link);
    }
    bool built = true;
    for (; built && l.layout < layouts; l.layout++) {
        kf_text *plugin = &plugins[l.layout];
        if (l.layout == 0 || pads_in_the_source(&l)) {
            built = gather_objects(&l, source.text, plugin);
        }
        if (built && flavour == KF_TIMED) {
            built = link_objects(&l, true, plugin);
        }
    }
    kf_argv_free(&l.sources);
    kf_argv_free(&l.objects);
    kf_argv_free(&l.counting);
    kf_argv_free(&l.counting_link);
    return built;
}
