#include "runner/guard.h"

#include "plugin/plugin.h"
#include "plugin/select.h"
#include "runner/call.h"
#include "runner/watch.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static kf_build guarded;
static kf_check_fn *check;
static const kf_record *volatile current;
static volatile sig_atomic_t ticks_left; // for the current call
static int setup_ticks;                  // that loading and the first call may add
enum { TICKS_PER_TIMEOUT = 4 };

// Only the implementation was running, so our streams are in a fit state to be flushed.
static _Noreturn void give_up(const char *what) {
    kf_note(current->line ? "%s %s on the puzzle at line %ld" : "%s %s while it was being loaded",
            guarded.label, what, current->line);
    _exit(KF_EXIT_WRONG);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    if (kf_cpu_lacks_instruction(info)) {
        kf_note("%s: " KF_CPU_LACKS, guarded.label);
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

FILE *kf_guard(const char *word, double timeout) {
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGALRM};
    static char spare_stack[1 << 16]; // for when the stack itself has overflowed
    guarded = kf_build_named(word);
    kf_make_plugins(&(kf_builds){&guarded, 1}, KF_WANT_TIMED | KF_WANT_QUICK_START);
    int output = dup(STDOUT_FILENO);
    FILE *answers = output < 0 ? NULL : fdopen(output, "w");
    if (!answers) {
        kf_die("cannot write to standard output: %s", strerror(errno));
    }
    dup2(STDERR_FILENO, STDOUT_FILENO);
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    for (size_t i = 0; i < sizeof signals / sizeof signals[0]; i++) {
        sigaction(signals[i], &action, NULL);
    }
    long micros = (long)(timeout * 1e6) / TICKS_PER_TIMEOUT;
    struct timeval tick = {micros / 1000000, micros % 1000000};
    setitimer(ITIMER_REAL, &(struct itimerval){tick, tick}, NULL);
    atexit(on_exit_called);

    static const kf_record loading;
    setup_ticks = (int)fmin(kf_setup_seconds() / timeout * (double)TICKS_PER_TIMEOUT, 1e9);
    ticks_left = TICKS_PER_TIMEOUT + setup_ticks;
    current = &loading;
    kf_text error;
    check =
        kf_open_plugin(guarded.plugins[KF_TIMED][0], kf_format("kf_%s", guarded.name).text, &error);
    current = NULL;
    if (!check) {
        kf_die("%s: %s", guarded.label, error.text);
    }
    return answers;
}

bool kf_guarded_call(const kf_record *record) {
    kf_puzzle copy = record->puzzle;
    ticks_left = TICKS_PER_TIMEOUT + setup_ticks;
    setup_ticks = 0;
    current = record;
    bool opens = check(&copy.key, &copy.lock);
    current = NULL;
    return opens;
}
