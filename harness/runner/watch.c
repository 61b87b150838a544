#include "runner/watch.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/places.h"
#include "runner/call.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_TO_REPORT = 30, SECONDS_BETWEEN_CALLS = 60, MOST_STARTS = 6, LONGEST_LOG = 1 << 20 };

static const double LONGEST_WAIT = 20; // times the timeout, for a worker that gets little processor

double kf_setup_seconds(void) {
    const char *text = getenv("KEYFIT_SETUP_SECONDS");
    char *end = NULL;
    double seconds = text && *text ? strtod(text, &end) : 10;
    if ((end && *end) || !(seconds >= 0)) {
        kf_die("KEYFIT_SETUP_SECONDS expects a number of seconds, not \"%s\"", text);
    }
    return seconds;
}

kf_worker *kf_worker_new(const kf_judge *judge) {
    kf_worker *worker = kf_allocate(1, sizeof *worker);
    worker->judge = *judge;
    worker->setup_seconds = kf_setup_seconds();
    worker->shared = kf_share(sizeof(kf_pulse));
    worker->pulse = worker->shared.memory;
    worker->pulse->memory_limit = KF_MEMORY_LIMIT_MB;
    worker->log = kf_memory_file();
    fcntl(worker->log, F_SETFL, O_APPEND);
    return worker;
}

void kf_worker_free(kf_worker *worker) {
    kf_worker_kill(worker);
    kf_unshare(&worker->shared);
    close(worker->log);
    free(worker);
}

int kf_worker_add(kf_worker *worker, kf_plugin plugin) {
    kf_pulse *pulse = worker->pulse;
    int who = pulse->count++;
    worker->plugins[who] = plugin;
    pulse->fills_locals[who] = plugin.flavour == KF_SANITISED && plugin.build->compiler.is_clang;
    pulse->is_floor[who] = plugin.build->is_floor;
    snprintf(pulse->files[who].entry, sizeof pulse->files[who].entry, "kf_%s", plugin.build->name);
    return who;
}

static const char *path_of(kf_plugin plugin) {
    return plugin.build->plugins[plugin.flavour][plugin.layout];
}

static void retire_the_blamed(const kf_worker *worker) {
    for (int who = 0; who < worker->pulse->count; who++) {
        kf_plugin plugin = worker->plugins[who];
        worker->pulse->retired[who] = plugin.build->verdict || !path_of(plugin);
    }
}

static bool empty_log(const kf_worker *worker) {
    return ftruncate(worker->log, 0) == 0;
}

static void reset(kf_worker *worker) {
    kf_worker_kill(worker);
    kf_pulse *pulse = worker->pulse;
    memset(&pulse->seen, 0, sizeof pulse->seen);
    memset(worker->has_set_up, 0, sizeof worker->has_set_up);
    pulse->stop = false;
    retire_the_blamed(worker);
    for (int who = 0; who < pulse->count; who++) {
        const char *path = path_of(worker->plugins[who]);
        snprintf(pulse->files[who].path.text, sizeof(kf_text), "%s", path ? path : "");
    }
    empty_log(worker);
    worker->beats = 0;
    worker->seconds_in_call = 0;
    worker->last_poll = kf_now();
    worker->last_memory_check = worker->last_poll;
}

// Signals are held back while a worker starts, so that an early Ctrl-C cannot pass for its crash.
// Returns the mask to put back.
static sigset_t hold_signals(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static void become_worker(const kf_worker *worker) {
    if (!worker->pulse->explain && !worker->arguments.count) {
        int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nothing >= 0) {
            dup2(nothing, STDOUT_FILENO);
        }
    }
    static const int ignored[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    for (int i = 0; i < KF_COUNT(ignored); i++) {
        signal(ignored[i], SIG_IGN);
    }
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!worker->arguments.count) { // endless printing into the log must not fill the memory
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){64 << 20, 64 << 20});
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

void kf_worker_fork(kf_worker *worker, void (*body)(void *context), void *context) {
    worker->program = NULL;
    worker->under_sanitizers = false;
    reset(worker);
    sigset_t mask = hold_signals();
    worker->pid = kf_fork(worker->log);
    if (worker->pid == 0) {
        become_worker(worker);
        kf_own_pulse = worker->pulse;
        kf_ready();
        body(context);
        kf_finish();
        _exit(KF_EXIT_OK);
    }
    sigprocmask(SIG_SETMASK, &mask, NULL);
}

