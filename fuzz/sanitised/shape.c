#include "fuzz/sanitised/shape.h"

enum { SIZES = KF_MAX_SIZE + 1, OFFSETS = 2 * KF_MAX_SIZE, PLACES = 7, MISSES = 4, COUNTS = 40 };

__attribute__((used, section("__libfuzzer_extra_counters"))) static struct {
    _Alignas(64) uint8_t sizes[SIZES][SIZES][2];
    uint8_t placement[4][PLACES][PLACES][MISSES];
    uint8_t offset[2][OFFSETS][2];
    uint8_t count[2][COUNTS][2];
} seen;

// At an end of the range, overhanging, or flush, on either side; or inside.
static int place_of(int offset, int m, int n) {
    if (offset <= 0) {
        return offset == 1 - m ? 0 : 1 + (offset == 0);
    }
    if (offset >= n - m) {
        return offset == n - 1 ? 3 : 4 + (offset == n - m);
    }
    return 6;
}

// The power of two, and whether the count is just below it, on it, just above it or further on.
static int class_of(int count) {
    int power = 31 - __builtin_clz((unsigned)count + 1);
    return 4 * power + kf_min(count + 1 - (1 << power), 3);
}

void kf_report_shape(const kf_sketch *sketch, bool opens) {
    const kf_puzzle *puzzle = &sketch->puzzle;
    kf_placement at = sketch->placement;
    int m = puzzle->key.size;
    int n = puzzle->lock.size;
    int miss = opens ? 0 : kf_min(kf_misfits(puzzle, at), MISSES - 1);
    seen.sizes[m][n][opens] = 1;
    seen.placement[at.turn][place_of(at.down, m, n)][place_of(at.right, m, n)][miss] = 1;
    seen.offset[0][at.down + KF_MAX_SIZE][opens] = 1;
    seen.offset[1][at.right + KF_MAX_SIZE][opens] = 1;
    seen.count[0][class_of(kf_grid_count(&puzzle->key, KF_BUMP))][opens] = 1;
    seen.count[1][class_of(kf_grid_count(&puzzle->lock, KF_HOLE))][opens] = 1;
}
