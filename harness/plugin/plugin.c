#include "plugin/plugin.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/cache.h"
#include "plugin/catalog.h"
#include "plugin/link.h"
#include "plugin/places.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREBUILT "libexec/keyfit/plugins"

// One flavour of one build, made by a child.
typedef struct {
    kf_build *build;
    kf_flavour flavour;
    int layouts, log;
    pid_t child;
    bool failed;
    kf_text plugins[KF_LAYOUTS];
} task;

static kf_text prebuilt_in(const char *folder, const kf_build *build, kf_flavour flavour,
                           int layout) {
    return kf_format("%s/%s.%s-%d.so", folder, build->name, kf_flavour_name(flavour), layout);
}

static bool is_prebuilt(const kf_build *build) {
    return !kf_in_checkout() && !build->by_path && !build->revision && !build->wanted &&
           !build->flags.count && kf_starts_with(build->source.text, kf_source_path("").text) &&
           kf_exists(prebuilt_in(kf_prefix_path(PREBUILT).text, build, KF_TIMED, 0).text);
}

static void choose_compiler(kf_build *build, bool prebuilt) {
    if (prebuilt) {
        char *version = kf_read_file(kf_prefix_path(PREBUILT "/compiler.txt").text, NULL);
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
               build->word.text, build->wanted);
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
    kf_text word = build->word;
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
    if (!value || (is_compiler && is_same_program(value, build->compiler.path.text))) {
        return;
    }
    kf_text word = word_with(build, value, is_compiler);
    if (strcmp(word.text, build->word.text) != 0) {
        kf_note("%s is set, but is not used. This build would use it: %s", variable,
                kf_word_to_paste(word.text).text);
    }
}

// People expect these to count, as they do for make.
static void note_unused_variables(const kf_build *build) {
    if (!build->wanted) {
        note_unused(build, "CC", true);
    }
    note_unused(build, build->language == KF_CXX ? "CXXFLAGS" : "CFLAGS", false);
}

static void start(task *t) {
    t->log = kf_memory_file();
    pid_t child = kf_fork(t->log);
    if (child == 0) {
        _exit(kf_link(t->build, t->flavour, t->layouts, t->plugins) ? KF_EXIT_OK : KF_EXIT_UNABLE);
    }
    t->child = child;
}

// A file that is built in two flavours has its warnings shown once.
static void show_log(int log) {
    static kf_argv shown;
    char *text = kf_memory_file_text(log);
    if (*text && !kf_argv_has(&shown, text)) {
        kf_argv_add(&shown, text);
        kf_make_printable(text, true);
        kf_progress_clear();
        fputs(text, stderr);
    }
    free(text);
    close(log);
}

static task *wait_for_task(task *tasks, int started, int *status) {
    for (;;) {
        pid_t ended = wait(status);
        for (task *t = tasks; t < tasks + started; t++) {
            if (t->child == ended) {
                return t;
            }
        }
    }
}

static void finish_next_task(task *tasks, int started) {
    int status = 0;
    task *t = wait_for_task(tasks, started, &status);
    t->failed = status != 0;
    if (t->failed) {
        kf_die_if_cache_is_full();
    }
    show_log(t->log);
}

// The tasks of one build lie together, and it is named once.
static void die_of_failures(const task *tasks, int count) {
    kf_text failed = {0};
    const kf_build *named = NULL;
    for (const task *t = tasks; t < tasks + count; t++) {
        if (t->failed && t->build != named) {
            kf_add_to_list(&failed, t->build->word.text);
            named = t->build;
        }
    }
    if (named) {
        kf_die("could not build %s", failed.text);
    }
}

static void run_tasks(task *tasks, int count) {
    int started = 0;
    for (int finished = 0; finished < count; finished++) {
        while (started < count && started - finished <= kf_cores()) {
            start(&tasks[started++]);
        }
        kf_progress((double)finished / count, "building %s", tasks[finished].build->label);
        finish_next_task(tasks, started);
    }
    kf_progress_clear();
    die_of_failures(tasks, count);
}

