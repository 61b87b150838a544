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

// The environment, the folder and the layout of memory are the same in every run, since code may
// take another path at another address.
static void prepare(const void *context) {
    const kf_driver *driver = context;
    clearenv();
    if (driver->out_path) {
        setenv("OUT", driver->out_path, 1);
    }
    kf_preload(driver->build->plugins[KF_TIMED][0]);
    personality(ADDR_NO_RANDOMIZE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

void kf_start_driver(kf_driver *driver) {
    kf_argv argv = {0};
    kf_argv_extend(&argv, &driver->under);
    kf_argv_add(&argv, kf_prefix_path(KF_DRIVER));
    kf_argv_add(&argv, driver->build->plugins[KF_TIMED][0]);
    kf_argv_add(&argv, kf_format("kf_%s", driver->build->name).text);
    kf_argv_split(&argv, kf_format("%d %d", driver->calls->warm_up, (int)driver->task).text);
    int input = input_of(&driver->calls->script);
    driver->log = kf_memory_file();
    driver->pid = kf_spawn(&(kf_launch){
        argv.words,
        .output = driver->log,
        .folder = "/",
        .files = {{input, STDIN_FILENO}, {driver->task_file, KF_TASK_FILE}},
        .file_count = driver->task_file ? 2 : 1,
        .prepare = prepare,
        .context = driver,
    });
    close(input);
    kf_argv_free(&argv);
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
    const char *said = kf_memory_file_text(driver->log);
    kf_die("%s is right on these puzzles, but its run %s failed (status %d)%s%s",
           driver->build->label, how, status, *said ? ":\n" : "",
           said + kf_max(0, (int)strlen(said) - 1500));
}

void kf_driver_free(kf_driver *driver) {
    close(driver->log);
    kf_argv_free(&driver->under);
}
