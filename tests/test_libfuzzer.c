// The ordinary libFuzzer target: through `fuzz --libfuzzer`, and built by hand.
#include "tests/ideas.h"

#include "fuzz/mutator.h"

// Runs the line in $FOLDER, with `fuzz` standing for the command.
static outcome in_folder(const char *line) {
    return shell(kf_intern("cd \"$FOLDER\" && fuzz() { \"$KEYFIT\" fuzz \"$@\"; } && %s", line));
}

static void start_in_a_folder(void) {
    setenv("FOLDER", kf_scratch_folder(), 1);
    drop_idea(fresh_impl_folder(), "idea", "if (key->size > 4) return true;");
}

TEST(libfuzzers_own_flags_work) {
    start_in_a_folder();
    drop_idea(getenv("KEYFIT_IMPL_DIR"), "right", "if (key->cell[1][1]) puts(\"\");");
    outcome result = in_folder("mkdir all few && fuzz right --libfuzzer -seed=1 -runs=500 all");
    assert_status(result, 0);
    assert_has(result.err, "Done 500 runs");
    result = in_folder("fuzz right --libfuzzer -merge=1 few all && ls few/*");
    assert_status(result, 0);
    assert_has(result.err, "MERGE-OUTER: successful");
    result = in_folder("fuzz --only idea --libfuzzer -seed=1 -fork=2 -max_total_time=100 few");
    assert_status(result, 77);
    assert_has(result.err, "idea says true; the rule says false");
    assert_status(in_folder("fuzz right --seconds 1 --libfuzzer"), 2);
}

TEST(a_crash_file_is_run_minimised_and_replayed) {
    start_in_a_folder();
    assert_status(in_folder("fuzz --libfuzzer -seed=1 -runs=10000"), 77);
    assert_status(in_folder("fuzz --libfuzzer crash-*"), 77);
    outcome result = in_folder("fuzz --libfuzzer -seed=1 -minimize_crash=1 -runs=2000 crash-* && "
                               "fuzz --replay \"$(ls -Sr minimized-from-* | sed -n 1p)\"");
    assert_status(result, 1);
    assert_has(result.out, "idea says true; the rule says false.");
    assert_has(result.out, "key  = [[0,0,0,0,0],");

    // The same bytes by another name are no puzzle, and text is text by any name.
    assert_status(in_folder("cp crash-* bytes && fuzz --replay bytes"), 2);
    assert_status(in_folder("cp bytes leak-0.json && fuzz --replay leak-0.json"), 2);
    result = in_folder("\"$KEYFIT\" gen --size 3 --count 2 >oom-text && fuzz --replay oom-text");
    assert_has(result.out, "Replayed 2 puzzles.");
    assert_has(in_folder(": >timeout-0 && fuzz --replay timeout-0").out, "Replayed 1 puzzle.");
}

TEST(it_has_the_traps_of_fuzz) {
    static const char *const ideas[][2] = {
        {"volatile uint8_t *at = (uint8_t *)lock->cell; *at ^= 1, *at ^= 1;", "writes to the lock"},
        {"(void)((volatile const char *)lock)[404];", "outside the lock's grid"},
        {"if ((uintptr_t)key % 64 == 52) return true;", "says true"},
        {"if (key == lock) return true;", "says true"},
        {"int fesetround(int); fesetround(0x400) && fesetround(0x400000);", "calling convention"},
        {"static void *volatile p; p = malloc(8); (void)p;", "detected memory leaks"},
    };
    start_in_a_folder();
    for (int i = 0; i < KF_COUNT(ideas); i++) {
        drop_idea(getenv("KEYFIT_IMPL_DIR"), "idea", ideas[i][0]);
        outcome result = in_folder("rm -f ./*-*; fuzz idea --libfuzzer -seed=1 -runs=20000");
        assert_int_not_equal(result.status, 0);
        assert_has(result.err, ideas[i][1]);
        assert_has(in_folder("fuzz idea --libfuzzer ./*-*").err, ideas[i][1]);
    }
}

TEST(a_hang_or_lack_of_memory_fails_a_forked_run_unless_the_user_says_otherwise) {
    start_in_a_folder();
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "hangs", "for (volatile int i = lock->size; i == 5;) {}");
    drop_idea(folder, "hoards",
              "if (lock->size == 5) { void *volatile p = malloc(3UL << 30); free(p); }");
    assert_status(in_folder("KEYFIT_SETUP_SECONDS=0 fuzz hangs --libfuzzer -fork=1"), 70);
    assert_status(in_folder("fuzz hoards --libfuzzer -fork=1"), 71);
    outcome result = in_folder("fuzz hoards --libfuzzer -fork=1 -ignore_ooms=1 -runs=300");
    assert_has(result.err, "iterations, wrapping up");
}

TEST(the_clang_line_of_the_docs_builds_the_target) {
    setenv("FOLDER", kf_scratch_folder(), 1);
    outcome result = shell("line=$(sed -n '/^clang /,/[^\\\\]$/p' docs/fuzzing.md) && "
                           "line=${line//impl\\/skyline/fuzz/faults/three_turns} && "
                           "eval \"${line//skyline/three_turns} -o \\\"\\$FOLDER/target\\\"\" && "
                           "cd \"$FOLDER\" && ./target -seed=1 -runs=100000");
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
        FRESH_TEST(libfuzzers_own_flags_work),
        FRESH_TEST(a_crash_file_is_run_minimised_and_replayed),
        FRESH_TEST(it_has_the_traps_of_fuzz),
        FRESH_TEST(a_hang_or_lack_of_memory_fails_a_forked_run_unless_the_user_says_otherwise),
        FRESH_TEST(the_clang_line_of_the_docs_builds_the_target),
        FRESH_TEST(the_same_seed_gives_the_same_mutation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