static bool has_plugin(const kf_build *build, kf_flavour flavour, const char *path) {
    for (int layout = 0; layout < KF_LAYOUTS; layout++) {
        const char *own = build->plugins[flavour][layout];
        if (own && strcmp(own, path) == 0) {
            return true;
        }
    }
    return false;
}

// dlopen would give two builds of the same bytes one set of statics, so the later gets a copy.
static void keep_apart(kf_builds *builds, int index, kf_flavour flavour) {
    kf_build *build = &builds->items[index];
    for (int layout = 0; layout < KF_LAYOUTS; layout++) {
        char **plugin = &build->plugins[flavour][layout];
        for (int earlier = 0; *plugin && earlier < index; earlier++) {
            if (has_plugin(&builds->items[earlier], flavour, *plugin)) {
                kf_text name = kf_format("%s.so", build->name);
                kf_text copy = kf_cache_copy(*plugin, name.text, (size_t)index);
                free(*plugin);
                *plugin = strdup(copy.text);
            }
        }
    }
}

static int layouts_wanted(const kf_build *build, kf_flavour flavour, int wants) {
    static const int asks_for[KF_FLAVOURS] = {[KF_TIMED] = KF_WANT_TIMED,
                                              [KF_SANITISED] = KF_WANT_SANITISED};
    if (flavour == KF_TIMED && wants & KF_WANT_ALL_LAYOUTS) {
        return KF_LAYOUTS;
    }
    bool can_have_it = flavour == KF_TIMED || kf_is_source(build->language);
    return can_have_it && wants & asks_for[flavour] ? 1 : 0;
}

void kf_make_plugins(kf_builds *builds, int wants) {
    kf_build *end = builds->items + builds->count;
    // Timings compare ideas only if one compiler built them all, so one file to build rebuilds all.
    bool rebuild_all = false;
    for (const kf_build *build = builds->items; build < end; build++) {
        rebuild_all |=
            wants & KF_WANT_ALL_LAYOUTS && kf_is_source(build->language) && !is_prebuilt(build);
    }
    kf_shared shared = kf_share((size_t)builds->count * KF_FLAVOURS * sizeof(task));
    task *tasks = shared.memory;
    int count = 0;
    const kf_build *example = NULL;
    for (kf_build *build = builds->items; build < end; build++) {
        bool prebuilt = is_prebuilt(build) && !rebuild_all;
        choose_compiler(build, prebuilt);
        if (!example && kf_is_source(build->language)) {
            example = build;
        }
        for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
            int layouts = layouts_wanted(build, flavour, wants);
            for (int layout = 0; prebuilt && layout < layouts; layout++) {
                build->plugins[flavour][layout] =
                    strdup(prebuilt_in(kf_prefix_path(PREBUILT).text, build, flavour, layout).text);
            }
            if (layouts && !prebuilt) {
                tasks[count++] = (task){.build = build, .flavour = flavour, .layouts = layouts};
            }
        }
    }
    if (example) {
        note_unused_variables(example);
    }
    if (count && !(wants & KF_WANT_QUICK_START)) {
        kf_prune_cache();
    }
    run_tasks(tasks, count);
    for (const task *t = tasks; t < tasks + count; t++) {
        for (int layout = 0; layout < t->layouts; layout++) {
            t->build->plugins[t->flavour][layout] = strdup(t->plugins[layout].text);
        }
    }
    kf_unshare(&shared);
    for (int i = 0; i < builds->count; i++) {
        for (kf_flavour flavour = 0; flavour < KF_FLAVOURS; flavour++) {
            keep_apart(builds, i, flavour);
        }
    }
}

static void install(const char *path, const char *bytes, size_t length) {
    if (!bytes || !kf_write_file(path, bytes, length)) {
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
        kf_builds found = kf_builds_in(kf_source_path(folders[i]).text);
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
