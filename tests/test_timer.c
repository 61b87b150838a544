// The parts of the timing method, from inside: streams, cores, crowding and the statistics.
#include "base/array.h"
#include "tests/support.h"

#include "bench/compare.h"
#include "bench/timer/estimate.h"

#include <math.h>
#include <stdlib.h>

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(kf_packed));
}

static int distinct_in(const kf_stream *stream, int count) {
    qsort(stream->puzzles, (size_t)count, sizeof(kf_packed), by_bytes);
    int distinct = 1;
    for (int i = 1; i < count; i++) {
        distinct += by_bytes(&stream->puzzles[i - 1], &stream->puzzles[i]) != 0;
    }
    return distinct;
}

TEST(a_stream_knows_where_its_puzzles_begin_to_repeat) {
    static const struct {
        const char *family;
        int size, least, most;
    } cases[] = {
        {"planted", 20, 20000, 20000}, {"late_hole", 20, 6400, 6650}, {"late_hole", 3, 1, 18}};
    for (int i = 0; i < KF_COUNT(cases); i++) {
        kf_stream timed;
        kf_stream warm_up;
        kf_open_family(kf_family_named(cases[i].family), cases[i].size, cases[i].size, &timed,
                       &warm_up);
        kf_extend_stream(&timed, 20000);
        kf_extend_stream(&warm_up, 500);
        assert_in_range(timed.fresh, cases[i].least, cases[i].most);
        assert_int_equal(distinct_in(&timed, timed.fresh), timed.fresh);
        for (int j = 0; j < 500 && cases[i].size == 20; j++) {
            assert_null(bsearch(&warm_up.puzzles[j], timed.puzzles, (size_t)timed.fresh,
                                sizeof(kf_packed), by_bytes));
        }
        kf_close_stream(&timed);
        kf_close_stream(&warm_up);
    }
}

TEST(a_file_comes_in_whole_passes) {
    static kf_puzzle own[600];
    kf_random random = {1};
    for (int i = 0; i < KF_COUNT(own); i++) {
        own[i] = kf_families[kf_family_named("planted")].draw(&random, 9, 9);
    }
    kf_stream timed;
    kf_stream warm_up;
    kf_open_list("own", own, KF_COUNT(own), &timed, &warm_up);
    kf_extend_stream(&timed, 1000);
    assert_int_equal(timed.count, 1200);
    assert_int_equal(timed.fresh, 600);
    assert_memory_not_equal(timed.puzzles, timed.puzzles + 600, 600 * sizeof(kf_packed));
    assert_int_equal(distinct_in(&timed, 1200), 600);
    kf_close_stream(&timed);
    kf_close_stream(&warm_up);
}

// Readings of a core that is alone for that share of the run, and else has a neighbour.
static kf_crowding readings_of(double alone, double shared, int percent_alone) {
    kf_crowding crowding = {0};
    kf_random random = {1};
    for (int i = 0; i < 2000; i++) {
        double scatter = (kf_between(&random, -500, 500) + kf_between(&random, -500, 500)) / 1000.0;
        bool is_alone = kf_percent(&random, percent_alone);
        kf_add_reading(&crowding,
                       is_alone ? alone * (1 + 0.004 * scatter) : shared * (1 + 0.06 * scatter));
    }
    return crowding;
}

TEST(a_crowded_core_is_known_on_any_cpu) {
    static const double cpus[][2] = {{1.28, 1.59}, {1.47, 1.62}, {1.6, 2.4}, {2.0, 3.0}};
    for (int i = 0; i < KF_COUNT(cpus); i++) {
        for (int percent = 0; percent <= 100; percent += 10) {
            kf_crowding crowding = readings_of(cpus[i][0], cpus[i][1], percent);
            assert_double_equal(kf_quiet_share(&crowding), percent / 100.0, 0.03);
        }
    }
}

