#include "bench/profile/driver.h"

#include "base/spawn.h"
#include "plugin/load.h"
#include "plugin/places.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static int input_of(const kf_script *script) {
    size_t size = (size_t)script->count * sizeof(kf_call);
    int input = kf_memory_file();
    if (write(input, script->calls, size) != (ssize_t)size) {
        kf_die("cannot hand over the puzzles to count: %s", strerror(errno));
    }
    return input;
}

// The preload's path has our process id. The loader would branch on its length, and so leave the
// simulated predictor in another state from one run to the next.
static void preload(const char *plugin) {
    kf_preload(plugin);
    g_autofree char *by_id = g_strdup_printf("/proc/%d/", (int)getpid());
    g_autoptr(GString) paths = g_string_new(getenv("LD_PRELOAD"));
    g_string_replace(paths, by_id, "/proc/self/", 0);
    setenv("LD_PRELOAD", paths->str, 1);
}

// The environment, the folder and the layout of memory are the same in every run, since code may
// take another path at another address.
static void prepare(const void *context) {
    const kf_driver *driver = context;
    clearenv();
    if (driver->out_path) {
        setenv("OUT", driver->out_path, 1);
    }
    preload(driver->build->plugins[KF_TIMED][0]);
    personality(ADDR_NO_RANDOMIZE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

void kf_start_driver(kf_driver *driver, const kf_profile_calls *calls) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (driver->under) {
        g_strv_builder_addv(words, (const char **)driver->under);
    }
    g_strv_builder_add_many(words, kf_prefix_path(KF_DRIVER), driver->build->plugins[KF_TIMED][0],
                            NULL);
    g_strv_builder_add(words, driver->build->entry);
    g_strv_builder_take(words, g_strdup_printf("%d", calls->warm_up));
    g_strv_builder_take(words, g_strdup_printf("%d", (int)driver->task));
    g_auto(GStrv) command = g_strv_builder_end(words);
    int input = input_of(&calls->script);
    driver->log = kf_memory_file();
    driver->pid = kf_spawn(&(kf_launch){
        .argv = command,
        .output = driver->log,
        .folder = "/",
        .files = {{input, STDIN_FILENO}, {driver->task_file, KF_TASK_FILE}},
        .file_count = driver->task_file ? 2 : 1,
        .prepare = prepare,
        .context = driver,
    });
    close(input);
}

void kf_close_driver(kf_driver *driver) {
    close(driver->log);
}

bool kf_driver_passed(const kf_driver *driver, int status) {
    return status == KF_EXIT_OK || (status == KF_EXIT_WRONG && driver->build->is_floor);
}

int kf_await_driver(const kf_driver *driver) {
    for (siginfo_t ended = {0}; !ended.si_pid; kf_sleep(0.005)) {
        if (kf_interrupted()) {
            kill(driver->pid, SIGKILL);
        }
        waitid(P_PID, (id_t)driver->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
    }
    int status = kf_wait(driver->pid);
    if (kf_interrupted()) {
        kf_exit_interrupted();
    }
    return status;
}

_Noreturn void kf_die_of_driver(const kf_driver *driver, const char *how, int status) {
    enum { MOST_SHOWN = 1500 };
    const char *said = kf_memory_file_text(driver->log);
    kf_die("%s is right on these puzzles, but its run %s failed (status %d)%s%s",
           driver->build->label, how, status, *said ? ":\n" : "",
           said + kf_max(0, (int)strlen(said) - MOST_SHOWN));
}