// The options of the sanitizers are keyfit's to set. So are Google Benchmark's, unless the program
// has the user's arguments.
static void clear_environment(const kf_worker *worker) {
    static const char *const starts[] = {"ASAN_OPTIONS=", "LSAN_OPTIONS=", "UBSAN_OPTIONS="};
    char **kept = environ;
    for (char **variable = environ; *variable; variable++) {
        bool wanted = worker->arguments.count || !kf_starts_with(*variable, "BENCHMARK_");
        for (int i = 0; i < KF_COUNT(starts); i++) {
            wanted &= !kf_starts_with(*variable, starts[i]);
        }
        if (wanted) {
            *kept++ = *variable;
        }
    }
    *kept = NULL;
}

static void prepare_program(const void *context) {
    const kf_worker *worker = context;
    become_worker(worker);
    clear_environment(worker);
    setenv("ASAN_OPTIONS", worker->pulse->explain ? "" : "symbolize=0", 1); // it is slow
    if (worker->starts > 1) { // an old AddressSanitizer dies of some random layouts of memory
        personality(ADDR_NO_RANDOMIZE);
    }
}

static void start_program(kf_worker *worker) {
    kf_text path = kf_prefix_path(kf_format("libexec/keyfit/%s", worker->program).text);
    if (!kf_exists(path.text)) {
        kf_die("a part of keyfit is missing: %s", path.text);
    }
    worker->starts++;
    reset(worker);
    kf_argv argv = {0};
    kf_argv_add(&argv, path.text);
    kf_argv_extend(&argv, &worker->arguments);
    kf_launch launch = {
        &argv,
        .output = worker->log,
        .files = {{worker->shared.file, KF_PULSE_FILE}, {worker->job->file, KF_JOB_FILE}},
        .file_count = 2,
        .prepare = prepare_program,
        .context = worker,
    };
    int first_own = launch.file_count;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO && worker->arguments.count; file++) {
        launch.files[launch.file_count++] = (kf_passed_file){fcntl(file, F_DUPFD_CLOEXEC, 0), file};
    }
    sigset_t mask = hold_signals();
    worker->pid = kf_spawn(&launch);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    for (int i = first_own; i < launch.file_count; i++) {
        close(launch.files[i].ours);
    }
    kf_argv_free(&argv);
}

void kf_worker_start(kf_worker *worker, const char *program, const kf_shared *job, bool sanitised) {
    struct rlimit space;
    if (sanitised && getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        kf_die("AddressSanitizer cannot start under a cap on address space: lift `ulimit -v`");
    }
    worker->program = program;
    worker->job = job;
    worker->under_sanitizers = sanitised;
    worker->starts = 0;
    start_program(worker);
}

void kf_worker_kill(kf_worker *worker) {
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        kf_wait(worker->pid);
        worker->pid = 0;
    }
}

char *kf_worker_output(const kf_worker *worker) {
    return kf_memory_file_text(worker->log);
}

_Noreturn void kf_die_of_worker(const kf_worker *worker, const char *why) {
    enum { MOST = 1500 };
    const char *output = kf_worker_output(worker);
    int length = (int)strlen(output) - kf_ends_with(output, "\n");
    kf_die("%s%s%.*s", why, length ? ". Its last words:\n" : "", kf_min(length, MOST),
           output + kf_max(length - MOST, 0));
}

static kf_worker_state end_with(kf_worker *worker, kf_failure_kind kind, const char *detail) {
    kf_worker_kill(worker);
    kf_pulse *pulse = worker->pulse;
    kf_failure *failure = &pulse->seen.failure;
    if (pulse->seen.trouble.text[0]) {
        kf_die("%s: %s", worker->plugins[pulse->seen.who].build->label, pulse->seen.trouble.text);
    }
    if (!pulse->seen.ready && worker->program && worker->starts < MOST_STARTS) {
        start_program(worker);
        return KF_RUNNING;
    }
    if (!pulse->seen.ready) {
        kf_die_of_worker(worker, kf_format("a worker could not start (%s)", detail).text);
    }
    if (failure->kind == KF_NO_FAILURE) {
        failure->kind = kind;
        snprintf(failure->detail, sizeof failure->detail, "%s", detail);
    }
    return failure->kind == KF_NO_FAILURE ? KF_FINISHED : KF_FAILED;
}

