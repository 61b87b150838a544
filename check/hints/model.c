#include "check/hints/model.h"

#include "puzzle/bit_grid.h"
#include "search/sketch.h"

#include <limits.h>
#include <string.h>

enum { ZONES = 5 };

static uint32_t low_bits(int count) {
    return (1U << ((unsigned)count % 32)) - 1;
}

static uint32_t slid(uint32_t bits, int right) {
    return right < 0 ? bits >> -right : bits << right;
}

// What some rows of the lock show about one placement.
typedef struct {
    uint32_t objections[KF_PLACEMENT_TESTS]; // a test accepts the placement if it has none
    uint32_t filled;                         // not 0 if any hole is
    int surplus;                             // of bumps that lie on the lock, over its holes
} rows_seen;

static void judge_row(const kf_bit_grid *bumps, const kf_bit_grid *holes, kf_area box, int row,
                      int down, int right, rows_seen *seen) {
    uint32_t *objections = seen->objections;
    int m = bumps->size;
    int n = holes->size;
    int key_row = row - down;
    bool under_key = key_row >= 0 && key_row < m;
    uint32_t key = under_key ? bumps->row[key_row] : 0;
    uint32_t landed = slid(key, right) & low_bits(n);
    uint32_t clashes = landed & ~holes->row[row];
    uint32_t empty = holes->row[row] & ~landed;
    uint32_t misfits = clashes | empty;
    bool in_box = row >= box.top && row < box.bottom;
    seen->filled |= landed & holes->row[row];
    if (misfits) {
        seen->surplus += __builtin_popcount(clashes) - __builtin_popcount(empty);
    }

    objections[KF_BY_THE_RULE] |= misfits;
    objections[KF_IGNORES_CLASHES] |= empty;
    objections[KF_SEES_CLASHES_IN_BOX] |=
        in_box ? misfits & low_bits(box.right) & ~low_bits(box.left) : 0;
    uint32_t no_left = slid(key & ~1U, right) & low_bits(n);
    uint32_t no_right = slid(key & low_bits(m - 1), right) & low_bits(n);
    objections[KF_CROPS_TOP_LEFT] |= holes->row[row] ^ (key_row == 0 ? 0 : no_left);
    objections[KF_CROPS_TOP_RIGHT] |= holes->row[row] ^ (key_row == 0 ? 0 : no_right);
    objections[KF_CROPS_BOTTOM_LEFT] |= holes->row[row] ^ (key_row == m - 1 ? 0 : no_left);
    objections[KF_CROPS_BOTTOM_RIGHT] |= holes->row[row] ^ (key_row == m - 1 ? 0 : no_right);
    objections[KF_IGNORES_HOLES] |= clashes;
    objections[KF_IGNORES_HOLES_OFF_KEY] |= under_key ? misfits & slid(low_bits(m), right) : 0;
    objections[KF_SKIPS_FIRST_ROW] |= row > 0 ? misfits : 0;
    objections[KF_SKIPS_FIRST_COLUMN] |= misfits >> 1;
    objections[KF_SKIPS_FIRST_LINES] |= row > 0 ? misfits >> 1 : 0;
    objections[KF_SKIPS_LAST_ROW] |= row < n - 1 ? misfits : 0;
    objections[KF_SKIPS_LAST_COLUMN] |= misfits & low_bits(n - 1);
    objections[KF_SKIPS_LAST_LINES] |= row < n - 1 ? misfits & low_bits(n - 1) : 0;
    objections[KF_SEES_KEY_SIZED_CORNER] |= row < m ? misfits & low_bits(m) : 0;
}

// These tests can object only once every row has been seen.
static void judge_totals(rows_seen *seen) {
    uint32_t *objections = seen->objections;
    bool none_filled = seen->filled == 0;
    objections[KF_COUNTS_ONLY] = seen->surplus != 0;
    objections[KF_NEEDS_ONE_HOLE] = objections[KF_IGNORES_HOLES] || none_filled;
    objections[KF_NEEDS_ONE_HOLE_AND_THOSE_UNDER_KEY] =
        objections[KF_IGNORES_HOLES_OFF_KEY] || none_filled;
}

// Down or across, as kf_fits lays them out.
static int zone_of(int slide, int key_size, int lock_size) {
    if (slide < 0) {
        return slide == 1 - key_size ? 0 : 1;
    }
    if (slide <= lock_size - key_size) {
        return 2;
    }
    return slide == lock_size - 1 ? 4 : 3;
}

// Adds the zones in which each test accepts the key, at one orientation and one slide down.
static void slide_across(const kf_bit_grid *bumps, const kf_bit_grid *holes, kf_area box, int way,
                         int down, kf_fits *fits) {
    int m = bumps->size;
    int n = holes->size;
    // The rows above and below the key look the same at every slide across.
    rows_seen off_key = {0};
    for (int row = 0; row < n; row++) {
        if (row < down || row >= down + m) {
            judge_row(bumps, holes, box, row, down, 0, &off_key);
        }
    }
    for (int right = 1 - m; right < n; right++) {
        rows_seen seen = off_key;
        for (int row = kf_max(down, 0); row < kf_min(down + m, n); row++) {
            judge_row(bumps, holes, box, row, down, right, &seen);
        }
        judge_totals(&seen);
        int zone = ZONES * zone_of(down, m, n) + zone_of(right, m, n);
        // No slip here rejects a true fit.
        for (int test = 0; test < KF_PLACEMENT_TESTS; test++) {
            if (!seen.objections[test] || !seen.objections[KF_BY_THE_RULE]) {
                fits->zones[test][way] |= 1U << zone;
            }
        }
    }
}

