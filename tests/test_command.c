// The command line, solve, gen, and what one dropped file does.
#include "base/array.h"
#include "tests/answers.h"
#include "tests/precompiled.h"

TEST(every_command_has_help_and_refuses_a_mistyped_flag) {
    static const char *const commands[] = {"fuzz",  "exhaust", "bench", "compare", "worst",
                                           "check", "race",    "solve", "gen",     "profile"};
    for (int i = 0; i < KF_COUNT(commands); i++) {
        outcome result = keyfit(commands[i], "--help");
        assert_status(result, 0);
        assert_has(result.out, kf_intern("Example:\n  keyfit %s", commands[i]));
        result = keyfit(commands[i], "--nonsense");
        assert_status(result, 2);
        assert_has(result.err, "Expected one of: --");
    }
    assert_string_equal(keyfit("--version").out, "keyfit " KF_VERSION "\n");
    assert_status(keyfit("fuzzz"), 2);
}

TEST(a_mistyped_value_says_what_was_expected) {
    static const char *const mistakes[][4] = {
        {"gen", "--size", "21", "from 3 to 20"},
        {"gen", "--count", "-1", "whole number"},
        {"gen", "--seed", "1x", "whole number"},
        {"gen", "--family", "plant", "planted"},
        {"fuzz", "--seconds", "nan", "expects a number"},
        {"fuzz", "--jobs", "0", "from 1"},
        {"fuzz", "--only", "seive", "bitset_rows"},
        {"bench", "--only", "sieve,", "Known"},
        {"fuzz", "--replay", "no such file", "no such file"},
    };
    for (int i = 0; i < KF_COUNT(mistakes); i++) {
        outcome result = keyfit(mistakes[i][0], mistakes[i][1], mistakes[i][2]);
        assert_status(result, 2);
        assert_has(result.err, mistakes[i][3]);
    }
}

TEST(gen_is_the_same_on_every_machine) {
    const char *puzzles = keyfit("gen", "--count", "600", "--seed", "42").out;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, puzzles, -1);
    assert_string_equal(digest, "b29d95a79f053bec538e5e88ff1f64fb");
    assert_string_not_equal(keyfit("gen", "--count", "600", "--seed", "43").out, puzzles);
}

TEST(searched_stands_for_four_families) {
    const char *four = keyfit("gen", "--family", "planted,near_miss,sparse,one_hole").out;
    assert_has(four, "\"lock\":");
    assert_string_equal(keyfit("gen", "--family", "searched").out, four);
    assert_string_equal(keyfit("gen", "--family", "planted,searched,sparse").out, four);
    assert_string_not_equal(keyfit("gen").out, four);
    assert_true(g_str_has_prefix(four, keyfit("gen", "--family", "planted", "--count", "1").out));
}

TEST(solve_answers_and_explains) {
    assert_string_equal(
        keyfit("solve", "tests/cases.jsonl").out,
        "true\nfalse\ntrue\ntrue\ntrue\ntrue\ntrue\nfalse\nfalse\ntrue\nfalse\ntrue\nfalse\n");
    assert_has(keyfit_with_input(OPENS, "solve", "--explain").out,
               "opens with: a quarter turn clockwise, 1 down, 1 right");
    assert_lacks(keyfit_with_input(OPENS, "solve", "--explain").out, "contradicts");
    const char *denies = check_that("denies", "return false;");
    outcome result = keyfit_with_input(OPENS, "solve", "--explain", "--impl", denies);
    assert_status(result, 0);
    assert_has(result.out, kf_intern("%s is wrong here: its answer contradicts the drawing",
                                     kf_word_to_paste(denies)));
}

TEST(a_file_that_cannot_be_used_says_why) {
    static const char *const files[][3] = {
        {"broken.c", "bool kf_broken(", "broken.c:1:"},
        {"nameless.c", "int other(void) { return 0; }", "must define: bool kf_nameless("},
        {"mistyped.c", "#include \"keyfit.h\"\nint kf_mistyped(int a) { return a; }",
         "conflicting"},
        {"my-idea.c", "", "my-idea.c defines no check"},
        {"needy.c", "int gone(void); int kf_needy(void) { return gone(); }", "gone"},
    };
    const char *folder = fresh_impl_folder();
    for (int i = 0; i < KF_COUNT(files); i++) {
        write_file(folder, files[i][0], files[i][1]);
    }
    outcome result = keyfit("bench", BRIEFLY);
    assert_status(result, 2);
    for (int i = 0; i < KF_COUNT(files); i++) {
        assert_has(result.err, files[i][2]);
    }
    result = keyfit("fuzz", "broken");
    assert_status(result, 2);
    assert_has(result.err, files[0][2]);
}