// `allowed` and the result have a bit for each of four cores.
static unsigned cores_chosen(const char *devices, unsigned allowed, const char *kind) {
    cpu_set_t set;
    CPU_ZERO(&set);
    for (size_t core = 0; core < 4; core++) {
        kf_make_folder(kf_format("%s/system/cpu/cpu%zu", devices, core).text);
        if (allowed >> core & 1) {
            CPU_SET(core, &set);
        }
    }
    kf_core_choice choice = kf_choose_cores(devices, &set);
    assert_string_equal(choice.kind, kind);
    unsigned chosen = 0;
    for (size_t core = 0; core < 4; core++) {
        chosen |= CPU_ISSET(core, &choice.set) ? 1U << core : 0;
    }
    return chosen;
}

TEST(a_run_stays_on_one_kind_of_core_and_names_it) {
    assert_int_equal(cores_chosen(kf_scratch_folder().text, 0xf, ""), 0xf);
    kf_text intel = kf_scratch_folder();
    write_file(intel.text, "cpu_core/cpus", "0-1,3\n");
    assert_int_equal(cores_chosen(intel.text, 0xf, "performance"), 0xb);
    assert_int_equal(cores_chosen(intel.text, 0x4, "efficiency"), 0x4);
    kf_text amd = kf_scratch_folder();
    static const char *const speeds[] = {"3300000", "5100000", "5000000", "3300000"};
    for (int core = 0; core < 4; core++) {
        write_file(amd.text, kf_format("system/cpu/cpu%d/cpufreq/cpuinfo_max_freq", core).text,
                   speeds[core]);
    }
    assert_int_equal(cores_chosen(amd.text, 0xf, "performance"), 0x6);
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
    assert_int_equal(kf_verdict_on((kf_estimate){1.00, 0.96, 1.04}, 0.05), KF_TIE);
    assert_int_equal(kf_verdict_on((kf_estimate){1.02, 1.01, 1.03}, 0.05), KF_TIE);
    assert_int_equal(kf_verdict_on((kf_estimate){1.00, 0.94, 1.04}, 0.05), KF_UNSURE);
    assert_int_equal(kf_verdict_on((kf_estimate){1.08, 1.04, 1.12}, 0.05), KF_UNSURE);
    assert_int_equal(kf_verdict_on((kf_estimate){1.08, 1.06, 1.10}, 0.05), KF_SLOWER);
    assert_int_equal(kf_verdict_on((kf_estimate){0.90, 0.86, 0.94}, 0.05), KF_FASTER);
    assert_int_equal(kf_verdict_on((kf_estimate){0.951, 0.9505, 0.952}, 0.05), KF_FASTER);
    assert_int_equal(kf_verdict_on((kf_estimate){0.96, 0.951, 0.97}, 0.05), KF_UNSURE);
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
    kf_series series = {.rounds = ROUNDS};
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
                float reading = crowded ? 2 + (float)kf_below(&random, 900) / 1000 : 1.53F;
                *record = (kf_turn_record){.ns = (float)ns, .crowding = reading};
                kf_add_reading(&timer.crowding, record++->crowding);
            }
        }
    }
    return timer;
}

static kf_figure b_over_a(machine m, uint64_t seed, kf_figure *time_of_a) {
    kf_timer timer = simulate(m, seed);
    kf_series_pairs pair = {(int[]){1}, (int[]){0}, 1};
    kf_figure ratio = kf_ratio_of(&timer, pair, KF_ALL_PAIRS, KF_CONFIDENCE);
    *time_of_a = kf_time_of(&timer, pair.under, 1);
    kf_timer_clear(&timer);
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
        cmocka_unit_test(a_stream_knows_where_its_puzzles_begin_to_repeat),
        cmocka_unit_test(a_file_comes_in_whole_passes),
        cmocka_unit_test(a_crowded_core_is_known_on_any_cpu),
        cmocka_unit_test(a_run_stays_on_one_kind_of_core_and_names_it),
        cmocka_unit_test(students_t_matches_the_tables),
        cmocka_unit_test(a_verdict_needs_the_whole_interval),
        cmocka_unit_test(interruptions_are_dropped_but_a_rare_slow_puzzle_counts),
        cmocka_unit_test(quiet_turns_are_preferred_and_their_lack_widens_the_interval),
        cmocka_unit_test(intervals_hold_the_truth_and_are_no_wider_than_they_need_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
