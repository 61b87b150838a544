#include "runner/call.h"

#include "base/array.h"
#include "runner/convention.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Implementations get the grids through a read-only view, so even a write that is undone traps:
//
//   | no access | poisoned … key | no access | poisoned … lock | no access |
//
// AddressSanitizer reports a read of the poison. The pages with no access stop the masked and
// gathering loads that it does not see, and the builds that have no sanitizers. A grid lies as near
// to the end of its span as its address allows; but at address 0, at the start.
enum { SPAN = 1 << 16, ARENA = 5 * SPAN, MARGIN = 512 };

kf_pulse *kf_own_pulse;
kf_sanitizer_hooks kf_sanitizers;

static kf_check_fn *checks[KF_MAX_PLUGINS];
static uint64_t float_controls[KF_MAX_PLUGINS]; // as each one's constructors left them
static uint64_t first_float_controls;
static char *arena, *writable;
static kf_grids grids;
static kf_stack stack;
static struct sigaction earlier_handlers[NSIG];
static bool used_heap; // in a call, since leaks were last looked for

_Noreturn void kf_give_up(kf_text why) {
    kf_own_pulse->seen.trouble = why;
    _exit(KF_EXIT_UNABLE);
}

// The first failure is the one that counts.
void kf_record_failure(kf_failure_kind kind, const char *format, ...) {
    kf_failure *failure = &kf_own_pulse->seen.failure;
    if (failure->kind == KF_NO_FAILURE) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(failure->detail, sizeof failure->detail, format, arguments);
        va_end(arguments);
        failure->kind = kind;
    }
    kf_own_pulse->seen.reporting = true;
    if (!kf_own_pulse->explain) {
        _exit(KF_EXIT_WRONG);
    }
}

void kf_record_answer(bool answer) {
    kf_own_pulse->seen.failure.kind = answer ? KF_SAYS_TRUE : KF_SAYS_FALSE;
}

