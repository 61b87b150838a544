// Grids, placements, families and drawings.
#include "tests/support.h"

#include "base/table.h"
#include "puzzle/draw.h"
#include "puzzle/family.h"
#include "reference/reference.h"

#include <stdlib.h>

static void assert_grid(kf_grid grid, const char *rows) {
    kf_grid expected = grid_of(rows);
    assert_memory_equal(&grid, &expected, sizeof grid);
}

TEST(grids_turn_mirror_and_slide) {
    kf_grid grid = grid_of("##. ... ..#");
    assert_grid(kf_grid_turned(&grid, 1), "..# ..# #..");
    assert_grid(kf_grid_turned(&grid, -1), "..# #.. #..");
    assert_grid(kf_grid_mirrored(&grid), ".## ... #..");
    assert_grid(kf_grid_transposed(&grid), "#.. #.. ..#");
    assert_grid(kf_cut(&grid, 4, (kf_placement){0, 1, -1}), "#### .### #### #.##");
}

TEST(the_closest_placement_fits_exactly_when_the_lock_opens) {
    kf_random random = {7};
    for (int i = 0; i < 2000; i++) {
        int n = kf_between(&random, 3, 8);
        kf_puzzle puzzle = kf_sample_puzzle(&random, i % KF_FAMILIES, kf_between(&random, 3, n), n);
        assert_null(kf_invalid(&puzzle.key, &puzzle.lock));
        assert_int_equal(kf_misfits(&puzzle, kf_closest(&puzzle)) == 0,
                         kf_reference(&puzzle.key, &puzzle.lock));
    }
}

TEST(families_are_as_defined) {
    enum { DRAWS = 1000 };
    // In thousandths: the key's bumps, the lock's holes, and the puzzles that open.
    static const int expected[KF_HEADLINE_FAMILIES][3][2] = {
        {{495, 505}, {495, 505}, {0, 0}},  {{495, 505}, {120, 145}, {1000, 1000}},
        {{495, 505}, {120, 145}, {1, 60}}, {{28, 32}, {7, 9}, {100, 400}},
        {{285, 315}, {2, 2}, {100, 700}},  {{2, 2}, {5, 5}, {0, 0}},
    };
    for (int family = 0; family < KF_HEADLINE_FAMILIES; family++) {
        kf_random random = {1};
        int sums[3] = {0};
        for (int i = 0; i < DRAWS; i++) {
            kf_puzzle puzzle = kf_sample_puzzle(&random, family, 20, 20);
            sums[0] += kf_grid_count(&puzzle.key, KF_BUMP);
            sums[1] += kf_grid_count(&puzzle.lock, KF_HOLE);
            sums[2] += 400 * kf_reference(&puzzle.key, &puzzle.lock);
        }
        for (int i = 0; i < 3; i++) {
            int permille = sums[i] / 400;
            assert_true(permille >= expected[family][i][0] && permille <= expected[family][i][1]);
        }
    }
}

TEST(a_clash_is_drawn_beside_the_key_and_lock) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    kf_draw(out, &(kf_puzzle){grid_of("... .## ..."), grid_of("### #.# ###")}, false);
    fclose(out);
    assert_string_equal(text, "  key      lock     closest placement: no turn, no slide\n"
                              "  . . .    # # #    # # #\n"
                              "  . # #    # . #    # o X     o  hole filled\n"
                              "  . . .    # # #    # # #     X  bump meets bump\n");
    free(text);
}

TEST(a_table_keeps_text_as_text) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    kf_table table = {.alignment = "lr"};
    kf_cells(&table, "my_idea|n");
    kf_cell(&table, "%s", "a|b <i>*\033");
    kf_table_print(&table, out, true);
    fclose(out);
    assert_string_equal(text, "| my_idea | n |\n|---|--:|\n| a\\|b \\<i\\>\\*? |  |\n");
    free(text);
    assert_string_equal(kf_word_to_paste("it's $HOME"), "'it'\\''s $HOME'");
    assert_string_equal(kf_duration(999.7).text, "1.00 µs");
    assert_string_equal(kf_times(1400.2).text, "1,400×");
}

TEST(a_small_key_is_planted_all_over_the_lock) {
    kf_grid cut = {.size = KF_MAX_SIZE};
    kf_random random = {1};
    for (int i = 0; i < 3000; i++) {
        kf_puzzle puzzle = kf_sample_puzzle(&random, kf_family_named("planted"), 3, KF_MAX_SIZE);
        for (int row = 0; row < KF_MAX_SIZE; row++) {
            for (int column = 0; column < KF_MAX_SIZE; column++) {
                cut.cell[row][column] |= puzzle.lock.cell[row][column] == KF_HOLE;
            }
        }
    }
    assert_int_equal(kf_grid_count(&cut, 1), KF_MAX_SIZE * KF_MAX_SIZE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_turn_mirror_and_slide),
        cmocka_unit_test(the_closest_placement_fits_exactly_when_the_lock_opens),
        cmocka_unit_test(families_are_as_defined),
        cmocka_unit_test(a_clash_is_drawn_beside_the_key_and_lock),
        cmocka_unit_test(a_table_keeps_text_as_text),
        cmocka_unit_test(a_small_key_is_planted_all_over_the_lock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
