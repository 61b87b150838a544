// The fast source of puzzles: its answers are the rule's, and its families are those of `gen`.
#include "tests/support.h"

#include "puzzle/family.h"
#include "puzzle/oracle.h"
#include "puzzle/source.h"
#include "reference/reference.h"
#include "search/generate.h"

#include <math.h>

TEST(the_quick_oracle_and_packing_keep_to_the_rule) {
    kf_random random = {7};
    int open = 0;
    for (int i = 0; i < 30000; i++) {
        kf_sketch sketch = kf_generate(&random);
        kf_bit_puzzle bits = kf_bits_of(&sketch.puzzle);
        kf_packed packed = kf_pack(&bits, kf_quick_answer(&bits));
        kf_puzzle unpacked;
        kf_unpack(&packed, &unpacked.key, &unpacked.lock);
        assert_true(kf_puzzle_equal(&sketch.puzzle, &unpacked));
        assert_int_equal(packed.opens, kf_reference(&unpacked.key, &unpacked.lock));
        open += packed.opens;

        unpacked.lock = kf_cut(&unpacked.key, unpacked.lock.size, sketch.placement);
        kf_bit_grid placed = kf_bits_placed(&bits.key, bits.holes.size, sketch.placement);
        bits = kf_bits_of(&unpacked);
        assert_memory_equal(&placed, &bits.holes, sizeof placed);
    }
    assert_true(open > 10000 && open < 20000);
}

enum { DRAWS = 3000, TRAITS = 5 };

typedef struct {
    double sum[TRAITS], squares[TRAITS];
} tally;

static void count(tally *t, const kf_puzzle *puzzle, bool opens) {
    int last = puzzle->lock.size - 1;
    const double traits[TRAITS] = {opens, puzzle->key.size, kf_grid_count(&puzzle->key, KF_BUMP),
                                   kf_grid_count(&puzzle->lock, KF_HOLE),
                                   puzzle->lock.cell[last][last]};
    for (int i = 0; i < TRAITS; i++) {
        t->sum[i] += traits[i];
        t->squares[i] += traits[i] * traits[i];
    }
}

static double spread_of(const tally *t, int trait) {
    return t->squares[trait] - t->sum[trait] * t->sum[trait] / (double)DRAWS;
}

TEST(each_family_is_the_one_that_gen_draws) {
    static const int sizes[][2] = {{20, 20}, {4, 7}};
    for (int i = 0; i < KF_FAMILIES * 2; i++) {
        const int *size = sizes[i % 2];
        kf_random random = {1};
        tally fast = {0};
        tally plain = {0};
        for (int draw = 0; draw < DRAWS; draw++) {
            kf_packed packed = kf_draw_packed(&random, i / 2, size[0], size[1]);
            kf_puzzle puzzle;
            kf_unpack(&packed, &puzzle.key, &puzzle.lock);
            assert_null(kf_invalid(&puzzle.key, &puzzle.lock));
            assert_int_equal(packed.opens, kf_reference(&puzzle.key, &puzzle.lock));
            count(&fast, &puzzle, packed.opens);
            puzzle = kf_families[i / 2].draw(&random, size[0], size[1]);
            count(&plain, &puzzle, kf_reference(&puzzle.key, &puzzle.lock));
        }
        for (int trait = 0; trait < TRAITS; trait++) {
            double deviation = sqrt(spread_of(&fast, trait) + spread_of(&plain, trait));
            assert_true(fabs(fast.sum[trait] - plain.sum[trait]) <= 4 * deviation);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_oracle_and_packing_keep_to_the_rule),
        cmocka_unit_test(each_family_is_the_one_that_gen_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
