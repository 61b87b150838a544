#include "fuzz/libfuzzer.h"

#include "plugin/places.h"
#include "plugin/plugin.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PROGRAM "keyfit-libfuzzer"

static void name_plugins(const kf_builds *builds) {
    int count = 0;
    for (const kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        for (int flavour = KF_SANITISED; flavour >= KF_TIMED; flavour--) {
            if (build->plugins[flavour][0]) {
                setenv(kf_format(KF_LABEL_VARIABLE, count).text, build->label, 1);
                setenv(kf_format(KF_PLUGIN_VARIABLE, count).text, build->plugins[flavour][0], 1);
                setenv(kf_format(KF_ENTRY_VARIABLE, count).text,
                       kf_format("kf_%s", build->name).text, 1);
                count++;
            }
        }
    }
    unsetenv(kf_format(KF_PLUGIN_VARIABLE, count).text);
}

// libFuzzer gives its own name to a shell unquoted, so a space in keyfit's prefix would break it.
// It is therefore called by its bare name, and found on PATH.
static void put_on_path(const char *folder) {
    const char *path = getenv("PATH");
    char *both = NULL;
    if (asprintf(&both, "%s:%s", folder, path ? path : "/usr/bin:/bin") < 0) {
        kf_die("out of memory");
    }
    setenv("PATH", both, 1);
    free(both);
}

_Noreturn void kf_become_libfuzzer(kf_builds *builds, char *const *arguments) {
    kf_make_plugins(builds, KF_WANT_SANITISED | KF_WANT_TIMED);
    name_plugins(builds);
    kf_text folder = kf_prefix_path("libexec/keyfit");
    put_on_path(folder.text);
    kf_argv argv = {0};
    kf_argv_add(&argv, PROGRAM);
    for (; *arguments; arguments++) {
        kf_argv_add(&argv, *arguments);
    }
    kf_flush_output();
    execv(kf_format("%s/" PROGRAM, folder.text).text, argv.words);
    kf_die("cannot run %s/" PROGRAM ": %s", folder.text, strerror(errno));
}
