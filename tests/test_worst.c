// Worst puzzles: the worst command, bench's column, and the records in results/worst/.
#include "tests/results.h"

#include "runner/saved.h"

// No search would find this puzzle, on which `trap` is slow; nor its mirror image, for `mirrored`.
#define PUZZLE                                                                                     \
    "{\"key\":[\"10110\",\"01101\",\"11100\",\"00101\",\"11011\"],"                                \
    "\"lock\":[\"11111\",\"11111\",\"11011\",\"11111\",\"11111\"]}\n"

// The same, as keyfit saves it.
#define SAVED_PUZZLE                                                                               \
    "{\"key\":[[1,0,1,1,0],[0,1,1,0,1],[1,1,1,0,0],[0,0,1,0,1],[1,1,0,1,1]],"                      \
    "\"lock\":[[1,1,1,1,1],[1,1,1,1,1],[1,1,0,1,1],[1,1,1,1,1],[1,1,1,1,1]],\"opens\":false}\n"

static int files_in(const char *folder) {
    g_auto(GStrv) paths = kf_files_in(folder, ".json");
    return (int)g_strv_length(paths);
}

TEST(the_column_is_never_below_a_stored_puzzle_in_any_symmetry) {
    const char *saved = kf_save_path("bench/worst");
    write_file(saved, "other-00000000.json", PUZZLE);
    write_file(saved, "cut-00000000.json", "{\"key\":[\"101");
    outcome result = keyfit("bench", spender("trap"), spender("mirrored"), "--size", "5", "--json",
                            "--processes", "2");
    assert_status(result, 0);
    assert_has(result.err, "cut-00000000.json");
    assert_string_equal(file_in(saved, "cut-00000000.json"), "{\"key\":[\"101");
    for (int i = 0; i < 2; i++) {
        const json_t *row = row_named(at(lines_of(result), "0"), i ? "mirrored" : "trap");
        assert_true(number(row, "worst.ns") > 20 * number(row, "geomean.ns"));
    }
    assert_int_equal(files_in(saved), 2);
}

TEST(worst_draws_a_legal_puzzle_and_only_adds_to_those_saved) {
    const char *saved = kf_save_path("bench/worst");
    write_file(saved, "slope-00000000.json", PUZZLE);
    outcome result = keyfit("worst", spender("slope"), "--seconds", "0.2");
    assert_status(result, 0);
    assert_has(result.out, "lock = [[");
    assert_has(result.out, "The search was still climbing");
    assert_string_equal(file_in(saved, "slope-00000000.json"), PUZZLE);
    g_auto(GStrv) paths = kf_files_in(saved, ".json");
    assert_int_equal(g_strv_length(paths), 2);
    assert_status(keyfit("solve", paths[1]), 0);

    // The puzzle that it saved is the one whose time it gave.
    assert_has(result.out, " µs, timed again");
    double ns = 1000 * strtod(strstr(result.out, " takes ") + strlen(" takes "), NULL);
    result =
        keyfit("compare", spender("ns4000"), spender("slope"), "--puzzles", paths[1], "--json");
    assert_within(number(lines_of(result), "0.b_ns"), ns, 0.01);
}

TEST(a_puzzle_that_is_saved_under_another_hash_is_found_and_not_saved_again) {
    const char *saved = kf_save_path("bench/worst");
    const char *path = write_file(saved, "trap-0123abcd.json", SAVED_PUZZLE);
    kf_known_puzzles known = kf_known_worst(NULL, true);
    assert_int_equal(known.count, kf_known_worst(NULL, false).count + 1);
    kf_call call = kf_call_of(&known.puzzles[known.count - 1]);
    kf_script script = {.calls = &call, .count = 1};
    assert_string_equal(kf_save_script(KF_WORST_FOLDER, "trap", &script), path);
    assert_int_equal(files_in(saved), 1);
}

TEST(the_search_starts_from_a_file_and_an_unwritable_folder_costs_only_the_saving) {
    write_file(fresh_saves(), "bench", "a file where the folder should be");
    const char *from = write_file(fresh_folder(), "from.json", PUZZLE);
    outcome result = keyfit("worst", spender("trap"), "--from", from, "--seconds", "0.1");
    assert_status(result, 0);
    assert_has(result.out, "takes 200 µs");
    assert_has(result.out, "The search had stopped climbing");
    assert_has(result.out, "lock = [[");
    assert_lacks(result.out, "Saved");
    assert_has(result.err, "not saved");
}

TEST(a_build_that_fails_has_no_worst_puzzle) {
    outcome result = keyfit("worst", spender("crashes"), "--seconds", "0.1");
    assert_status(result, 1);
    assert_string_equal(result.out, "");
}

TEST(a_record_gives_way_only_to_a_slower_puzzle) {
    drop_idea(fresh_impl_folder(), "trap",
              "extern void spend(int64_t) __attribute__((weak)); unsigned bits = 0;"
              "for (int i = 0; i < 25; i++) bits = 2 * bits + key->cell[i / 5][i % 5];"
              "spend(key->size == 5 && bits == 0b1011001101111000010111011 ? 200000 : 5000);");
    const char *records = fresh_folder();
    const char *program = kf_prefix_path("tools/keyfit-dev");
    const char *const renew[] = {program, "worst", records, "--seconds", "0.1", NULL};
    write_file(records, "trap-00000000.json", PUZZLE);
    assert_status(run_program(NULL, renew), 0);
    assert_int_equal(files_in(records), 1);
    assert_string_equal(file_in(records, "trap-00000000.json"), PUZZLE);

    write_file(kf_save_path("bench/worst"), "trap-00000000.json", PUZZLE);
    const char *weak = write_file(records, "trap-00000000.json", keyfit("gen", "--count", "1").out);
    assert_status(run_program(NULL, renew), 0);
    assert_int_equal(files_in(records), 1);
    assert_false(g_file_test(weak, G_FILE_TEST_EXISTS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SIMULATED_TEST(the_column_is_never_below_a_stored_puzzle_in_any_symmetry),
        SIMULATED_TEST(worst_draws_a_legal_puzzle_and_only_adds_to_those_saved),
        FRESH_TEST(a_puzzle_that_is_saved_under_another_hash_is_found_and_not_saved_again),
        SIMULATED_TEST(
            the_search_starts_from_a_file_and_an_unwritable_folder_costs_only_the_saving),
        FRESH_TEST(a_build_that_fails_has_no_worst_puzzle),
        SIMULATED_TEST(a_record_gives_way_only_to_a_slower_puzzle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
