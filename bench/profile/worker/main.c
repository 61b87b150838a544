// keyfit-counted PLUGIN ENTRY WARM_UP TASK: what `profile` runs, under callgrind or by single
// steps. Standard input holds WARM_UP calls to build any tables, and then those that are counted.
//
// It shares nothing with the runner, whose start-up reads clocks and process ids: any branch on
// those would train the simulated predictor differently in each run.
#include "bench/profile/driver.h"
#include "bench/profile/worker/traps.h"
#include "plugin/load.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void keep_preload_from_children(int argc, char **argv, char **environment) {
    (void)argc, (void)argv;
    kf_forget_preloads(environment);
}
KF_BEFORE_LOADING(keep_preload_from_children);

static kf_check_fn *check;
static volatile int wrong;

// callgrind keeps each depth of a recursion apart, which gives every puzzle a count of its own.
__attribute__((noinline)) void kf_walk(const kf_call *call, const kf_call *end) {
    wrong += check(&call->puzzle.key, &call->puzzle.lock) != call->opens;
    if (call + 1 < end) {
        kf_walk(call + 1, end);
    }
    __asm__ volatile(""); // or the recursion would become a loop
}

__attribute__((noinline)) void kf_counted(const kf_call *calls, const kf_call *end) {
    kf_walk(calls, end);
    __asm__ volatile("");
}

// callgrind starts a new part of its file here.
__attribute__((noinline)) void kf_mark(void) {
    __asm__ volatile("");
}

static void call_between_marks(const kf_call *call, const kf_call *end) {
    for (; call < end; call++) {
        kf_mark();
        kf_walk(call, call + 1);
    }
    kf_mark();
}

static bool await_tracer(const void *entry) {
    char go = 0;
    return write(KF_TASK_FILE, (const void *)&entry, sizeof entry) == sizeof entry &&
           read(KF_TASK_FILE, &go, 1) == 1;
}

int main(int argc, char **argv) {
    struct stat input = {0};
    void *plugin = argc == 5 && fstat(0, &input) == 0 ? dlopen(argv[1], RTLD_NOW) : NULL;
    union {
        void *object;
        kf_check_fn *function;
    } entry = {plugin ? dlsym(plugin, argv[2]) : NULL};
    const kf_call *calls = entry.object && input.st_size > 0
                               ? mmap(NULL, (size_t)input.st_size, PROT_READ, MAP_PRIVATE, 0, 0)
                               : MAP_FAILED;
    if (calls == MAP_FAILED) {
        fprintf(stderr, "keyfit-counted cannot start: %s\n", argc == 5 ? dlerror() : "run keyfit");
        return KF_EXIT_UNABLE;
    }
    check = entry.function;
    size_t count = (size_t)input.st_size / sizeof *calls;
    long warm_up = strtol(argv[3], NULL, 10);
    for (long i = 0; i < warm_up; i++) {
        check(&calls[i].puzzle.key, &calls[i].puzzle.lock);
    }
    long task = strtol(argv[4], NULL, 10);
    if ((task == KF_SET_TRAPS && !kf_set_traps(plugin, KF_TASK_FILE)) ||
        (task == KF_AWAIT_TRACER && !await_tracer(entry.object))) {
        _exit(KF_EXIT_UNABLE);
    }
    if (task == KF_MARK_CALLS) {
        call_between_marks(calls + warm_up, calls + count);
    } else {
        kf_counted(calls + warm_up, calls + count);
    }
    _exit(wrong ? KF_EXIT_WRONG : KF_EXIT_OK); // the plug-in's destructors may be traps by now
}
