#include "examine.h"

#include "plugin.h"
#include "process.h"

#include <dlfcn.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Implementations get the grids through a read-only view, so even a write that is undone traps:
//
//   | no access | poisoned … key | no access | poisoned … lock | no access |
//
// AddressSanitizer reports a read of the poison. The pages with no access stop the masked and
// gathering loads that it does not see. The addresses never change, which exposes caches keyed on
// them.
enum { SPAN = 1 << 16, ARENA = 5 * SPAN, GRID_AT = (SPAN - sizeof(kf_grid)) / 8 * 8 };

static kf_fuzz_job *job;
static kf_check_fn *checks[KF_MAX_PLUGINS];
static char *arena, *writable;
static struct sigaction sanitizers_handler;
static _Thread_local long live_blocks;

static const kf_grid *seen(int grid) {
    return (const kf_grid *)(arena + (2 * grid + 1) * SPAN + GRID_AT);
}

// The first symptom of a call is the one that counts.
KF_PRINTF(2) static void suffer(kf_symptom_kind kind, const char *format, ...) {
    if (job->symptom.kind == KF_NO_SYMPTOM) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(job->symptom.detail, sizeof job->symptom.detail, format, arguments);
        va_end(arguments);
        job->symptom.kind = kind;
    }
    job->reporting = true;
    if (!job->explain) {
        _exit(KF_EXIT_WRONG);
    }
}

static void notice_address(const char *address, bool may_be_write) {
    if (address < arena || address >= arena + ARENA) {
        return;
    }
    int grid = address >= arena + 3 * SPAN;
    const char *start = (const char *)seen(grid);
    bool inside = address >= start && address < start + sizeof(kf_grid);
    suffer(may_be_write && inside ? KF_WRITES : KF_READS_OUTSIDE, "%s", grid ? "lock" : "key");
}

static void on_segmentation_fault(int signal, siginfo_t *info, void *context) {
    notice_address(info->si_addr, true);
    sanitizers_handler.sa_sigaction(signal, info, context);
}

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names.
const char *__asan_default_options(void) {
    return "leak_check_at_exit=0:hard_rss_limit_mb=2048:max_allocation_size_mb=2048:"
           "handle_abort=1:handle_sigill=1:handle_sigtrap=1:allow_addr2line=1:print_legend=0:"
           "quarantine_size_mb=16";
}

void __asan_on_error(void) {
    if (job) {
        notice_address(__asan_get_report_address(), false);
        const char *what = __asan_get_report_description();
        if (strcmp(what, "signal") == 0) {
            suffer(KF_CRASHES, "a fatal signal, as from abort or a failed assert");
        } else {
            suffer(KF_CRASHES, "AddressSanitizer: %s", what);
        }
    }
}

void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);

void __ubsan_on_report(void) {
    const char *kind = NULL;
    const char *message = NULL;
    const char *file = NULL;
    unsigned line = 0;
    unsigned column = 0;
    char *address = NULL;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    const char *slash = strrchr(file, '/');
    suffer(KF_CRASHES, "undefined behaviour: %s at %s:%u", kind, slash ? slash + 1 : file, line);
}
// NOLINTEND(bugprone-reserved-identifier)

static void on_allocate(const volatile void *block, size_t size) {
    (void)block, (void)size;
    live_blocks++;
}

static void on_free(const volatile void *block) {
    (void)block;
    live_blocks--;
}

static _Noreturn void give_up(kf_text why) {
    job->trouble = why;
    _exit(KF_EXIT_UNABLE);
}

static void build_arena(void) {
    kf_shared grids = kf_share((size_t)2 * SPAN);
    writable = grids.memory;
    arena = mmap(NULL, ARENA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int grid = 0; grid < 2; grid++) {
        if (arena == MAP_FAILED ||
            mmap(arena + (2 * grid + 1) * SPAN, SPAN, PROT_READ, MAP_SHARED | MAP_FIXED, grids.file,
                 (off_t)grid * SPAN) == MAP_FAILED) {
            give_up(kf_format("the fuzzing worker cannot map its grids"));
        }
    }
    __asan_poison_memory_region(arena, ARENA);
    __asan_unpoison_memory_region(seen(0), sizeof(kf_grid));
    __asan_unpoison_memory_region(seen(1), sizeof(kf_grid));
}

void kf_examine_start(kf_fuzz_job *orders) {
    job = orders;
    build_arena();
    for (int who = 0; who < (job->has_optimised ? 2 : 1) * job->count; who++) {
        bool wanted = job->allowance[who % job->count] > 0;
        checks[who] = wanted ? kf_load(&job->builds[who], 0, &job->pulse, who) : NULL;
        if (wanted && !checks[who]) {
            const char *why = dlerror();
            const char *symbol = strstr(why, "undefined symbol");
            give_up(kf_format("cannot load %s: %s", job->builds[who].label, symbol ? symbol : why));
        }
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    struct sigaction action = {.sa_sigaction = on_segmentation_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, &sanitizers_handler);
    __sanitizer_install_malloc_and_free_hooks(on_allocate, on_free);
}

void kf_present(const kf_puzzle *puzzle) {
    job->puzzle = *puzzle;
    memcpy(writable + GRID_AT, &puzzle->key, sizeof(kf_grid));
    memcpy(writable + SPAN + GRID_AT, &puzzle->lock, sizeof(kf_grid));
}

// Memory that a call keeps may be scratch space, so LeakSanitizer decides. It is slow: it looks
// after the 1st, 2nd, 4th, 8th… such call.
static void look_for_leaks(int who) {
    static uint32_t keeping_calls[KF_MAX_PLUGINS];
    uint32_t calls = ++keeping_calls[who];
    if ((calls & (calls - 1)) == 0 && __lsan_do_recoverable_leak_check()) {
        suffer(KF_CRASHES, "LeakSanitizer: memory leak");
        _exit(KF_EXIT_WRONG);
    }
}

bool kf_examine(int who, bool expected) {
    long blocks = live_blocks;
    job->tried[who]++;
    kf_enter(&job->pulse, who);
    bool answer = checks[who](seen(0), seen(1));
    kf_leave(&job->pulse);
    if (answer != expected) {
        job->symptom = (kf_symptom){.kind = answer ? KF_SAYS_TRUE : KF_SAYS_FALSE};
    } else if (live_blocks > blocks) {
        look_for_leaks(who);
    }
    return answer == expected;
}
