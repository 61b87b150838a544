// Checks whose work is known, for test_profile.c. Each ends in skyline, which is the same code on
// every CPU. The test's stand-in for valgrind fails on those whose names start with shy_.
#include "keyfit.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(name) bool kf_##name(const kf_grid *key, const kf_grid *lock)
#define SHY_TWIN(name) CHECK(shy_##name) __attribute__((alias("kf_" #name)))

CHECK(skyline);

// Exactly 1 + 2 × n instructions, of which n are branches.
#ifdef __x86_64__
#define LOOP(n) __asm__ volatile("mov $" #n ", %%eax; 1: dec %%eax; jnz 1b" ::: "eax")
#else
#define LOOP(n) __asm__ volatile("mov w9, " #n "; 1: subs w9, w9, 1; b.ne 1b" ::: "x9")
#endif

CHECK(plain) {
    return kf_skyline(key, lock);
}
SHY_TWIN(plain);

CHECK(busy) {
    LOOP(500);
    return kf_skyline(key, lock);
}
SHY_TWIN(busy);

CHECK(cliff) {
    if (key->size == 4) {
        LOOP(2000);
    }
    return kf_skyline(key, lock);
}

static inline void helper(void) {
    LOOP(50);
}

static inline void heavy_stage(void) {
    helper();
    helper();
    helper();
}

static inline void light_stage(void) {
    helper();
    LOOP(10);
}

CHECK(staged) {
    heavy_stage();
    light_stage();
    return kf_skyline(key, lock);
}

// No alias, or the two would have one name in a profile.
CHECK(shy_staged) {
    heavy_stage();
    light_stage();
    return kf_skyline(key, lock);
}

CHECK(restaged) {
    heavy_stage();
    heavy_stage();
    return kf_skyline(key, lock);
}

CHECK(clears) {
    static _Alignas(256) char bytes[999];
    volatile size_t size = sizeof bytes;
    memset(bytes, 0, size);
    __asm__ volatile("" ::"r"(bytes) : "memory");
    return kf_skyline(key, lock);
}
SHY_TWIN(clears);

static sem_t go, done;

static void *work_once(void *nothing) {
    LOOP(600);
    return nothing;
}

static void *work_ever(void *nothing) {
    while (sem_wait(&go) == 0) {
        LOOP(1000);
        sem_post(&done);
    }
    return nothing;
}

// A thread that is started for each call, and one that is kept from the first call on.
CHECK(threads) {
    static pthread_t kept;
    if (!kept) {
        sem_init(&go, 0, 0);
        sem_init(&done, 0, 0);
        pthread_create(&kept, NULL, work_ever, NULL);
    }
    pthread_t fresh;
    pthread_create(&fresh, NULL, work_once, NULL);
    pthread_join(fresh, NULL);
    sem_post(&go);
    sem_wait(&done);
    return kf_skyline(key, lock);
}
SHY_TWIN(threads);

// The counted run has no environment, so the first three faults get past the check before it.
CHECK(shy_faulty) {
    static int calls;
    bool is_counted = calls++ && !getenv("KEYFIT_SAVE_DIR");
    if (is_counted && key->size == 3) {
        abort();
    }
    if (is_counted && key->size == 4) {
        return !kf_skyline(key, lock);
    }
    if (is_counted && key->size == 5) {
        for (;;) {
        }
    }
    return kf_skyline(key, lock);
}

CHECK(shy_crashes_late) {
    static int calls;
    if (++calls == 9) {
        abort();
    }
    return kf_skyline(key, lock);
}

#ifdef __x86_64__
// It starts with one instruction that every x86-64 CPU has, and valgrind lacks.
CHECK(exotic) {
    __asm__ volatile("verr %%ax" ::: "cc");
    LOOP(999);
    return kf_skyline(key, lock);
}

// Like one that asks cpuid on a CPU with AVX-512, it tells valgrind from the real thing. Its other
// path is first taken by the seventh call, which the pilot does not make.
CHECK(picky) {
    static int calls;
    static bool is_real;
    if (!calls) {
        const char *preloads = getenv("LD_PRELOAD");
        is_real = !preloads || !strstr(preloads, "vgpreload");
    }
    if (++calls > 6 && is_real) {
        __asm__ volatile(".fill 400, 1, 0x90");
    }
    return kf_skyline(key, lock);
}
#endif
