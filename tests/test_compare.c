// compare, from outside. Every verdict asserted here is on times that lie far apart.
#include "results.h"

#define QUICK "--family", "planted", "--seconds", "2"

TEST(the_slower_side_is_called_slower_whichever_comes_first) {
    kf_text slow = drop_idea(kf_scratch_folder().text, "slow", DAWDLE);
    outcome result = keyfit("compare", "kf_opens", slow.text, "--json", "--fail-if-slower", QUICK);
    assert_status(result, 1);
    const json_t *line = at(lines_of(result), "0");
    assert_string_equal(string(line, "a"), "kf_opens");
    assert_string_equal(string(line, "b"), slow.text);
    assert_string_equal(string(line, "verdict"), "slower");
    assert_true(20 < number(line, "low") && number(line, "low") < number(line, "ratio") &&
                number(line, "ratio") < number(line, "high"));
    assert_true(number(line, "families.planted.b_ns") > 20 * number(line, "families.planted.a_ns"));
    assert_true(number(line, "worst.ratio") > 2);
    assert_has(string(line, "b_build.compiler"), "clang");
    assert_has(string(line, "b_build.flags"), "-O3");
    assert_true(*string(line, "cpu") && *string(line, "date"));
    assert_status(keyfit("compare", "kf_opens", slow.text, QUICK), 0);

    result = keyfit("compare", slow.text, "kf_opens", "--fail-if-slower", QUICK);
    assert_status(result, 0);
    assert_has(row_of(result.out, "overall").text, "faster");
    assert_has(row_of(result.out, "worst known").text, "faster");
    assert_has(result.out, "\nkf_opens is faster than slow: ");
}

TEST(several_builds_are_ranked_and_keep_their_order_in_json) {
    kf_text path =
        drop_idea(kf_scratch_folder().text, "sweep", "for (volatile int i = 0; i < WAIT; i++) {}");
    kf_text builds[] = {kf_format("%s:-DWAIT=3000", path.text),
                        kf_format("%s:-DWAIT=90000", path.text),
                        kf_format("%s:-DWAIT=0", path.text)};
    outcome result = keyfit("compare", builds[0].text, builds[1].text, builds[2].text, "--json",
                            "--size", "20,9", QUICK);
    assert_status(result, 0);
    const json_t *lines = lines_of(result);
    assert_int_equal(json_array_size(lines), 4);
    for (size_t i = 0; i < 4; i++) {
        const json_t *line = json_array_get(lines, i);
        assert_int_equal((int)number(line, "size"), i < 2 ? 20 : 9);
        assert_string_equal(string(line, "b"), builds[1 + i % 2].text);
        assert_string_equal(string(line, "verdict"), i % 2 ? "faster" : "slower");
        assert_int_equal((int)number(line, "b_build.rank"), i % 2 ? 1 : 3);
        assert_double_equal(number(line, "confidence"), 0.975, 1e-9);
    }

    result = keyfit("compare", builds[0].text, builds[1].text, builds[2].text, "--markdown", QUICK);
    assert_has(result.out, "The winner is sweep:-DWAIT=0.");
    assert_has(result.out, "| 3 | sweep:-DWAIT=90000 |");
    assert_has(result.out, "| sweep:-DWAIT=0 | clang ");
    assert_has(result.out, "CPU: ");

    result = keyfit("compare", builds[1].text, builds[2].text, "kf_opens", "--margin", "90", QUICK);
    const char *leaders = strstr(result.out, "\nTied for first");
    assert_non_null(leaders);
    assert_has(leaders, "sweep:-DWAIT=0");
    assert_has(leaders, "kf_opens");
    assert_lacks(leaders, "90000");
}

// Of these families, only `uniform` has many holes at the edges of its locks.
TEST(a_gain_on_the_mean_does_not_hide_a_family_that_loses) {
    kf_text folder = kf_scratch_folder();
    kf_text steady = drop_idea(folder.text, "steady", "for (volatile int i = 0; i < 6000; i++) {}");
    kf_text uneven = drop_idea(folder.text, "uneven",
                               "int holes = 0;"
                               "for (int i = 0; i < 20; i++) holes += !lock->cell[0][i] + "
                               "!lock->cell[19][i];"
                               "if (holes > 8) {" DAWDLE "}");
    outcome result = keyfit("compare", steady.text, uneven.text, "--family",
                            "uniform,sparse,one_hole,late_hole", "--seconds", "3");
    assert_status(result, 0);
    assert_has(result.out, "uneven is faster than steady: ");
    assert_has(result.out, "But it is slower on uniform (");
}

