#include "runner/worker/script.h"

#include "reference/reference.h"

#include <stdlib.h>

// At 0 a grid starts with its page, and at this address it ends with it.
enum { FLUSH = 64 - sizeof(kf_grid) % 64 };

static uint8_t address_from(uint64_t bits) {
    if (bits % 4 == 0) {
        return FLUSH;
    }
    return (uint8_t)(bits & KF_LAST_ADDRESS);
}

kf_addresses kf_addresses_from(uint64_t seed, uint64_t stretch) {
    uint64_t bits = kf_random_next(&(kf_random){seed + stretch});
    kf_addresses at = {.key = address_from(bits),
                       .lock = address_from(bits >> 8),
                       .filling = (uint8_t)((bits >> 16) % KF_FILLINGS)};
    return stretch ? at : (kf_addresses){0};
}

kf_addresses kf_addresses_in_series(uint64_t seed, uint64_t number) {
    enum { FILLED_EVERY = 16 };
    uint64_t stretch = number / KF_STRETCH;
    kf_addresses at = kf_addresses_from(seed, stretch);
    if (stretch % FILLED_EVERY != 0) {
        at.filling = KF_AS_LEFT;
    }
    return at;
}

// 28 is an odd multiple of 4, so the lock too comes to every address, in another order.
kf_addresses kf_addresses_at_step(int step) {
    return (kf_addresses){.key = (uint8_t)(step * 4 % 64),
                          .lock = (uint8_t)(step * 28 % 64),
                          .filling = (uint8_t)(step % KF_FILLINGS)};
}

kf_call kf_call_of(const kf_puzzle *puzzle) {
    return (kf_call){
        .puzzle = *puzzle, .opens = kf_reference(&puzzle->key, &puzzle->lock), .times = 1};
}

kf_call kf_filler(uint64_t times) {
    static const kf_puzzle one_bump_one_hole = {
        .key = {.size = 3, .cell = {{1}}},
        .lock = {.size = 3, .cell = {{0, 1, 1}, {1, 1, 1}, {1, 1, 1}}},
    };
    kf_call call = kf_call_of(&one_bump_one_hole);
    call.times = times;
    return call;
}

// Flips a cell for each set bit, lowest first. Returns the bits that are left over.
static uint64_t flip_cells(kf_grid *grid, uint64_t flips) {
    for (int row = 0; row < grid->size; row++) {
        for (int column = 0; column < grid->size; column++) {
            grid->cell[row][column] ^= flips & 1;
            flips >>= 1;
        }
    }
    return flips;
}

kf_call kf_variation(const kf_call *call, uint64_t time) {
    kf_puzzle puzzle = call->puzzle;
    uint64_t flips = time * 0x9e3779b97f4a7c15U; // odd, so its low bits take every value
    flips = flip_cells(&puzzle.key, flips);
    flip_cells(&puzzle.lock, flips);
    return kf_call_of(&puzzle);
}

void kf_script_add(kf_script *script, kf_call call) {
    if (script->count >= script->room) {
        script->room = 2 * script->count + 4;
        kf_call *moved = realloc(script->calls, (size_t)script->room * sizeof call);
        if (!moved) {
            kf_die("out of memory");
        }
        script->calls = moved;
    }
    script->calls[script->count++] = call;
}

kf_script kf_script_copy(const kf_call *calls, int count) {
    kf_script script = {0};
    for (int i = 0; i < count; i++) {
        kf_script_add(&script, calls[i]);
    }
    return script;
}

uint64_t kf_total_calls(const kf_script *script) {
    uint64_t total = 0;
    for (int i = 0; i < script->count; i++) {
        if (__builtin_add_overflow(total, script->calls[i].times, &total)) {
            return UINT64_MAX;
        }
    }
    return total;
}
