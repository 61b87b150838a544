#include "runner/worker/grids.h"

#include "base/process.h"

#include <sanitizer/asan_interface.h>
#include <string.h>
#include <sys/mman.h>

// Only the sanitised program has them.
#pragma weak __asan_poison_memory_region
#pragma weak __asan_unpoison_memory_region

// Implementations get the grids through a read-only view, so even a write that is undone traps:
//
//   | no access | poisoned … key | no access | poisoned … lock | no access |
//
// AddressSanitizer reports a read of the poison. The pages with no access stop the masked and
// gathering loads that it does not see, and the builds that have no sanitizers. A grid lies as near
// to the end of its span as its address allows; but at address 0, at the start.
enum { SPAN = 1 << 16, ARENA = 5 * SPAN, MARGIN = 512 };

kf_grids kf_own_grids;

static char *arena, *writable;

static void map_arena(void) {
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
    if (__asan_poison_memory_region) {
        __asan_poison_memory_region(arena, ARENA);
    }
}

// Moves one grid within its span, and returns its offset there. Bumps lie round it.
static size_t move_grid(int grid, uint8_t address) {
    static size_t offsets[2] = {1, 1};
    size_t last = SPAN - sizeof(kf_grid);
    size_t offset = address ? last - (last - address) % 64 : 0;
    if (offset != offsets[grid]) {
        char *view = arena + (2 * grid + 1) * SPAN;
        memset(writable + grid * SPAN + (address ? SPAN - MARGIN : 0), KF_BUMP, MARGIN);
        if (__asan_poison_memory_region) {
            __asan_poison_memory_region(view, MARGIN);
            __asan_poison_memory_region(view + SPAN - MARGIN, MARGIN);
            __asan_unpoison_memory_region(view + offset, sizeof(kf_grid));
        }
    }
    offsets[grid] = offset;
    return offset;
}

void kf_place_grids(kf_addresses at) {
    if (!arena) {
        map_arena();
    }
    size_t key = move_grid(0, at.key);
    size_t lock = move_grid(1, at.lock);
    kf_own_grids = (kf_grids){.key = (const kf_grid *)(arena + SPAN + key),
                              .lock = (const kf_grid *)(arena + 3 * SPAN + lock),
                              .writable_key = (kf_grid *)(writable + key),
                              .writable_lock = (kf_grid *)(writable + SPAN + lock),
                              .at = at};
    if (at.same) {
        kf_own_grids.key = kf_own_grids.lock;
    }
}

void kf_present(const kf_call *call) {
    kf_place_grids(call->at);
    *kf_own_grids.writable_key = call->puzzle.key;
    *kf_own_grids.writable_lock = call->puzzle.lock;
}

kf_failure kf_stray_access(const char *address, bool may_be_write) {
    if (!arena || address < arena || address >= arena + ARENA) {
        return (kf_failure){0};
    }
    bool is_lock = address >= arena + 5 * SPAN / 2;
    const char *start = (const char *)(is_lock ? kf_own_grids.lock : kf_own_grids.key);
    bool inside = address >= start && address < start + sizeof(kf_grid);
    kf_failure failure = {.kind = may_be_write && inside ? KF_WRITES : KF_READS_OUTSIDE};
    snprintf(failure.detail, sizeof failure.detail, "%s", is_lock ? "lock" : "key");
    return failure;
}
