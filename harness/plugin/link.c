#include "plugin/link.h"

#include "base/files.h"
#include "plugin/adapter/entry.h"
#include "plugin/adapter/source.h"
#include "plugin/catalog.h"
#include "plugin/choose.h"
#include "plugin/compile.h"
#include "plugin/compiled.h"
#include "plugin/fetch.h"
#include "plugin/places.h"
#include "plugin/revision.h"
#include "plugin/step.h"
#include "plugin/symbols.h"

#include <string.h>

// Where a build has macros, kf_opens must not call the files that were compiled with them. It gets
// copies, whose entry points have this ending.
#define FOR_OPENS "_for_opens"

// What goes into a plug-in. The arrays hold interned strings, and end with NULL.
typedef struct {
    kf_target target;
    kf_compilation own;   // the build's own file; of an object, just its path and entry
    const char *counting; // see kf_compile_counting
    GPtrArray *objects;
    GPtrArray *entries;   // the symbols for whose sake they were compiled
    GPtrArray *renamings; // flags, for kf_opens and what it calls
    bool is_within_opens; // the build's own callees are all there, and kf_opens has joined them
    bool has_cxx, has_own_new;
    const char *messages; // of the latest link
} linking;

// Its `pdata` is a GStrv even while it is empty.
static GPtrArray *new_list(void) {
    return g_ptr_array_new_null_terminated(1, NULL, true);
}

static void add(GPtrArray *list, const char *text) {
    g_ptr_array_add(list, (char *)g_intern_string(text));
}

static bool has(GPtrArray *list, const char *text) {
    return g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL);
}

static bool exports(const char *plugin, const char *symbol) {
    g_autoptr(GPtrArray) defined = new_list();
    kf_add_symbols(defined, plugin, KF_DEFINED);
    return has(defined, symbol);
}

static bool has_flag(const kf_build *build, bool (*is_such)(const char *flag)) {
    for (char **flag = build->flags; *flag; flag++) {
        if (is_such(*flag)) {
            return true;
        }
    }
    return false;
}

static bool is_for_linker(const char *flag) {
    return g_str_has_prefix(flag, "-l") || g_str_has_prefix(flag, "-Wl,");
}

static const char *folder_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_intern_string(folder);
}

// A revision of keyfit itself has files of its own, wherever they lay then.
static const char *own_file(const kf_build *build, const char *ending, const char *today) {
    const char *then = kf_find_in_revision(build, ending);
    return then ? then : kf_path_for(build, kf_source_path(today));
}

static kf_target target_of(const kf_build *build, kf_flavour flavour) {
    const char *opens = kf_find_in_revision(build, "dispatch/opens.c");
    return (kf_target){
        .build = build,
        .flavour = flavour,
        .headers = folder_of(own_file(build, "keyfit.h", "include/keyfit.h")),
        .impl = opens ? folder_of(folder_of(opens)) : kf_path_for(build, kf_source_path("impl")),
    };
}

// GNU ld needs a plug-in to read clang's bitcode, which conda-forge's lacks.
static void use_lld(GStrvBuilder *command) {
    const char *fetched = kf_fetch("lld", "ld.lld");
    g_autofree char *lld = g_find_program_in_path(fetched ? fetched : "ld.lld");
    if (lld) {
        g_strv_builder_add(command, "-fuse-ld=lld");
        g_strv_builder_take(command, g_strconcat("--ld-path=", lld, NULL));
    }
}

// The C++ library must allocate as the build does. With an operator new of its own, the build gets
// a hidden copy of that library, and its worker goes on with the usual one. An object file may be
// in C++ though no C++ compiler is here.
static void add_cxx_library(GStrvBuilder *command, const linking *link) {
    if (link->has_own_new) {
        kf_add_words(command,
                     "-Wl,-Bstatic -lstdc++ -Wl,-Bdynamic -Xlinker --version-script -Xlinker");
        g_strv_builder_add(command, kf_source_path("harness/plugin/linked/exports.map"));
    } else if (link->has_cxx) {
        kf_add_words(command, "-lstdc++");
    } else if (link->target.build->language == KF_OBJECT) {
        kf_add_words(command, "-Wl,--as-needed -l:libstdc++.so.6");
    }
}

