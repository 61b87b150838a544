// Every planted fault is one, and the fuzzer catches it.
#include "support.h"

#include "plugin.h"
#include "puzzles.h"
#include "scorecard.h"
#include "trial.h"

#include <stdlib.h>

static kf_builds faults;

static int build_faults(__attribute__((unused)) void **state) {
    faults = kf_builds_in("fuzz/faults");
    kf_make_plugins(&faults, KF_SANITISED);
    return faults.count < 30;
}

TEST(each_fault_fails_on_its_stored_puzzle) {
    for (kf_build *fault = faults.items; fault < faults.items + faults.count; fault++) {
        int count = 0;
        kf_puzzle *calls =
            kf_load_puzzles(kf_format("fuzz/faults/%s.json", fault->name).text, 1000, &count);
        kf_trial trial = kf_trial_open(fault, 1);
        kf_symptom symptom;
        int run = kf_try_afresh(&trial, calls, count, &symptom);
        kf_trial_close(&trial);
        free(calls);
        if (symptom.kind == KF_NO_SYMPTOM || run != count || !fault->description[0]) {
            fail_msg("%s lacks a description, or does not fail on its last puzzle", fault->name);
        }
    }
}

TEST(the_fuzzer_catches_each_fault) {
    for (kf_build *fault = faults.items; fault < faults.items + faults.count; fault++) {
        if (!kf_puzzles_to_catch(fault, KF_STRUCTURED, 1, 300000)) {
            fail_msg("%s was not caught", fault->name);
        }
    }
}

TEST(a_right_check_is_caught_by_nothing) {
    kf_build right = kf_build_named("skyline");
    kf_make_plugins(&(kf_builds){&right, 1}, KF_SANITISED);
    for (kf_fuzz_mode mode = KF_STRUCTURED; mode <= KF_RAW_BYTES; mode++) {
        assert_int_equal(kf_puzzles_to_catch(&right, mode, 1, 3000), 0);
    }
}

TEST(a_seed_repeats_its_run) {
    kf_build fault = kf_build_named("fuzz/faults/candidate_cap.c");
    kf_make_plugins(&(kf_builds){&fault, 1}, KF_SANITISED);
    uint64_t first = kf_puzzles_to_catch(&fault, KF_STRUCTURED, 5, 100000);
    assert_int_equal(kf_puzzles_to_catch(&fault, KF_STRUCTURED, 5, 100000), first);
    assert_int_not_equal(kf_puzzles_to_catch(&fault, KF_STRUCTURED, 6, 100000), first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_fails_on_its_stored_puzzle),
        cmocka_unit_test(the_fuzzer_catches_each_fault),
        cmocka_unit_test(a_right_check_is_caught_by_nothing),
        cmocka_unit_test(a_seed_repeats_its_run),
    };
    return cmocka_run_group_tests(tests, build_faults, NULL);
}
