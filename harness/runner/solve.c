#include "runner/solve.h"

#include "base/array.h"
#include "base/process.h"
#include "paste/puzzles.h"
#include "plugin/load.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "puzzle/draw.h"
#include "reference/reference.h"
#include "runner/worker/worker.h"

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
    char label[PATH_MAX], plugin[PATH_MAX], entry[PATH_MAX];
    struct timeval tick;
    int setup_ticks; // that loading and the first call may add
    int output;      // the file that was standard output
} settings;

static settings *guarded; // NULL in the first start
static kf_check_fn *check;
static FILE *answers; // in place of standard output
static const kf_record *volatile current;
static volatile sig_atomic_t ticks_left; // for the current call

// Only the implementation was running, so our streams are in a fit state to be flushed.
static _Noreturn void give_up(const char *what) {
    kf_note(current->line ? "%s %s on the puzzle at line %ld" : "%s %s while it was being loaded",
            guarded->label, what, current->line);
    _exit(KF_EXIT_WRONG);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    if (kf_cpu_lacks_instruction(info)) {
        kf_note("%s: " KF_CPU_LACKS, guarded->label);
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

// It runs before GLib's constructor too, so it keeps to the C library.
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
    setitimer(ITIMER_REAL,
              &(struct itimerval){.it_interval = guarded->tick, .it_value = guarded->tick}, NULL);
    atexit(on_exit_called);
}
KF_BEFORE_LOADING(begin_guarding);

static _Noreturn void start_again(const kf_solve_options *options, GStrv argv) {
    kf_build build = kf_build_named(options->build);
    kf_make_plugin_quickly(&build);
    const char *plugin = build.plugins[KF_TIMED][0];
    kf_shared shared = kf_share_with_children(sizeof(settings));
    settings *next = shared.memory;
    g_strlcpy(next->label, build.label, sizeof next->label);
    g_strlcpy(next->plugin, plugin, sizeof next->plugin);
    g_strlcpy(next->entry, build.entry, sizeof next->entry);
    long micros = (long)(options->timeout * 1e6) / TICKS_PER_TIMEOUT;
    next->tick = (struct timeval){.tv_sec = micros / 1000000, .tv_usec = micros % 1000000};
    next->setup_ticks =
        (int)fmin(kf_setup_seconds() / options->timeout * (double)TICKS_PER_TIMEOUT, 1e9);
    next->output = dup(STDOUT_FILENO);
    setenv(SETTINGS_VARIABLE, kf_intern("%d", shared.file), 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    kf_preload(plugin);
    execv(kf_prefix_path("bin/keyfit"), argv);
    kf_die("cannot start keyfit again: %s", strerror(errno));
}

static bool guarded_call(const kf_record *record) {
    kf_puzzle copy = record->puzzle;
    ticks_left = TICKS_PER_TIMEOUT + guarded->setup_ticks;
    guarded->setup_ticks = 0;
    current = record;
    bool opens = check(&copy.key, &copy.lock);
    current = NULL;
    return opens;
}

typedef struct {
    const kf_solve_options *options;
    bool colour;
    bool answer; // to the last puzzle
} solver;

static bool solve(const kf_record *record, void *context) {
    solver *solving = context;
    const kf_puzzle *puzzle = &record->puzzle;
    solving->answer = guarded_call(record);
    fputs(solving->answer ? "true\n" : "false\n", answers);
    if (solving->options->explain) {
        fputc('\n', answers);
        kf_draw(answers, puzzle, solving->colour);
        if (solving->answer != kf_reference(&puzzle->key, &puzzle->lock)) {
            fprintf(answers,
                    "\n%s is wrong here: its answer contradicts the drawing. The rule says %s.\n",
                    kf_word_to_paste(solving->options->build), solving->answer ? "false" : "true");
        }
        fputc('\n', answers);
    }
    return !ferror(answers);
}

// The reference takes fifty times as long as all else on a stored line, which cannot be misread. So
// there it is asked only if the build and the line disagree.
static void check_answer(const kf_record *record, void *context) {
    const solver *solving = context;
    if (!record->is_stored || record->opens != solving->answer) {
        kf_check_stated_answer(solving->options->path, record);
    }
}

static void flush_answers(void) {
    kf_flush_to(answers);
}

void kf_solve(const kf_solve_options *options, GStrv argv) {
    if (!guarded) {
        start_again(options, argv);
    }
    check = kf_open_plugin(guarded->plugin, guarded->entry);
    current = NULL;
    if (!check) {
        kf_die("%s: cannot be loaded: %s", guarded->label, dlerror());
    }
    answers = fdopen(guarded->output, "w");
    if (!answers) {
        kf_die("cannot write to standard output: %s", strerror(errno));
    }
    solver solving = {.options = options, .colour = kf_wants_colour(answers)};
    kf_listener listener = {.on_puzzle = solve,
                            .on_answer = check_answer,
                            .before_read = flush_answers,
                            .context = &solving};
    g_autofree char *error = kf_read_file_of_puzzles(options->path, &listener);
    if (error) {
        kf_die("%s", error);
    }
    flush_answers();
}
