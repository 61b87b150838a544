#include "watch.h"

#include "files.h"
#include "places.h"
#include "process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SHARED_FILE = 3 };

static void *map(int file, size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        kf_die("cannot map the memory that keyfit shares with its workers: %s", strerror(errno));
    }
    return memory;
}

kf_shared kf_share(size_t size) {
    int file = kf_memory_file();
    if (ftruncate(file, (off_t)size) != 0) {
        kf_die("cannot size the memory that keyfit shares with its workers: %s", strerror(errno));
    }
    return (kf_shared){map(file, size), size, file};
}

void kf_unshare(kf_shared *shared) {
    munmap(shared->memory, shared->size);
    close(shared->file);
    *shared = (kf_shared){0};
}

void *kf_attach(void) {
    struct stat status;
    if (fstat(SHARED_FILE, &status) != 0 || status.st_size == 0) {
        kf_die("this program is one of keyfit's workers: run keyfit instead");
    }
    return map(SHARED_FILE, (size_t)status.st_size);
}

kf_worker kf_worker_fork(kf_pulse *pulse, int output) {
    *pulse = (kf_pulse){0};
    // Held back over the fork, so that an early Ctrl-C cannot pass for a crash of the worker.
    sigset_t stops;
    sigset_t before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigprocmask(SIG_BLOCK, &stops, &before);
    kf_worker worker = {.pid = kf_fork(output), .pulse = pulse, .polled = kf_now()};
    if (worker.pid == 0) {
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
        signal(SIGHUP, SIG_IGN);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        // Endless printing into a log must not fill the memory.
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){64 << 20, 64 << 20});
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return worker;
}

kf_worker kf_worker_start(const char *name, const kf_shared *shared, kf_pulse *pulse, int output,
                          int channel) {
    kf_text path = kf_prefix_path(kf_format("libexec/keyfit/%s", name).text);
    if (!kf_exists(path.text)) {
        kf_die("a part of keyfit is missing: %s", path.text);
    }
    kf_worker worker = kf_worker_fork(pulse, output);
    if (worker.pid == 0) {
        // Both move out of the way first, since either may hold the number that the other needs.
        int file = fcntl(shared->file, F_DUPFD_CLOEXEC, KF_CHANNEL + 1);
        int moved = channel < 0 ? -1 : fcntl(channel, F_DUPFD_CLOEXEC, KF_CHANNEL + 1);
        if (file >= 0 && dup2(file, SHARED_FILE) >= 0 &&
            (moved < 0 || dup2(moved, KF_CHANNEL) >= 0)) {
            execl(path.text, name, NULL);
        }
        dprintf(STDERR_FILENO, "cannot run %s: %s\n", path.text, strerror(errno));
        _exit(127);
    }
    return worker;
}

void kf_worker_kill(kf_worker *worker) {
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        worker->status = kf_wait(worker->pid);
        worker->pid = 0;
    }
}

kf_worker_state kf_worker_poll(kf_worker *worker, double timeout) {
    siginfo_t ended = {0};
    waitid(P_PID, (id_t)worker->pid, &ended, WEXITED | WNOHANG | WNOWAIT);
    uint32_t beats = worker->pulse->beats;
    if (ended.si_pid) {
        worker->status = kf_wait(worker->pid);
        worker->pid = 0;
        return beats % 2 ? KF_CRASHED : KF_ENDED;
    }
    double now = kf_now();
    bool same_call = beats % 2 && beats == worker->beats;
    worker->still = same_call ? worker->still + fmin(now - worker->polled, 0.05) : 0;
    worker->beats = beats;
    worker->polled = now;
    if (worker->still < timeout) {
        return KF_RUNNING;
    }
    kf_worker_kill(worker);
    return KF_HUNG;
}

kf_text kf_worker_ending(const kf_worker *worker) {
    return worker->status > 128 && worker->status < 128 + NSIG
               ? kf_format("%s", strsignal(worker->status - 128))
               : kf_format("exit status %d", worker->status);
}

kf_check_fn *kf_load(const kf_build *build, int layout, kf_pulse *pulse, int who) {
    kf_enter(pulse, who);
    void *plugin = dlopen(kf_format("%s-%d.so", build->plugin.text, layout).text, RTLD_NOW);
    kf_leave(pulse);
    union {
        void *object;
        kf_check_fn *function;
    } entry = {plugin ? dlsym(plugin, kf_format("kf_%s", build->name).text) : NULL};
    return entry.function;
}