TEST(a_file_may_live_anywhere_and_solve_reports_its_crash_or_hang) {
    const char *folder = kf_intern("%s/a $b #c, 'd' 열쇠", fresh_folder());
    const char *path = drop_idea(folder, "crashes", "if (key->size) abort();");
    outcome result = keyfit_with_input(OPENS, "solve", "--impl", path);
    assert_status(result, 1);
    assert_has(result.err, "crashes crashed on the puzzle at line 1");
    path = check_that("hangs", "for (;;) pause();");
    result = keyfit_with_input(OPENS, "solve", "--timeout", "0.1", "--impl", path);
    assert_status(result, 1);
    assert_has(result.err, "hangs hung");
    path = drop_idea(folder, "right", "");
    assert_status(keyfit("fuzz", "--only", path, "--replay", "tests/cases.jsonl"), 0);
}

TEST(a_failure_while_loading_is_blamed_on_its_file) {
    const char *crashes = loader_that("crashes", "abort();");
    const char *hangs = loader_that("hangs", "for (;;) pause();");
    const char *all = kf_intern("%s,%s,%s", right_check(), crashes, hangs);
    for (int i = 0; i < 2; i++) {
        fresh_saves();
        outcome result = i ? keyfit(EXHAUST(all), "--timeout", "0.1")
                           : keyfit("fuzz", "--only", all, "--runs", "300", "--timeout", "0.1",
                                    "--shrink-seconds", "0");
        assert_status(result, 1);
        check_verdict(result, "right", "agrees");
        assert_has(row_of(result.out, "crashes"), "CRASHES");
        assert_has(row_of(result.out, "hangs"), "HANGS");
    }
    fresh_saves();
    assert_has(keyfit("compare", right_check(), crashes, BRIEFLY).err, "crashes crashes");
    assert_has(keyfit_with_input(OPENS, "solve", "--timeout", "0.1", "--impl", hangs).err,
               "hung while it was being");
}

TEST(solve_keeps_prints_out_of_its_answers) {
    const char *talks = check_with("talks", "#include <stdio.h>", "puts(\"noise\");");
    outcome result = keyfit_with_input(OPENS, "solve", "--impl", talks);
    assert_string_equal(result.out, "true\n");
    assert_has(result.err, "noise");
}

TEST(a_closed_or_full_stream_is_named_as_the_cause) {
    static const char *const lines[][2] = {
        {"fuzz \"$1\" --runs 100 >&-", "standard output: it is closed"},
        {"solve tests/cases.jsonl >&-", "standard output: it is closed"},
        {"solve <&-", "standard input: it is closed"},
        {"fuzz \"$1\" --replay - <&-", "standard input: it is closed"},
        {"bench \"$1\" --family late_hole --size 4 --brief --processes 2 "
         "--report \"$KEYFIT_SAVE_DIR\" >/dev/full",
         "standard output: No space left on device"},
    };
    for (int i = 0; i < KF_COUNT(lines); i++) {
        outcome result = keyfit_in_script(kf_intern("\"$0\" %s", lines[i][0]), right_check());
        assert_status(result, 2);
        assert_has(result.err, lines[i][1]);
    }
    outcome result = shell("\"$KEYFIT\" fuzz skyline --runs 100 <&- 2>&-");
    assert_status(result, 0);
    check_verdict(result, "skyline", "agrees");
}

TEST(too_many_builds_are_refused_with_the_limit) {
    static const char *const lines[][2] = {
        {"fuzz skyline:-DX={1..257}", "at most 256"},
        {"compare skyline:-DX={1..257}", "at most 256"},
        {"bench skyline:-DX={1..256}", "at most 255"},
        {"fuzz --only \"$(echo impl/skyline.c:-DX={1..257} | tr ' ' ,)\"", "at most 256"},
    };
    for (int i = 0; i < KF_COUNT(lines); i++) {
        outcome result = shell(kf_intern("\"$KEYFIT\" %s", lines[i][0]));
        assert_status(result, 2);
        assert_has(result.err, lines[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_command_has_help_and_refuses_a_mistyped_flag),
        FRESH_TEST(a_mistyped_value_says_what_was_expected),
        FRESH_TEST(gen_is_the_same_on_every_machine),
        FRESH_TEST(searched_stands_for_four_families),
        FRESH_TEST(solve_answers_and_explains),
        FRESH_TEST(a_failure_while_loading_is_blamed_on_its_file),
        FRESH_TEST(solve_keeps_prints_out_of_its_answers),
        FRESH_TEST(a_file_that_cannot_be_used_says_why),
        FRESH_TEST(a_file_may_live_anywhere_and_solve_reports_its_crash_or_hang),
        FRESH_TEST(a_closed_or_full_stream_is_named_as_the_cause),
        FRESH_TEST(too_many_builds_are_refused_with_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
