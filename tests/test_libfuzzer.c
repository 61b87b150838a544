// The ordinary libFuzzer target: through `fuzz --libfuzzer`, and built by hand.
#include "tests/ideas.h"

#include "fuzz/mutator.h"

// Runs the line in $FOLDER. There `fuzz` stands for the command on one idea, which has the slip
// that $SLIP names. No test reads a stack trace, so none is symbolised.
static outcome with_slip(const char *slip, const char *line) {
    setenv("SLIP", slip, 1);
    return shell(kf_intern("cd \"$FOLDER\" && export ASAN_OPTIONS=symbolize=0 && "
                           "fuzz() { \"$KEYFIT\" fuzz idea \"$@\"; } && %s",
                           line));
}

static int drop_idea_with_slips(__attribute__((unused)) void **state) {
    drop_idea(fresh_impl_folder(), "idea",
              "int fesetround(int), pause(void); static void *volatile block;\n"
              "#define HAS(slip) !__builtin_strcmp(getenv(\"SLIP\"), slip)\n"
              "volatile uint8_t *cells = (uint8_t *)lock->cell;"
              "if (HAS(\"wrong\") && key->size > 4) return true;"
              "if (HAS(\"writes\")) *cells ^= 1, *cells ^= 1;"
              "if (HAS(\"overreads\")) (void)((volatile const char *)lock)[404];"
              "if (HAS(\"address\") && (uintptr_t)key % 64 == 52) return true;"
              "if (HAS(\"same\") && key == lock) return true;"
              "if (HAS(\"rounds\")) (void)(fesetround(0x400) && fesetround(0x400000));"
              "if (HAS(\"leaks\")) block = malloc(8);"
              "if (HAS(\"hangs\") && lock->size == 5) for (;;) pause();"
              "if (HAS(\"hoards\") && lock->size == 5) free(block = malloc(3UL << 30));");
    return 0;
}

static int enter_a_folder(__attribute__((unused)) void **state) {
    fresh_saves();
    return setenv("FOLDER", fresh_folder(), 1);
}

TEST(libfuzzers_own_flags_work) {
    outcome result = with_slip("none", "mkdir all few && fuzz --libfuzzer -seed=1 -runs=100 all");
    assert_status(result, 0);
    assert_has(result.err, "Done 100 runs");
    result = with_slip("none", "fuzz --libfuzzer -merge=1 few all && ls few/*");
    assert_status(result, 0);
    assert_has(result.err, "MERGE-OUTER: successful");
    result = with_slip(
        "wrong", "\"$KEYFIT\" fuzz --only idea --libfuzzer -seed=1 -fork=2 -max_total_time=100");
    assert_status(result, 77);
    assert_has(result.err, "idea says true; the rule says false");
    assert_status(with_slip("none", "fuzz --seconds 1 --libfuzzer"), 2);
}

TEST(a_crash_file_is_minimised_and_replayed) {
    static const uint8_t crash[10] = {5 - 3, 5 - 3, [8] = 2}; // no bump, and one hole
    write_bytes(getenv("FOLDER"), "crash-0", crash, sizeof crash);
    outcome result = with_slip(
        "wrong", "fuzz --libfuzzer -seed=1 -minimize_crash=1 -runs=100 crash-* && "
                 "fuzz --shrink-seconds 0 --replay \"$(ls -Sr minimized-from-* | sed -n 1p)\"");
    assert_status(result, 1);
    assert_has(result.out, "idea says true; the rule says false.");

    // The same bytes by another name are no puzzle, and text is text by any name.
    assert_status(with_slip("wrong", "cp crash-* bytes && fuzz --replay bytes"), 2);
    assert_status(with_slip("wrong", "cp bytes leak-0.json && fuzz --replay leak-0.json"), 2);
    result =
        with_slip("none", "\"$KEYFIT\" gen --size 3 --count 2 >oom-text && fuzz --replay oom-text");
    assert_has(result.out, "Replayed 2 puzzles.");
    assert_has(with_slip("none", ": >timeout-0 && fuzz --replay timeout-0").out,
               "Replayed 1 puzzle.");
}

