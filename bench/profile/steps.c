// The driver warms up at full speed, and waits. We then attach to each of its threads, and from
// there on the kernel stops a thread before every instruction. A step takes microseconds.
#include "bench/profile/steps.h"

#include "base/files.h"
#include "bench/profile/driver.h"
#include "bench/timer/cores.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOW "by single steps"

enum { OVERRUN = 2 }; // times the budget

typedef struct {
    kf_driver driver;
    const kf_profile_calls *calls;
    int budget;
    kf_trace trace;
    uint64_t entry;          // of the build's function
    uint64_t return_address; // of the call that is being made; 0 between calls
    bool done;
} stepping;

// The C library's wrapper takes pointers, where most requests take numbers.
static long ask(int request, pid_t thread, uint64_t address, uint64_t data) {
    return syscall(SYS_ptrace, request, thread, address, data);
}

typedef struct {
    uint64_t next, stack; // pointers
    bool answer;          // once the function has returned
} registers;

// All zero if the thread has just been killed.
static registers registers_of(pid_t thread) {
    struct user_regs_struct all = {0};
#ifdef __x86_64__
    ask(PTRACE_GETREGS, thread, 0, (uintptr_t)&all);
    return (registers){.next = all.rip, .stack = all.rsp, .answer = (uint8_t)all.rax};
#else
    (void)all;
    kf_die("cannot step thread %d: single steps need x86-64", (int)thread);
#endif
}

// Each step wakes us and then the thread, which is several times quicker on one processor.
static void attach(const kf_driver *driver) {
    int here = kf_this_core();
    kf_pin(0, here);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) threads = g_dir_open(kf_intern("/proc/%d/task", driver->pid), 0, &error);
    if (!threads) {
        kf_die("cannot list the threads to step through in /proc: %s", kf_cause(error));
    }
    for (const char *name; (name = g_dir_read_name(threads));) {
        pid_t thread = (pid_t)strtol(name, NULL, 10);
        if (ask(PTRACE_SEIZE, thread, 0, PTRACE_O_TRACECLONE) != 0 && thread == driver->pid) {
            kf_die("%s must be counted by single steps, but ptrace is denied, as under a debugger "
                   "or strace, or in some containers: %s",
                   driver->build->label, strerror(errno));
        }
        ask(PTRACE_INTERRUPT, thread, 0, 0);
        kf_pin(thread, here);
    }
}

// It may stop when the rounds are a power of two, and does if twice as many would pass the budget.
static bool has_enough(const stepping *s) {
    int made = s->trace.calls;
    int rounds = made / s->calls->family_count;
    bool may_stop = made % s->calls->family_count == 0 && __builtin_popcount((guint)rounds) == 1;
    double steps_at_next_stop = (double)s->trace.count * kf_min(2 * made, s->calls->count) / made;
    return made == s->calls->count || (may_stop && steps_at_next_stop > s->budget);
}

static void end_call(stepping *s, bool answer) {
    kf_trace *trace = &s->trace;
    if (answer != kf_counted_call(s->calls, trace->calls)->opens && !s->driver.build->is_floor) {
        kf_die_of_driver(&s->driver, HOW, KF_EXIT_WRONG);
    }
    trace->starts[++trace->calls] = trace->count;
    s->return_address = 0;
    s->done = has_enough(s);
}

// The main thread counts from the function's entry to its return, and any other always.
static void note_step(stepping *s, pid_t thread) {
    registers now = registers_of(thread);
    bool is_main = thread == s->driver.pid;
    if (!now.next) {
        return;
    }
    if (is_main && !s->return_address && now.next == s->entry) {
        ask(PTRACE_PEEKDATA, thread, now.stack, (uintptr_t)&s->return_address);
    } else if (is_main && now.next == s->return_address) {
        end_call(s, now.answer);
    }
    if (!is_main || s->return_address) {
        s->trace.threaded |= !is_main;
        s->trace.addresses[s->trace.count++] = now.next;
        s->done = s->trace.count == OVERRUN * s->budget;
    }
}

// Returns the signal that the thread should get when it goes on, or 0.
static int handle_stop(stepping *s, pid_t thread, int status) {
    if (!WIFSTOPPED(status) && thread == s->driver.pid) {
        if (kf_interrupted()) {
            kf_exit_interrupted();
        }
        kf_die_of_driver(&s->driver, HOW,
                         WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
    }
    bool is_ptrace_event = status >> 16 != 0; // such as a new thread
    if (!WIFSTOPPED(status) || is_ptrace_event) {
        return 0;
    }
    if (WSTOPSIG(status) != SIGTRAP) {
        return WSTOPSIG(status);
    }
    note_step(s, thread);
    return 0;
}

// Every thread that has stopped is heard before any goes on, or one that spins could take all the
// steps from the one that it waits for.
static void step_threads(stepping *s) {
    enum { MOST = 256 };
    pid_t threads[MOST];
    int signals[MOST];
    int count = 0;
    while (count < MOST && !s->done) {
        int status = 0;
        pid_t thread = waitpid(-1, &status, __WALL | (count ? WNOHANG : 0));
        if (thread <= 0) {
            break;
        }
        threads[count] = thread;
        signals[count++] = handle_stop(s, thread, status);
    }
    for (int i = 0; i < count && !s->done; i++) {
        ask(PTRACE_SINGLESTEP, threads[i], 0, (uint64_t)signals[i]);
    }
}

// The end of a traced process is reported only once those of its threads have been collected.
static void end_driver(pid_t driver) {
    kill(driver, SIGKILL);
    for (;;) {
        int status = 0;
        pid_t thread = waitpid(-1, &status, __WALL);
        if (thread < 0 || (thread == driver && !WIFSTOPPED(status))) {
            return;
        }
    }
}

kf_trace kf_step_through(const kf_build *build, const kf_profile_calls *calls, int budget) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        kf_die("cannot make a socket for the driver: %s", strerror(errno));
    }
    stepping s = {.driver = {.build = build, .task = KF_AWAIT_TRACER, .task_file = sockets[1]},
                  .calls = calls,
                  .budget = budget,
                  .trace = {.addresses = g_new(uint64_t, OVERRUN *(size_t)budget),
                            .starts = g_new0(int, (size_t)calls->count + 1)}};
    kf_start_driver(&s.driver, calls);
    close(sockets[1]);
    if (read(sockets[0], &s.entry, sizeof s.entry) != sizeof s.entry) {
        kf_die_of_driver(&s.driver, HOW, kf_await_driver(&s.driver));
    }
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    attach(&s.driver);
    send(sockets[0], "", 1, MSG_NOSIGNAL);
    while (!s.done && !kf_interrupted()) {
        kf_progress((double)s.trace.count / kf_max(budget, s.trace.count), "stepping through %s",
                    build->label);
        step_threads(&s);
    }
    g_file_get_contents(kf_intern("/proc/%d/maps", s.driver.pid), &s.trace.maps, NULL, NULL);
    end_driver(s.driver.pid);
    kf_run_on(&allowed);
    close(sockets[0]);
    kf_close_driver(&s.driver);
    if (kf_interrupted()) {
        kf_exit_interrupted();
    }
    return s.trace;
}
