#include "fuzz/sanitised/leaks.h"

#include "base/process.h"
#include "runner/worker/call.h"

#include <errno.h>
#include <fcntl.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CALLS_KEPT = 1 << 16, CALLS_TO_FILL_A_STORE = 1024 };

static _Atomic long blocks; // that are allocated

// The latest calls that left more blocks than they found, in a ring.
typedef struct {
    int who;
    kf_call call;
} kept_call;
static kept_call *kept;
static uint64_t kept_count, call_count;

static bool leak_ends_worker;
static bool is_counting, has_leaked;
static long lost, lost_once; // bytes

static void on_allocate(const volatile void *block, size_t size) {
    (void)block, (void)size;
    blocks++;
}

static void on_free(const volatile void *block) {
    (void)block;
    blocks--;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names.
int __lsan_is_turned_off(void) {
    return !is_counting && !has_leaked;
}

// As in "SUMMARY: AddressSanitizer: 99 byte(s) leaked in 1 allocation(s)."
void __sanitizer_report_error_summary(const char *error_summary) {
    if (is_counting) {
        lost = strtol(strrchr(error_summary, ':') + 1, NULL, 10);
    }
    fprintf(stderr, "%s\n", error_summary);
}
// NOLINTEND(bugprone-reserved-identifier)

void kf_begin_watching_for_leaks(bool ends_worker) {
    leak_ends_worker = ends_worker;
    kept = kf_share(CALLS_KEPT * sizeof *kept).memory; // where LeakSanitizer does not search
    __sanitizer_install_malloc_and_free_hooks(on_allocate, on_free);
}

static long count_lost_bytes(void) {
    int log = dup(STDERR_FILENO);
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (log < 0 || nothing < 0) {
        kf_give_up("cannot look for leaks: %s", strerror(errno));
    }
    dup2(nothing, STDERR_FILENO);
    kf_fill_stack(KF_ZEROS); // a stale pointer there would hide a block
    lost = 0;
    is_counting = true;
    __lsan_do_recoverable_leak_check();
    is_counting = false;
    dup2(log, STDERR_FILENO);
    close(nothing);
    close(log);
    return lost;
}

// Without ptrace it ends its process, so a fork tries it first.
static bool leak_sanitizer_works(void) {
    static bool has_tried;
    if (!has_tried) {
        has_tried = true;
        pid_t child = kf_fork(-1);
        if (child == 0) {
            count_lost_bytes();
            _exit(KF_EXIT_OK);
        }
        kf_own_pulse->seen.leaks_unchecked = kf_wait(child) != KF_EXIT_OK;
    }
    return !kf_own_pulse->seen.leaks_unchecked;
}

// Goes round the ring for so many calls, which are not among those of the worker's history. Returns
// whether they took yet more blocks.
static bool repeat_calls(uint64_t count) {
    uint64_t held = kept_count < CALLS_KEPT ? kept_count : CALLS_KEPT;
    long before = blocks;
    for (uint64_t i = 0; i < count; i++) {
        int who = kept[i % held].who;
        bool answer = false;
        kf_present(&kept[i % held].call);
        kf_ask(who, &answer);
        kf_own_pulse->plugins[who].calls--;
    }
    return blocks > before;
}

// A block may be lost only once in many calls, so a repeat has as many as were made.
static bool is_lost_again(void) {
    uint64_t count = call_count < CALLS_KEPT ? call_count : CALLS_KEPT;
    if (!repeat_calls(count)) {
        return false;
    }
    repeat_calls(CALLS_TO_FILL_A_STORE);
    long before = count_lost_bytes();
    return repeat_calls(count) && count_lost_bytes() > before;
}

void kf_look_for_leaks(void) {
    if (!kept_count || has_leaked || !kf_own_pulse->check_leaks || !leak_sanitizer_works()) {
        return;
    }
    has_leaked = count_lost_bytes() > lost_once && is_lost_again();
    lost_once = lost;
    if (has_leaked && leak_ends_worker) {
        if (kf_own_pulse->explain) {
            __lsan_do_recoverable_leak_check();
        }
        kf_record_failure(KF_LEAKS, "");
        _exit(KF_EXIT_WRONG);
    }
}

// LeakSanitizer is slow, so it looks after the 2nd, 4th, 8th… call that keeps a block, and before
// any leaves the ring.
bool kf_call_watching_for_leaks(int who, const kf_call *call) {
    kf_present(call);
    long before = blocks;
    call_count++;
    if (!kf_answers_rightly(who, call->opens)) {
        return false;
    }
    if (blocks > before) {
        kept[kept_count++ % CALLS_KEPT] = (kept_call){who, *call};
        bool has_doubled = kept_count > 1 && __builtin_popcountll(kept_count) == 1;
        if (has_doubled || kept_count % CALLS_KEPT == 0) {
            kf_look_for_leaks();
        }
    }
    return true;
}