// Symbols may be left undefined. A sanitised plug-in finds the sanitizers' run-time in its worker,
// and another compiler's object may need a newer C library than the toolchain links against.
static const char *link_objects(linking *link) {
    const kf_build *build = link->target.build;
    kf_flavour flavour = link->target.flavour;
    const char *padding = kf_compile_padding(&link->target);
    if (!padding) {
        return NULL;
    }
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    kf_add_words(command, "-shared -Wl,-Bsymbolic");
    g_strv_builder_take(command, g_strconcat("-Wl,-u,", link->own.entry, NULL));
    kf_add_words(command, build->compiler.is_clang ? "-Qunused-arguments" : "");
    kf_add_words(command, flavour == KF_TIMED ? kf_flavour_flags(flavour) : "");
    if (flavour == KF_TIMED && kf_is_source(build->language)) {
        kf_add_words(command, "-Wl,-z,defs,--warn-unresolved-symbols"); // it names the line
    }
    g_strv_builder_add(command, padding);
    g_strv_builder_addv(command, (const char **)link->objects->pdata);
    if (link->counting) {
        g_strv_builder_add_many(command, KF_COUNT_BRANCHES, link->counting, NULL);
    }
    for (char **flag = build->flags; *flag; flag++) {
        if (kf_flag_reaches(*flag, flavour)) {
            g_strv_builder_add(command, *flag);
        }
        if (build->compiler.is_clang && g_str_has_prefix(*flag, "-flto")) {
            use_lld(command);
        }
    }
    add_cxx_library(command, link);
    kf_add_words(command, "-Wl,--as-needed -lm -ldl -lpthread");
    g_auto(GStrv) arguments = g_strv_builder_end(command);
    // It is named after its check, so that it is a build itself.
    const char *name =
        kf_intern("%s.%s.so", link->own.entry + strlen("kf_"), kf_flavour_name(flavour));
    kf_product plugin = kf_run_step(
        &(kf_step){&build->compiler, arguments, name, .always = has_flag(build, is_for_linker)});
    link->messages = plugin.text;
    return plugin.file;
}

static kf_unit unit_of(const char *source) {
    return (kf_unit){.language = kf_language_of(source), .file = source, .home = folder_of(source)};
}

// `symbol` is the one that is wanted of it.
static bool add_compiled(linking *link, kf_compilation *file, const char *symbol) {
    const char *object = kf_compile(&link->target, file);
    if (object) {
        add(link->entries, symbol);
        add(link->objects, object);
        link->has_cxx |= file->unit.language == KF_CXX;
    }
    return object;
}

// Of a callee, whose check is kf_NAME; `name` is "" if it has none.
static bool add_source(linking *link, const char *source, const char *name, const char *symbol) {
    g_autofree char *text = kf_read_source(source);
    kf_compilation callee = {.unit = unit_of(source),
                             .entry = *name ? kf_intern("kf_%s", name) : "",
                             .isa = kf_isa_of(name, text),
                             .is_callee = true,
                             .takes_macros = !link->is_within_opens,
                             .extra = (GStrv)link->renamings->pdata};
    return add_compiled(link, &callee, symbol);
}

static bool add_own_file(linking *link) {
    if (!add_compiled(link, &link->own, link->own.entry)) {
        return false;
    }
    const char *named_after = kf_entry_named_after(link->own.unit.file);
    if (exports(link->objects->pdata[0], named_after)) { // in a way that its text does not show
        link->own.entry = named_after;
    }
    return true;
}

// A name in impl/ wins over a sibling of the caller.
static const char *find_callee(const linking *link, const char *name) {
    const kf_build *build = link->target.build;
    const char *const folders[] = {link->target.impl, kf_path_for(build, kf_impl_folder()),
                                   kf_in_revision(build, folder_of(build->source)), NULL};
    const char *source = NULL;
    for (const char *const *folder = folders; *folder && !source; folder++) {
        source = kf_find_source(*folder, name);
    }
    return source;
}

static bool is_of_opens(const char *symbol) {
    return g_str_equal(symbol, "kf_opens") || g_str_equal(symbol, "kf_opens_name");
}

// Compiles the file that defines the symbol, if one does.
static bool add_callee(linking *link, const char *symbol) {
    if (!g_str_has_prefix(symbol, "kf_") || is_of_opens(symbol) || has(link->entries, symbol)) {
        return true;
    }
    if (g_str_equal(symbol, "kf_invalid")) {
        const char *source =
            own_file(link->target.build, "puzzle/invalid.c", "harness/puzzle/invalid.c");
        return add_source(link, source, "", symbol);
    }
    g_autofree char *name = g_strdup(symbol + strlen("kf_"));
    if (link->is_within_opens && g_str_has_suffix(name, FOR_OPENS)) {
        name[strlen(name) - strlen(FOR_OPENS)] = '\0';
    }
    const char *source = find_callee(link, name);
    return !source || add_source(link, source, name, symbol);
}

static bool add_opens(linking *link) {
    bool has_macros = has_flag(link->target.build, kf_is_macro_flag);
    for (char **entry = (GStrv)link->entries->pdata; has_macros && *entry; entry++) {
        if (kf_find_source(link->target.impl, *entry + strlen("kf_"))) {
            add(link->renamings, kf_intern("-D%s=%s" FOR_OPENS, *entry, *entry));
        }
    }
    link->is_within_opens = true;
    return add_source(link, kf_intern("%s/dispatch/opens.c", link->target.impl), "opens",
                      "kf_opens");
}

