#include "runner/worker/worker.h"

#include "base/process.h"
#include "runner/worker/grids.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

kf_pulse *kf_own_pulse;
kf_check_fn *kf_checks[KF_MAX_PLUGINS];

static void *own_job;
static void (*announce_failure)(const kf_failure *failure);
static double began_loading;
static uintptr_t top_of_stack;
static struct sigaction earlier_handlers[NSIG];

_Noreturn void kf_give_up(const char *format, ...) {
    char *why = kf_own_pulse->seen.trouble;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why, sizeof kf_own_pulse->seen.trouble, format, arguments);
    va_end(arguments);
    if (announce_failure) {
        kf_note("%s", why);
    }
    _exit(KF_EXIT_UNABLE);
}

void kf_record_failure(kf_failure_kind kind, const char *detail) {
    kf_failure *failure = &kf_own_pulse->seen.failure;
    if (failure->kind == KF_NO_FAILURE) {
        snprintf(failure->detail, sizeof failure->detail, "%s", detail);
        failure->kind = kind;
        if (announce_failure) {
            announce_failure(failure);
        }
    }
}

void kf_record_answer(bool answer) {
    kf_record_failure(answer ? KF_SAYS_TRUE : KF_SAYS_FALSE, "");
}

void kf_fail(kf_failure_kind kind, const char *detail) {
    kf_record_failure(kind, detail);
    kf_own_pulse->seen.reporting = true;
    if (!kf_own_pulse->explain) {
        _exit(KF_EXIT_WRONG);
    }
}

void kf_check_memory(void) {
    if (kf_memory_mb(getpid()) > kf_own_pulse->memory_limit) {
        kf_fail(KF_HOARDS, "");
    }
}

void kf_catch_signal(int number, void (*handler)(int, siginfo_t *, void *),
                     struct sigaction *earlier) {
    static char spare_stack[1 << 18];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART};
    sigaction(number, &action, earlier);
}

// Is the instruction illegal on purpose, as after a failed check?
static bool is_trap(const uint8_t *code) {
#ifdef __x86_64__
    if (*code == 0x67) { // a prefix
        code++;
    }
    // ud2, ud1 and ud0
    return code[0] == 0x0f && (code[1] == 0x0b || code[1] == 0xb9 || code[1] == 0xff);
#else
    return code[2] == 0 && code[3] == 0; // udf, which is also what a run of zeros means
#endif
}

bool kf_cpu_lacks_instruction(const siginfo_t *info) {
    Dl_info place;
    return info->si_signo == SIGILL && info->si_code > 0 && dladdr(info->si_addr, &place) &&
           !is_trap(info->si_addr);
}

// The stack's limit counts from a little above `top_of_stack`, and a frame may reach far past it.
static bool is_beyond_the_stack(const void *address) {
    enum { ABOVE = 1 << 20, LARGEST_FRAME = 64 << 20 };
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    uintptr_t depth = top_of_stack + ABOVE - (uintptr_t)address;
    return depth >= stack.rlim_cur && depth - stack.rlim_cur < LARGEST_FRAME;
}

static void on_fault(int number, siginfo_t *info, void *context) {
    if (kf_cpu_lacks_instruction(info)) {
        kf_give_up(KF_CPU_LACKS);
    }
    if (number == SIGSEGV) {
        kf_failure stray = kf_stray_access(info->si_addr, true);
        if (stray.kind != KF_NO_FAILURE) {
            kf_fail(stray.kind, stray.detail);
        } else if (is_beyond_the_stack(info->si_addr)) {
            kf_fail(KF_OVERFLOWS, "");
        }
    }
    if (earlier_handlers[number].sa_flags & SA_SIGINFO) {
        earlier_handlers[number].sa_sigaction(number, info, context); // the sanitizers'
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void begin_loading(char **argv) {
    top_of_stack = (uintptr_t)argv;
    kf_catch_signal(SIGSEGV, on_fault, &earlier_handlers[SIGSEGV]);
    kf_catch_signal(SIGILL, on_fault, &earlier_handlers[SIGILL]);
    began_loading = kf_now();
    kf_own_pulse->seen.started = true;
    kf_enter(0);
}

static void *map_whole(int file) {
    struct stat status;
    if (fstat(file, &status) != 0 || status.st_size == 0) {
        kf_die("this program is one of keyfit's workers: run keyfit instead");
    }
    void *memory = kf_map(file, (size_t)status.st_size);
    close(file);
    return memory;
}

void kf_start_worker(int argc, char **argv, char **environment) {
    (void)argc;
    kf_forget_preloads(environment);
    kf_own_pulse = map_whole(KF_PULSE_FILE);
    own_job = map_whole(KF_JOB_FILE);
    fcntl(KF_BELL_FILE, F_SETFD, FD_CLOEXEC);
    if (kf_own_pulse->explain) {
        setvbuf(stdout, NULL, _IONBF, 0);
    }
    begin_loading(argv);
}

void kf_start_unwatched(char **argv, void (*announce)(const kf_failure *failure)) {
    kf_own_pulse = kf_share(sizeof(kf_pulse)).memory;
    kf_own_pulse->explain = kf_own_pulse->check_leaks = true;
    announce_failure = announce;
    begin_loading(argv);
}

void *kf_ready(void) {
    for (int who = 0; who < kf_own_pulse->count; who++) {
        const kf_held_plugin *plugin = &kf_own_pulse->plugins[who];
        kf_own_pulse->seen.who = who;
        kf_checks[who] = kf_open_plugin(plugin->path, plugin->entry);
        if (!kf_checks[who]) {
            kf_give_up("cannot be loaded: %s", dlerror());
        }
    }
    kf_leave(0, 0);
    kf_own_pulse->seen.seconds_to_load = kf_now() - began_loading;
    kf_own_pulse->seen.ready = true;
    return own_job;
}

void kf_finish(void) {
    kf_check_memory();
    kf_own_pulse->seen.finished = true;
}

void kf_await(sem_t *semaphore) {
    kf_own_pulse->seen.waiting = true;
    while (sem_wait(semaphore) != 0 && errno == EINTR) {
    }
    kf_own_pulse->seen.waiting = false;
}

void kf_serve_requests(void (*serve)(void *job), void *job) {
    for (kf_await(&kf_own_pulse->request); !kf_is_told_to_stop();
         kf_await(&kf_own_pulse->request)) {
        serve(job);
        kf_own_pulse->seen.served++;
        eventfd_write(KF_BELL_FILE, 1);
    }
}
