#include "fuzz/pairs.h"

#include "reference/reference.h"
#include "runner/call.h"

#include <unistd.h>

static uint8_t *cell_of_bit(kf_grid *key, kf_grid *lock, const kf_pair_range *part, int bit) {
    int key_cells = part->key_size * part->key_size;
    int size = bit < key_cells ? part->key_size : part->lock_size;
    int index = bit < key_cells ? bit : bit - key_cells;
    return &(bit < key_cells ? key : lock)->cell[index / size][index % size];
}

// Each block has addresses of its own. The answer is left out.
static kf_call pair_numbered(const kf_pair_range *part, uint64_t number) {
    kf_call call = {.puzzle = {{.size = part->key_size}, {.size = part->lock_size}},
                    .at = kf_addresses_from(number / KF_PAIRS_A_BLOCK),
                    .times = 1};
    for (uint64_t bits = number ^ (number >> 1); bits; bits &= bits - 1) {
        *cell_of_bit(&call.puzzle.key, &call.puzzle.lock, part, __builtin_ctzll(bits)) = KF_BUMP;
    }
    return call;
}

kf_script kf_pairs_history(void *context, int who) {
    enum { BLOCKS_KEPT = 512 };
    (void)who;
    const kf_pair_range *part = context;
    uint64_t last = part->next;
    uint64_t blocks = (last - part->first) / part->stride;
    uint64_t skipped = blocks > BLOCKS_KEPT ? blocks - BLOCKS_KEPT : 0;
    kf_script script = {0};
    for (uint64_t block = part->first + skipped * part->stride; block <= last && block < part->end;
         block += part->stride) {
        for (uint64_t number = block; number < block + KF_PAIRS_A_BLOCK && number <= last;
             number++) {
            kf_call call = pair_numbered(part, number);
            call.at.stack = KF_STACK_AS_LEFT;
            call.opens = kf_reference(&call.puzzle.key, &call.puzzle.lock);
            kf_script_add(&script, call);
        }
    }
    return script;
}

// The oracle may be the one that is wrong, so the reference decides.
static _Noreturn void record_disagreement(kf_grids grids, int who, bool answer) {
    bool opens = kf_reference(grids.key, grids.lock);
    kf_own_pulse->seen.who = opens == answer ? KF_ORACLE : who;
    kf_record_answer(!opens);
    _exit(KF_EXIT_WRONG);
}

static void run_block(kf_pair_range *part, int count, uint64_t number) {
    kf_call first = pair_numbered(part, number);
    kf_grids grids = kf_present(&first);
    uint64_t opened = 0;
    for (;;) {
        atomic_store_explicit(&part->next, number, memory_order_relaxed);
        bool expected = false;
        for (int who = 0; who < count; who++) {
            if (!atomic_load_explicit(&kf_own_pulse->retired[who], memory_order_relaxed)) {
                bool answer = false;
                if (!kf_ask(who, &answer)) {
                    _exit(KF_EXIT_WRONG);
                }
                expected = who == KF_ORACLE ? answer : expected;
                if (answer != expected) {
                    record_disagreement(grids, who, answer);
                }
            }
        }
        opened += expected;
        if (++number % KF_PAIRS_A_BLOCK == 0) {
            break;
        }
        *cell_of_bit(grids.writable_key, grids.writable_lock, part, __builtin_ctzll(number)) ^= 1;
    }
    atomic_store_explicit(&part->next, number - KF_PAIRS_A_BLOCK + part->stride,
                          memory_order_relaxed);
    kf_count_up(&part->pairs, KF_PAIRS_A_BLOCK);
    kf_count_up(&part->opened, opened);
}

void kf_run_pairs(void *context) {
    kf_pair_range *part = context;
    int count = kf_own_pulse->count;
    part->next = part->first = part->next - part->next % KF_PAIRS_A_BLOCK;
    for (int who = 0; who < count; who++) {
        kf_load(who);
    }
    while (part->next < part->end) {
        run_block(part, count, part->next);
    }
}
