// The heap is the C library's own, but each new block is filled as the stack is, so that a read of
// unset memory shows. Only its start is filled: a build may reserve far more than it touches, and
// the library's own M_PERTURB would make all of that resident.
#include "runner/worker/call.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

// `just sanitise` builds this program on AddressSanitizer's heap.
#if !__has_feature(address_sanitizer)

// Declares `next`, the library's function of that name.
#define LOOK_UP(function)                                                                          \
    static __typeof__(function) *next;                                                             \
    if (!next) {                                                                                   \
        next = (__typeof__(function) *)dlsym(RTLD_NEXT, #function);                                \
    }

static void *filled(void *block, size_t from, size_t to) {
    kf_filling filling = kf_own_grids.at.filling;
    if (block && filling != KF_AS_LEFT && to > from) {
        size_t length = to - from < KF_MOST_FILLED ? to - from : KF_MOST_FILLED;
        memset((char *)block + from, kf_filling_byte(filling), length);
    }
    return block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
void *malloc(size_t size) {
    LOOK_UP(malloc)
    return filled(next(size), 0, size);
}

void *realloc(void *block, size_t size) {
    LOOK_UP(realloc)
    size_t kept = malloc_usable_size(block);
    return filled(next(block, size), kept, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
    LOOK_UP(aligned_alloc)
    return filled(next(alignment, size), 0, size);
}

void *memalign(size_t alignment, size_t size) {
    LOOK_UP(memalign)
    return filled(next(alignment, size), 0, size);
}

int posix_memalign(void **block, size_t alignment, size_t size) {
    LOOK_UP(posix_memalign)
    int error = next(block, alignment, size);
    if (!error) {
        filled(*block, 0, size);
    }
    return error;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#endif
