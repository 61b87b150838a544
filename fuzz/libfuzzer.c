#include "fuzz/libfuzzer.h"

#include "base/spawn.h"
#include "plugin/compiled.h"
#include "plugin/places.h"
#include "plugin/plugin.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void set_variable(const char *format, int number, const char *value) {
    g_autofree char *name = g_strdup_printf(format, number);
    if (value) {
        setenv(name, value, 1);
    } else {
        unsetenv(name);
    }
}

static void name_plugins(const kf_builds *builds) {
    g_autofree char *room = g_strdup_printf("%zu", kf_make_room_in_stack());
    int count = 0;
    for (const kf_build *build = builds->items; build < builds->items + builds->count; build++) {
        const char *entry = build->entry;
        for (int flavour = KF_SANITISED; flavour >= KF_TIMED; flavour--) {
            if (build->plugins[flavour][0]) {
                set_variable(KF_LABEL_VARIABLE, count, build->label);
                set_variable(KF_PLUGIN_VARIABLE, count, build->plugins[flavour][0]);
                set_variable(KF_ENTRY_VARIABLE, count, entry);
                set_variable(KF_SPARE_STACK_VARIABLE, count, flavour == KF_TIMED ? room : "0");
                count++;
            }
        }
    }
    set_variable(KF_PLUGIN_VARIABLE, count, NULL);
    if (!kf_can_preload_all(builds)) {
        setenv(KF_LOADS_LATE_VARIABLE, "1", 1);
    }
    setenv(KF_FIRST_VARIABLE, kf_intern("/proc/%d/exe", (int)getpid()), 1);
}

// The user's flags come after our limits, and so win. The process holds both flavours of a build,
// and the sanitizers' own memory.
static GStrv command_with(char *const *arguments) {
    g_autofree char *limits = g_strdup_printf(
        "-ignore_timeouts=0 -ignore_ooms=0 -timeout=%.0f -malloc_limit_mb=%d -rss_limit_mb=%d",
        fmin(kf_seconds_for_an_input(), INT32_MAX), KF_MEMORY_LIMIT_MB,
        KF_MEMORY_LIMIT_MB * (1 + KF_ROOM_IN_MEMORY));
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, KF_SANITISED_PROGRAM);
    kf_add_words(command, limits);
    g_strv_builder_addv(command, (const char **)arguments);
    return g_strv_builder_end(command);
}

// libFuzzer gives its own name to a shell unquoted, so a space in keyfit's prefix would break it.
// It is therefore called by its bare name, and found on PATH.
static void put_on_path(const char *program) {
    g_autofree char *folder = g_path_get_dirname(program);
    const char *path = getenv("PATH");
    g_autofree char *both = g_strconcat(folder, ":", path ? path : "/usr/bin:/bin", NULL);
    setenv("PATH", both, 1);
}

_Noreturn void kf_become_libfuzzer(kf_builds *builds, char *const *arguments) {
    kf_make_plugins(builds, KF_WANT_SANITISED);
    kf_refuse_unless_they_share(builds, KF_SANITISED_PROGRAM);
    name_plugins(builds);
    const char *program = kf_worker_path(KF_SANITISED_PROGRAM);
    put_on_path(program);
    kf_flush_output();
    execv(program, command_with(arguments));
    kf_die("cannot run %s: %s", program, strerror(errno));
}
