// Every planted fault is one, and the fuzzer catches it.
#include "base/array.h"
#include "runner/saved.h"
#include "tests/support.h"

#include "cli/tools/scorecard.h"
#include "plugin/catalog.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "runner/trial.h"

#include <stdlib.h>

static kf_builds faults;

static int build_faults(__attribute__((unused)) void **state) {
    faults = kf_builds_in("fuzz/faults");
    kf_make_plugins(&faults, KF_WANT_SANITISED);
    return faults.count < 30;
}

TEST(each_fault_fails_on_its_stored_puzzle) {
    for (kf_build *fault = faults.items; fault < faults.items + faults.count; fault++) {
        kf_script script;
        char *error = NULL;
        assert_true(kf_load_script(kf_intern("fuzz/faults/%s.json", fault->name), KF_MOST_LOADED,
                                   &script, &error));
        kf_trial trial =
            kf_trial_open((kf_plugin){fault, KF_SANITISED, 0}, &(kf_judge){.timeout = 1});
        bool fails = kf_try_afresh(&trial, script.calls, script.count)->kind != KF_NO_FAILURE &&
                     trial.job->index == script.count - 1;
        kf_trial_close(&trial);
        free(script.calls);
        if (!fails || !fault->description[0]) {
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

// The sanitised flavour of each is a right check, so it neither fails nor leads libFuzzer on.
TEST(each_fault_is_caught_in_the_timed_flavour_alone) {
    const char *folder = kf_scratch_folder();
    GString *right = g_string_new(NULL);
    g_string_append_printf(
        right, "#include \"keyfit.h\"\nbool kf_skyline(const kf_grid *, const kf_grid *);\n"
               "#define A(n) bool kf_##n(const kf_grid *k, const kf_grid *l) "
               "{ return kf_skyline(k, l); }\nA(right)");
    for (int i = 0; i < faults.count; i++) {
        g_string_append_printf(right, " A(%s)", faults.items[i].name);
    }
    kf_build stand_in = kf_build_named(write_file(folder, "right.c", right->str));
    kf_make_plugins(&(kf_builds){&stand_in, 1}, KF_WANT_SANITISED);
    for (int i = 0; i < faults.count; i++) {
        kf_build fault = faults.items[i];
        fault.plugins[KF_SANITISED][0] = stand_in.plugins[KF_SANITISED][0];
        if (!kf_puzzles_to_catch(&fault, KF_ALL_STAGES, 1, 5000000)) {
            fail_msg("%s was not caught", fault.name);
        }
    }
}

TEST(each_blind_fault_fails_on_its_stored_puzzle) {
    int count = 0;
    kf_text *paths = kf_list_files("fuzz/faults/blind", ".c", &count);
    assert_true(count >= 6);
    for (int i = 0; i < count; i++) {
        const char *source = paths[i].text;
        const char *puzzle = kf_intern("%.*sjson", (int)strlen(source) - 1, source);
        fresh_saves();
        assert_status(keyfit("fuzz", source, "--replay", puzzle, "--shrink-seconds", "0"), 1);
    }
    free(paths);
}

TEST(a_right_check_is_caught_by_nothing) {
    kf_build right = kf_build_named("skyline");
    kf_make_plugins(&(kf_builds){&right, 1}, KF_WANT_SANITISED);
    static const kf_fuzz_mode modes[] = {KF_STRUCTURED, KF_UNIFORM, KF_RAW_BYTES};
    for (int i = 0; i < KF_COUNT(modes); i++) {
        assert_int_equal(kf_puzzles_to_catch(&right, modes[i], 1, 3000), 0);
    }
}

TEST(a_seed_repeats_its_run) {
    kf_build fault = kf_build_named("fuzz/faults/candidate_cap.c");
    kf_make_plugins(&(kf_builds){&fault, 1}, KF_WANT_SANITISED);
    uint64_t first = kf_puzzles_to_catch(&fault, KF_STRUCTURED, 5, 100000);
    assert_int_equal(kf_puzzles_to_catch(&fault, KF_STRUCTURED, 5, 100000), first);
    assert_int_not_equal(kf_puzzles_to_catch(&fault, KF_STRUCTURED, 6, 100000), first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_fails_on_its_stored_puzzle),
        cmocka_unit_test(the_fuzzer_catches_each_fault),
        cmocka_unit_test(each_fault_is_caught_in_the_timed_flavour_alone),
        cmocka_unit_test(each_blind_fault_fails_on_its_stored_puzzle),
        cmocka_unit_test(a_right_check_is_caught_by_nothing),
        cmocka_unit_test(a_seed_repeats_its_run),
    };
    return cmocka_run_group_tests(tests, build_faults, NULL);
}