static double cpu_seconds_of(pid_t pid) {
    clockid_t clock;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

// R for running or waiting to, S for asleep; others are stopped, or waiting for a disk.
static char state_of(pid_t pid) {
    char *status = kf_read_file(kf_format("/proc/%d/stat", (int)pid).text, NULL);
    const char *name_end = status ? strrchr(status, ')') : NULL;
    char state = 'S';
    if (name_end && name_end[1]) {
        state = name_end[2];
    }
    free(status);
    return state;
}

// A build that is known to be slow to set up may do so in any one call: its first may take a
// shortcut that needs no table.
static bool may_be_setting_up(const kf_worker *worker, double timeout) {
    int who = worker->who;
    return worker->pulse->seen.calls[who] == 0 ||
           (worker->plugins[who].build->setup_seconds > timeout && !worker->has_set_up[who]);
}

// Times the call, or the gap between calls, that the worker is in. Returns how long that may last.
static double follow_beats(kf_worker *worker) {
    const kf_pulse *pulse = worker->pulse;
    double timeout = worker->judge.timeout + worker->slack;
    double now = kf_now();
    uint32_t beats = pulse->seen.beats;
    if (beats != worker->beats) {
        if (kf_is_in_call(worker->beats) && worker->setting_up) {
            kf_build *build = worker->plugins[worker->who].build;
            build->setup_seconds = fmax(build->setup_seconds, worker->seconds_in_call);
            worker->has_set_up[worker->who] = worker->seconds_in_call > timeout;
        }
        worker->beats = beats;
        worker->who = pulse->seen.who;
        worker->seconds_in_call = 0;
        worker->cpu_seconds_at_call = cpu_seconds_of(worker->pid);
    } else {
        worker->seconds_in_call += fmin(now - worker->last_poll, 0.05);
    }
    worker->last_poll = now;
    if (!kf_is_in_call(beats)) {
        worker->setting_up = false;
        return SECONDS_BETWEEN_CALLS;
    }
    double limit = timeout;
    bool may_set_up = may_be_setting_up(worker, timeout);
    if (may_set_up) {
        limit += worker->setup_seconds;
    }
    if (pulse->seen.reporting) {
        limit += (double)SECONDS_TO_REPORT;
    }
    worker->setting_up = may_set_up && worker->seconds_in_call > 0.02;
    return limit;
}

// Only the timed flavour counts: a sanitizer's code may be compiled otherwise.
static void note_dirty_uppers(const kf_worker *worker) {
    for (int who = 0; who < worker->pulse->count; who++) {
        kf_plugin plugin = worker->plugins[who];
        if (worker->pulse->seen.dirty_uppers[who] && plugin.flavour == KF_TIMED &&
            !plugin.build->noted_dirty_uppers) {
            plugin.build->noted_dirty_uppers = true;
            kf_note("%s leaves the upper halves of the vector registers dirty, which slows the SSE "
                    "code that follows it: end it with vzeroupper",
                    plugin.build->label);
        }
    }
}

kf_worker_state kf_worker_poll(kf_worker *worker) {
    const kf_pulse *pulse = worker->pulse;
    double limit = follow_beats(worker);
    int status = 0;
    bool has_ended = waitpid(worker->pid, &status, WNOHANG) != 0;
    note_dirty_uppers(worker);
    if (has_ended) {
        worker->pid = 0;
        return end_with(worker, status == 0 && pulse->seen.finished ? KF_NO_FAILURE : KF_CRASHES,
                        WIFSIGNALED(status)
                            ? strsignal(WTERMSIG(status))
                            : kf_format("exit status %d", WEXITSTATUS(status)).text);
    }
    if (worker->seconds_in_call >= limit && kf_is_in_call(worker->beats)) {
        // A build that hangs is computing or asleep. On a busy machine it gets the time it is owed.
        char state = state_of(worker->pid);
        worker->starved =
            state != 'S' && cpu_seconds_of(worker->pid) - worker->cpu_seconds_at_call < 0.9 * limit;
        if (!worker->starved || state != 'R' || worker->seconds_in_call > LONGEST_WAIT * limit) {
            return end_with(worker, KF_HANGS, "");
        }
    } else if (worker->seconds_in_call >= limit) {
        return end_with(worker, KF_CRASHES, "it stood still between calls");
    }
    if (worker->last_poll > worker->last_memory_check + 0.01) {
        worker->last_memory_check = worker->last_poll;
        retire_the_blamed(worker);
        if (!pulse->explain && lseek(worker->log, 0, SEEK_END) > LONGEST_LOG) {
            empty_log(worker);
        }
        if (pulse->seen.ready &&
            kf_memory_mb(worker->pid) - pulse->seen.memory_when_ready > pulse->memory_limit) {
            return end_with(worker, KF_HOARDS, "");
        }
    }
    return KF_RUNNING;
}

kf_worker_state kf_worker_await_briefly(kf_worker *worker) {
    kf_worker_state state = kf_worker_poll(worker);
    if (state == KF_RUNNING) {
        if (kf_interrupted()) {
            kf_worker_kill(worker);
            kf_exit_interrupted();
        }
        kf_sleep(0.005);
    }
    return state;
}

kf_worker_state kf_worker_await(kf_worker *worker) {
    kf_worker_state state = KF_RUNNING;
    while (state == KF_RUNNING) {
        state = kf_worker_await_briefly(worker);
    }
    return state;
}
