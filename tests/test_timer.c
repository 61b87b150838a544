// The parts of the timing method, from inside: lists of puzzles, cores and the statistics.
#include "base/array.h"
#include "tests/support.h"

#include "bench/ratio.h"
#include "bench/timer/cores.h"
#include "bench/timer/estimate.h"
#include "bench/timer/workload.h"
#include "paste/puzzles.h"

#include <math.h>
#include <stdlib.h>

static int by_bytes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(kf_packed));
}

static kf_workload *listed(kf_workload_choice choice) {
    int count = 0;
    kf_workload *workload = kf_make_workloads(&choice, &count);
    kf_await_lists(workload);
    return workload;
}

// How many of the timed puzzles stand in any list a second time.
static int repeats_in(const kf_workload *workload) {
    g_autoptr(GArray) timed = g_array_new(FALSE, FALSE, sizeof(kf_packed));
    for (const kf_stream *s = workload->streams; s < workload->streams + workload->count; s++) {
        g_array_append_vals(timed, &workload->listed[s->timed.first], (guint)s->timed.count);
    }
    g_array_sort(timed, by_bytes);
    const kf_packed *sorted = (const kf_packed *)timed->data;
    int repeats = 0;
    for (guint i = 1; i < timed->len; i++) {
        repeats += by_bytes(&sorted[i - 1], &sorted[i]) == 0;
    }
    for (const kf_stream *s = workload->streams; s < workload->streams + workload->count; s++) {
        assert_true(s->warm_up.count > 0);
        for (int i = 0; i < s->warm_up.count; i++) {
            const kf_packed *puzzle = &workload->listed[s->warm_up.first + i];
            repeats += bsearch(puzzle, sorted, timed->len, sizeof *sorted, by_bytes) != NULL;
        }
    }
    return repeats;
}

TEST(no_timed_puzzle_is_listed_twice_and_a_small_family_runs_out) {
    static const struct {
        int size, least_late_holes, most_late_holes, least_planted;
    } cases[] = {{20, 6000, 6650, KF_LONG_RUN / 6}, {3, 1, 18, 100}};
    for (int i = 0; i < KF_COUNT(cases); i++) {
        kf_workload *workload = listed((kf_workload_choice){
            .families = kf_headline_families(), .sizes = {cases[i].size}, .size_count = 1});
        assert_int_equal(repeats_in(workload), 0);
        const kf_stream *late_hole = &workload->streams[kf_family_named("late_hole")];
        assert_true(late_hole->timed.count >= cases[i].least_late_holes);
        assert_true(late_hole->timed.count <= cases[i].most_late_holes);
        assert_true(late_hole->has_repeats);
        assert_true(workload->streams[kf_family_named("planted")].timed.count >=
                    cases[i].least_planted);
        kf_close_workload(workload);
    }
}

TEST(a_file_is_listed_whole_and_warmed_up_on_other_puzzles) {
    const char *text = keyfit("gen", "--family", "one_hole", "--size", "9", "--count", "600").out;
    g_autofree char *twice = g_strconcat(text, text, NULL);
    const char *file = write_file(fresh_folder(), "twice.jsonl", twice);
    kf_workload *workload = listed((kf_workload_choice){.file = file});
    assert_int_equal(workload->in_file, 1200);
    assert_int_equal(workload->streams->timed.count, 600);
    assert_int_equal(repeats_in(workload), 0);
    kf_close_workload(workload);
}

TEST(gen_writes_the_puzzles_that_are_timed) {
    for (int family = 0; family < KF_FAMILIES; family++) {
        const char *text = keyfit("gen", "--family", kf_families[family].name, "--count", "50").out;
        int count = 0;
        g_autofree kf_puzzle *written =
            kf_load_puzzles(write_file(fresh_folder(), "gen", text), 50, &count);
        assert_int_equal(count, 50);
        kf_workload_choice choice = {.families = {1, {family}}, .sizes = {20}, .size_count = 1};
        g_autofree kf_workload *workload = kf_make_workloads(&choice, &count);
        for (int i = 0; i < 50; i++) {
            kf_packed drawn = {0};
            kf_next_puzzle(&workload->streams->source, NULL, &drawn);
            kf_packed expected = kf_pack(&written[i], drawn.opens);
            assert_memory_equal(&drawn, &expected, sizeof drawn);
        }
    }
}

