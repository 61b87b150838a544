#include "plugin/plugin.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/catalog.h"
#include "plugin/link.h"
#include "plugin/places.h"
#include "plugin/step.h"

#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREBUILT "plugins"

// One flavour of one build.
typedef struct {
    kf_build *build;
    kf_flavour flavour;
    int layouts, log;
    _Atomic bool done;
    bool failed;
    char plugins[KF_LAYOUTS][PATH_MAX], entry[NAME_MAX];
} task;

// It is shared with the lanes: processes that each take the next task, until none is left.
typedef struct {
    int count;
    _Atomic int started;
    task tasks[];
} task_list;

struct kf_making {
    kf_shared shared; // the task_list
    pid_t *lanes;     // 0 for one that has ended
    int lane_count;
    int collected;   // tasks, in their order
    GString *failed; // the words of the builds among those that did not build
    const kf_build *latest_failed;
};

static const char *prebuilt_in(const char *folder, const kf_build *build, kf_flavour flavour,
                               int layout) {
    return kf_intern("%s/%s.%s-%d.so", folder, build->name, kf_flavour_name(flavour), layout);
}

static bool is_prebuilt(const kf_build *build) {
    return !kf_in_checkout() && !build->by_path && !build->revision && !build->wanted &&
           !*build->flags && g_str_has_prefix(build->source, kf_source_path("")) &&
           g_file_test(prebuilt_in(kf_worker_path(PREBUILT), build, KF_TIMED, 0),
                       G_FILE_TEST_EXISTS);
}

static void choose_compiler(kf_build *build, bool prebuilt) {
    if (prebuilt) {
        g_autofree char *version = NULL;
        g_file_get_contents(kf_worker_path(PREBUILT "/compiler.txt"), &version, NULL, NULL);
        g_strlcpy(build->compiler.version, version ? version : "", sizeof build->compiler.version);
        return;
    }
    if (!kf_is_source(build->language) && (build->wanted || *build->flags)) {
        kf_note("%s is already compiled, so a compiler or flag can reach only its link",
                build->label);
    }
    if (build->language == KF_SHARED_OBJECT) {
        return;
    }
    if (!build->wanted) {
        build->compiler = *kf_default_compiler();
    } else if (!kf_find_compiler(build->wanted, &build->compiler)) {
        kf_die("%s: no gcc or clang named \"%s\" is on PATH and works. A flag starts with -",
               build->word, build->wanted);
    }
    if (*build->flags) {
        kf_vet_flags(&build->compiler, build->flags, build->language);
    }
}

static bool is_same_program(const char *name, const char *path) {
    g_autofree char *found = g_find_program_in_path(name);
    g_autofree char *one = found ? realpath(found, NULL) : NULL;
    g_autofree char *other = path ? realpath(path, NULL) : NULL;
    return one && g_strcmp0(one, other) == 0;
}

// The build's word, with the compiler or the flags of a variable such as CC or CFLAGS added.
static char *word_with(const kf_build *build, const char *value, bool is_compiler) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    kf_add_words(words, value);
    g_auto(GStrv) parts = g_strv_builder_end(words);
    GString *word = g_string_new(build->word);
    for (int i = 0; parts[i]; i++) {
        // In CFLAGS a word with no dash belongs to the flag before it; in CC, to a wrapper.
        bool is_wrapper = is_compiler && parts[i + 1] && *parts[i + 1] != '-';
        if (*parts[i] != '-' && !is_compiler && i > 0) {
            g_string_append_printf(word, "%s%s", g_str_has_prefix(parts[i - 1], "--") ? "=" : "",
                                   parts[i]);
        } else if (!is_wrapper && !g_strv_contains((const char *const *)build->flags, parts[i])) {
            g_string_append_printf(word, ":%s", parts[i]);
        }
    }
    return g_string_free_and_steal(word);
}

static void note_unused(const kf_build *build, const char *variable, bool is_compiler) {
    const char *value = getenv(variable);
    if (!value || (is_compiler && is_same_program(value, build->compiler.path))) {
        return;
    }
    g_autofree char *word = word_with(build, value, is_compiler);
    if (!g_str_equal(word, build->word)) {
        kf_note("%s is set, but is not used. This build would use it: %s", variable,
                kf_word_to_paste(word));
    }
}

// People expect these to count, as they do for make.
static void note_unused_variables(const kf_build *build) {
    if (!build->wanted) {
        note_unused(build, "CC", true);
    }
    note_unused(build, build->language == KF_CXX ? "CXXFLAGS" : "CFLAGS", false);
}

