#include "plugin/places.h"

#include "base/files.h"
#include "base/scratch.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *prefix, *source, *compiler, *cxx_compiler;
    bool in_checkout;
} places;

static const places *found(void) {
    static places where;
    if (where.prefix) {
        return &where;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *self = g_file_read_link("/proc/self/exe", &error);
    if (!self) {
        kf_die("cannot find the running program: /proc/self/exe: %s", kf_cause(error));
    }
    where.prefix = g_canonicalize_filename("../..", self);
    // Only a build folder has these files. The marker's lines are the checkout and its compilers.
    g_autofree char *cmakes = g_build_filename(where.prefix, "CMakeCache.txt", NULL);
    g_autofree char *marker = g_build_filename(where.prefix, "checkout.txt", NULL);
    char *lines = NULL;
    where.in_checkout =
        g_file_test(cmakes, G_FILE_TEST_EXISTS) && g_file_get_contents(marker, &lines, NULL, NULL);
    if (where.in_checkout) {
        where.source = strsep(&lines, "\n");
        where.compiler = strsep(&lines, "\n");
        where.cxx_compiler = strsep(&lines, "\n");
    } else {
        where.source = kf_intern("%s/share/keyfit", where.prefix);
    }
    return &where;
}

bool kf_in_checkout(void) {
    return found()->in_checkout;
}

const char *kf_command_word(void) {
    if (!kf_in_checkout()) {
        return "keyfit";
    }
    const char *through_run = getenv("KEYFIT_RUN");
    return through_run && *through_run ? through_run : "just";
}

const char *kf_prefix_path(const char *relative) {
    return kf_intern("%s/%s", found()->prefix, relative);
}

const char *kf_worker_path(const char *name) {
    return kf_intern("%s/libexec/keyfit/%s", found()->prefix, name);
}

const char *kf_source_path(const char *relative) {
    return kf_intern("%s/%s", found()->source, relative);
}

static const char *users_cache(void) {
    const char *cache = getenv("XDG_CACHE_HOME");
    if (cache && *cache == '/') {
        return kf_intern("%s/keyfit", cache);
    }
    const char *home = getenv("HOME");
    if (!home || !*home) {
        const struct passwd *user = getpwuid(getuid());
        if (!user) {
            kf_die("no cache folder: set HOME or XDG_CACHE_HOME");
        }
        home = user->pw_dir;
    }
    return kf_intern("%s/.cache/keyfit", home);
}

const char *kf_cache_folder(void) {
    static const char *folder;
    if (!folder) {
        folder = kf_in_checkout() ? kf_prefix_path("cache") : users_cache();
        if (!kf_can_write_in(folder)) {
            const char *temporary = getenv("TMPDIR");
            folder = kf_scratch_in(temporary && *temporary == '/' ? temporary : "/tmp");
        }
    }
    return folder;
}

const char *kf_scratch_folder(void) {
    return kf_scratch_in(kf_cache_folder());
}

const char *kf_save_path(const char *relative) {
    const char *folder = getenv("KEYFIT_SAVE_DIR");
    if (!folder || !*folder) {
        return kf_intern("%s/%s", (kf_in_checkout() ? found()->source : users_cache()), relative);
    }
    return kf_intern("%s/%s", folder, relative);
}

const char *kf_checkout_compiler(void) {
    return kf_in_checkout() ? found()->compiler : NULL;
}

const char *kf_checkout_cxx_compiler(void) {
    return kf_in_checkout() ? found()->cxx_compiler : NULL;
}
