#include "fuzz/libfuzzer.h"

#include "base/files.h"
#include "base/spawn.h"
#include "plugin/compiled.h"
#include "plugin/places.h"
#include "plugin/plugin.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void name_plugins(const kf_builds *builds) {
    size_t room = kf_make_room_in_stack();
    int count = 0;
    for (const kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        for (int flavour = KF_SANITISED; flavour >= KF_TIMED; flavour--) {
            if (build->plugins[flavour][0]) {
                setenv(kf_format(KF_LABEL_VARIABLE, count).text, build->label, 1);
                setenv(kf_format(KF_PLUGIN_VARIABLE, count).text, build->plugins[flavour][0], 1);
                setenv(kf_format(KF_ENTRY_VARIABLE, count).text,
                       kf_format("kf_%s", build->name).text, 1);
                setenv(kf_format(KF_SPARE_STACK_VARIABLE, count).text,
                       kf_format("%zu", flavour == KF_TIMED ? room : 0).text, 1);
                count++;
            }
        }
    }
    unsetenv(kf_format(KF_PLUGIN_VARIABLE, count).text);
    if (!kf_can_preload_all(builds)) {
        setenv(KF_LOADS_LATE_VARIABLE, "1", 1);
    }
    setenv(KF_FIRST_VARIABLE, kf_format("/proc/%d/exe", (int)getpid()).text, 1);
}

// The user's flags come after these, and so win. The process holds both flavours of a build, and
// the sanitizers' own memory.
static void add_limits(kf_argv *argv) {
    kf_argv_split(argv, "-ignore_timeouts=0 -ignore_ooms=0");
    kf_argv_add(argv, kf_format("-timeout=%.0f", fmin(kf_seconds_for_an_input(), INT32_MAX)).text);
    kf_argv_add(argv, kf_format("-malloc_limit_mb=%d", KF_MEMORY_LIMIT_MB).text);
    kf_argv_add(argv,
                kf_format("-rss_limit_mb=%d", KF_MEMORY_LIMIT_MB * (1 + KF_ROOM_IN_MEMORY)).text);
}

// libFuzzer gives its own name to a shell unquoted, so a space in keyfit's prefix would break it.
// It is therefore called by its bare name, and found on PATH.
static void put_on_path(const char *folder) {
    const char *path = getenv("PATH");
    g_autofree char *both = g_strconcat(folder, ":", path ? path : "/usr/bin:/bin", NULL);
    setenv("PATH", both, 1);
}

_Noreturn void kf_become_libfuzzer(kf_builds *builds, char *const *arguments) {
    kf_make_plugins(builds, KF_WANT_SANITISED);
    kf_refuse_unless_they_share(builds, KF_SANITISED_PROGRAM);
    name_plugins(builds);
    const char *program = kf_worker_path(KF_SANITISED_PROGRAM);
    put_on_path(kf_folder_of(program).text);
    kf_argv argv = {0};
    kf_argv_add(&argv, KF_SANITISED_PROGRAM);
    add_limits(&argv);
    for (; *arguments; arguments++) {
        kf_argv_add(&argv, *arguments);
    }
    kf_flush_output();
    execv(program, argv.words);
    kf_die("cannot run %s: %s", program, strerror(errno));
}
