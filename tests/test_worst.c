// Worst puzzles: the worst command, bench's column, and the records in results/worst/.
#include "tests/results.h"

// No search would find this puzzle, on which `trap` is slow; nor its mirror image, for `mirrored`.
#define PUZZLE                                                                                     \
    "{\"key\":[\"10110\",\"01101\",\"11100\",\"00101\",\"11011\"],"                                \
    "\"lock\":[\"11111\",\"11111\",\"11011\",\"11111\",\"11111\"]}\n"

static const char *drop_trap(const char *name, const char *column) {
    return drop_spender(
        name,
        kf_intern("unsigned bits = 0;"
                  "for (int i = 0; i < 25; i++) bits = 2 * bits + key->cell[i / 5][%s];"
                  "spend(key->size == 5 && bits == 0b1011001101111000010111011 ? 200000 : 5000);",
                  column));
}

static int files_in(const char *folder) {
    int count = 0;
    free(kf_list_files(folder, ".json", &count));
    return count;
}

TEST(the_column_is_never_below_a_stored_puzzle_in_any_symmetry) {
    const char *saved = kf_intern("%s/bench/worst", fresh_saves());
    kf_make_folder(saved);
    write_file(saved, "other-00000000.json", PUZZLE);
    const char *damaged = write_file(saved, "cut-00000000.json", "{\"key\":[\"101");
    const char *const traps[] = {drop_trap("trap", "i % 5"), drop_trap("mirrored", "4 - i % 5")};
    outcome result =
        keyfit("bench", traps[0], traps[1], "--size", "8", "--json", "--processes", "2");
    assert_status(result, 0);
    assert_has(result.err, "cut-00000000.json");
    assert_true(kf_exists(damaged));
    for (int i = 0; i < 2; i++) {
        const json_t *row = row_named(at(lines_of(result), "0"), i ? "mirrored" : "trap");
        assert_true(number(row, "worst.ns") > 20 * number(row, "geomean.ns"));
    }
    assert_int_equal(files_in(saved), 2);
}

TEST(worst_draws_a_legal_puzzle_and_only_adds_to_those_saved) {
    const char *saved = kf_intern("%s/bench/worst", fresh_saves());
    kf_make_folder(saved);
    const char *earlier = write_file(saved, "skyline-00000000.json", PUZZLE);
    outcome result = keyfit("worst", "skyline", "--seconds", "0.1");
    assert_status(result, 0);
    assert_has(result.out, "lock = [[");
    assert_string_equal(kf_read_file(earlier, NULL), PUZZLE);
    int count = 0;
    kf_text *paths = kf_list_files(saved, ".json", &count);
    assert_int_equal(count, 2);
    assert_status(keyfit("solve", paths[1].text), 0);
    free(paths);
}

TEST(the_search_starts_from_a_file_and_says_whether_it_was_still_climbing) {
    const char *from = write_file(kf_scratch_folder(), "from.json", PUZZLE);
    outcome result =
        keyfit("worst", drop_trap("trap", "i % 5"), "--from", from, "--seconds", "0.1");
    assert_has(result.out, "takes 200 µs");
    assert_has(result.out, "The search had stopped climbing");

    // Each cell that matches a pattern costs more, and they can be found only one at a time.
    const char *slope = drop_spender(
        "slope", "int matches = 0; for (unsigned i = 0; i < 400; i++)"
                 "  matches += key->cell[i / 20][i % 20] == (i * i * 2654435761u >> 31);"
                 "spend(5000 + (matches > 190 ? 200 * (matches - 190) : 0));");
    assert_has(keyfit("worst", slope, "--seconds", "0.2").out, "The search was still climbing");
}

TEST(a_save_folder_that_cannot_be_written_costs_only_the_saving) {
    write_file(fresh_saves(), "bench", "a file where the folder should be");
    outcome result = keyfit("worst", "kf_opens", "--seconds", "0.1");
    assert_status(result, 0);
    assert_has(result.out, "lock = [[");
    assert_lacks(result.out, "Saved");
    assert_has(result.err, "not saved");
}

TEST(a_build_that_fails_has_no_worst_puzzle) {
    fresh_saves();
    const char *path =
        drop_idea(kf_scratch_folder(), "crashes", "if (lock->cell[19][19]) abort();");
    outcome result = keyfit("worst", path, "--seconds", "0.1");
    assert_status(result, 1);
    assert_string_equal(result.out, "");
}

TEST(a_record_gives_way_only_to_a_slower_puzzle) {
    setenv("KEYFIT_IMPL_DIR", kf_folder_of(drop_trap("trap", "i % 5")).text, 1);
    const char *records = kf_scratch_folder();
    const char *program = kf_prefix_path("tools/keyfit-dev");
    const char *const renew[] = {program, "worst", records, "--seconds", "0.1", NULL};
    const char *strong = write_file(records, "trap-00000000.json", PUZZLE);
    assert_status(run_program(NULL, renew), 0);
    assert_int_equal(files_in(records), 1);
    assert_string_equal(kf_read_file(strong, NULL), PUZZLE);

    const char *saved = kf_intern("%s/bench/worst", fresh_saves());
    kf_make_folder(saved);
    write_file(saved, "trap-00000000.json", PUZZLE);
    const char *weak = write_file(records, "trap-00000000.json", keyfit("gen", "--count", "1").out);
    assert_status(run_program(NULL, renew), 0);
    assert_int_equal(files_in(records), 1);
    assert_false(kf_exists(weak));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SIMULATED_TEST(the_column_is_never_below_a_stored_puzzle_in_any_symmetry),
        FRESH_TEST(worst_draws_a_legal_puzzle_and_only_adds_to_those_saved),
        FRESH_TEST(a_save_folder_that_cannot_be_written_costs_only_the_saving),
        FRESH_TEST(a_build_that_fails_has_no_worst_puzzle),
        SIMULATED_TEST(the_search_starts_from_a_file_and_says_whether_it_was_still_climbing),
        SIMULATED_TEST(a_record_gives_way_only_to_a_slower_puzzle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
