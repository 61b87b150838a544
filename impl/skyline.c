// Only the bumps nearest a corner of the key can fill the first hole.
//
// The key is no larger than the lock, so it cannot overhang two opposite sides, and one of its
// corners lies on the lock. Turn both so that this corner is the top left, and take the first hole
// in reading order. The bump that fills it has no other bump above or to the left of it, for that
// one would lie on the lock too and need an earlier hole. Such bumps are the corner's skyline:
//
//     . . . S . #
//     . . . # # .      A random key has two or three at each corner, and no key has over M.
//     . S # . . #      Each is tried against the four corners of the lock.
//     S . # # . .
//
// O(16 · M) placements at worst, of the 4 · (N+M)² that there are.
#include "bits.h"
#include "keyfit.h"

typedef struct {
    uint32_t row[4][SIDE];
} turns;

// Bits for the cells that differ from `blank`, in each turn, at the top left of the frame.
static void pack_turns(const kf_grid *grid, uint32_t blank, turns *out) {
    int size = grid->size;
    uint32_t invert = blank ? (1U << size) - 1 : 0;
    turned_row_bits(grid, out->row[1]);
    for (int row = 0; row < size; row++) {
        out->row[0][row] = row_bits(grid, row) ^ invert;
        out->row[1][row] = out->row[1][row] >> (SIDE - size) ^ invert;
    }
    for (int turn = 0; turn < 2; turn++) {
        for (int row = 0; row < size; row++) {
            out->row[turn + 2][row] = mirrored_row(out->row[turn][size - 1 - row]) >> (SIDE - size);
        }
    }
}

static bool fits(const uint32_t *bumps, int m, const uint32_t *holes, int n, int down, int right) {
    uint32_t width = (1U << n) - 1;
    for (int row = down; row < n; row++) {
        if ((row - down < m ? bumps[row - down] << right & width : 0) != holes[row]) {
            return false;
        }
    }
    return true;
}

bool kf_skyline(const kf_grid *key, const kf_grid *lock) {
    int m = key->size;
    int n = lock->size;
    int hole_count = n * n - count_bumps(lock);
    if (hole_count == 0 || hole_count > count_bumps(key)) {
        return hole_count == 0;
    }
    turns bumps;
    turns holes;
    pack_turns(key, 0, &bumps);
    pack_turns(lock, 1, &holes);
    int first_row[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        while (!holes.row[corner][first_row[corner]]) {
            first_row[corner]++;
        }
    }
    for (int turn = 0; turn < 4; turn++) {
        uint32_t further_left = ~0U; // than every bump above
        for (int row = 0; row < m && further_left; row++) {
            if (!(bumps.row[turn][row] & further_left)) {
                continue;
            }
            int column = lowest_bit(bumps.row[turn][row]);
            further_left = (1U << column) - 1;
            for (int corner = 0; corner < 4; corner++) {
                int down = first_row[corner] - row;
                int right = lowest_bit(holes.row[corner][first_row[corner]]) - column;
                if ((down | right) >= 0 &&
                    fits(bumps.row[turn], m, holes.row[corner], n, down, right)) {
                    return true;
                }
            }
        }
    }
    return false;
}
