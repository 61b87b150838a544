#include "plugin/places.h"

#include "base/files.h"
#include "base/scratch.h"

#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    kf_text prefix, source, compiler, cxx_compiler;
    bool in_checkout;
} places;

static const places *found(void) {
    static places where;
    if (where.prefix.text[0]) {
        return &where;
    }
    kf_text self = {0};
    if (readlink("/proc/self/exe", self.text, sizeof self.text - 1) < 0) {
        kf_die("cannot find the running program: /proc/self/exe: %s", strerror(errno));
    }
    where.prefix = kf_folder_of(kf_folder_of(self.text).text);
    // Only a build folder has this file. Its lines are the checkout and its two compilers.
    char *marker = kf_read_file(kf_format("%s/checkout.txt", where.prefix.text).text, NULL);
    char *rest = marker;
    const char *source = strsep(&rest, "\n");
    const char *compiler = strsep(&rest, "\n");
    where.in_checkout = rest && kf_exists(kf_format("%s/CMakeCache.txt", where.prefix.text).text);
    if (where.in_checkout) {
        where.source = kf_format("%s", source);
        where.compiler = kf_format("%s", compiler);
        where.cxx_compiler = kf_format("%s", strsep(&rest, "\n"));
    } else {
        where.source = kf_format("%s/share/keyfit", where.prefix.text);
    }
    free(marker);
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

kf_text kf_prefix_path(const char *relative) {
    return kf_format("%s/%s", found()->prefix.text, relative);
}

kf_text kf_worker_path(const char *name) {
    return kf_format("%s/libexec/keyfit/%s", found()->prefix.text, name);
}

kf_text kf_source_path(const char *relative) {
    return kf_format("%s/%s", found()->source.text, relative);
}

static kf_text users_cache(void) {
    const char *cache = getenv("XDG_CACHE_HOME");
    if (cache && *cache == '/') {
        return kf_format("%s/keyfit", cache);
    }
    const char *home = getenv("HOME");
    if (!home || !*home) {
        const struct passwd *user = getpwuid(getuid());
        if (!user) {
            kf_die("no cache folder: set HOME or XDG_CACHE_HOME");
        }
        home = user->pw_dir;
    }
    return kf_format("%s/.cache/keyfit", home);
}

const char *kf_cache_folder(void) {
    static kf_text folder;
    if (!folder.text[0]) {
        folder = kf_in_checkout() ? kf_prefix_path("cache") : users_cache();
        if (!kf_can_write_in(folder.text)) {
            const char *temporary = getenv("TMPDIR");
            folder = kf_scratch_in(temporary && *temporary == '/' ? temporary : "/tmp");
        }
    }
    return folder.text;
}

kf_text kf_scratch_folder(void) {
    return kf_scratch_in(kf_cache_folder());
}

kf_text kf_save_path(const char *relative) {
    const char *folder = getenv("KEYFIT_SAVE_DIR");
    if (!folder || !*folder) {
        return kf_format("%s/%s", (kf_in_checkout() ? found()->source : users_cache()).text,
                         relative);
    }
    return kf_format("%s/%s", folder, relative);
}

const char *kf_checkout_compiler(void) {
    return kf_in_checkout() ? found()->compiler.text : NULL;
}

const char *kf_checkout_cxx_compiler(void) {
    return kf_in_checkout() ? found()->cxx_compiler.text : NULL;
}
