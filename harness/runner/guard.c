#include "runner/guard.h"

#include "base/array.h"
#include "plugin/load.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "runner/limits.h"
#include "runner/signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

// For the second start, the number of the file that holds its settings.
#define SETTINGS_VARIABLE "KEYFIT_GUARD"

enum { TICKS_PER_TIMEOUT = 4 };

typedef struct {
    kf_text label, plugin, entry;
    struct timeval tick;
    int setup_ticks; // that loading and the first call may add
    int output;      // the file that was standard output
} settings;

static settings *guarded; // NULL in the first start
static kf_check_fn *check;
static const kf_record *volatile current;
static volatile sig_atomic_t ticks_left; // for the current call

// Only the implementation was running, so our streams are in a fit state to be flushed.
static _Noreturn void give_up(const char *what) {
    kf_note(current->line ? "%s %s on the puzzle at line %ld" : "%s %s while it was being loaded",
            guarded->label.text, what, current->line);
    _exit(KF_EXIT_WRONG);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    if (kf_cpu_lacks_instruction(info)) {
        kf_note("%s: " KF_CPU_LACKS, guarded->label.text);
        _exit(KF_EXIT_UNABLE);
    }
    if (number == SIGALRM) {
        if (current && --ticks_left < 0) {
            give_up("hung");
        }
    } else if (current) {
        give_up("crashed");
    } else {
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_exit_called(void) {
    if (current) {
        give_up("called exit");
    }
}

static void begin_guarding(int argc, char **argv, char **environment) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGALRM};
    static const kf_record loading;
    (void)argc, (void)argv;
    environ = environment;
    const char *file = getenv(SETTINGS_VARIABLE);
    if (!file || !kf_forget_preloads(environment)) {
        return;
    }
    guarded = kf_map((int)strtol(file, NULL, 10), sizeof *guarded);
    ticks_left = TICKS_PER_TIMEOUT + guarded->setup_ticks;
    current = &loading;
    for (int i = 0; i < KF_COUNT(signals); i++) {
        kf_catch_signal(signals[i], on_signal, NULL);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){guarded->tick, guarded->tick}, NULL);
    atexit(on_exit_called);
}
KF_BEFORE_LOADING(begin_guarding);

static _Noreturn void start_again_with(const char *word, double timeout, const kf_argv *argv) {
    kf_build build = kf_build_named(word);
    kf_make_plugin_quickly(&build);
    kf_shared shared = kf_share_with_children(sizeof(settings));
    long micros = (long)(timeout * 1e6) / TICKS_PER_TIMEOUT;
    *(settings *)shared.memory = (settings){
        .label = kf_format("%s", build.label),
        .plugin = kf_format("%s", build.plugins[KF_TIMED][0]),
        .entry = kf_format("kf_%s", build.name),
        .tick = {micros / 1000000, micros % 1000000},
        .setup_ticks = (int)fmin(kf_setup_seconds() / timeout * (double)TICKS_PER_TIMEOUT, 1e9),
        .output = dup(STDOUT_FILENO),
    };
    setenv(SETTINGS_VARIABLE, kf_format("%d", shared.file).text, 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    kf_preload(build.plugins[KF_TIMED][0]);
    execv(kf_prefix_path("bin/keyfit"), argv->words);
    kf_die("cannot start keyfit again: %s", strerror(errno));
}

FILE *kf_guard(const char *word, double timeout, const kf_argv *argv) {
    if (!guarded) {
        start_again_with(word, timeout, argv);
    }

    check = kf_open_plugin(guarded->plugin.text, guarded->entry.text);
    current = NULL;
    if (!check) {
        kf_die("%s: cannot be loaded: %s", guarded->label.text, dlerror());
    }
    FILE *answers = fdopen(guarded->output, "w");
    if (!answers) {
        kf_die("cannot write to standard output: %s", strerror(errno));
    }
    return answers;
}

bool kf_guarded_call(const kf_record *record) {
    kf_puzzle copy = record->puzzle;
    ticks_left = TICKS_PER_TIMEOUT + guarded->setup_ticks;
    guarded->setup_ticks = 0;
    current = record;
    bool opens = check(&copy.key, &copy.lock);
    current = NULL;
    return opens;
}
