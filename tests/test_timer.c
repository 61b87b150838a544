// The parts of the timing method, from inside: streams, their answers, and the statistics.
#include "support.h"

#include "compare.h"
#include "estimate.h"
#include "generate.h"
#include "oracle.h"
#include "reference.h"

#include <math.h>
#include <stdlib.h>

TEST(the_quick_oracle_and_packing_keep_to_the_rule) {
    kf_random random = {7};
    int open = 0;
    for (int i = 0; i < 30000; i++) {
        kf_puzzle puzzle = kf_generate(&random).puzzle;
        kf_packed packed = kf_pack(&puzzle);
        kf_puzzle unpacked;
        kf_unpack(&packed, &unpacked);
        assert_true(kf_puzzle_equal(&puzzle, &unpacked));
        assert_int_equal(packed.opens, kf_reference(&puzzle.key, &puzzle.lock));
        open += packed.opens;
    }
    assert_true(open > 10000 && open < 20000);
}

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(kf_packed));
}

// It frees the stream.
static int distinct_in(kf_stream stream) {
    qsort(stream.puzzles, (size_t)stream.count, sizeof(kf_packed), by_bytes);
    int distinct = 1;
    for (int i = 1; i < stream.count; i++) {
        distinct += by_bytes(&stream.puzzles[i - 1], &stream.puzzles[i]) != 0;
    }
    free(stream.puzzles);
    return distinct;
}

TEST(a_stream_has_no_repeats_unless_it_says_so) {
    for (int family = 0; family < KF_FAMILIES; family++) {
        kf_stream stream = kf_stream_of_family(&kf_families[family], 20, 20, KF_USUAL_POOL);
        assert_false(stream.repeats);
        assert_true(stream.count > 4 * KF_USUAL_POOL);
        assert_int_equal(distinct_in(stream), stream.count);
    }
    kf_stream small = kf_stream_of_family(&kf_families[kf_family_named("late_hole")], 3, 3, 1);
    assert_true(small.repeats);
    assert_int_equal(distinct_in(small), 9 * 2);

    static kf_puzzle own[600];
    kf_random random = {1};
    for (int i = 0; i < KF_COUNT(own); i++) {
        own[i] = kf_families[kf_family_named("planted")].draw(&random, 9, 9);
    }
    for (int count = 1; count <= 100; count *= 10) {
        kf_stream stream = kf_stream_of("own", own, count);
        assert_true(stream.repeats);
        assert_int_equal(distinct_in(stream), count);
    }
    kf_stream all = kf_stream_of("own", own, KF_COUNT(own));
    assert_false(all.repeats);
    assert_int_equal(distinct_in(all), KF_COUNT(own));
}

TEST(students_t_matches_the_tables) {
    assert_double_equal(kf_student_t(0.95, 1), 12.706, 0.001);
    assert_double_equal(kf_student_t(0.95, 2), 4.303, 0.001);
    assert_double_equal(kf_student_t(0.95, 15), 2.131, 0.001);
    assert_double_equal(kf_student_t(0.99, 10), 3.169, 0.001);
    assert_double_equal(kf_student_t(0.95, 1000), 1.962, 0.001);
    assert_true(isinf(kf_student_t(0.95, 0)));
}

TEST(a_verdict_needs_the_whole_interval) {
    assert_string_equal(kf_verdict_on((kf_estimate){1.00, 0.96, 1.04}, 0.05), "tie");
    assert_string_equal(kf_verdict_on((kf_estimate){1.02, 1.01, 1.03}, 0.05), "tie");
    assert_string_equal(kf_verdict_on((kf_estimate){1.00, 0.94, 1.04}, 0.05), "unsure");
    assert_string_equal(kf_verdict_on((kf_estimate){1.08, 1.04, 1.12}, 0.05), "unsure");
    assert_string_equal(kf_verdict_on((kf_estimate){1.08, 1.06, 1.10}, 0.05), "slower");
    assert_string_equal(kf_verdict_on((kf_estimate){0.90, 0.86, 0.94}, 0.05), "faster");
}

// A made-up machine, on which A takes 100 ns a puzzle and B 150 when both are left alone.
typedef struct {
    int crowded_percent;     // of groups; A is then 50% slower, and B 45%
    int interrupted_percent; // of turns, which then take three times as long
    double noise;            // of a process's level, either way
    double slow_round;       // added to one of B's rounds, in every process
} machine;

