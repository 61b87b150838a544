// What the last sentences say of a ratio, and of who is first.
#include "tests/made_up.h"

#include "base/array.h"

static const char *const labels[] = {"new", "newer"};

static kf_result *pair_with(double low, double high) {
    return comparison_of(labels, (kf_ratio[]){ratio_between(low, high)}, 1);
}

TEST(direction_and_size_come_before_the_margin) {
    static const struct {
        double low, high;
        const char *direction, *passes, *sentence;
    } cases[] = {
        {1 / 1.0495, 1 / 1.032, "faster", "within",
         "new is 3.2% to 5.0% faster than old, which is within the 5% margin."},
        {1.0004, 1.014, "slower", "within",
         "new is 0.04% to 1.4% slower than old, which is within the 5% margin."},
        {0.98, 0.99997, "faster", "within", "0.980 to 0.99997  faster"},
        {0.98, 0.99997, "faster", "within", "new is 0.003% to 2.0% faster than old"},
        {1.03, 1.08, "slower", "unsure",
         "new is 3.0% to 8.0% slower than old, which may or may not be beyond the 5% margin."},
        {0.49, 0.51, "faster", "beyond",
         "new is faster than old: 2.00× as fast, which is beyond the 5% margin."},
        {1.06, 1.10, "slower", "beyond",
         "new is slower than old: it takes 1.08× as long, which is beyond the 5% margin."},
        {0.99, 1.02, "tied", "within",
         "new is tied with old: between 1.0% faster and 2.0% slower, which is within the 5% "
         "margin."},
        {0.8, 1.02, "unsure", "unsure",
         "new is between 25.0% faster and 2.0% slower than old, which may or may not be beyond"},
    };
    for (int i = 0; i < KF_COUNT(cases); i++) {
        const char *text = screen_of(pair_with(cases[i].low, cases[i].high));
        assert_has(unwrapped(text), cases[i].sentence);
        assert_has(row_of(text, "overall"), kf_intern("  %s  ", cases[i].direction));
        assert_string_equal(verdict_of(text, "overall"), cases[i].passes);
        assert_int_equal(strstr(text, "tied") != NULL, strcmp(cases[i].direction, "tied") == 0);
    }
}

TEST(a_small_gain_overall_does_not_hide_a_small_loss_in_the_search) {
    kf_result *result = pair_with(0.97, 0.98);
    result->rows[1].times[KF_SEARCHED] = kf_time_against_a(50, ratio_between(1.02, 1.03));
    assert_has(unwrapped(screen_of(result)),
               "On the searched families, new is 2.0% to 3.0% slower than old, which is within the "
               "5% margin. Overall, new is 2.0% to 3.1% faster than old");
}

TEST(a_win_overall_does_not_hide_a_slower_search) {
    kf_result *result = bench_of(labels, 2, 6);
    result->rows[0].searched_over_fastest = ratio_between(0.49, 0.51);
    assert_has(screen_of(result), "On the searched families, new is 2.00× as fast as newer.");
}

TEST(only_a_build_that_may_be_the_fastest_is_tied_for_first) {
    static const struct {
        double low, high;
        const char *ending;
    } cases[] = {
        {0.99, 1.03, "Tied for first, with no sure difference: newer, new. "},
        {0.9, 1.3, "Tied for first, with no sure difference: newer, new. "},
        {1.01, 1.03,
         "newer is the fastest. new is 1.0% to 3.0% slower, but within the margin of the fastest "
         "(5%). "},
        {1.01, 1.09,
         "newer is the fastest. new is 1.0% to 9.0% slower, and may be within the margin of the "
         "fastest (5%). "},
        {1.06, 1.10, "newer is the fastest: 1.08× as fast as new. "},
        {1.1, 1.9, "newer is the fastest: 1.50× as fast as new (1.10× to 1.90×). "},
    };
    for (int i = 0; i < KF_COUNT(cases); i++) {
        kf_result *result = bench_of(labels, 2, 6);
        kf_row *rival = &result->rows[0];
        rival->over_fastest = ratio_between(cases[i].low, cases[i].high);
        rival->first = rival->over_fastest.verdict != KF_SLOWER;
        assert_string_equal(g_strrstr(unwrapped(screen_of(result)), "  ") + 2, cases[i].ending);
    }
}

