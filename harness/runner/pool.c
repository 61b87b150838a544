#include "runner/pool.h"

#include "base/array.h"
#include "base/spawn.h"
#include "plugin/load.h"
#include "plugin/places.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_TO_REPORT = 30, SECONDS_BETWEEN_CALLS = 60, MOST_STARTS = 6, LONGEST_LOG = 1 << 20 };

static const double LONGEST_WAIT = 20; // times the timeout, for a worker that gets little processor
static const double LONGEST_GAP = 0.05; // that counts, between two polls

static int bell(void) {
    static int file = -1;
    if (file < 0) {
        file = eventfd(0, EFD_CLOEXEC);
    }
    return file;
}

static void wait_for_the_bell(int milliseconds) {
    eventfd_t rings = 0;
    if (poll(&(struct pollfd){.fd = bell(), .events = POLLIN}, 1, milliseconds) > 0) {
        eventfd_read(bell(), &rings);
    }
}

void kf_pool_wait(void) {
    wait_for_the_bell(2);
}

static bool is_sanitised(const kf_worker *worker) {
    return worker->plugins->flavour == KF_SANITISED;
}

// How many times the usual limit it gets, of one that the sanitizers swell by `room`.
static int room_of(const kf_worker *worker, int room) {
    return worker->has_room ? room : 1;
}

kf_worker *kf_worker_new(kf_plugin plugin, const kf_judge_options *judge) {
    kf_worker *worker = g_new0(kf_worker, 1);
    worker->judge = *judge;
    worker->program = plugin.flavour == KF_SANITISED ? KF_SANITISED_PROGRAM : KF_PLAIN_PROGRAM;
    worker->setup_seconds = kf_setup_seconds();
    worker->shared = kf_share(sizeof(kf_pulse));
    worker->pulse = worker->shared.memory;
    worker->pulse->check_leaks = true;
    worker->log = kf_memory_file();
    fcntl(worker->log, F_SETFL, O_APPEND);
    kf_worker_add(worker, plugin);
    return worker;
}

void kf_worker_free(kf_worker *worker) {
    kf_worker_kill(worker);
    kf_unshare(&worker->shared);
    close(worker->log);
    g_free(worker);
}

// A file that is compiled already has only its timed flavour, which serves for both.
static const char *path_of(kf_plugin plugin) {
    kf_flavour flavour = kf_is_source(plugin.build->language) ? plugin.flavour : KF_TIMED;
    return plugin.build->plugins[flavour][plugin.layout];
}

int kf_worker_add(kf_worker *worker, kf_plugin plugin) {
    int who = worker->pulse->count++;
    worker->plugins[who] = plugin;
    kf_held_plugin *held = &worker->pulse->plugins[who];
    held->is_floor = plugin.build->is_floor;
    g_strlcpy(held->path, path_of(plugin), sizeof held->path);
    g_strlcpy(held->entry, plugin.build->entry, sizeof held->entry);
    return who;
}

static bool empty_log(const kf_worker *worker) {
    return ftruncate(worker->log, 0) == 0;
}

static void reset(kf_worker *worker) {
    kf_pulse *pulse = worker->pulse;
    memset(&pulse->seen, 0, sizeof pulse->seen);
    for (int who = 0; who < pulse->count; who++) {
        pulse->plugins[who].calls = 0;
        worker->has_set_up[who] = false;
    }
    pulse->memory_limit =
        (long)KF_MEMORY_LIMIT_MB * pulse->count * room_of(worker, KF_ROOM_IN_MEMORY);
    empty_log(worker);
    worker->beats = 0;
    worker->seconds_in_call = 0;
    worker->last_poll = worker->last_memory_check = kf_now();
}

