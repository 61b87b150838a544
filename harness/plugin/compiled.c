#include "plugin/compiled.h"

#include "base/pattern.h"
#include "plugin/cache.h"
#include "plugin/load.h"
#include "plugin/places.h"

#include <ar.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A thin archive holds only its index and a table named "//". That has the path of each member,
// followed by "/\n".
static void add_members(GStrvBuilder *paths, const char *archive) {
    size_t length = 0;
    g_autofree char *bytes = NULL;
    if (!g_file_get_contents(archive, &bytes, &length, NULL) ||
        !g_str_has_prefix(bytes, "!<thin>\n")) {
        return;
    }
    g_autofree char *folder = g_path_get_dirname(archive);
    for (size_t at = SARMAG; at + sizeof(struct ar_hdr) <= length;) {
        const struct ar_hdr *header = (const struct ar_hdr *)(bytes + at);
        at += sizeof *header;
        size_t size = MIN(strtoul(header->ar_size, NULL, 10), length - at);
        if (g_str_has_prefix(header->ar_name, "// ")) {
            g_autofree char *table = g_strndup(bytes + at, size);
            g_auto(GStrv) members = g_strsplit(table, "/\n", -1);
            for (char **member = members; member[0] && member[1]; member++) {
                bool is_absolute = g_path_is_absolute(*member);
                g_strv_builder_take(paths,
                                    g_build_filename(is_absolute ? "/" : folder, *member, NULL));
            }
            return;
        }
        at += size + size % 2;
    }
}

const char *kf_fix_object(const char *path) {
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_strv_builder_add(files, path);
    add_members(files, path);
    g_auto(GStrv) paths = g_strv_builder_end(files);
    return kf_cache_copies(paths);
}

static void ask_the_loader(const void *plugin) {
    kf_preload(plugin);
    setenv("LD_TRACE_LOADED_OBJECTS", "1", 1);
    setenv("LD_BIND_NOW", "1", 1);
    setenv("LD_WARN", "1", 1);
}

// What `ldd -r` would say of the program with that plug-in, to be freed. No code of theirs is run.
static char *loader_report(const char *program, const char *plugin) {
    int output = kf_memory_file();
    kf_run(&(kf_launch){KF_WORDS(kf_worker_path(program)), output, .prepare = ask_the_loader,
                        .context = plugin});
    char *report = kf_memory_file_text(output);
    close(output);
    return report;
}

// The paths of the libraries that the program would load with that plug-in, by their names. Those
// found by $ORIGIN are reported under the folder in /proc by which kf_preload names the plug-in's.
static GHashTable *libraries_of(const char *program, const char *plugin, bool only_by_origin) {
    g_autofree char *report = loader_report(program, plugin);
    const GRegex *line = kf_regex("^\t(.+) => (/proc/\\d+/fd/\\d+)?(.+) \\(0x");
    g_autofree char *folder = g_path_get_dirname(plugin);
    GHashTable *libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, report, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        bool by_origin = parts[2][0];
        if (by_origin || !only_by_origin) {
            g_hash_table_insert(libraries, g_strdup(parts[1]),
                                g_strconcat(by_origin ? folder : "", parts[3], NULL));
        }
    }
    return libraries;
}

// As it runs, a shared object may open files beside itself, or in ../share and the like. So that
// folder of the copy, `up` from the file, gets links to all else that the real one holds.
static void link_to_neighbours(const char *path, const char *copy, const char *up) {
    g_autofree char *folder = g_canonicalize_filename(up, path);
    g_autofree char *copied = g_canonicalize_filename(up, copy);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *real = g_build_filename(folder, name, NULL);
        g_autofree char *link = g_build_filename(copied, name, NULL);
        if (symlink(real, link) != 0) {
            continue; // a copy lies there, or an earlier link
        }
    }
}

const char *kf_fix_shared_object(const char *path) {
    if (kf_is_cached(path) || g_str_has_prefix(path, kf_worker_path(""))) {
        return path; // a plug-in of keyfit's own making is fixed already
    }
    g_autoptr(GHashTable) libraries = libraries_of(KF_PLAIN_PROGRAM, path, true);
    g_autoptr(GPtrArray) paths = g_hash_table_get_values_as_ptr_array(libraries);
    g_ptr_array_insert(paths, 0, (char *)path);
    g_ptr_array_add(paths, NULL);
    const char *copy = kf_cache_copies((GStrv)paths->pdata);
    link_to_neighbours(path, copy, "..");
    link_to_neighbours(path, copy, "../..");
    return copy;
}

bool kf_can_load(const kf_build *build, const char *plugin) {
    g_autofree char *report = loader_report(KF_PLAIN_PROGRAM, plugin);
    const char *cause =
        kf_first_group("(undefined symbol: \\S+|\\S+ => not found|version \\S+ not found|"
                       "(?<=cannot be preloaded \\()[^)]+)",
                       report);
    if (*cause) {
        kf_note("%s cannot be loaded: %s", build->label, cause);
    }
    return !*cause;
}

// A process holds one library of each name.
void kf_refuse_unless_they_share(const kf_builds *builds, const char *program) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        if (build->verdict) {
            continue;
        }
        g_autoptr(GHashTable) own = libraries_of(program, build->plugins[KF_TIMED][0], false);
        g_autoptr(GList) names = g_hash_table_get_keys(own);
        for (const GList *name = names; name; name = name->next) {
            const char *path = g_hash_table_lookup(own, name->data);
            const char *earlier = g_hash_table_lookup(paths, name->data);
            if (earlier && !g_str_equal(earlier, path) && !kf_same_bytes(earlier, path)) {
                kf_die("%s cannot share a process with the builds before it, since one of them has "
                       "another %s: give it a run of its own",
                       build->label, (const char *)name->data);
            }
            g_hash_table_insert(paths, g_strdup(name->data), g_strdup(path));
        }
    }
}

bool kf_can_preload_all(const kf_builds *builds) {
    for (int i = 0; i < builds->count; i++) {
        if (builds->count > 1 && builds->items[i].language == KF_SHARED_OBJECT) {
            return false;
        }
    }
    return true;
}