// Compiles what those files need and do not define. kf_opens comes last, so that what it alone
// calls is known for that.
static bool add_callees(linking *link, GStrv files) {
    g_autoptr(GPtrArray) defined = new_list();
    g_autoptr(GPtrArray) needed = new_list();
    for (char **file = files; *file; file++) {
        kf_add_symbols(defined, *file, KF_DEFINED);
        kf_add_symbols(needed, *file, KF_UNDEFINED);
    }
    guint before = link->objects->len;
    bool needs_opens = false;
    for (char **symbol = (GStrv)needed->pdata; *symbol; symbol++) {
        if (has(defined, *symbol)) {
            continue;
        }
        needs_opens |= is_of_opens(*symbol);
        if (!add_callee(link, *symbol)) {
            return false;
        }
    }
    return !needs_opens || link->is_within_opens || link->objects->len > before || add_opens(link);
}

static bool defines_entry(const kf_build *build, const char *entry, const char *plugin) {
    bool found = exports(plugin, entry);
    if (!found) {
        kf_note_lack_of_check(build);
    }
    return found;
}

// Compiles the source and the callees that its objects show, which saves a link for each level of
// calls. A library of the user's might define any of them, so then it is left to the linker.
static bool add_source_and_callees(linking *link) {
    const kf_build *build = link->target.build;
    bool built = add_own_file(link);
    for (guint seen = 0; built && seen < link->objects->len && !has_flag(build, is_for_linker);) {
        seen = link->objects->len;
        built = add_callees(link, (GStrv)link->objects->pdata);
    }
    return built;
}

// Compiles the source and all that it calls, and links them. The linker has the last word on what
// is still needed, since it can read archives and the objects of -flto too.
static const char *build_plugin(linking *link) {
    const kf_build *build = link->target.build;
    g_ptr_array_set_size(link->objects, 0);
    g_ptr_array_set_size(link->entries, 0);
    g_ptr_array_set_size(link->renamings, 0);
    link->is_within_opens = link->has_own_new = false;
    if (build->language == KF_OBJECT) {
        add(link->objects, kf_fix_object(link->own.unit.file));
    } else if (!add_source_and_callees(link)) {
        return NULL;
    }
    const char *plugin;
    guint linked;
    do {
        linked = link->objects->len;
        plugin = link_objects(link);
        if (!plugin || !defines_entry(build, link->own.entry, plugin) ||
            !add_callees(link, KF_WORDS(plugin))) {
            return NULL;
        }
    } while (linked < link->objects->len);
    link->has_own_new = exports(plugin, "_Znwm") || exports(plugin, "_Znam");
    return link->has_own_new ? link_objects(link) : plugin;
}

static bool link_layouts(kf_build *build, kf_flavour flavour, const char *source, int layouts) {
    g_autoptr(GPtrArray) objects = new_list();
    g_autoptr(GPtrArray) entries = new_list();
    g_autoptr(GPtrArray) renamings = new_list();
    // Only the build's own file counts its branches.
    const char *counting = flavour == KF_SANITISED ? kf_compile_counting(&build->compiler) : NULL;
    GStrv counting_flags = KF_WORDS(
        KF_COUNT_BRANCHES, "-fcoverage-mapping",
        kf_intern("-fcoverage-prefix-map=%s=" KF_RECORDED_ROOT "/", kf_source_path("")),
        kf_intern("-fprofile-list=%s", kf_source_path("harness/plugin/linked/uncounted.txt")));
    linking link = {
        .target = target_of(build, flavour),
        .own = {unit_of(source), build->entry, build->isa, .takes_macros = true,
                .extra = counting ? counting_flags : KF_WORDS(NULL)},
        .counting = counting,
        .objects = objects,
        .entries = entries,
        .renamings = renamings,
        .messages = "",
    };
    bool built = build->language == KF_OBJECT || kf_choose_check(&link.target, &link.own);
    const char **plugins = build->plugins[flavour];
    for (int layout = 0; built && layout < layouts; layout++) {
        link.target.layout = layout;
        bool needs_objects = layout == 0 || kf_pads_in_the_source(&link.target);
        plugins[layout] = needs_objects ? build_plugin(&link) : link_objects(&link);
        built = plugins[layout];
    }
    fputs(link.messages, stderr);
    build->entry = link.own.entry;
    return built;
}

bool kf_link(kf_build *build, kf_flavour flavour, int layouts) {
    const char *source = kf_in_revision(build, build->source);
    const char **plugins = build->plugins[flavour];
    bool built = false;
    if (build->language == KF_SHARED_OBJECT) {
        plugins[0] = kf_fix_shared_object(source);
        for (int layout = 1; layout < layouts; layout++) {
            plugins[layout] = plugins[0];
        }
        built = defines_entry(build, build->entry, plugins[0]);
    } else {
        built = link_layouts(build, flavour, source, layouts);
    }
    return built && (flavour != KF_TIMED || kf_can_load(build, plugins[0]));
}