// It keeps every puzzle that it has seen, and is slow only on a new one.
TEST(remembering_answers_gains_nothing_and_is_pointed_out) {
    kf_text folder = kf_scratch_folder();
    kf_text slow = drop_idea(folder.text, "slow", DAWDLE);
    kf_text memo = drop_idea(folder.text, "memo",
                             "static uint64_t seen[1 << 16]; uint64_t hash = 1, word;"
                             "for (int i = 0; i < 800; i += 8) {"
                             "  __builtin_memcpy(&word, (const char *)(i < 400 ? key : lock)->cell "
                             "+ i % 400, 8);"
                             "  hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15; }"
                             "if (seen[hash >> 48] != hash) { seen[hash >> 48] = hash;" DAWDLE "}");
    outcome result = keyfit("compare", slow.text, memo.text, "--family", "planted,late_hole",
                            "--margin", "50", "--pool", "8", "--seconds", "2", "--json");
    const json_t *line = at(lines_of(result), "0");
    assert_true(number(line, "families.planted.ratio") > 0.2); // a repeat takes a hundredth
    assert_true(number(line, "families.late_hole.ratio") > 0.2);
    assert_true(number(line, "b_build.repeat_gain") > 5);
    assert_null(at(line, "a_build.repeat_gain"));
    assert_string_equal(string(line, "worst.verdict"), "unsure");

    result =
        keyfit("compare", slow.text, memo.text, "--puzzles", "tests/cases.jsonl", "--seconds", "1");
    assert_has(result.out, "Warning: memo is ");
    assert_has(result.out, "Where puzzles repeat (puzzles)");
}

// This one goes wrong in a long process if it has met many puzzles twice, as it must at 3×3.
TEST(no_puzzle_comes_twice_to_a_loaded_build) {
    kf_text picky = drop_idea(kf_scratch_folder().text, "picky",
                              "static uint64_t seen[1 << 20]; static int calls, repeats;"
                              "uint64_t hash = 1, word;"
                              "for (int i = 0; i < 800; i += 8) {"
                              "  __builtin_memcpy(&word, (const char *)(i < 400 ? key : lock)->cell"
                              "+ i % 400, 8);"
                              "  hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15; }"
                              "repeats += seen[hash >> 44] == hash; seen[hash >> 44] = hash;"
                              "if (++calls > 6000 && repeats > calls / 4) return false;");
    assert_status(keyfit("bench", picky.text, "--brief", "--processes", "8"), 0);
    assert_status(keyfit("bench", picky.text, "--brief", "--size", "3", "--processes", "2"), 1);
}

// Most turns hold none of this work, and no puzzle is to blame for it.
TEST(work_done_on_every_so_many_calls_is_no_interruption) {
    kf_text path = drop_idea(kf_scratch_folder().text, "tidies",
                             "static int calls; if (++calls % 1021 == 0) {"
                             "for (int again = 0; again < 5; again++) {" DAWDLE "} }");
    outcome result = keyfit("compare", "kf_opens", path.text, "--json", "--seconds", "2");
    assert_true(number(lines_of(result), "0.families.late_hole.ratio") > 2);
}

TEST(a_wrong_side_leaves_no_verdict) {
    fresh_saves();
    kf_text wrong =
        drop_idea(kf_scratch_folder().text, "wrong", "if (lock->size == 4) return false;");
    outcome result = keyfit("compare", "sieve", wrong.text, QUICK);
    assert_status(result, 1);
    assert_string_equal(result.out, "");
    assert_has(result.err, "wrong says false; the rule says true");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_slower_side_is_called_slower_whichever_comes_first),
        cmocka_unit_test(several_builds_are_ranked_and_keep_their_order_in_json),
        cmocka_unit_test(a_gain_on_the_mean_does_not_hide_a_family_that_loses),
        cmocka_unit_test(remembering_answers_gains_nothing_and_is_pointed_out),
        cmocka_unit_test(no_puzzle_comes_twice_to_a_loaded_build),
        cmocka_unit_test(work_done_on_every_so_many_calls_is_no_interruption),
        cmocka_unit_test(a_wrong_side_leaves_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