TEST(it_has_the_traps_of_fuzz_and_its_crash_files_fail_again) {
    static const struct {
        const char *slip, *report;
    } cases[] = {
        {"writes", "writes to the lock"}, {"overreads", "outside the lock's grid"},
        {"address", "says true"},         {"same", "says true"},
        {"rounds", "calling convention"}, {"leaks", "detected memory leaks"},
    };
    for (int i = 0; i < KF_COUNT(cases); i++) {
        outcome result =
            with_slip(cases[i].slip, "rm -f ./*-*; fuzz --libfuzzer -seed=1 -runs=20000");
        assert_int_not_equal(result.status, 0);
        assert_has(result.err, cases[i].report);
        result = with_slip(cases[i].slip, "fuzz --libfuzzer ./*-*");
        assert_int_not_equal(result.status, 0);
        assert_has(result.err, cases[i].report);
    }
}

TEST(a_hang_or_lack_of_memory_fails_a_forked_run_unless_the_user_says_otherwise) {
    assert_status(with_slip("hangs", "KEYFIT_SETUP_SECONDS=0 fuzz --libfuzzer -fork=1"), 70);
    assert_status(with_slip("hoards", "fuzz --libfuzzer -fork=1"), 71);
    outcome result = with_slip("hoards", "fuzz --libfuzzer -fork=1 -ignore_ooms=1 -runs=1");
    assert_has(result.err, "iterations, wrapping up");
}

// A planted fault takes skyline's place, and -O0 saves most of the time.
TEST(the_clang_line_of_the_docs_builds_the_target) {
    outcome result =
        shell("line=$(sed -n '/^clang /,/[^\\\\]$/p' docs/fuzzing.md) && "
              "line=${line//impl\\/skyline/fuzz/faults/three_turns} && "
              "eval \"${line//skyline/three_turns} -O0 -g0 -o \\\"\\$FOLDER/target\\\"\" && "
              "cd \"$FOLDER\" && ASAN_OPTIONS=symbolize=0 ./target -seed=1 -runs=100000");
    assert_status(result, 77);
    assert_has(result.err, "the check says false; the rule says true");
}

TEST(the_same_seed_gives_the_same_mutation) {
    uint8_t bytes[KF_MAX_BYTES] = {9, 5, 1, 7, 7, 0x5a, 0xc3};
    size_t size = 20;
    int changes = 0;
    int crossings = 0;
    for (unsigned seed = 0; seed < 500; seed++) {
        uint8_t one[KF_MAX_BYTES] = {0};
        uint8_t other[KF_MAX_BYTES] = {0};
        size_t room = seed % 5 ? KF_MAX_BYTES : size;
        size_t length = kf_cross_bytes(bytes, size, bytes + 1, size - 1, one, room, seed);
        assert_int_equal(kf_cross_bytes(bytes, size, bytes + 1, size - 1, other, room, seed),
                         length);
        assert_memory_equal(one, other, sizeof one);
        crossings += length > 0;

        memcpy(one, bytes, size);
        memcpy(other, bytes, size);
        length = kf_mutate_bytes(one, size, room, seed, KF_FRESH_PERCENT);
        assert_int_equal(kf_mutate_bytes(other, size, room, seed, KF_FRESH_PERCENT), length);
        assert_memory_equal(one, other, sizeof one);
        assert_true(length > 0 && length <= room);
        kf_mutate_bytes(memcpy(other, bytes, size), size, room, seed + 1, KF_FRESH_PERCENT);
        changes += memcmp(one, other, length) != 0;
    }
    assert_true(changes > 450 && crossings > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(libfuzzers_own_flags_work, enter_a_folder),
        cmocka_unit_test_setup(a_crash_file_is_minimised_and_replayed, enter_a_folder),
        cmocka_unit_test_setup(it_has_the_traps_of_fuzz_and_its_crash_files_fail_again,
                               enter_a_folder),
        cmocka_unit_test_setup(
            a_hang_or_lack_of_memory_fails_a_forked_run_unless_the_user_says_otherwise,
            enter_a_folder),
        cmocka_unit_test_setup(the_clang_line_of_the_docs_builds_the_target, enter_a_folder),
        cmocka_unit_test_setup(the_same_seed_gives_the_same_mutation, enter_a_folder),
    };
    return cmocka_run_group_tests(tests, drop_idea_with_slips, NULL);
}
