// Builds for the tests of the timer. Each says what its call costs on the simulated clock, and then
// answers rightly, unless its comment says otherwise. They make one shared object, so that a
// command which names a copy of it, NAME.so, has nothing to compile.
#include "keyfit.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

// From tests/simulated_clock.c. A process that has not loaded it spends nothing.
void spend(int64_t ns) __attribute__((weak));
void wait_for(int64_t ns) __attribute__((weak));

// Defines kf_NAME, whose cost in nanoseconds is what the body that follows returns.
#define UNUSED __attribute__((unused))
#define SPENDER(name)                                                                              \
    static int64_t cost_of_##name(const kf_grid *key, const kf_grid *lock);                        \
    bool kf_##name(const kf_grid *key, const kf_grid *lock) {                                      \
        if (spend) {                                                                               \
            spend(cost_of_##name(key, lock));                                                      \
        }                                                                                          \
        return kf_opens(key, lock);                                                                \
    }                                                                                              \
    static int64_t cost_of_##name(UNUSED const kf_grid *key, UNUSED const kf_grid *lock)

// kf_ns4000 always costs 4,000 ns, and so on.
#define STEADY(cost)                                                                               \
    SPENDER(ns##cost) {                                                                            \
        return cost;                                                                               \
    }

// clang-format off
STEADY(150) STEADY(4000) STEADY(4100) STEADY(5000) STEADY(5980) STEADY(6020)
STEADY(7600) STEADY(9000) STEADY(10000) STEADY(14840) STEADY(46000) STEADY(500000)
    // clang-format on

    enum {
        PAGE = 4096,
        CELLS = KF_MAX_SIZE * KF_MAX_SIZE
    };

