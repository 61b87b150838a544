// keyfit-counted PLUGIN ENTRY WARM_UP: what callgrind runs. Standard input holds that many calls to
// build any tables, and then those that are counted.
//
// It shares nothing with the runner, whose start-up reads clocks and process ids: any branch on
// those would train the simulated predictor differently in each run.
#include "script.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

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

int main(int argc, char **argv) {
    struct stat input = {0};
    void *plugin = argc == 4 && fstat(0, &input) == 0 ? dlopen(argv[1], RTLD_NOW) : NULL;
    union {
        void *object;
        kf_check_fn *function;
    } entry = {plugin ? dlsym(plugin, argv[2]) : NULL};
    const kf_call *calls = entry.object && input.st_size > 0
                               ? mmap(NULL, (size_t)input.st_size, PROT_READ, MAP_PRIVATE, 0, 0)
                               : MAP_FAILED;
    if (calls == MAP_FAILED) {
        fprintf(stderr, "keyfit-counted cannot start: %s\n", argc == 4 ? dlerror() : "run keyfit");
        return KF_EXIT_UNABLE;
    }
    check = entry.function;
    size_t count = (size_t)input.st_size / sizeof *calls;
    long warm_up = strtol(argv[3], NULL, 10);
    for (long i = 0; i < warm_up; i++) {
        check(&calls[i].puzzle.key, &calls[i].puzzle.lock);
    }
    kf_counted(calls + warm_up, calls + count);
    return wrong ? KF_EXIT_WRONG : KF_EXIT_OK;
}