void kf_find_fits(const kf_puzzle *puzzle, kf_fits *fits) {
    kf_bit_grid holes = kf_bits_equal_to(&puzzle->lock, KF_HOLE);
    kf_area box = kf_box_of_holes(&puzzle->lock);
    kf_grid mirrored = kf_grid_mirrored(&puzzle->key);
    memset(fits, 0, sizeof *fits);
    for (int way = 0; way < KF_ORIENTATIONS; way++) {
        kf_grid turned = kf_grid_turned(way < 4 ? &puzzle->key : &mirrored, way % 4);
        kf_bit_grid bumps = kf_bits_equal_to(&turned, KF_BUMP);
        for (int down = 1 - bumps.size; down < holes.size; down++) {
            slide_across(&bumps, &holes, box, way, down, fits);
        }
    }
}

static uint32_t zones_reached(const kf_model *model) {
    static const int lost[] = {[KF_FULLY] = 0, [KF_ONE_SHORT] = 1, [KF_NOT_AT_ALL] = 2};
    const kf_overhang *overhang = model->overhang;
    uint32_t across =
        low_bits(ZONES - lost[overhang[KF_RIGHT]]) & ~low_bits(lost[overhang[KF_LEFT]]);
    uint32_t zones = 0;
    for (int row = lost[overhang[KF_TOP]]; row < ZONES - lost[overhang[KF_BOTTOM]]; row++) {
        zones |= across << (ZONES * row);
    }
    return zones;
}

static bool opens_within(const kf_model *model, uint32_t reached, const kf_fits *fits) {
    uint32_t zones = 0;
    for (int way = 0; way < KF_ORIENTATIONS; way++) {
        if (model->orientations & (1U << way)) {
            zones |= fits->zones[model->test][way];
        }
    }
    return zones & reached;
}

bool kf_model_opens(const kf_model *model, const kf_fits *fits) {
    return opens_within(model, zones_reached(model), fits);
}

typedef struct {
    const kf_fits *const *fits;
    const bool *answers;
    int count;
    kf_model best;
    int least_cost;
} model_search;

// A slip must account for more than this many answers to be worth its place.
enum { COST_OF_SLIP = 2 };

static int count_slips(const kf_model *model) {
    int slips = __builtin_popcount(~model->orientations & KF_ALL_TURNS); // one for each missed turn
    if (model->test != KF_BY_THE_RULE) {
        slips++;
    }
    if (model->orientations & KF_ALL_MIRRORED) {
        slips++;
    }
    for (kf_side side = 0; side < KF_SIDES; side++) {
        if (model->overhang[side] != KF_FULLY) {
            slips++;
        }
    }
    return slips;
}

static bool improves(model_search *search, kf_model model) {
    int cost = COST_OF_SLIP * count_slips(&model);
    uint32_t reached = zones_reached(&model);
    for (int i = 0; i < search->count && cost < search->least_cost; i++) {
        if (opens_within(&model, reached, search->fits[i]) != search->answers[i]) {
            cost++;
        }
    }
    if (cost >= search->least_cost) {
        return false;
    }
    search->best = model;
    search->least_cost = cost;
    return true;
}

// Tries every set of orientations with the overhangs as they are, then every choice of overhangs
// with the best orientations. A choice is a number with a digit for each side.
static bool improve_once(model_search *search) {
    bool improved = false;
    kf_model model = search->best;
    for (model.orientations = 1; model.orientations < 1U << KF_ORIENTATIONS; model.orientations++) {
        improved |= improves(search, model);
    }
    model = search->best;
    for (int choice = 0; choice < KF_OVERHANGS * KF_OVERHANGS * KF_OVERHANGS * KF_OVERHANGS;
         choice++) {
        for (int side = 0, rest = choice; side < KF_SIDES; side++, rest /= KF_OVERHANGS) {
            model.overhang[side] = (kf_overhang)(rest % KF_OVERHANGS);
        }
        improved |= improves(search, model);
    }
    return improved;
}

kf_model kf_closest_model(const kf_fits *const *fits, const bool *answers, int count) {
    model_search overall = {
        .fits = fits, .answers = answers, .count = count, .least_cost = INT_MAX};
    improves(&overall, KF_RIGHT_MODEL);
    for (kf_placement_test test = 0; test < KF_PLACEMENT_TESTS; test++) {
        model_search search = overall;
        search.best = (kf_model){.test = test, .orientations = KF_ALL_TURNS};
        search.least_cost = INT_MAX;
        while (improve_once(&search)) {
        }
        improves(&overall, search.best);
    }
    return overall.best;
}
