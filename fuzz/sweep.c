#include "sweep.h"

#include "watch.h"

#include <unistd.h>

static uint8_t *cell_of_bit(kf_puzzle *puzzle, int bit) {
    int key_cells = puzzle->key.size * puzzle->key.size;
    kf_grid *grid = bit < key_cells ? &puzzle->key : &puzzle->lock;
    int index = bit < key_cells ? bit : bit - key_cells;
    return &grid->cell[index / grid->size][index % grid->size];
}

kf_puzzle kf_pair_numbered(int key_size, int lock_size, uint64_t number) {
    kf_puzzle puzzle = {{.size = key_size}, {.size = lock_size}};
    for (uint64_t bits = number ^ (number >> 1); bits; bits &= bits - 1) {
        *cell_of_bit(&puzzle, __builtin_ctzll(bits)) = KF_BUMP;
    }
    return puzzle;
}

bool kf_sweep_was_written(const kf_sweep *sweep) {
    kf_puzzle intact = kf_pair_numbered(sweep->key_size, sweep->lock_size, sweep->next);
    return !kf_puzzle_equal(&sweep->puzzle, &intact);
}

static void add(_Atomic uint64_t *counter, uint64_t amount) {
    uint64_t value = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, value + amount, memory_order_relaxed);
}

// Comparing the grids after every call would cost more than a fast call does. So a block is first
// run quickly, and is run again `carefully`, to find who wrote to them, only if it went wrong.
static bool run_block(kf_sweep *sweep, kf_check_fn *const *checks, int count, bool carefully) {
    sweep->careful = carefully;
    uint64_t number = sweep->next;
    kf_puzzle *puzzle = &sweep->puzzle;
    *puzzle = kf_pair_numbered(sweep->key_size, sweep->lock_size, number);
    kf_puzzle before = *puzzle;
    uint64_t pairs = 0;
    uint64_t opened = 0;
    for (;; *cell_of_bit(puzzle, __builtin_ctzll(++number)) ^= 1) {
        atomic_store_explicit(&sweep->next, number, memory_order_relaxed);
        if (carefully) {
            before = *puzzle;
        }
        bool expected = false;
        for (int who = 0; who < count; who++) {
            if (!checks[who] || atomic_load_explicit(&sweep->retired[who], memory_order_relaxed)) {
                continue;
            }
            kf_enter(&sweep->pulse, who);
            bool answer = checks[who](&puzzle->key, &puzzle->lock);
            kf_leave(&sweep->pulse);
            expected = who ? expected : answer;
            bool wrote = carefully && !kf_puzzle_equal(puzzle, &before);
            if (answer != expected || wrote) {
                sweep->wrote = wrote;
                sweep->answer = answer;
                return false;
            }
        }
        pairs++;
        opened += expected;
        if ((number + 1) % KF_BLOCK == 0) {
            break;
        }
    }
    if (kf_sweep_was_written(sweep)) {
        return false;
    }
    add(&sweep->pairs, pairs);
    add(&sweep->opened, opened);
    return true;
}

void kf_run_sweep(kf_sweep *sweep, const kf_builds *builds) {
    kf_check_fn *checks[KF_MAX_BUILDS];
    sweep->puzzle = kf_pair_numbered(sweep->key_size, sweep->lock_size, sweep->next);
    for (int who = 0; who < builds->count; who++) {
        bool wanted = !sweep->retired[who];
        checks[who] = wanted ? kf_load(&builds->items[who], 0, &sweep->pulse, who) : NULL;
        if (wanted && !checks[who]) {
            _exit(KF_EXIT_UNABLE);
        }
    }
    uint64_t block = sweep->next - sweep->next % KF_BLOCK;
    bool carefully = sweep->careful;
    for (; block < sweep->end; block += sweep->stride) {
        sweep->next = block;
        if (run_block(sweep, checks, builds->count, carefully)) {
            carefully = false;
            continue;
        }
        // A failure that the careful run does not repeat is still one, of a check that keeps state.
        uint64_t number = sweep->next;
        int who = sweep->pulse.who;
        uint64_t pairs = sweep->pairs;
        uint64_t opened = sweep->opened;
        sweep->next = block;
        if (run_block(sweep, checks, builds->count, true)) {
            sweep->next = number;
            sweep->pulse.who = who;
            sweep->pairs = pairs;
            sweep->opened = opened;
        }
        sweep->failed = true;
        _exit(KF_EXIT_WRONG);
    }
    sweep->next = block;
    _exit(KF_EXIT_OK);
}
