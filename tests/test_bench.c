// bench, compare and worst, from outside. No test depends on how long anything takes.
#include "ideas.h"

#include "compare.h"
#include "json.h"
#include "page.h"
#include "places.h"

#define QUICK "--pool", "32", "--processes", "2"

TEST(the_tables_have_every_family_and_the_floor) {
    outcome result = keyfit("bench", "--only", "naive_padding,skyline", "--size", "8", QUICK);
    assert_status(result, 0);
    static const char *const parts[] = {"CPU: ",
                                        "Compiler: clang",
                                        "uniform",
                                        "planted",
                                        "near_miss",
                                        "sparse",
                                        "one_hole",
                                        "late_hole",
                                        "geomean",
                                        "worst",
                                        "±",
                                        "Speed-up over naive_padding",
                                        "by hyperfine",
                                        "Only the bumps nearest"};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        assert_has(result.out, parts[i]);
    }
    assert_has(row_of(result.out, "read_floor").text, "s ±");
}

TEST(a_wrong_implementation_is_named_and_gets_no_time) {
    kf_text folder = fresh_impl_folder();
    drop_idea(folder.text, "crashes", "if (lock->cell[19][19]) abort();");
    drop_idea(folder.text, "right", "puts(\"noise\");");
    drop_idea(folder.text, "tires", "static int calls; if (++calls > 4300) return true;");
    drop_idea(folder.text, "wrong_when_small", "if (lock->size == 4) return false;");
    drop_idea(folder.text, "writes", "((kf_grid *)lock)->cell[0][0] = 1;");
    outcome result = keyfit("bench", "--brief", "--json", QUICK);
    assert_status(result, 1);
    assert_has(result.err, "wrong_when_small says false; the rule says true");
    assert_has(result.err, "writes writes to the lock");
    json_t *run = json_loads(result.out, 0, NULL);
    assert_int_equal((int)kf_number_at(run, "version"), 1);
    json_t *rows = json_object_get(run, "implementations");
    assert_int_equal(json_array_size(rows), 7);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool is_right = strstr("right kf_opens read_floor", kf_string_at(row, "name"));
        assert_int_equal(strcmp(kf_string_at(row, "verdict"), "wrong") != 0, is_right);
        assert_int_equal(kf_number_at(json_object_get(row, "geomean"), "ns") > 0, is_right);
    }
    json_decref(run);

    result = keyfit("compare", "right", "wrong_when_small", "--pool", "32");
    assert_status(result, 1);
    assert_string_equal(result.out, "");
    assert_status(keyfit("worst", "crashes", "--seconds", "0.1"), 1);
    unsetenv("KEYFIT_IMPL_DIR");
}

TEST(the_users_own_puzzles_are_timed) {
    outcome result =
        keyfit("bench", "--only", "sieve", "--puzzles", "tests/cases.jsonl", "--processes", "2");
    assert_status(result, 0);
    assert_has(result.out, "Your puzzles: 10.");
    assert_lacks(result.out, "near_miss");
    assert_status(keyfit("bench", "--puzzles", "tests/cases.jsonl", "--family", "sparse"), 2);
}

TEST(a_verdict_needs_the_whole_interval) {
    assert_string_equal(kf_verdict_on((kf_estimate){1.00, 0.96, 1.04}, 0.05), "tie");
    assert_string_equal(kf_verdict_on((kf_estimate){1.02, 1.01, 1.03}, 0.05), "tie");
    assert_string_equal(kf_verdict_on((kf_estimate){1.00, 0.94, 1.04}, 0.05), "unsure");
    assert_string_equal(kf_verdict_on((kf_estimate){1.08, 1.04, 1.12}, 0.05), "unsure");
    assert_string_equal(kf_verdict_on((kf_estimate){1.08, 1.06, 1.10}, 0.05), "slower");
    assert_string_equal(kf_verdict_on((kf_estimate){0.90, 0.86, 0.94}, 0.05), "faster");
}

TEST(compare_prints_one_object_whose_verdict_follows_from_it) {
    outcome result =
        keyfit("compare", "sieve", "skyline", "--json", "--seconds", "1", "--margin", "10%");
    assert_status(result, 0);
    json_t *object = json_loads(result.out, 0, NULL);
    kf_estimate ratio = {kf_number_at(object, "ratio"), kf_number_at(object, "low"),
                         kf_number_at(object, "high")};
    assert_string_equal(kf_string_at(object, "a"), "sieve");
    assert_string_equal(kf_string_at(object, "b"), "skyline");
    assert_true(0 < ratio.low && ratio.low <= ratio.value && ratio.value <= ratio.high);
    assert_string_equal(kf_string_at(object, "verdict"), kf_verdict_on(ratio, 0.1));
    assert_int_equal(json_object_size(json_object_get(object, "families")), 6);
    json_decref(object);

    result = keyfit("compare", "sieve", "sieve", "--family", "sparse", "--seconds", "0.1",
                    "--margin", "0");
    assert_status(result, 0);
    assert_has(result.out, "95% interval");
}

TEST(worst_draws_and_saves_a_legal_puzzle) {
    fresh_saves();
    outcome result = keyfit("worst", "skyline", "--seconds", "0.2");
    assert_status(result, 0);
    assert_has(result.out, "lock = [[");
    int count = 0;
    kf_text *saved = kf_list_files(kf_save_path("bench/worst").text, ".json", &count);
    assert_int_equal(count, 1);
    assert_status(keyfit("solve", saved->text), 0);
    free(saved);
}

TEST(the_results_page_is_what_its_data_give) {
    kf_text copy = kf_scratch_folder();
    assert_status(run_program(NULL, (const char *const[]){"cp", "-r", "results", "README.md",
                                                          copy.text, NULL}),
                  0);
    kf_text page = write_file(copy.text, "results/README.md", "stale");
    kf_write_page(kf_format("%s/results", copy.text).text, copy.text);
    assert_status(
        run_program(NULL, (const char *const[]){"diff", "results/README.md", page.text, NULL}), 0);
    page = kf_format("%s/README.md", copy.text);
    assert_status(run_program(NULL, (const char *const[]){"diff", "README.md", page.text, NULL}),
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_have_every_family_and_the_floor),
        cmocka_unit_test(a_wrong_implementation_is_named_and_gets_no_time),
        cmocka_unit_test(the_users_own_puzzles_are_timed),
        cmocka_unit_test(a_verdict_needs_the_whole_interval),
        cmocka_unit_test(compare_prints_one_object_whose_verdict_follows_from_it),
        cmocka_unit_test(worst_draws_and_saves_a_legal_puzzle),
        cmocka_unit_test(the_results_page_is_what_its_data_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
