#include "pool.h"

#include "family.h"
#include "puzzles.h"
#include "reference.h"

#include <stdlib.h>

kf_pool kf_pool_of(const char *name, kf_puzzle *puzzles, int count) {
    kf_pool pool = {name, puzzles, kf_allocate((size_t)count, sizeof(bool)), count};
    for (int i = 0; i < count; i++) {
        bool repeats = i > 0 && kf_puzzle_equal(&puzzles[i], &puzzles[i - 1]);
        pool.opens[i] =
            repeats ? pool.opens[i - 1] : kf_reference(&puzzles[i].key, &puzzles[i].lock);
    }
    return pool;
}

kf_pool kf_pool_of_copies(const char *name, const kf_puzzle *puzzle, int count) {
    kf_puzzle *copies = kf_allocate((size_t)count, sizeof *copies);
    for (int i = 0; i < count; i++) {
        copies[i] = *puzzle;
    }
    return kf_pool_of(name, copies, count);
}

void kf_pool_free(kf_pool *pool) {
    free(pool->puzzles);
    free(pool->opens);
}

// The same puzzles as `gen --family F --size N --count C`.
static kf_pool drawn_from(const kf_family *family, int size, int count) {
    kf_random random = {1};
    kf_puzzle *puzzles = kf_allocate((size_t)count, sizeof *puzzles);
    for (int i = 0; i < count; i++) {
        puzzles[i] = family->draw(&random, size, size);
    }
    return kf_pool_of(family->name, puzzles, count);
}

int kf_make_pools(const kf_pool_choice *choice, kf_pool pools[KF_MAX_POOLS]) {
    if (choice->file) {
        int count = 0;
        kf_puzzle *puzzles = kf_load_puzzles(choice->file, KF_LARGEST_POOL, &count);
        pools[0] = kf_pool_of("puzzles", puzzles, count);
        return 1;
    }
    int count = choice->family < 0 ? KF_HEADLINE_FAMILIES : 1;
    for (int i = 0; i < count; i++) {
        pools[i] = drawn_from(&kf_families[kf_max(choice->family, i)], choice->size, choice->count);
    }
    return count;
}
