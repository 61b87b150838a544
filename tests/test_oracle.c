// Packed puzzles, and the quick oracle that gives their answers.
#include "tests/support.h"

#include "puzzle/family.h"
#include "puzzle/oracle.h"
#include "puzzle/packed.h"
#include "reference/reference.h"
#include "search/generate.h"

TEST(the_quick_oracle_and_packing_keep_to_the_rule) {
    kf_random random = {7};
    int open = 0;
    for (int i = 0; i < 15000; i++) {
        kf_sketch sketch = kf_generate(&random);
        kf_bit_puzzle bits = kf_bits_of(&sketch.puzzle);
        kf_packed packed = kf_pack(&sketch.puzzle, kf_quick_answer(&bits));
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
    assert_true(open > 5000 && open < 10000);
}

TEST(each_family_draws_legal_puzzles_with_the_rules_answers) {
    static const int sizes[][2] = {{20, 20}, {4, 7}};
    for (int i = 0; i < KF_FAMILIES * 2; i++) {
        const int *size = sizes[i % 2];
        kf_random for_packed = kf_seed_family(i / 2, KF_USUAL_SEED);
        kf_random for_plain = for_packed;
        for (int draw = 0; draw < 400; draw++) {
            kf_packed packed = kf_sample_packed(&for_packed, i / 2, size[0], size[1]);
            kf_puzzle plain = kf_sample_puzzle(&for_plain, i / 2, size[0], size[1]);
            kf_puzzle unpacked;
            kf_unpack(&packed, &unpacked.key, &unpacked.lock);
            assert_true(kf_puzzle_equal(&plain, &unpacked));
            assert_null(kf_invalid(&plain.key, &plain.lock));
            assert_int_equal(packed.opens, kf_reference(&plain.key, &plain.lock));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_oracle_and_packing_keep_to_the_rule),
        cmocka_unit_test(each_family_draws_legal_puzzles_with_the_rules_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
