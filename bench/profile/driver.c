#include "bench/profile/driver.h"

#include "base/pattern.h"
#include "base/spawn.h"
#include "plugin/load.h"
#include "plugin/places.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// The preload's path has our process id. The loader would branch on its length, and so leave the
// simulated predictor in another state from one run to the next.
static void preload(const char *plugin) {
    kf_preload(plugin);
    g_autofree char *paths = kf_replaced("/proc/\\d+/", getenv("LD_PRELOAD"), "/proc/self/");
    setenv("LD_PRELOAD", paths, 1);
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
                            driver->build->entry, kf_intern("%d", calls->warm_up),
                            kf_intern("%d", (int)driver->task), NULL);
    g_auto(GStrv) command = g_strv_builder_end(words);
    kf_shared input = kf_share((size_t)calls->script.count * sizeof(kf_call));
    memcpy(input.memory, calls->script.calls, input.size);
    driver->log = kf_memory_file();
    driver->pid = kf_spawn(&(kf_launch){
        .argv = command,
        .output = driver->log,
        .folder = "/",
        .files = {{input.file, STDIN_FILENO}, {driver->task_file, KF_TASK_FILE}},
        .file_count = driver->task_file ? 2 : 1,
        .prepare = prepare,
        .context = driver,
    });
    kf_unshare(&input);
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
