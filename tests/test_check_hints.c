// A hint must never be false. The planted faults, and the slips that people make, are studied here
// as a solution's answers would be. They also measure the list of large puzzles.
#include "tests/faults.h"

#include "base/array.h"
#include "check/hints/slips.h"
#include "check/hints/traits.h"
#include "check/puzzles.h"
#include "paste/puzzles.h"
#include "plugin/load.h"
#include "puzzle/placement.h"
#include "reference/reference.h"

#include <stdlib.h>

// The names of the hints on its answers at sizes from `size` up, parted by spaces.
static const char *hints_on(kf_check_fn *solution, int size, uint64_t seed) {
    int count = size > 8 ? 50 : 1000;
    static const kf_checker checker;
    g_autofree kf_observation *seen = g_new(kf_observation, (size_t)count);
    kf_evidence evidence = {.checker = &checker, .seen = seen, .model = KF_RIGHT_MODEL};
    kf_random random = {seed};
    while (evidence.count < count) {
        kf_puzzle puzzle =
            kf_probe_puzzle(&random, kf_min(KF_MAX_SIZE, size + kf_below(&random, 3)));
        if (kf_has_holes(&puzzle)) {
            kf_observe(&evidence.seen[evidence.count++], &puzzle,
                       solution(&puzzle.key, &puzzle.lock) ? KF_SAID_TRUE : KF_SAID_FALSE);
        }
    }
    kf_claim_slips(&evidence);
    kf_claim_traits(&evidence);
    GString *names = g_string_new(NULL);
    for (int i = 0; i < evidence.claim_count; i++) {
        g_string_append_printf(names, "%s%s", i ? " " : "", evidence.claims[i].hint.name);
    }
    return names->str;
}

// Those whose answer depends on the puzzle alone. `size` is that of a small lock that each fails.
static const struct {
    const char *name;
    int size;
    const char *hints;
} faults[] = {
    {"ambiguous_set_key", 12, ""},
    {"box_as_large_as_key", 3, "holes_span_key"},
    {"box_not_turned", 3, ""},
    {"candidate_cap", 17, ""},
    {"centre_not_turned", 3, "turns"},
    {"clash_ignored", 3, "clash_ignored"},
    {"clash_outside_box", 3, "clash_outside_box"},
    {"count_shortcut", 3, "equal_counts"},
    {"edge_hole_shortcut", 3, ""},
    {"first_bump_of_row_only", 3,
     "top_left"}, // a row's other bumps matter only if its first is off the lock
    {"first_survivor_only", 3, ""},
    {"half_turn_symmetry", 3, ""},
    {"hole_count_8_bits", 17, ""},
    {"key_row_16_bits", 17, ""},
    {"lanes_bleed", 17, ""},
    {"line_counts_only", 3, ""},
    {"mirror_accepted", 3, "mirror"},
    {"misfits_cancel", 9, ""},
    {"move_to_front_drops_row", 18, ""},
    {"padding_short", 3, ""},
    {"polynomial_hash", 5, ""},
    {"reciprocal_too_coarse", 16, ""},
    {"rows_wrap_round", 11, ""},
    {"shift_past_word", 17, ""},
    {"size_8_mask", 8, ""},
    {"sizes_confused", 4, "smaller_key"},
    {"skips_matched_rows", 3, ""},
    {"slide_crops_key", 3, "cropped_key"},
    {"slide_in_5_bits", 17, ""},
    {"slide_stops_short", 3, "bottom_right"},
    {"slow_board_too_small", 20, ""},
    {"solid_scan_tail", 20, ""},
    {"stops_at_gap", 4, ""},
    {"survivor_ring", 17, ""},
    {"tail_skips_a_row", 17, ""},
    {"three_turns", 3, "one_turn"},
    {"turns_told_apart_by_counts", 3, ""},

};

static kf_check_fn *planted(const char *name) {
    static const char *plugin;
    plugin = plugin ? plugin : all_faults(0).plugins[KF_TIMED][0];
    kf_check_fn *fault = kf_open_plugin(plugin, kf_intern("kf_%s", name));
    assert_non_null(fault);
    return fault;
}

