// Some bump of the key must fill the lock's first hole. A few other cells of the lock, the probes,
// rule out most bumps at once, in all four turns, and the placements that are left are compared in
// full.
#include "puzzle/oracle.h"

typedef struct {
    const kf_four_rows *key; // row 0
    const kf_bit_grid *holes;
    int first_row, first_column; // of the first hole
    int rows;                    // of the key that leave room below them for all the holes
    int probes;
    kf_four_rows left[KF_MAX_SIZE]; // the bumps that may yet fill the first hole
} search_state;

void kf_turn_key(const kf_bit_grid *key, kf_turned_key *turned) {
    kf_bit_grid quarter = kf_bits_turned(key, 1);
    kf_bit_grid half = kf_bits_turned(key, 2);
    kf_bit_grid three_quarters = kf_bits_turned(&quarter, 2);
    turned->size = key->size;
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        turned->padded[KF_MAX_SIZE + row] =
            (kf_four_rows){key->row[row], quarter.row[row], half.row[row], three_quarters.row[row]};
    }
}

// The key's bumps that land on one row of the lock, and those to the right of it.
static uint32_t landed(const kf_four_rows *key, int row, kf_placement at) {
    uint64_t bumps = key[row - at.down][at.turn];
    return (uint32_t)(bumps << (KF_MAX_SIZE + at.right) >> KF_MAX_SIZE);
}

kf_bit_grid kf_holes_under(const kf_turned_key *key, int lock_size, kf_placement placement) {
    kf_bit_grid holes = {.size = lock_size};
    int end = kf_min(lock_size, key->size + placement.down);
    for (int row = kf_max(0, placement.down); row < end; row++) {
        holes.row[row] = landed(key->padded + KF_MAX_SIZE, row, placement) & kf_row_mask(lock_size);
    }
    return holes;
}

static bool fits(const search_state *search, kf_placement at) {
    uint32_t mask = kf_row_mask(search->holes->size);
    for (int row = search->holes->size - 1; row >= 0; row--) {
        if ((landed(search->key, row, at) & mask) != search->holes->row[row]) {
            return false;
        }
    }
    return true;
}

// Keeps the bumps that, on the first hole, also suit this cell of the lock. False if none is left.
static bool probe(search_state *search, int row, int column) {
    if (row == search->first_row && column == search->first_column) {
        return true;
    }
    const kf_four_rows *before = search->probes++ ? search->left : search->key;
    const kf_four_rows *key = search->key + (row - search->first_row);
    uint32_t flip = search->holes->row[row] >> column & 1 ? 0 : UINT32_MAX;
    int right_shift = kf_max(column - search->first_column, 0);
    int left_shift = kf_max(search->first_column - column, 0);
    kf_four_rows any = {0};
    for (int r = 0; r < search->rows; r++) {
        search->left[r] = before[r] & ((key[r] >> right_shift << left_shift) ^ flip);
        any |= search->left[r];
    }
    return any[0] | any[1] | any[2] | any[3];
}

// Far holes rule out the most. If holes are few, the cells round the first make up the number.
static bool survives_probes(search_state *search, int last_row) {
    enum { MOST_PROBES = 10 };
    for (int row = last_row; row >= search->first_row && search->probes < MOST_PROBES; row--) {
        uint32_t holes = search->holes->row[row];
        if (holes && !probe(search, row, 31 - __builtin_clz(holes))) {
            return false;
        }
        if (holes & (holes - 1) && !probe(search, row, __builtin_ctz(holes))) {
            return false;
        }
    }
    int last = search->holes->size - 1;
    for (int row = kf_max(search->first_row - 1, 0); row <= kf_min(search->first_row + 1, last);
         row++) {
        int end = kf_min(search->first_column + 1, last);
        for (int column = kf_max(search->first_column - 1, 0); column <= end; column++) {
            if (search->probes < MOST_PROBES && !probe(search, row, column)) {
                return false;
            }
        }
    }
    return true;
}

static int count_survivors_that_fit(const search_state *search, int most) {
    int count = 0;
    for (int row = 0; row < search->rows; row++) {
        kf_four_rows left = search->left[row];
        if (!(left[0] | left[1] | left[2] | left[3])) {
            continue;
        }
        for (int turn = 0; turn < 4; turn++) {
            for (uint32_t bumps = left[turn]; bumps && count < most; bumps &= bumps - 1) {
                int right = search->first_column - __builtin_ctz(bumps);
                count += fits(search, (kf_placement){turn, search->first_row - row, right});
            }
        }
    }
    return count;
}

int kf_count_fits(const kf_turned_key *key, const kf_bit_grid *holes, int most) {
    uint32_t rows_with_holes = 0;
    for (int row = 0; row < KF_MAX_SIZE; row++) {
        rows_with_holes |= (uint32_t)(holes->row[row] != 0) << row;
    }
    if (!rows_with_holes) {
        return most;
    }
    search_state search;
    search.key = key->padded + KF_MAX_SIZE;
    search.holes = holes;
    search.first_row = __builtin_ctz(rows_with_holes);
    search.first_column = __builtin_ctz(holes->row[search.first_row]);
    int last_row = 31 - __builtin_clz(rows_with_holes);
    search.rows = key->size - (last_row - search.first_row);
    search.probes = 0;
    return survives_probes(&search, last_row) ? count_survivors_that_fit(&search, most) : 0;
}

bool kf_quick_answer(const kf_bit_puzzle *puzzle) {
    kf_turned_key key = {0};
    kf_turn_key(&puzzle->key, &key);
    return kf_count_fits(&key, &puzzle->holes, 1);
}