// A task may die of anything, so it has a process of its own.
static void run_task(task *work) {
    pid_t child = kf_fork(work->log);
    if (child == 0) {
        if (!kf_link(work->build, work->flavour, work->layouts)) {
            _exit(KF_EXIT_UNABLE);
        }
        for (int layout = 0; layout < work->layouts; layout++) {
            g_strlcpy(work->plugins[layout], work->build->plugins[work->flavour][layout], PATH_MAX);
        }
        g_strlcpy(work->entry, work->build->entry, sizeof work->entry);
        _exit(KF_EXIT_OK);
    }
    work->failed = kf_wait(child) != 0;
    work->done = true;
}

static void start_lanes(kf_making *making) {
    task_list *list = making->shared.memory;
    making->lane_count = MIN(list->count, kf_cores() + 1);
    making->lanes = g_new(pid_t, (size_t)making->lane_count);
    for (int i = 0; i < making->lane_count; i++) {
        making->lanes[i] = kf_fork(STDERR_FILENO);
        if (making->lanes[i] == 0) {
            for (int next; (next = list->started++) < list->count;) {
                run_task(&list->tasks[next]);
            }
            _exit(KF_EXIT_OK);
        }
    }
}

// A file that is built in two flavours has its warnings shown once.
static void show_log(int log) {
    static GHashTable *shown;
    if (!shown) {
        shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    }
    g_autofree char *text = kf_memory_file_text(log);
    if (*text && g_hash_table_add(shown, g_strdup(text))) {
        kf_make_printable(text, true);
        kf_progress_clear();
        fputs(text, stderr);
    }
    close(log);
}

// Takes over what the next task has made. The tasks of one build lie together, and it is named
// once.
static void collect(kf_making *making, const task *work) {
    if (work->failed) {
        kf_die_if_cache_is_full();
    }
    show_log(work->log);
    if (work->failed && work->build != making->latest_failed) {
        kf_list_item(making->failed, work->build->word);
        making->latest_failed = work->build;
    }
    for (int layout = 0; layout < work->layouts; layout++) {
        work->build->plugins[work->flavour][layout] = g_intern_string(work->plugins[layout]);
    }
    work->build->entry = g_intern_string(work->entry);
    making->collected++;
}

static void collect_finished(kf_making *making) {
    const task_list *list = making->shared.memory;
    for (int i = 0; i < making->lane_count; i++) {
        int status = 0;
        if (making->lanes[i] && waitpid(making->lanes[i], &status, WNOHANG) > 0) {
            making->lanes[i] = 0;
            if (status != 0 && !kf_interrupted()) {
                kf_die("a process that runs the compiler was killed");
            }
        }
    }
    while (making->collected < list->count && list->tasks[making->collected].done &&
           !kf_interrupted()) {
        collect(making, &list->tasks[making->collected]);
    }
    if (making->collected == list->count && making->latest_failed) {
        kf_die("could not build %s", making->failed->str);
    }
}

int kf_compilers_at_work(kf_making *making) {
    collect_finished(making);
    const task_list *list = making->shared.memory;
    return MIN(list->count - making->collected, making->lane_count);
}

static bool is_pending(const kf_making *making, const kf_build *build) {
    const task_list *list = making->shared.memory;
    for (int i = making->collected; i < list->count; i++) {
        if (list->tasks[i].build == build || making->latest_failed) {
            return true;
        }
    }
    return false;
}

void kf_await_plugins(kf_making *making, const kf_build *build) {
    const task_list *list = making->shared.memory;
    for (collect_finished(making); is_pending(making, build) && !kf_interrupted();
         collect_finished(making)) {
        kf_progress((double)making->collected / list->count, "building %s",
                    list->tasks[making->collected].build->label);
        kf_sleep(0.001);
    }
    kf_progress_clear();
}

static int layouts_wanted(const kf_build *build, kf_flavour flavour, int wants) {
    if (flavour == KF_SANITISED) {
        return wants & KF_WANT_SANITISED && kf_is_source(build->language) ? 1 : 0;
    }
    return wants & KF_WANT_ALL_LAYOUTS ? KF_LAYOUTS : 1;
}

// The sanitised flavour takes the longer to compile, so it goes first.
static void add_tasks(task_list *list, kf_build *build, int wants, bool prebuilt) {
    static const kf_flavour flavours[] = {KF_SANITISED, KF_TIMED};
    for (int i = 0; i < KF_COUNT(flavours); i++) {
        int layouts = layouts_wanted(build, flavours[i], wants);
        for (int layout = 0; prebuilt && layout < layouts; layout++) {
            build->plugins[flavours[i]][layout] =
                prebuilt_in(kf_worker_path(PREBUILT), build, flavours[i], layout);
        }
        if (layouts && !prebuilt) {
            task *added = &list->tasks[list->count++];
            added->build = build;
            added->flavour = flavours[i];
            added->layouts = layouts;
            added->log = kf_memory_file();
        }
    }
}

