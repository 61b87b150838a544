#include "plugin/plugin.h"

#include "base/array.h"
#include "base/files.h"
#include "base/spawn.h"
#include "plugin/cache.h"
#include "plugin/catalog.h"
#include "plugin/link.h"
#include "plugin/places.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREBUILT "plugins"

enum { QUICKLY = 1 << 8 }; // a want: the cache is left for another command to prune

// One flavour of one build.
typedef struct {
    kf_build *build;
    kf_flavour flavour;
    int layouts, log;
    _Atomic bool done;
    bool failed;
    kf_text plugins[KF_LAYOUTS];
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
    int collected;  // tasks, in their order
    kf_text failed; // the words of the builds among those that did not build
    const kf_build *latest_failed;
};

static kf_text prebuilt_in(const char *folder, const kf_build *build, kf_flavour flavour,
                           int layout) {
    return kf_format("%s/%s.%s-%d.so", folder, build->name, kf_flavour_name(flavour), layout);
}

static bool is_prebuilt(const kf_build *build) {
    return !kf_in_checkout() && !build->by_path && !build->revision && !build->wanted &&
           !build->flags.count && kf_starts_with(build->source, kf_source_path("")) &&
           kf_exists(prebuilt_in(kf_worker_path(PREBUILT), build, KF_TIMED, 0).text);
}

static void choose_compiler(kf_build *build, bool prebuilt) {
    if (prebuilt) {
        char *version = kf_read_file(kf_worker_path(PREBUILT "/compiler.txt"), NULL);
        snprintf(build->compiler.version, sizeof build->compiler.version, "%s",
                 version ? version : "");
        free(version);
        return;
    }
    if (!kf_is_source(build->language) && (build->wanted || build->flags.count)) {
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
    if (build->flags.count) {
        kf_vet_flags(&build->compiler, &build->flags, build->language);
    }
}

static bool is_same_program(const char *name, const char *path) {
    kf_text found;
    kf_text real[2];
    return kf_find_program(name, &found) && realpath(found.text, real[0].text) &&
           realpath(path, real[1].text) && strcmp(real[0].text, real[1].text) == 0;
}

// The build's word, with the compiler or the flags of a variable such as CC or CFLAGS added.
static kf_text word_with(const kf_build *build, const char *value, bool is_compiler) {
    kf_argv parts = {0};
    kf_argv_split(&parts, kf_format("%.2000s", value).text);
    kf_text word = kf_format("%s", build->word);
    for (int i = 0; i < parts.count; i++) {
        // In CFLAGS a word with no dash belongs to the flag before it; in CC, to a wrapper.
        const char *part = parts.words[i];
        bool is_wrapper = is_compiler && i + 1 < parts.count && *parts.words[i + 1] != '-';
        if (*part != '-' && !is_compiler && i > 0) {
            kf_append(&word, "%s%s", kf_starts_with(parts.words[i - 1], "--") ? "=" : "", part);
        } else if (!is_wrapper && !kf_argv_has(&build->flags, part)) {
            kf_append(&word, ":%s", part);
        }
    }
    kf_argv_free(&parts);
    return word;
}

static void note_unused(const kf_build *build, const char *variable, bool is_compiler) {
    const char *value = getenv(variable);
    if (!value || (is_compiler && is_same_program(value, build->compiler.path))) {
        return;
    }
    kf_text word = word_with(build, value, is_compiler);
    if (strcmp(word.text, build->word) != 0) {
        kf_note("%s is set, but is not used. This build would use it: %s", variable,
                kf_word_to_paste(word.text));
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
static void run_task(task *t) {
    pid_t child = kf_fork(t->log);
    if (child == 0) {
        _exit(kf_link(t->build, t->flavour, t->layouts, t->plugins) ? KF_EXIT_OK : KF_EXIT_UNABLE);
    }
    t->failed = kf_wait(child) != 0;
    t->done = true;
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
    static kf_argv shown;
    g_autofree char *text = kf_memory_file_text(log);
    if (*text && !kf_argv_has(&shown, text)) {
        kf_argv_add(&shown, text);
        kf_make_printable(text, true);
        kf_progress_clear();
        fputs(text, stderr);
    }
    close(log);
}

// Takes over what the next task has made. The tasks of one build lie together, and it is named
// once.
static void collect(kf_making *making, const task *t) {
    if (t->failed) {
        kf_die_if_cache_is_full();
    }
    show_log(t->log);
    if (t->failed && t->build != making->latest_failed) {
        kf_add_to_list(&making->failed, t->build->word);
        making->latest_failed = t->build;
    }
    for (int layout = 0; layout < t->layouts; layout++) {
        t->build->plugins[t->flavour][layout] = g_strdup(t->plugins[layout].text);
    }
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
        kf_die("could not build %s", making->failed.text);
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
                g_strdup(prebuilt_in(kf_worker_path(PREBUILT), build, flavours[i], layout).text);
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
    }
    if (list->count && !(wants & QUICKLY)) {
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

// All that a checkout's kf_opens is made from; to be freed.
static char *key_of_opens(void) {
    static const char *const folders[] = {"include", "impl", "impl/dispatch"};
    g_auto(kf_argv) files = {0};
    kf_argv_add(&files, kf_prefix_path("checkout.txt")); // it names the compiler
    for (int i = 0; i < KF_COUNT(folders); i++) {
        int count = 0;
        g_autofree kf_text *paths = kf_list_files(kf_source_path(folders[i]), "", &count);
        for (int j = 0; j < count; j++) {
            kf_argv_add(&files, paths[j].text);
        }
    }
    return kf_digest_of_files(&files);
}

void kf_make_plugin_quickly(kf_build *build) {
    bool is_own = kf_in_checkout() && g_str_equal(build->word, "kf_opens") &&
                  kf_starts_with(build->source, kf_source_path("impl/"));
    g_autofree char *key = is_own ? key_of_opens() : NULL;
    kf_text made;
    if (key && kf_recall(key, &made)) {
        build->plugins[KF_TIMED][0] = g_strdup(made.text);
        return;
    }
    kf_make_plugins(&(kf_builds){build, 1}, QUICKLY);
    if (key) {
        kf_remember(key, build->plugins[KF_TIMED][0]);
    }
}

static void install(const char *path, const char *bytes, size_t length) {
    if (!bytes || !kf_old_write_file(path, bytes, length)) {
        kf_die("cannot write %s: %s", path, strerror(errno));
    }
}

static void install_flavour(const char *folder, const kf_build *build, kf_flavour flavour) {
    for (int layout = 0; layout < KF_LAYOUTS && build->plugins[flavour][layout]; layout++) {
        size_t length = 0;
        char *bytes = kf_read_file(build->plugins[flavour][layout], &length);
        install(prebuilt_in(folder, build, flavour, layout).text, bytes, length);
        free(bytes);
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
    install(kf_format("%s/compiler.txt", folder).text, version, strlen(version));
    free(builds.items);
}