// A cell is 0 or 1, so the words of two rows fit into one.
static uint64_t add_to_hash(uint64_t hash, const kf_grid *grid) {
    for (int row = 0; row < KF_MAX_SIZE; row += 2) {
        uint64_t words[5];
        memcpy(words, (const uint8_t *)grid->cell + row * KF_MAX_SIZE, sizeof words);
        uint64_t cells = words[0] | words[1] << 1 | words[2] << 2 | words[3] << 3 | words[4] << 4;
        hash = (hash ^ hash >> 29 ^ cells) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

// Was the puzzle met before, and not pushed out of the table since?
static bool is_remembered(const kf_grid *key, const kf_grid *lock, int bits) {
    static uint64_t table[1 << 20];
    uint64_t hash = add_to_hash(add_to_hash(1, key), lock);
    uint64_t *slot = &table[hash >> (64 - bits)];
    bool was_there = *slot == hash;
    *slot = hash;
    return was_there;
}

static int bumps_in(const kf_grid *grid) {
    int bumps = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        bumps += ((const uint8_t *)grid->cell)[cell];
    }
    return bumps;
}

// The file through which the processes of a test learn of each other.
static const char *shared_file(void) {
    const char *path = getenv("SHARED_FILE");
    if (!path) {
        abort();
    }
    return path;
}

// ---- Costs that depend on the puzzle

// A count of cells decides late_hole, and half of uniform.
SPENDER(counts) {
    return bumps_in(key) + bumps_in(lock) < lock->size * lock->size ? 1000 : 14000;
}

// Every family has a time of its own.
SPENDER(by_key) {
    return 3000 + 700 * bumps_in(key);
}

SPENDER(by_lock) {
    return 2000 + 900 * bumps_in(lock);
}

SPENDER(by_both) {
    return 9000 + 1300 * bumps_in(key) + 400 * bumps_in(lock);
}

// One puzzle of that size is as slow as 20,000 others.
SPENDER(rare) {
    return lock->size == 9 ? 4000 * 20001 : 4000;
}

// No search would find this puzzle. Its lock is its own mirror image.
static int64_t cost_of_a_trap(const kf_grid *key, const kf_grid *lock, bool mirrored) {
    static const char bumps[5][6] = {"10110", "01101", "11100", "00101", "11011"};
    bool is_trap = key->size == 5 && lock->size == 5 && !lock->cell[2][2] && bumps_in(lock) == 24;
    for (int cell = 0; cell < 25 && is_trap; cell++) {
        int column = mirrored ? 4 - cell % 5 : cell % 5;
        is_trap = key->cell[cell / 5][column] == bumps[cell / 5][cell % 5] - '0';
    }
    return is_trap ? 200000 : 5000;
}

SPENDER(trap) {
    return cost_of_a_trap(key, lock, false);
}

SPENDER(mirrored) {
    return cost_of_a_trap(key, lock, true);
}

// Each cell that matches a pattern costs more, and they can be found only one at a time.
SPENDER(slope) {
    int matches = 0;
    for (unsigned cell = 0; cell < CELLS; cell++) {
        matches += ((const uint8_t *)key->cell)[cell] == (cell * cell * 2654435761U) >> 31;
    }
    return 5000 + (matches > 190 ? 200 * (matches - 190) : 0);
}

// ---- Set-up, and work that recurs

SPENDER(at_first) {
    static int calls;
    return ++calls == 1 ? 300000000 : 2000;
}

SPENDER(later) {
    static int calls;
    return ++calls == 9000 ? 300000000 : 2000;
}

// It fills a table at random, and a new page of it is dear.
SPENDER(table) {
    static volatile char pages[4096][PAGE];
    static uint32_t random = 1;
    random = random * 1664525 + 1013904223;
    bool is_new = !pages[random >> 20][0];
    pages[random >> 20][0] = 1;
    return is_new ? 50000 : 2000;
}

SPENDER(hoard) {
    static volatile char *next;
    if (!next) {
        next = calloc(1 << 18, PAGE);
    }
    for (int i = 0; i < 4 && next; i++, next += PAGE) {
        *next = 1;
    }
    return 1000000;
}

// Once in so many calls, each does as much work as in all of those.
SPENDER(tidies) {
    static int calls;
    return ++calls % 1021 ? 4000 : 4000 + 4000 * 1021;
}

SPENDER(clears) {
    static int calls;
    return ++calls % (1 << 20) ? 150 : 150 << 20;
}

// ---- Remembering

SPENDER(memo) {
    return is_remembered(key, lock, 16) ? 2000 : 10000;
}

SPENDER(large_memo) {
    return is_remembered(key, lock, 20) ? 100 : 2000;
}

// ---- Processes, and the caches that they share

// It leaves its mark in the process, and is slow if it finds another's.
SPENDER(marks) {
    static int64_t cost;
    if (!cost) {
        cost = getenv("MARK") ? 20000 : 5000;
        setenv("MARK", "", 0);
    }
    return cost;
}

// Each of its processes adds a byte to the file, and is 100 ns slower than the one before.
SPENDER(ages) {
    static long age;
    FILE *log = age ? NULL : fopen(shared_file(), "a");
    if (log) {
        fputc('.', log);
        age = ftell(log);
        fclose(log);
    }
    return 8000 + 100 * age;
}

// The file stands for a cache, and says which process ran last.
static bool another_has_run(void) {
    static volatile int *last;
    static int self;
    if (!last) {
        int file = open(shared_file(), O_RDWR);
        last = mmap(NULL, sizeof *last, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        self = getpid();
    }
    bool has_run = *last != self;
    *last = self;
    return has_run;
}

// It has no table to cool. But in a long process, it is very slow once it has met any puzzle twice.
SPENDER(hates_repeats) {
    static int calls, repeats;
    another_has_run();
    repeats += is_remembered(key, lock, 16);
    return ++calls > 130000 && repeats ? 20000 : 200;
}

// After another process, its table is cold for some calls.
SPENDER(cools) {
    static int cold;
    cold = another_has_run() ? 300 : cold - 1;
    return cold > 0 ? 400 : 200;
}

// It watches two grids, half a pool apart. If both change between two calls, so much has been
// written that its table would have left the cache.
SPENDER(evicted) {
    static const kf_grid *last, *watched;
    static kf_grid seen[2];
    static int in_a_row, cold;
    int changed = 0;
    for (int i = 0; watched && i < 2; i++) {
        if (memcmp(watched - 1024 * i, &seen[i], sizeof *seen) != 0) {
            seen[i] = watched[-1024 * i];
            changed++;
        }
    }
    cold = changed == 2 ? 600 : cold - 1;
    in_a_row = last && key == last + 2 ? in_a_row + 1 : 0;
    last = key;
    if (in_a_row == 600) {
        watched = key;
    }
    return cold > 0 ? 400 : 200;
}

// It waits while another thread works, so its own CPU time stands still.
SPENDER(waits) {
    wait_for(5000);
    return 1000;
}

// Three times as slow when its caller is a certain function. $CALLER has the start and the size of
// that, from the program's entry point.
bool kf_minds_its_caller(const kf_grid *key, const kf_grid *lock) {
    static uintptr_t start, size;
    char *caller = size ? NULL : getenv("CALLER");
    if (caller) {
        start = getauxval(AT_ENTRY) + (uintptr_t)strtol(caller, &caller, 10);
        size = (uintptr_t)strtol(caller, NULL, 10);
    }
    spend((uintptr_t)__builtin_return_address(0) - start < size ? 12000 : 4000);
    return kf_opens(key, lock);
}

SPENDER(noisy) {
    puts("noise");
    return 4000;
}

// As soon as the timer calls it.
bool kf_presses_ctrl_c(const kf_grid *key, const kf_grid *lock) {
    if (strcmp(program_invocation_short_name, "keyfit-timer") == 0) {
        kill(getppid(), SIGINT);
    }
    return kf_opens(key, lock);
}

// ---- Wrong builds

bool kf_wrong_when_small(const kf_grid *key, const kf_grid *lock) {
    return lock->size != 4 && kf_opens(key, lock);
}

bool kf_crashes(const kf_grid *key, const kf_grid *lock) {
    if (lock->cell[3][3]) {
        abort();
    }
    return kf_opens(key, lock);
}

bool kf_writes(const kf_grid *key, const kf_grid *lock) {
    ((kf_grid *)lock)->cell[0][0] = 1;
    return kf_opens(key, lock);
}

// It goes wrong after more calls than come before the timed loop, so only that loop can catch it.
bool kf_tires(const kf_grid *key, const kf_grid *lock) {
    static int calls;
    return kf_opens(key, lock) != (++calls > 6000);
}