void kf_notice_address(const char *address, bool may_be_write) {
    if (!arena || address < arena || address >= arena + ARENA) {
        return;
    }
    bool is_lock = address >= arena + 5 * SPAN / 2;
    const char *start = (const char *)(is_lock ? grids.lock : grids.key);
    bool inside = address >= start && address < start + sizeof(kf_grid);
    kf_record_failure(may_be_write && inside ? KF_WRITES : KF_READS_OUTSIDE, "%s",
                      is_lock ? "lock" : "key");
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

static void on_fault(int number, siginfo_t *info, void *context) {
    if (kf_cpu_lacks_instruction(info)) {
        kf_give_up(kf_format(KF_CPU_LACKS));
    }
    kf_notice_address(number == SIGSEGV ? info->si_addr : NULL, true);
    if (earlier_handlers[number].sa_flags & SA_SIGINFO) {
        earlier_handlers[number].sa_sigaction(number, info, context); // the sanitizers'
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void *map_whole(int file) {
    struct stat status;
    if (fstat(file, &status) != 0 || status.st_size == 0) {
        kf_die("this program is one of keyfit's workers: run keyfit instead");
    }
    return kf_map(file, (size_t)status.st_size);
}

void *kf_attach(void) {
    kf_own_pulse = map_whole(KF_PULSE_FILE);
    return map_whole(KF_JOB_FILE);
}

void kf_ready(void) {
    kf_shared spans = kf_share((size_t)2 * SPAN);
    writable = spans.memory;
    arena = mmap(NULL, ARENA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int grid = 0; grid < 2; grid++) {
        if (arena == MAP_FAILED ||
            mmap(arena + (2 * grid + 1) * SPAN, SPAN, PROT_READ, MAP_SHARED | MAP_FIXED, spans.file,
                 (off_t)grid * SPAN) == MAP_FAILED) {
            kf_die("cannot map the grids");
        }
    }
    if (kf_sanitizers.poison) {
        kf_sanitizers.poison(arena, ARENA);
    }
    setvbuf(stdout, NULL, kf_own_pulse->explain ? _IONBF : _IOFBF, 0);
    struct sigaction action = {.sa_sigaction = on_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &action, &earlier_handlers[SIGSEGV]);
    sigaction(SIGILL, &action, &earlier_handlers[SIGILL]);
    first_float_controls = kf_float_controls();
    kf_own_pulse->seen.memory_when_ready = kf_memory_mb(getpid());
    kf_own_pulse->seen.ready = true;
}

kf_check_fn *kf_open_plugin(const char *path, const char *entry, kf_text *error) {
    void *plugin = dlopen(path, RTLD_NOW);
    union {
        void *object;
        kf_check_fn *function;
    } check = {plugin ? dlsym(plugin, entry) : NULL};
    if (!check.function) {
        *error = kf_format("cannot be loaded: %.3000s", dlerror());
    }
    return check.function;
}

kf_check_fn *kf_load(int who) {
    if (!checks[who] && !kf_own_pulse->retired[who]) {
        kf_text error;
        kf_set_float_controls(first_float_controls);
        kf_enter(who);
        checks[who] = kf_open_plugin(kf_own_pulse->files[who].path.text,
                                     kf_own_pulse->files[who].entry, &error);
        kf_leave(who, 0);
        float_controls[who] = kf_float_controls();
        used_heap = true; // its constructors may have
        if (!checks[who]) {
            kf_give_up(error);
        }
    }
    return checks[who];
}

// Moves one grid within its span, and returns its offset there. Bumps lie round it.
static size_t move_grid(int grid, uint8_t address) {
    static size_t offsets[2] = {1, 1};
    size_t last = SPAN - sizeof(kf_grid);
    size_t offset = address ? last - (last - address) % 64 : 0;
    if (offset != offsets[grid]) {
        char *view = arena + (2 * grid + 1) * SPAN;
        memset(writable + grid * SPAN + (address ? SPAN - MARGIN : 0), KF_BUMP, MARGIN);
        if (kf_sanitizers.poison) {
            kf_sanitizers.poison(view, MARGIN);
            kf_sanitizers.poison(view + SPAN - MARGIN, MARGIN);
            kf_sanitizers.unpoison(view + offset, sizeof(kf_grid));
        }
    }
    offsets[grid] = offset;
    return offset;
}

kf_grids kf_place_grids(kf_addresses at) {
    size_t key = move_grid(0, at.key);
    size_t lock = move_grid(1, at.lock);
    grids = (kf_grids){.key = (const kf_grid *)(arena + SPAN + key),
                       .lock = (const kf_grid *)(arena + 3 * SPAN + lock),
                       .writable_key = (kf_grid *)(writable + key),
                       .writable_lock = (kf_grid *)(writable + SPAN + lock)};
    stack = at.stack;
    if (at.same) {
        grids.key = grids.lock;
    }
    return grids;
}

kf_grids kf_present(const kf_call *call) {
    kf_place_grids(call->at);
    *grids.writable_key = call->puzzle.key;
    *grids.writable_lock = call->puzzle.lock;
    return grids;
}

// A local that is read before it is written then holds the same in every process.
__attribute__((noinline)) static void fill_stack(kf_stack with) {
    static const uint8_t bytes[] = {
        [KF_STACK_PATTERN] = 0xaa, [KF_STACK_ZEROS] = 0, [KF_STACK_ONES] = 1};
    if (with != KF_STACK_AS_LEFT) {
        // Not by memset, which the sanitizers' run-time would check byte by byte.
        typedef uint8_t block __attribute__((vector_size(16)));
        volatile block below[512];
        for (int i = 0; i < KF_COUNT(below); i++) {
            below[i] = (block){0} + bytes[with];
        }
    }
}

static void look_for_leaks(void) {
    fill_stack(KF_STACK_ZEROS); // a stale pointer there would hide one
    if (used_heap && kf_own_pulse->check_leaks && kf_sanitizers.find_leaks &&
        kf_sanitizers.find_leaks()) {
        kf_record_failure(KF_LEAKS, "%s", "");
        _exit(KF_EXIT_WRONG);
    }
    used_heap = false;
}

static long memory_taken(void) {
    return kf_memory_mb(getpid()) - kf_own_pulse->seen.memory_when_ready;
}

static void record_breach(kf_return result) {
    kf_failure *failure = &kf_own_pulse->seen.failure;
    if (result.breach) {
        snprintf(failure->detail, sizeof failure->detail, "changes %s", result.breach);
    } else {
        snprintf(failure->detail, sizeof failure->detail, "returns %d, where a bool is 0 or 1",
                 result.byte);
    }
    failure->kind = KF_BREAKS_CONVENTION;
}

bool kf_ask(int who, bool *answer) {
    kf_enter(who);
    kf_return result = kf_checked_call(checks[who], grids.key, grids.lock, float_controls[who]);
    kf_leave(who, 1);
    if (result.dirty_uppers) {
        kf_own_pulse->seen.dirty_uppers[who] = true;
    }
    if (result.breach || result.byte > 1) {
        record_breach(result);
        return false;
    }
    *answer = result.byte;
    return true;
}

bool kf_answers_rightly(int who, bool opens) {
    static uint64_t keeping_calls[KF_MAX_PLUGINS];
    long blocks = kf_sanitizers.blocks;
    long allocations = kf_sanitizers.allocations;
    fill_stack(kf_own_pulse->fills_locals[who] ? KF_STACK_AS_LEFT : stack);
    bool answer = false;
    if (!kf_ask(who, &answer)) {
        return false;
    }
    if (answer != opens && !kf_own_pulse->is_floor[who]) {
        kf_record_answer(answer);
        return false;
    }
    // Memory that a call keeps may be scratch space, so LeakSanitizer decides. It is slow: it looks
    // after the 1st, 2nd, 4th, 8th… such call.
    used_heap |= kf_sanitizers.allocations > allocations;
    if (kf_sanitizers.blocks > blocks && __builtin_popcountll(++keeping_calls[who]) == 1) {
        look_for_leaks();
        // Memory that took more calls than these to come by is growing too slowly to chase.
        if (keeping_calls[who] >= 1 << 10 && keeping_calls[who] <= 1 << 16 &&
            kf_own_pulse->watch_growth[who] && memory_taken() > KF_GROWTH_TO_SUSPECT_MB) {
            kf_record_failure(KF_GROWS, "%s", "");
        }
    }
    return true;
}

void kf_check_memory(void) {
    look_for_leaks();
    if (memory_taken() > kf_own_pulse->memory_limit) {
        kf_record_failure(KF_HOARDS, "%s", "");
    }
}

void kf_finish(void) {
    if (kf_own_pulse->seen.failure.kind == KF_NO_FAILURE) {
        kf_check_memory();
    }
    kf_own_pulse->seen.finished = true;
}