// The intervals that allow for every pair all hold 1 here.
TEST(no_sentence_calls_a_tie_what_a_table_does_not) {
    kf_ratio ratios[] = {ratio_between(0.97, 0.995), ratio_between(0.96, 0.99)};
    kf_result *result = comparison_of(labels, ratios, 2);
    result->rows[0].over_fastest = result->rows[1].over_fastest = ratio_between(0.99, 1.04);
    assert_has(unwrapped(screen_of(result)),
               "Tied for first, with no sure difference: newer, new. old is 1.0% to 4.2% slower, "
               "but within the margin of the fastest");
    for (int i = 0; i < 3; i++) {
        result->rows[i].order = i + 1;
    }
    result->rows[2].over_previous = ratio_between(0.99, 0.995);
    assert_has(unwrapped(screen_of(result)), "newer is the fastest. new is 0.5% to 1.0% slower");
}

// The fastest is so noisy that nothing is surely behind it.
TEST(a_build_that_loses_to_a_is_not_first) {
    kf_ratio ratios[] = {ratio_between(0.1, 1.5), ratio_between(1.1, 1.2)};
    kf_result *result = comparison_of(labels, ratios, 2);
    result->rows[2].over_fastest = ratio_between(0.5, 9);
    const char *text = unwrapped(screen_of(result));
    assert_has(text, "new is between 10.0× faster and 50.0% slower than old");
    assert_has(text, "Tied for first, with no sure difference: new, old. ");
}

TEST(a_fine_margin_is_not_rounded_away) {
    kf_result *result = pair_with(1.0025, 1.0035);
    result->margin = 0.002;
    for (int scope = 0; scope < KF_SCOPES; scope++) {
        result->rows[1].times[scope].over_a.verdict = KF_SLOWER;
    }
    assert_has(unwrapped(screen_of(result)), "1.003× as long, which is beyond the 0.2% margin.");
}

TEST(five_small_steps_do_not_read_as_five_ties) {
    static const char *const revisions[] = {"x@5", "x@4", "x@3", "x@2", "x@1", "x@0"};
    kf_result *result = bench_of(revisions, 6, 6);
    for (int i = 0; i < 6; i++) {
        result->rows[i].order = i + 1;
        result->rows[i].subject = "Shave a little off the inner loop, as the profile suggests";
        result->rows[i].over_previous = i ? ratio_between(0.966, 0.976) : (kf_ratio){0};
    }
    const char *text = screen_of(result);
    for (int i = 1; i < 6; i++) {
        assert_has(row_of(text, revisions[i] + 2), "0.971  0.966 to 0.976  faster  Shave");
    }
    assert_lacks(text, "tie");
    assert_lacks(text, "A step back");
    result->rows[3].over_previous = ratio_between(1.4, 1.44);
    assert_has(screen_of(result), "\nA step back: x@2 takes 1.42× as long as x@3.\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direction_and_size_come_before_the_margin),
        cmocka_unit_test(a_small_gain_overall_does_not_hide_a_small_loss_in_the_search),
        cmocka_unit_test(a_win_overall_does_not_hide_a_slower_search),
        cmocka_unit_test(only_a_build_that_may_be_the_fastest_is_tied_for_first),
        cmocka_unit_test(no_sentence_calls_a_tie_what_a_table_does_not),
        cmocka_unit_test(a_build_that_loses_to_a_is_not_first),
        cmocka_unit_test(a_fine_margin_is_not_rounded_away),
        cmocka_unit_test(five_small_steps_do_not_read_as_five_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