kf_making *kf_start_making(kf_build *const *builds, int count, int wants) {
    // Timings compare ideas only if one compiler built them all, so one file to build rebuilds all.
    bool rebuild_all = false;
    for (int i = 0; i < count; i++) {
        rebuild_all |= wants & KF_WANT_ALL_LAYOUTS && kf_is_source(builds[i]->language) &&
                       !is_prebuilt(builds[i]);
    }
    kf_making *making = g_new0(kf_making, 1);
    making->failed = g_string_new("");
    making->shared = kf_share(sizeof(task_list) + (size_t)count * KF_FLAVOURS * sizeof(task));
    task_list *list = making->shared.memory;
    bool has_noted = false;
    for (int i = 0; i < count; i++) {
        bool prebuilt = is_prebuilt(builds[i]) && !rebuild_all;
        choose_compiler(builds[i], prebuilt);
        if (!has_noted && kf_is_source(builds[i]->language)) {
            note_unused_variables(builds[i]);
            has_noted = true;
        }
        add_tasks(list, builds[i], wants, prebuilt);
    }
    if (list->count) {
        kf_begin_steps();
        start_lanes(making);
        kf_prune_cache();
    }
    return making;
}

void kf_end_making(kf_making *making) {
    for (int i = 0; i < making->lane_count; i++) {
        if (making->lanes[i]) {
            kill(making->lanes[i], SIGKILL);
            kf_wait(making->lanes[i]);
        }
    }
    kf_unshare(&making->shared);
    g_string_free(making->failed, true);
    g_free(making->lanes);
    g_free(making);
}

void kf_make_plugins(kf_builds *builds, int wants) {
    kf_build *each[KF_MAX_BUILDS];
    for (int i = 0; i < builds->count; i++) {
        each[i] = &builds->items[i];
    }
    kf_making *making = kf_start_making(each, builds->count, wants);
    for (int i = 0; i < builds->count; i++) {
        kf_await_plugins(making, each[i]);
    }
    kf_end_making(making);
}

// Its key is all that a checkout's kf_opens is made from, but for the system's headers.
static const char *stamp_of_opens(void) {
    static const char *const folders[] = {"include", "impl", "impl/dispatch"};
    g_autoptr(GChecksum) key = kf_new_key();
    kf_key_file(key, kf_prefix_path("checkout.txt")); // it names the compiler
    for (int i = 0; i < KF_COUNT(folders); i++) {
        g_auto(GStrv) paths = kf_files_in(kf_source_path(folders[i]), "");
        for (char **path = paths; *path; path++) {
            kf_key_text(key, *path);
            kf_key_file(key, *path);
        }
    }
    return kf_stamp_path(key);
}

void kf_make_plugin_quickly(kf_build *build) {
    bool is_own = kf_in_checkout() && g_str_equal(build->word, "kf_opens") &&
                  g_str_has_prefix(build->source, kf_source_path("impl/"));
    const char *stamp = is_own ? stamp_of_opens() : NULL;
    kf_product plugin;
    if (stamp && kf_read_stamp(stamp, &plugin)) {
        build->plugins[KF_TIMED][0] = plugin.file;
        return;
    }
    kf_make_plugins(&(kf_builds){build, 1}, 0);
    if (stamp) {
        kf_write_stamp(stamp, (kf_product){build->plugins[KF_TIMED][0], .text = ""});
    }
}

static void install_flavour(const char *folder, const kf_build *build, kf_flavour flavour) {
    for (int layout = 0; layout < KF_LAYOUTS && build->plugins[flavour][layout]; layout++) {
        kf_copy_file(build->plugins[flavour][layout], prebuilt_in(folder, build, flavour, layout));
    }
}

void kf_prebuild(const char *folder) {
    static const char *const folders[] = {"impl", "impl/dispatch", "reference", "bench/floor"};
    kf_builds builds = {0};
    for (int i = 0; i < KF_COUNT(folders); i++) {
        kf_builds found = kf_builds_in(kf_source_path(folders[i]));
        for (int j = 0; j < found.count; j++) {
            if (found.items[j].isa.builds) {
                kf_builds_add(&builds, &found.items[j]);
            }
        }
        free(found.items);
    }
    kf_make_plugins(&builds, KF_WANT_ALL_LAYOUTS | KF_WANT_SANITISED);
    for (const kf_build *build = builds.items; build < builds.items + builds.count; build++) {
        for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
            install_flavour(folder, build, flavour);
        }
    }
    const char *version = kf_default_compiler()->version;
    g_autofree char *path = g_build_filename(folder, "compiler.txt", NULL);
    kf_write_or_die(path, version);
    free(builds.items);
}
