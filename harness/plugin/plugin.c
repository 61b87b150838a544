#include "plugin.h"

#include "cache.h"
#include "files.h"
#include "link.h"
#include "places.h"
#include "random.h"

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

// People expect these to count, as they do for make.
static void note_unused_variables(const kf_build *build) {
    static const char *const variables[] = {"CC", "CFLAGS", "CXXFLAGS"};
    for (int i = 0; i < KF_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        bool is_compiler = strcmp(variables[i], "CC") == 0;
        bool applies = is_compiler
                           ? !build->wanted
                           : (strcmp(variables[i], "CXXFLAGS") == 0) == (build->language == KF_CXX);
        if (!value || !applies ||
            (is_compiler && is_same_program(value, build->compiler.path.text))) {
            continue;
        }
        kf_argv parts = {0};
        kf_argv_split(&parts, kf_format("%.2000s", value).text);
        kf_text word = build->word;
        for (int j = 0; j < parts.count; j++) {
            // In CFLAGS a word with no dash belongs to the flag before it; in CC, to a wrapper.
            const char *part = parts.words[j];
            bool is_wrapper = is_compiler && j + 1 < parts.count && *parts.words[j + 1] != '-';
            if (*part != '-' && !is_compiler && j > 0) {
                kf_append(&word, "%s%s", kf_starts_with(parts.words[j - 1], "--") ? "=" : "", part);
            } else if (!is_wrapper && !kf_argv_has(&build->flags, part)) {
                kf_append(&word, ":%s", part);
            }
        }
        if (strcmp(word.text, build->word.text) != 0) {
            kf_note("%s is set, but is not used. This build would use it: %s", variables[i],
                    kf_word_to_paste(word.text).text);
        }
        kf_argv_free(&parts);
    }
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

static void run_tasks(task *tasks, int count) {
    kf_text failed = {0};
    int running = 0;
    for (int started = 0, finished = 0; finished < count;) {
        if (started < count && running <= kf_cores()) {
            start(&tasks[started++]);
            running++;
            continue;
        }
        int status = 0;
        pid_t ended = wait(&status);
        for (task *t = tasks; t < tasks + started; t++) {
            if (t->child != ended) {
                continue;
            }
            running--;
            show_log(t->log);
            kf_progress((double)++finished / count, "built %s", t->build->label);
            if (status != 0 && !strstr(failed.text, t->build->word.text)) {
                kf_append(&failed, "%s%s", failed.text[0] ? ", " : "", t->build->word.text);
            }
        }
    }
    kf_progress_clear();
    if (failed.text[0]) {
        kf_die("could not build %s", failed.text);
    }
}

// dlopen would give two builds of the same bytes one set of statics.
static void keep_apart(kf_builds *builds, int index, kf_flavour flavour, int layout) {
    char **plugin = &builds->items[index].plugins[flavour][layout];
    for (int i = 0; *plugin && i < index * KF_LAYOUTS; i++) {
        const char *other = builds->items[i / KF_LAYOUTS].plugins[flavour][i % KF_LAYOUTS];
        if (other && strcmp(other, *plugin) == 0) {
            kf_text name = kf_format("%s.so", builds->items[index].name);
            free(*plugin);
            *plugin = strdup(kf_cache_copy(other, name.text, (size_t)index).text);
        }
    }
}

static int layouts_wanted(const kf_build *build, kf_flavour flavour, int wants) {
    if (flavour == KF_TIMED) {
        return wants & KF_WANT_ALL_LAYOUTS ? KF_LAYOUTS : (wants & KF_WANT_TIMED) != 0;
    }
    return kf_is_source(build->language) &&
           wants & (flavour == KF_SANITISED ? KF_WANT_SANITISED : KF_WANT_COVERED);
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
        example = !example && kf_is_source(build->language) ? build : example;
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
    for (int i = 0; i < builds->count * KF_FLAVOURS * KF_LAYOUTS; i++) {
        keep_apart(builds, i / KF_LAYOUTS / KF_FLAVOURS, (kf_flavour)(i / KF_LAYOUTS % KF_FLAVOURS),
                   i % KF_LAYOUTS);
    }
}

static void install(const char *path, const char *bytes, size_t length) {
    if (!bytes || !kf_write_file(path, bytes, length)) {
        kf_die("cannot write %s: %s", path, strerror(errno));
    }
}

void kf_prebuild(const char *folder) {
    static const char *const folders[] = {"impl", "impl/dispatch", "reference", "bench/floor"};
    kf_builds builds = {0};
    for (int i = 0; i < KF_COUNT(folders); i++) {
        kf_builds found = kf_builds_in(kf_source_path(folders[i]).text);
        for (int j = 0; j < found.count; j++) {
            if (kf_isa_of(found.items[j].name).builds) {
                kf_builds_add(&builds, &found.items[j]);
            }
        }
        free(found.items);
    }
    kf_make_plugins(&builds, KF_WANT_ALL_LAYOUTS | KF_WANT_SANITISED);
    for (const kf_build *build = builds.items; build < builds.items + builds.count; build++) {
        for (int i = 0; i < KF_FLAVOURS * KF_LAYOUTS; i++) {
            kf_flavour flavour = (kf_flavour)(i / KF_LAYOUTS);
            const char *plugin = build->plugins[flavour][i % KF_LAYOUTS];
            size_t length = 0;
            char *bytes = plugin ? kf_read_file(plugin, &length) : NULL;
            if (plugin) {
                install(prebuilt_in(folder, build, flavour, i % KF_LAYOUTS).text, bytes, length);
            }
            free(bytes);
        }
    }
    const char *version = kf_default_compiler()->version;
    install(kf_format("%s/compiler.txt", folder).text, version, strlen(version));
    free(builds.items);
}