// The options of the sanitizers are keyfit's to set. So are Google Benchmark's, unless the program
// has the user's arguments. Stack traces are slow, so they are only for a report that is shown.
static void set_environment(const kf_worker *worker) {
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name && !worker->arguments; name++) {
        if (g_str_has_prefix(*name, "BENCHMARK_")) {
            unsetenv(*name);
        }
    }
    unsetenv("LSAN_OPTIONS");
    unsetenv("UBSAN_OPTIONS");
    g_autofree char *asan_options =
        g_strdup_printf("handle_abort=1:handle_sigill=1:handle_sigtrap=1:print_legend=0:max_"
                        "allocation_size_mb=%ld%s",
                        worker->pulse->memory_limit,
                        worker->pulse->explain ? "" : ":symbolize=0:malloc_context_size=2");
    setenv("ASAN_OPTIONS", asan_options, 1);
    for (int who = 0; who < worker->pulse->count && !worker->loads_late; who++) {
        kf_preload(worker->pulse->plugins[who].path);
    }
}

static void set_limits(const kf_worker *worker) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (!worker->arguments) { // endless printing into the log must not fill the memory
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){64 << 20, 64 << 20});
    }
    if (worker->has_room) {
        kf_make_room_in_stack();
    }
    if (worker->starts > 1) { // an old AddressSanitizer dies of some random layouts of memory
        personality(ADDR_NO_RANDOMIZE);
    }
}

static void become_worker(const void *context) {
    static const int ignored[] = {SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
    const kf_worker *worker = context;
    set_environment(worker);
    set_limits(worker);
    if (!worker->pulse->explain && !worker->arguments) {
        int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
        if (nothing >= 0) {
            dup2(nothing, STDOUT_FILENO);
        }
    }
    for (int i = 0; i < KF_COUNT(ignored); i++) {
        signal(ignored[i], SIG_IGN);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

// Signals are held back until become_worker has had them ignored, so that an early Ctrl-C cannot
// pass for a crash.
static pid_t spawn_holding_signals(const kf_launch *launch) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    pid_t pid = kf_spawn(launch);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return pid;
}

static void start_program(kf_worker *worker) {
    const char *path = kf_worker_path(worker->program);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        kf_die("a part of keyfit is missing: %s", path);
    }
    worker->starts++;
    reset(worker);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, path);
    if (worker->arguments) {
        g_strv_builder_addv(command, (const char **)worker->arguments);
    }
    g_auto(GStrv) argv = g_strv_builder_end(command);
    kf_launch launch = {
        .argv = argv,
        .output = worker->log,
        .files = {{worker->shared.file, KF_PULSE_FILE},
                  {worker->job->file, KF_JOB_FILE},
                  {bell(), KF_BELL_FILE}},
        .file_count = 3,
        .prepare = become_worker,
        .context = worker,
    };
    int first_own = launch.file_count;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO && worker->arguments; file++) {
        launch.files[launch.file_count++] =
            (kf_passed_file){.ours = fcntl(file, F_DUPFD_CLOEXEC, 0), .theirs = file};
    }
    worker->pid = spawn_holding_signals(&launch);
    for (int i = first_own; i < launch.file_count; i++) {
        close(launch.files[i].ours);
    }
}

void kf_worker_start(kf_worker *worker, const char *task, const kf_shared *job) {
    struct rlimit space;
    if (is_sanitised(worker) && getrlimit(RLIMIT_AS, &space) == 0 &&
        space.rlim_cur != RLIM_INFINITY) {
        kf_die("AddressSanitizer cannot start under a cap on address space: lift `ulimit -v`");
    }
    kf_worker_kill(worker);
    kf_pulse *pulse = worker->pulse;
    g_strlcpy(pulse->task, task, sizeof pulse->task);
    sem_init(&pulse->request, 1, 0);
    pulse->stop = false;
    worker->job = job;
    worker->has_room = is_sanitised(worker) && worker->plugins->build->needs_room;
    worker->starts = worker->requests = 0;
    start_program(worker);
}

void kf_worker_request(kf_worker *worker) {
    worker->requests++;
    sem_post(&worker->pulse->request);
}

void kf_worker_dismiss(kf_worker *worker) {
    worker->pulse->stop = true;
    kf_worker_request(worker);
}

