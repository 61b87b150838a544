// The generator, the mutator, the shrinker, the corpus format and the laws.
#include "tests/support.h"

#include "fuzz/answer.h"
#include "fuzz/bytes.h"
#include "reference/reference.h"
#include "search/generate.h"
#include "search/mutate.h"
#include "search/shrink.h"

static bool opens(const kf_puzzle *puzzle) {
    return kf_reference(&puzzle->key, &puzzle->lock);
}

TEST(the_generator_reaches_every_size_and_round_count_both_ways) {
    enum { DRAWS = 60000 };
    static bool sizes[21][21][2];
    static bool holes[401][2];
    static bool bumps[401][2];
    kf_random random = {1};
    int opened = 0;
    for (int i = 0; i < DRAWS; i++) {
        kf_puzzle puzzle = kf_generate(&random).puzzle;
        assert_null(kf_invalid(&puzzle.key, &puzzle.lock));
        bool answer = opens(&puzzle);
        opened += answer;
        sizes[puzzle.key.size][puzzle.lock.size][answer] = true;
        holes[kf_grid_count(&puzzle.lock, KF_HOLE)][answer] = true;
        bumps[kf_grid_count(&puzzle.key, KF_BUMP)][answer] = true;
    }
    assert_true(opened >= DRAWS * 42 / 100 && opened <= DRAWS * 58 / 100);
    for (int answer = 0; answer < 2; answer++) {
        for (int n = 3; n <= 20; n++) {
            for (int m = 3; m <= n; m++) {
                assert_true(sizes[m][n][answer]);
            }
        }
        for (int power = 2; power <= 256; power *= 2) {
            for (int count = power - 1; count <= power + 1; count++) {
                assert_true(holes[count][answer] && bumps[count][answer]);
            }
        }
        assert_true(bumps[0][answer] && bumps[400][answer] && holes[400][answer]);
    }
}

TEST(mutants_are_legal_and_survive_the_corpus_format) {
    kf_random random = {2};
    kf_sketch sketch = kf_generate(&random);
    for (int i = 0; i < 20000; i++) {
        bool should_open = i % 2;
        if (i % 5) {
            kf_mutate(&random, &sketch, should_open);
        } else {
            kf_sketch other = kf_generate(&random);
            kf_cross(&random, &sketch, &other, should_open);
        }
        assert_null(kf_invalid(&sketch.puzzle.key, &sketch.puzzle.lock));
        assert_true(!should_open || kf_misfits(&sketch.puzzle, sketch.placement) == 0);
        uint8_t bytes[KF_MAX_BYTES];
        kf_sketch decoded = kf_decode(bytes, kf_encode(&sketch, bytes));
        assert_memory_equal(&decoded, &sketch, sizeof sketch);
    }
}

TEST(version_1_of_the_corpus_reads_as_it_was_written) {
    kf_sketch sketch = kf_decode((const uint8_t[]){0, 0, 1, 3, 3, 0x88, 0x41, 0x01}, 8);
    kf_puzzle example = {grid_of("... #.. .##"), grid_of("### ##. #.#")};
    assert_true(kf_puzzle_equal(&sketch.puzzle, &example));
    assert_int_equal(kf_misfits(&sketch.puzzle, sketch.placement), 0);
}

static bool never_turns(const kf_grid *key, const kf_grid *lock) {
    kf_puzzle puzzle = {*key, *lock};
    for (int i = 0; i < 49; i++) {
        if (kf_misfits(&puzzle, (kf_placement){0, i / 7 - 3, i % 7 - 3}) == 0) {
            return true;
        }
    }
    return false;
}

static bool reads_one_cell(const kf_grid *key, const kf_grid *lock) {
    (void)key;
    return lock->cell[0][1];
}

TEST(each_law_can_be_broken) {
    kf_sketch example = {{grid_of("... #.. .##"), grid_of("### ##. #.#")}, {1, 1, 1}};
    assert_has(kf_broken_law(never_turns, &example, false, 0), "cut by its key");
    example.placement.turn = 0;
    assert_has(kf_broken_law(never_turns, &example, false, 0), "the key is turned");
    kf_sketch lopsided = {{example.puzzle.key, grid_of(".#.. .... .... ....")}, {0}};
    assert_has(kf_broken_law(reads_one_cell, &lopsided, true, 1), "both grids are turned");
    assert_has(kf_broken_law(reads_one_cell, &lopsided, true, 2), "mirrored");
    assert_has(kf_broken_law(reads_one_cell, &lopsided, true, 3), "transposed");
    for (int symmetry = 0; symmetry < KF_SYMMETRIES; symmetry++) {
        assert_null(kf_broken_law(kf_reference, &example, true, symmetry));
    }
}

static kf_trial_result opens_with_three_holes(const kf_puzzle *puzzle, void *trials_left) {
    assert_null(kf_invalid(&puzzle->key, &puzzle->lock));
    if (--*(int *)trials_left < 0) {
        return KF_GIVE_UP;
    }
    bool fails =
        puzzle->lock.size >= 7 && kf_grid_count(&puzzle->lock, KF_HOLE) >= 3 && opens(puzzle);
    return fails ? KF_FAILS_ALIKE : KF_PASSES;
}

TEST(shrinking_takes_sizes_first_then_cells) {
    kf_random random = {3};
    for (int shrunk = 0; shrunk < 10;) {
        kf_puzzle puzzle = kf_generate_sized(&random, 17, 19).puzzle;
        int trials = 1 << 30;
        if (opens_with_three_holes(&puzzle, &trials) == KF_FAILS_ALIKE) {
            kf_shrinker shrinker = {opens_with_three_holes, &trials, 2000};
            trials = 5;
            assert_false(kf_shrink(&puzzle, &shrinker));
            trials = 1 << 30;
            assert_true(kf_shrink(&puzzle, &shrinker));
            assert_int_equal(puzzle.lock.size, 7);
            assert_int_equal(puzzle.key.size, 3);
            assert_int_equal(kf_grid_count(&puzzle.lock, KF_HOLE), 3);
            assert_int_equal(kf_grid_count(&puzzle.key, KF_BUMP), 3);
            shrunk++;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_reaches_every_size_and_round_count_both_ways),
        cmocka_unit_test(mutants_are_legal_and_survive_the_corpus_format),
        cmocka_unit_test(version_1_of_the_corpus_reads_as_it_was_written),
        cmocka_unit_test(each_law_can_be_broken),
        cmocka_unit_test(shrinking_takes_sizes_first_then_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
