#include "plugin.h"

#include "files.h"
#include "places.h"
#include "process.h"
#include "stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREBUILT "libexec/keyfit/plugins"

static kf_text stem_in(const char *folder, const kf_build *impl, kf_flavour flavour) {
    return kf_format("%s/%s.%s", folder, impl->name, kf_flavour_name(flavour));
}

static bool is_prebuilt(const kf_build *impl, kf_flavour flavour) {
    kf_text shipped = kf_source_path("");
    kf_text stem = stem_in(kf_prefix_path(PREBUILT).text, impl, flavour);
    return !kf_in_checkout() && impl->shipped &&
           strncmp(impl->source.text, shipped.text, strlen(shipped.text)) == 0 &&
           kf_exists(kf_format("%s-0.so", stem.text).text);
}

// Timings compare ideas only if one compiler built them all, so one file to build rebuilds all.
static bool uses_prebuilt(const kf_builds *impls, int index, kf_flavour flavour) {
    for (int i = 0; i < impls->count; i++) {
        if ((i == index || flavour == KF_TIMED) && !is_prebuilt(&impls->items[i], flavour)) {
            return false;
        }
    }
    return true;
}

static uint64_t hash_file_identity(uint64_t hash, const char *path) {
    struct stat status = {0};
    stat(path, &status);
    hash = kf_hash(hash, path, strlen(path));
    return kf_hash(hash, &status.st_mtim, sizeof status.st_mtim);
}

// A folder for each source path, compiler, and build of keyfit, whose flags may have changed.
static kf_text cached_stem(const kf_build *impl, kf_flavour flavour) {
    uint64_t hash = kf_hash(KF_HASH_START, impl->source.text, strlen(impl->source.text));
    hash = hash_file_identity(hash, kf_compiler());
    hash = hash_file_identity(hash, kf_source_path("plugin/compiler.c").text);
    hash = kf_hash(hash, KF_VERSION, sizeof KF_VERSION);
    return stem_in(kf_format("%s/plugins/%016" PRIx64, kf_cache_folder(), hash).text, impl,
                   flavour);
}

// STEM.log takes the messages, and is also the lock against another keyfit building the same.
static pid_t start_build(const kf_build *impl, kf_flavour flavour) {
    const char *stem = impl->plugin.text;
    kf_progress_clear();
    kf_make_folder(kf_folder_of(stem).text);
    kf_text log_path = kf_format("%s.log", stem);
    int log = open(log_path.text, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (log < 0) {
        kf_die("cannot write %s: %s", log_path.text, strerror(errno));
    }
    pid_t child = kf_fork(log);
    if (child == 0) {
        flock(log, LOCK_EX);
        if (!kf_stamp_holds(stem)) {
            unlink(kf_format("%s.stamp", stem).text);
            struct timespec began = kf_stamp_clock();
            if (ftruncate(log, 0) != 0 || !kf_compile(impl, flavour, stem)) {
                _exit(KF_EXIT_UNABLE);
            }
            kf_stamp_write(stem, began);
        }
        _exit(KF_EXIT_OK);
    }
    close(log);
    return child;
}

// A file that is built in two flavours has its warnings shown once.
static void show_log(const kf_build *impl) {
    static uint64_t shown[2 * KF_MAX_BUILDS];
    static int count;
    char *log = kf_read_file(kf_format("%s.log", impl->plugin.text).text, NULL);
    uint64_t hash = log ? kf_hash(KF_HASH_START, log, strlen(log)) : 0;
    if (log && *log && !memmem(shown, sizeof shown, &hash, sizeof hash)) {
        shown[count++ % (2 * KF_MAX_BUILDS)] = hash;
        fputs(log, stderr);
    }
    free(log);
}

static void build_all(const kf_builds *impls, kf_flavour flavour, const bool *ready) {
    pid_t builders[KF_MAX_BUILDS] = {0};
    kf_text failed = {0};
    int cores = kf_cores();
    for (int started = 0, finished = 0; finished < impls->count; finished++) {
        for (; started < impls->count && started <= finished + cores; started++) {
            const kf_build *impl = &impls->items[started];
            if (!ready[started] && !kf_stamp_holds(impl->plugin.text)) {
                builders[started] = start_build(impl, flavour);
            }
        }
        const kf_build *impl = &impls->items[finished];
        if (builders[finished]) {
            kf_progress((double)finished / impls->count, "building %s", impl->label);
            if (kf_wait(builders[finished]) != 0) {
                kf_append(&failed, "%s%s", failed.text[0] ? ", " : "",
                          kf_short_path(impl->source.text).text);
            }
            kf_progress_clear();
        }
        show_log(impl);
    }
    if (failed.text[0]) {
        kf_die("could not build %s", failed.text);
    }
}

void kf_make_plugins(kf_builds *impls, kf_flavour flavour) {
    bool ready[KF_MAX_BUILDS] = {0};
    for (int i = 0; i < impls->count; i++) {
        kf_build *impl = &impls->items[i];
        ready[i] = uses_prebuilt(impls, i, flavour);
        impl->plugin = ready[i] ? stem_in(kf_prefix_path(PREBUILT).text, impl, flavour)
                                : cached_stem(impl, flavour);
    }
    build_all(impls, flavour, ready);
}

kf_text kf_built_with(const kf_builds *impls, kf_flavour flavour) {
    char *recorded = uses_prebuilt(impls, 0, flavour)
                         ? kf_read_file(kf_prefix_path(PREBUILT "/compiler.txt").text, NULL)
                         : NULL;
    kf_text version = recorded ? kf_format("%s", recorded) : kf_compiler_version();
    free(recorded);
    return version;
}

static void copy_file(const char *from, const char *to) {
    size_t length = 0;
    char *bytes = kf_read_file(from, &length);
    if (!bytes) {
        kf_die("cannot read %s: %s", from, strerror(errno));
    }
    kf_draft draft = kf_draft_open(to);
    fwrite(bytes, 1, length, draft.stream);
    kf_draft_commit(&draft);
    free(bytes);
}

void kf_prebuild(const char *folder) {
    static const char *const folders[] = {"impl", "impl/dispatch", "reference", "bench/floor"};
    kf_builds impls = {0};
    for (size_t i = 0; i < sizeof folders / sizeof folders[0]; i++) {
        kf_builds found = kf_builds_in(kf_source_path(folders[i]).text);
        for (int j = 0; j < found.count; j++) {
            if (kf_isa_of(found.items[j].name).builds) {
                kf_builds_add(&impls, &found.items[j]);
            }
        }
        free(found.items);
    }
    for (kf_flavour flavour = KF_TIMED; flavour <= KF_SANITISED; flavour++) {
        kf_make_plugins(&impls, flavour);
        for (int i = 0; i < impls.count; i++) {
            kf_text stem = stem_in(folder, &impls.items[i], flavour);
            for (int layout = 0; layout < (flavour == KF_TIMED ? KF_LAYOUTS : 1); layout++) {
                copy_file(kf_format("%s-%d.so", impls.items[i].plugin.text, layout).text,
                          kf_format("%s-%d.so", stem.text, layout).text);
            }
        }
    }
    kf_draft draft = kf_draft_open(kf_format("%s/compiler.txt", folder).text);
    fputs(kf_compiler_version().text, draft.stream);
    kf_draft_commit(&draft);
    free(impls.items);
}