TEST(a_planted_fault_gets_its_own_hint_or_none) {
    for (int i = 0; i < KF_COUNT(faults); i++) {
        assert_string_equal(kf_intern("%s: %s", faults[i].name,
                                      hints_on(planted(faults[i].name), faults[i].size, 1)),
                            kf_intern("%s: %s", faults[i].name, faults[i].hints));
    }
}

TEST(the_large_puzzles_catch_every_planted_fault_that_needs_size) {
    int count = 0;
    kf_puzzle *puzzles = kf_load_puzzles("check/drivers/large.jsonl", 100, &count);
    for (int i = 0; i < KF_COUNT(faults); i++) {
        bool caught = faults[i].size < 7;
        for (const kf_puzzle *each = puzzles; !caught && each < puzzles + count; each++) {
            caught = planted(faults[i].name)(&each->key, &each->lock) !=
                     kf_reference(&each->key, &each->lock);
        }
        if (!caught) {
            fail_msg("%s goes unseen", faults[i].name);
        }
    }
    free(puzzles);
}

static struct {
    bool three_turns, mirrors, stays_inside, ignores_clashes, only_under_key, sums;
} slips;

static bool accepts(const kf_grid *key, const kf_grid *lock, kf_placement at) {
    kf_grid placed = kf_placed(key, lock->size, at);
    int clashes = 0;
    int empty = 0;
    for (int row = 0; row < lock->size; row++) {
        for (int column = 0; column < lock->size; column++) {
            bool counts =
                !slips.only_under_key || kf_grid_has(key, row - at.down, column - at.right);
            clashes += placed.cell[row][column] && lock->cell[row][column];
            empty += counts && !placed.cell[row][column] && !lock->cell[row][column];
        }
    }
    return slips.sums ? clashes == empty : empty == 0 && (clashes == 0 || slips.ignores_clashes);
}

static bool slipping(const kf_grid *key, const kf_grid *lock) {
    kf_grid mirrored = kf_grid_mirrored(key);
    int first = slips.stays_inside ? 0 : 1 - key->size;
    int last = lock->size - (slips.stays_inside ? key->size : 1);
    bool opens = false;
    for (kf_placement at = {0}; at.turn < 4 - slips.three_turns; at.turn++) {
        for (at.down = first; at.down <= last && !opens; at.down++) {
            for (at.right = first; at.right <= last; at.right++) {
                opens |= accepts(key, lock, at) || (slips.mirrors && accepts(&mirrored, lock, at));
            }
        }
    }
    return opens;
}

#define assert_hints(expected, ...)                                                                \
    (slips = (__typeof__(slips)){__VA_ARGS__},                                                     \
     assert_string_equal(hints_on(slipping, 3, 2), expected))

TEST(the_usual_slips_are_named_alone_and_in_pairs) {
    assert_hints("no_overhang", .stays_inside = true);
    assert_hints("hole_unfilled", .only_under_key = true);
    assert_hints("counts_only", .sums = true);
    assert_hints("clash_ignored no_overhang", .stays_inside = true, .ignores_clashes = true);
    assert_hints("hole_unfilled no_overhang", .stays_inside = true, .only_under_key = true);
    assert_hints("mirror one_turn", .three_turns = true, .mirrors = true);
    assert_hints("one_turn no_overhang", .three_turns = true, .stays_inside = true);
}

static kf_random noise;
static int noise_percent;

static bool noisy(const kf_grid *key, const kf_grid *lock) {
    return kf_reference(key, lock) != kf_percent(&noise, noise_percent);
}

TEST(right_answers_and_random_errors_get_no_hint) {
    static const int percents[] = {0, 1, 3, 20, 50, 95};
    for (int i = 0; i < 2 * KF_COUNT(percents); i++) {
        noise_percent = percents[i / 2];
        noise.state = (uint64_t)i;
        assert_string_equal(hints_on(noisy, 3 + i % 3, (uint64_t)i + 100), "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_planted_fault_gets_its_own_hint_or_none),
        cmocka_unit_test(the_large_puzzles_catch_every_planted_fault_that_needs_size),
        cmocka_unit_test(the_usual_slips_are_named_alone_and_in_pairs),
        cmocka_unit_test(right_answers_and_random_errors_get_no_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