enum { PROCESSES = 32, ROUNDS = 20 };

static kf_timer simulate(machine m, uint64_t seed) {
    static const kf_stream stream = {.count = 1000};
    kf_series series = {.stream = &stream, .per_turn = 1, .rounds = ROUNDS};
    kf_timer timer = {.processes = PROCESSES};
    kf_timer_add_block(&timer, (kf_series[]){series, series}, 2);
    timer.records = kf_allocate((size_t)PROCESSES * 2 * ROUNDS, sizeof *timer.records);
    kf_turn_record *record = timer.records;
    kf_random random = {seed};
    for (int process = 0; process < PROCESSES; process++) {
        bool crowded = process * 100 < m.crowded_percent * PROCESSES;
        for (int side = 0; side < 2; side++) {
            double level = 1 + m.noise * kf_between(&random, -1000, 1000) / 1000;
            for (int round = 0; round < ROUNDS; round++) {
                double ns = side ? 150 + (round == 5) * m.slow_round : 100;
                ns *= level * (crowded ? 1.5 - 0.05 * side : 1);
                ns *= kf_percent(&random, m.interrupted_percent) ? 3 : 1;
                *record = (kf_turn_record){(float)ns, crowded ? 2.9F : 1.53F, 0};
                kf_add_reading(&timer.crowding, record++->crowding);
            }
        }
    }
    return timer;
}

static kf_figure b_over_a(machine m, uint64_t seed, kf_figure *time_of_a) {
    kf_timer timer = simulate(m, seed);
    kf_pairs pair = {(int[]){1}, (int[]){0}, 1};
    kf_figure ratio = kf_ratio_of(&timer, pair, KF_ALL_PAIRS, KF_CONFIDENCE);
    *time_of_a = kf_time_of(&timer, pair.under, 1);
    kf_timer_free(&timer);
    return ratio;
}

TEST(interruptions_are_dropped_but_a_rare_slow_puzzle_counts) {
    kf_figure time;
    kf_figure ratio = b_over_a((machine){.interrupted_percent = 10}, 1, &time);
    assert_double_equal(ratio.estimate.value, 1.5, 0.001);
    assert_double_equal(time.estimate.value, 100, 0.1);
    ratio = b_over_a((machine){.interrupted_percent = 10, .slow_round = 150 * ROUNDS}, 1, &time);
    assert_double_equal(ratio.estimate.value, 3, 0.002);
}

TEST(quiet_turns_are_preferred_and_their_lack_widens_the_interval) {
    kf_figure time;
    kf_figure ratio = b_over_a((machine){.crowded_percent = 50}, 1, &time);
    assert_false(ratio.disturbed || time.disturbed);
    assert_double_equal(ratio.estimate.value, 1.5, 0.001);
    assert_double_equal(time.estimate.value, 100, 0.1);
    assert_true(ratio.estimate.high < 1.53);

    ratio = b_over_a((machine){.crowded_percent = 100}, 1, &time);
    assert_true(ratio.disturbed && time.disturbed);
    assert_double_equal(ratio.estimate.value, 1.45, 0.001);
    assert_true(ratio.estimate.high > 1.5 && time.estimate.low < 100);
}

TEST(intervals_hold_the_truth_and_are_no_wider_than_they_need_be) {
    int held = 0;
    double widths = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        kf_figure time;
        kf_estimate ratio =
            b_over_a((machine){.interrupted_percent = 5, .noise = 0.3}, seed, &time).estimate;
        held += ratio.low <= 1.5 && 1.5 <= ratio.high;
        widths += log(ratio.high / ratio.low) / 200;
    }
    // Each side's level deviates by 0.3/√3, so the mean of 32 ratios has an error of 0.043.
    assert_true(held >= 190);
    assert_true(widths < 1.5 * (2 * 1.96 * 0.043));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_oracle_and_packing_keep_to_the_rule),
        cmocka_unit_test(a_stream_has_no_repeats_unless_it_says_so),
        cmocka_unit_test(students_t_matches_the_tables),
        cmocka_unit_test(a_verdict_needs_the_whole_interval),
        cmocka_unit_test(interruptions_are_dropped_but_a_rare_slow_puzzle_counts),
        cmocka_unit_test(quiet_turns_are_preferred_and_their_lack_widens_the_interval),
        cmocka_unit_test(intervals_hold_the_truth_and_are_no_wider_than_they_need_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