// `allowed` and the result have a bit for each of four cores.
static unsigned cores_chosen(const char *devices, unsigned allowed, const char *kind) {
    cpu_set_t set;
    CPU_ZERO(&set);
    for (size_t core = 0; core < 4; core++) {
        kf_make_folder(kf_intern("%s/system/cpu/cpu%zu", devices, core));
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
    assert_int_equal(cores_chosen(fresh_folder(), 0xf, ""), 0xf);
    const char *intel = fresh_folder();
    write_file(intel, "cpu_core/cpus", "0-1,3\n");
    assert_int_equal(cores_chosen(intel, 0xf, "performance"), 0xb);
    assert_int_equal(cores_chosen(intel, 0x4, "efficiency"), 0x4);
    const char *amd = fresh_folder();
    static const char *const speeds[] = {"3300000", "5100000", "5000000", "3300000"};
    for (int core = 0; core < 4; core++) {
        write_file(amd, kf_intern("system/cpu/cpu%d/cpufreq/cpuinfo_max_freq", core), speeds[core]);
    }
    assert_int_equal(cores_chosen(amd, 0xf, "performance"), 0x6);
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

// `sets` has each set's run and first pass.
static kf_timing timing_among(int streams, double sets[][2], int count) {
    kf_timing timing = kf_open_timing(streams);
    for (int set = 0; set < count; set++) {
        kf_add_to_timing(&timing, (kf_sample){.run = sets[set][0], .first_pass = sets[set][1]});
    }
    return timing;
}

static kf_timing timing_of(double sets[][2], int count) {
    return timing_among(1, sets, count);
}

static double time_of(double sets[4][2]) {
    kf_timing timing = timing_of(sets, 4);
    double ns = kf_time_of(&timing, 1).estimate.value;
    kf_close_timing(&timing);
    return ns;
}

TEST(the_example_of_the_manual_comes_out) {
    kf_timing a = timing_of((double[][2]){{100}, {104}, {96}, {100}}, 4);
    kf_timing b = timing_of((double[][2]){{150}, {159}, {144}, {147}}, 4);
    kf_figure ratio = kf_ratio_of(&b, &a, 1, KF_CONFIDENCE);
    assert_double_equal(ratio.estimate.value, 1.5, 1e-9);
    assert_double_equal(ratio.estimate.low, 1.442, 0.001);
    assert_double_equal(ratio.estimate.high, 1.561, 0.001);
    assert_false(ratio.disturbed);
}

TEST(rare_work_counts_in_full_and_marks_the_figure) {
    kf_timing timing = timing_of((double[][2]){{100}, {100}, {500}, {100}}, 4);
    kf_figure time = kf_time_of(&timing, 1);
    assert_double_equal(time.estimate.value, 200, 1e-9);
    assert_true(time.disturbed);
}

TEST(later_passes_count_only_if_they_are_no_faster) {
    assert_double_equal(time_of((double[][2]){{10, 90}, {10, 110}, {10, 95}, {10, 105}}), 100,
                        1e-9);
    assert_double_equal(time_of((double[][2]){{98, 100}, {98, 99}, {98, 101}, {98, 100}}), 100,
                        1e-9);
    assert_double_equal(time_of((double[][2]){{100, 97}, {100, 103}, {100, 99}, {100, 120}}), 100,
                        1e-9);
    assert_double_equal(time_of((double[][2]){{10, 100}, {10, 100}, {500, 100}, {10, 100}}), 200,
                        1e-9);
}

TEST(a_gain_in_only_some_sets_counts_if_it_would_move_the_mean_of_the_families) {
    double small[][2] = {{100, 110}, {100, 110}, {100, 99}, {100, 99}};
    double large[][2] = {{100, 140}, {100, 140}, {100, 99}, {100, 99}};
    assert_true(timing_among(1, small, 4).gains_by_repeats);
    assert_false(timing_among(KF_HEADLINE_FAMILIES, small, 4).gains_by_repeats);
    assert_true(timing_among(KF_HEADLINE_FAMILIES, large, 4).gains_by_repeats);
}

TEST(a_ratio_takes_both_first_passes_if_either_side_gains) {
    kf_timing a = timing_of((double[][2]){{100, 104}, {100, 104}, {100, 104}, {100, 100}}, 4);
    kf_timing b = timing_of((double[][2]){{100, 206}, {100, 206}, {100, 206}, {100, 206}}, 4);
    assert_false(a.gains_by_repeats);
    assert_true(b.gains_by_repeats);
    assert_double_equal(kf_ratio_of(&b, &a, 1, KF_CONFIDENCE).estimate.value, 2, 1e-9);
    assert_double_equal(kf_ratio_of(&a, &b, 1, KF_CONFIDENCE).estimate.value, 0.5, 1e-9);
}

// Slow spells of up to 50% strike both sides of a set, and each side's process deviates on its own.
TEST(intervals_hold_the_truth_and_are_no_wider_than_they_need_be) {
    enum { SETS = 12, TRIALS = 1000 };
    int held = 0;
    double widths = 0;
    kf_random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        kf_timing sides[2] = {timing_of(NULL, 0), timing_of(NULL, 0)};
        for (int set = 0; set < SETS; set++) {
            double spell = 1 + kf_below(&random, 500) / 1000.0;
            for (int side = 0; side < 2; side++) {
                double level = 1 + kf_between(&random, -1000, 1000) / 10000.0;
                kf_add_to_timing(&sides[side], (kf_sample){.run = 100 * spell * level});
            }
        }
        kf_estimate ratio = kf_ratio_of(&sides[1], &sides[0], 1, KF_CONFIDENCE).estimate;
        held += ratio.low <= 1 && 1 <= ratio.high;
        widths += log(ratio.high / ratio.low) / (double)TRIALS;
        kf_close_timing(&sides[0]);
        kf_close_timing(&sides[1]);
    }
    assert_true(held >= 930 && held <= 970);
    // A level deviates by 0.1/√3, so the mean of 12 ratios has an error of 0.0236.
    assert_double_equal(widths, 2 * 2.2 * 0.0236, 0.005);
}

// With so few sets and so many pairs, Student's t is some 400,000.
TEST(an_interval_is_never_infinite) {
    kf_timing a = timing_of((double[][2]){{100}, {100}}, 2);
    kf_timing b = timing_of((double[][2]){{100}, {150}}, 2);
    kf_estimate ratio = kf_ratio_of(&b, &a, 1, kf_confidence_among_pairs(KF_MAX_BUILDS)).estimate;
    assert_true(ratio.low > 0 && isfinite(ratio.high));
    assert_int_equal(kf_verdict_on(ratio, KF_USUAL_MARGIN), KF_UNSURE);
}

int main(void) {
    unsetenv("KEYFIT_LONG_RUN"); // these are about runs of the real length
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_is_never_infinite),
        cmocka_unit_test(no_timed_puzzle_is_listed_twice_and_a_small_family_runs_out),
        cmocka_unit_test(a_file_is_listed_whole_and_warmed_up_on_other_puzzles),
        cmocka_unit_test(gen_writes_the_puzzles_that_are_timed),
        cmocka_unit_test(a_run_stays_on_one_kind_of_core_and_names_it),
        cmocka_unit_test(students_t_matches_the_tables),
        cmocka_unit_test(a_verdict_needs_the_whole_interval),
        cmocka_unit_test(the_example_of_the_manual_comes_out),
        cmocka_unit_test(rare_work_counts_in_full_and_marks_the_figure),
        cmocka_unit_test(later_passes_count_only_if_they_are_no_faster),
        cmocka_unit_test(a_gain_in_only_some_sets_counts_if_it_would_move_the_mean_of_the_families),
        cmocka_unit_test(a_ratio_takes_both_first_passes_if_either_side_gains),
        cmocka_unit_test(intervals_hold_the_truth_and_are_no_wider_than_they_need_be),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
