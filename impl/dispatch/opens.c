// What kf_opens picks: the fastest check that this CPU runs.
#include "cpu.h"
#include "keyfit.h"

#include <stdatomic.h>

typedef bool check_fn(const kf_grid *key, const kf_grid *lock);
check_fn kf_shadow_portable, kf_shadow_avx2, kf_shadow_neon, kf_parity_avx512;

typedef struct {
    const char *name;
    check_fn *check;
} choice;

static choice choose(void) {
#ifdef __x86_64__
    if (kf_cpu_has_icelake()) {
        return (choice){"parity_avx512", kf_parity_avx512};
    }
    if (kf_x86_level() >= 3) {
        return (choice){"shadow_avx2", kf_shadow_avx2};
    }
#endif
#if defined __AARCH64EL__ && defined __ARM_NEON
    return (choice){"shadow_neon", kf_shadow_neon};
#else
    return (choice){"shadow_portable", kf_shadow_portable};
#endif
}

static check_fn choose_then_check;
static check_fn *_Atomic chosen = choose_then_check;

// Threads that race through here all store the same pointer.
static bool choose_then_check(const kf_grid *key, const kf_grid *lock) {
    check_fn *check = choose().check;
    atomic_store_explicit(&chosen, check, memory_order_relaxed);
    return check(key, lock);
}

bool kf_opens(const kf_grid *key, const kf_grid *lock) {
    return atomic_load_explicit(&chosen, memory_order_relaxed)(key, lock);
}

const char *kf_opens_name(void) {
    return choose().name;
}