// One that has only just been forked is not yet bound to die with keyfit, so it must not stop.
void kf_worker_pause(const kf_worker *worker, bool paused) {
    if (worker->pid && worker->pulse->seen.started) {
        kill(worker->pid, paused ? SIGSTOP : SIGCONT);
    }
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
    int length = (int)strlen(output) - g_str_has_suffix(output, "\n");
    kf_die("%s%s%.*s", why, length ? ". Its last words:\n" : "", kf_min(length, MOST),
           output + kf_max(length - MOST, 0));
}

// Once its own code runs, only the build's constructors come before main; unless the user has every
// program load a library, which has constructors too.
static bool failed_to_start(const kf_worker *worker, kf_failure_kind kind) {
    const char *preloaded = getenv("LD_PRELOAD");
    return !worker->pulse->seen.started ||
           (!worker->pulse->seen.ready && kind == KF_CRASHES && preloaded && *preloaded);
}

static kf_worker_state end_with(kf_worker *worker, kf_failure_kind kind, const char *detail) {
    kf_worker_kill(worker);
    kf_pulse *pulse = worker->pulse;
    const char *label = worker->plugins[pulse->seen.who].build->label;
    if (pulse->seen.trouble[0]) {
        kf_die("%s: %s", label, pulse->seen.trouble);
    }
    if (failed_to_start(worker, kind)) {
        if (worker->starts == MOST_STARTS) {
            kf_die_of_worker(worker,
                             kf_intern("a worker could not start with %s (%s)", label, detail));
        }
        start_program(worker);
        return KF_RUNNING;
    }
    kf_failure *failure = &pulse->seen.failure;
    if (failure->kind == KF_NO_FAILURE) {
        failure->kind = kind;
        g_strlcpy(failure->detail, detail, sizeof failure->detail);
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
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", (int)pid);
    g_autofree char *status = NULL; // 1234 (name) R …
    const char *name_end =
        g_file_get_contents(path, &status, NULL, NULL) ? strrchr(status, ')') : NULL;
    return name_end && name_end[1] ? name_end[2] : (char)'S';
}

static double timeout_of(const kf_worker *worker) {
    return worker->judge.timeout + worker->slack;
}

// A build that is known to be slow to set up may do so in any one call: its first may take a
// shortcut that needs no table.
static bool may_be_setting_up(const kf_worker *worker) {
    int who = worker->who;
    bool is_slow = worker->plugins[who].build->setup_seconds > timeout_of(worker);
    return worker->pulse->plugins[who].calls == 0 || (is_slow && !worker->has_set_up[who]);
}

// Times the call, or the gap between calls, that the worker is in.
static void follow_beats(kf_worker *worker) {
    const kf_pulse *pulse = worker->pulse;
    double now = kf_now();
    uint32_t beats = pulse->seen.beats;
    if (beats != worker->beats || pulse->seen.waiting) {
        if (kf_is_in_call(worker->beats) && worker->setting_up) {
            kf_build *build = worker->plugins[worker->who].build;
            build->setup_seconds = fmax(build->setup_seconds, worker->seconds_in_call);
            worker->has_set_up[worker->who] = worker->seconds_in_call > timeout_of(worker);
        }
        worker->beats = beats;
        worker->who = pulse->seen.who;
        worker->seconds_in_call = 0;
        worker->cpu_seconds_at_call = cpu_seconds_of(worker->pid);
    } else {
        worker->seconds_in_call += fmin(now - worker->last_poll, LONGEST_GAP);
    }
    worker->last_poll = now;
}

// How long the call that the worker is in may last.
static double limit_of_call(const kf_worker *worker, bool may_set_up) {
    double limit = timeout_of(worker) + (may_set_up ? worker->setup_seconds : 0);
    limit *= room_of(worker, KF_ROOM_IN_TIME);
    return worker->pulse->seen.reporting ? limit + (double)SECONDS_TO_REPORT : limit;
}

// For a call that has outlasted its limit. A build that hangs is computing or asleep. One that is
// only waiting for a processor gets the time that it is owed.
static bool is_hanging(kf_worker *worker, double limit) {
    char state = state_of(worker->pid);
    double cpu_seconds = cpu_seconds_of(worker->pid) - worker->cpu_seconds_at_call;
    worker->starved = state != 'S' && cpu_seconds < 0.9 * limit;
    return !worker->starved || state != 'R' || worker->seconds_in_call > LONGEST_WAIT * limit;
}

// It looks only now and then, and takes the chance to keep the log short.
static bool holds_too_much(kf_worker *worker) {
    if (worker->last_poll <= worker->last_memory_check + 0.01) {
        return false;
    }
    worker->last_memory_check = worker->last_poll;
    if (!worker->pulse->explain && lseek(worker->log, 0, SEEK_END) > LONGEST_LOG) {
        empty_log(worker);
    }
    return kf_memory_mb(worker->pid) > worker->pulse->memory_limit;
}

// Only the timed flavour's registers count: a sanitizer's code may be compiled otherwise.
static void pass_on_notes(const kf_worker *worker) {
    static bool noted_leaks;
    kf_build *build = worker->plugins->build;
    if (worker->pulse->seen.dirty_uppers && !is_sanitised(worker) && !build->noted_dirty_uppers) {
        build->noted_dirty_uppers = true;
        kf_note("%s leaves the upper halves of the vector registers dirty, which slows the SSE "
                "code that follows it: end it with vzeroupper",
                build->label);
    }
    if (worker->pulse->seen.leaks_unchecked && !noted_leaks) {
        noted_leaks = true;
        kf_note("leaks go unchecked: LeakSanitizer needs ptrace, which a debugger, strace or the "
                "container denies it");
    }
}

// The process has ended by itself, with that status from waitpid.
static kf_worker_state end_with_status(kf_worker *worker, int status) {
    worker->pid = 0;
    g_autofree char *how = WIFSIGNALED(status)
                               ? g_strdup(strsignal(WTERMSIG(status)))
                               : g_strdup_printf("exit status %d", WEXITSTATUS(status));
    bool finished = status == 0 && worker->pulse->seen.finished;
    return end_with(worker, finished ? KF_NO_FAILURE : KF_CRASHES, how);
}

kf_worker_state kf_worker_poll(kf_worker *worker) {
    follow_beats(worker);
    bool in_call = kf_is_in_call(worker->beats);
    bool may_set_up = in_call && may_be_setting_up(worker);
    worker->setting_up = may_set_up && worker->seconds_in_call > 0.02;
    double limit = in_call ? limit_of_call(worker, may_set_up) : (double)SECONDS_BETWEEN_CALLS;
    int status = 0;
    bool has_ended = waitpid(worker->pid, &status, WNOHANG) != 0;
    bool has_served = worker->requests > 0 && worker->pulse->seen.served == worker->requests;
    pass_on_notes(worker);
    if (has_ended) {
        return end_with_status(worker, status);
    }
    if (worker->seconds_in_call >= limit && !in_call) {
        return end_with(worker, KF_CRASHES, "it stood still between calls");
    }
    if (worker->seconds_in_call >= limit && is_hanging(worker, limit)) {
        return end_with(worker, KF_HANGS, "");
    }
    if (holds_too_much(worker)) {
        return end_with(worker, KF_HOARDS, "");
    }
    return has_served ? KF_SERVED : KF_RUNNING;
}

static void exit_if_interrupted(kf_worker *worker) {
    if (kf_interrupted()) {
        kf_worker_kill(worker);
        kf_exit_interrupted();
    }
}

kf_worker_state kf_worker_await_briefly(kf_worker *worker) {
    kf_worker_state state = kf_worker_poll(worker);
    if (state == KF_RUNNING) {
        exit_if_interrupted(worker);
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

kf_worker_state kf_worker_await_request(kf_worker *worker) {
    kf_worker_state state = KF_RUNNING;
    while (state == KF_RUNNING) {
        wait_for_the_bell(worker->pulse->stop ? 1 : 20);
        exit_if_interrupted(worker);
        state = kf_worker_poll(worker);
    }
    return state;
}
