// Every planted fault is one, and the fuzzer catches it.
#include "tests/faults.h"

#include "cli/tools/scorecard.h"
#include "fuzz/campaign.h"
#include "runner/saved.h"
#include "runner/trial.h"

#include <math.h>
#include <stdlib.h>

static const kf_judge_options judge = {.timeout = 0.2}; // one fault hangs

static kf_builds faults, blind;
static kf_build right; // skyline, under the name of each fault

static void share_plugins(const kf_builds *builds, const kf_build *whole) {
    for (int i = 0; i < builds->count; i++) {
        builds->items[i].plugins[KF_TIMED][0] = whole->plugins[KF_TIMED][0];
        builds->items[i].plugins[KF_SANITISED][0] = whole->plugins[KF_SANITISED][0];
    }
}

static int build_faults(__attribute__((unused)) void **state) {
    setenv("KEYFIT_SETUP_SECONDS", "0", 1);
    faults = faults_in("fuzz/faults");
    blind = faults_in("fuzz/faults/blind");
    g_autoptr(GString) aliases = g_string_new(
        "#include \"keyfit.h\"\nbool kf_skyline(const kf_grid *, const kf_grid *);\n"
        "bool kf_right(const kf_grid *k, const kf_grid *l) { return kf_skyline(k, l); }\n");
    for (int i = 0; i < faults.count; i++) {
        g_string_append_printf(aliases,
                               "__typeof__(kf_right) kf_%s __attribute__((alias(\"kf_right\")));\n",
                               faults.items[i].name);
    }
    kf_build whole = all_faults(KF_WANT_SANITISED);
    share_plugins(&faults, &whole);
    share_plugins(&blind, &whole);
    right = built_from("right.c", aliases->str, KF_WANT_SANITISED);
    return 0;
}

TEST(no_fault_is_missing) {
    assert_int_equal(faults.count, 52);
    assert_int_equal(blind.count, 6);
}

static bool fails_on_last_call(kf_build *fault, kf_flavour flavour, const kf_script *script) {
    kf_trial trial = kf_trial_open((kf_plugin){.build = fault, .flavour = flavour}, &judge);
    bool fails = kf_try_afresh(&trial, script->calls, script->count)->kind != KF_NO_FAILURE &&
                 trial.job->index == script->count - 1;
    kf_trial_close(&trial);
    return fails;
}

static void assert_fails_on_stored_puzzle(kf_build *fault, const char *folder) {
    kf_script script;
    char *error = NULL;
    assert_true(kf_load_script(kf_intern("%s/%s.json", folder, fault->name), KF_MOST_LOADED,
                               &script, &error));
    bool fails = fails_on_last_call(fault, KF_TIMED, &script) ||
                 fails_on_last_call(fault, KF_SANITISED, &script);
    free(script.calls);
    if (!fails || !fault->description[0]) {
        fail_msg("%s lacks a description, or does not fail on its last puzzle", fault->name);
    }
}

TEST(each_fault_fails_on_its_stored_puzzle) {
    for (int i = 0; i < faults.count; i++) {
        assert_fails_on_stored_puzzle(&faults.items[i], "fuzz/faults");
    }
    for (int i = 0; i < blind.count; i++) {
        assert_fails_on_stored_puzzle(&blind.items[i], "fuzz/faults/blind");
    }
}

static bool is_the_builds_doing(const kf_worker *failed) {
    kf_failure_kind kind = failed->pulse->seen.failure.kind;
    return failed->pulse->seen.ready && kind != KF_BREAKS_LAW &&
           (kind != KF_CRASHES || kf_is_in_call(failed->pulse->seen.beats));
}

static void assert_caught(kf_build *fault, kf_fuzz_mode mode, uint64_t seed, uint64_t budget) {
    static kf_fuzz_plan plan = {.jobs = 1};
    if (!plan.worst_count) {
        kf_plan_worst_puzzles(&plan, false);
    }
    plan.mode = mode;
    plan.seed = seed;
    plan.most_puzzles = budget;
    kf_campaign campaign = {.build = fault, .plan = &plan, .judge = judge, .seconds = INFINITY};
    const kf_worker *failed = kf_campaign_run(&campaign);
    bool is_caught = failed && is_the_builds_doing(failed);
    kf_campaign_end(&campaign);
    if (!is_caught) {
        fail_msg("%s was not caught", fault->name);
    }
}

TEST(the_fuzzer_catches_each_fault) {
    for (int i = 0; i < faults.count; i++) {
        assert_caught(&faults.items[i], KF_STRUCTURED, 1, 300000);
    }
}

// With no feedback to lead the fuzzer, these usually take from 20,000 puzzles to a few million.
// These seeds catch them early.
static uint64_t quick_seed_for(const kf_build *fault) {
    static const struct {
        const char *name;
        uint64_t seed;
    } lucky[] = {{"ambiguous_set_key", 15},       {"collision_taken_for_fit", 6},
                 {"fallback_skips_a_turn", 1779}, {"full_list_gives_up", 7},
                 {"move_to_front_drops_row", 13}, {"near_fits_overrun", 6}};
    for (int i = 0; i < KF_COUNT(lucky); i++) {
        if (strcmp(lucky[i].name, fault->name) == 0) {
            return lucky[i].seed;
        }
    }
    return 1;
}

// The sanitised flavour of each is a right check, so it neither fails nor leads libFuzzer on.
TEST(each_fault_is_caught_in_the_timed_flavour_alone) {
    for (int i = 0; i < faults.count; i++) {
        kf_build fault = faults.items[i];
        fault.plugins[KF_SANITISED][0] = right.plugins[KF_SANITISED][0];
        assert_caught(&fault, KF_ALL_STAGES, quick_seed_for(&fault), 5000000);
    }
}

TEST(a_right_check_is_caught_by_nothing) {
    static const kf_fuzz_mode modes[] = {KF_STRUCTURED, KF_UNIFORM, KF_RAW_BYTES};
    for (int i = 0; i < KF_COUNT(modes); i++) {
        assert_int_equal(kf_puzzles_to_catch(&right, modes[i], 1, 1000), 0);
    }
}

TEST(a_seed_repeats_its_run) {
    const kf_build *fault = faults.items;
    while (strcmp(fault->name, "candidate_cap") != 0) {
        fault++;
    }
    uint64_t first = kf_puzzles_to_catch(fault, KF_STRUCTURED, 5, 100000);
    assert_int_equal(kf_puzzles_to_catch(fault, KF_STRUCTURED, 5, 100000), first);
    assert_int_not_equal(kf_puzzles_to_catch(fault, KF_STRUCTURED, 6, 100000), first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_fault_is_missing),
        cmocka_unit_test(each_fault_fails_on_its_stored_puzzle),
        cmocka_unit_test(the_fuzzer_catches_each_fault),
        cmocka_unit_test(each_fault_is_caught_in_the_timed_flavour_alone),
        cmocka_unit_test(a_right_check_is_caught_by_nothing),
        cmocka_unit_test(a_seed_repeats_its_run),
    };
    return cmocka_run_group_tests(tests, build_faults, NULL);
}
