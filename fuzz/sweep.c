#include "sweep.h"

#include "call.h"
#include "reference.h"

#include <unistd.h>

static uint8_t *cell_of_bit(kf_grid *key, kf_grid *lock, const kf_sweep *sweep, int bit) {
    int key_cells = sweep->key_size * sweep->key_size;
    int size = bit < key_cells ? sweep->key_size : sweep->lock_size;
    int index = bit < key_cells ? bit : bit - key_cells;
    return &(bit < key_cells ? key : lock)->cell[index / size][index % size];
}

// Each block has addresses of its own. The answer is left out.
static kf_call pair_numbered(const kf_sweep *sweep, uint64_t number) {
    kf_call call = {.puzzle = {{.size = sweep->key_size}, {.size = sweep->lock_size}},
                    .at = kf_addresses_from(number / KF_BLOCK),
                    .times = 1};
    for (uint64_t bits = number ^ (number >> 1); bits; bits &= bits - 1) {
        *cell_of_bit(&call.puzzle.key, &call.puzzle.lock, sweep, __builtin_ctzll(bits)) = KF_BUMP;
    }
    return call;
}

kf_script kf_sweep_history(void *context, int who) {
    enum { BLOCKS_KEPT = 512 };
    (void)who;
    const kf_sweep *sweep = context;
    uint64_t last = sweep->next;
    uint64_t blocks = (last - sweep->first) / sweep->stride;
    uint64_t skipped = blocks > BLOCKS_KEPT ? blocks - BLOCKS_KEPT : 0;
    kf_script script = {0};
    for (uint64_t block = sweep->first + skipped * sweep->stride;
         block <= last && block < sweep->end; block += sweep->stride) {
        for (uint64_t number = block; number < block + KF_BLOCK && number <= last; number++) {
            kf_call call = pair_numbered(sweep, number);
            call.at.stack = KF_STACK_AS_LEFT;
            call.opens = kf_reference(&call.puzzle.key, &call.puzzle.lock);
            kf_script_add(&script, call);
        }
    }
    return script;
}

static void add(_Atomic uint64_t *counter, uint64_t amount) {
    uint64_t value = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, value + amount, memory_order_relaxed);
}

// The oracle may be the one that is wrong, so the reference decides.
static _Noreturn void record_disagreement(kf_grids grids, int who, bool answer) {
    bool opens = kf_reference(grids.key, grids.lock);
    kf_own_pulse->seen.who = opens == answer ? KF_ORACLE : who;
    kf_record_answer(!opens);
    _exit(KF_EXIT_WRONG);
}

static void run_block(kf_sweep *sweep, kf_check_fn *const *checks, int count, uint64_t number) {
    kf_call first = pair_numbered(sweep, number);
    kf_grids grids = kf_present(&first);
    uint64_t opened = 0;
    for (;;) {
        atomic_store_explicit(&sweep->next, number, memory_order_relaxed);
        bool expected = false;
        for (int who = 0; who < count; who++) {
            if (!atomic_load_explicit(&kf_own_pulse->retired[who], memory_order_relaxed)) {
                kf_enter(who);
                bool answer = checks[who](grids.key, grids.lock);
                kf_leave(who, 1);
                expected = who == KF_ORACLE ? answer : expected;
                if (answer != expected) {
                    record_disagreement(grids, who, answer);
                }
            }
        }
        opened += expected;
        if (++number % KF_BLOCK == 0) {
            break;
        }
        *cell_of_bit(grids.writable_key, grids.writable_lock, sweep, __builtin_ctzll(number)) ^= 1;
    }
    atomic_store_explicit(&sweep->next, number - KF_BLOCK + sweep->stride, memory_order_relaxed);
    add(&sweep->pairs, KF_BLOCK);
    add(&sweep->opened, opened);
}

void kf_run_sweep(void *context) {
    kf_sweep *sweep = context;
    kf_check_fn *checks[KF_MAX_PLUGINS] = {0};
    int count = kf_own_pulse->count;
    sweep->next = sweep->first = sweep->next - sweep->next % KF_BLOCK;
    for (int who = 0; who < count; who++) {
        checks[who] = kf_load(who);
    }
    while (sweep->next < sweep->end) {
        run_block(sweep, checks, count, sweep->next);
    }
}
