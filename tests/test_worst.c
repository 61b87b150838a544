// Worst puzzles: the worst command, bench's column, and the records in results/worst/.
#include "results.h"

#include "tables.h"

// No search would find this puzzle, on which `trap` is slow; nor its mirror image, for `mirrored`.
#define PUZZLE                                                                                     \
    "{\"key\":[\"10110\",\"01101\",\"11100\",\"00101\",\"11011\"],"                                \
    "\"lock\":[\"11111\",\"11111\",\"11011\",\"11111\",\"11111\"]}\n"

static kf_text drop_trap(const char *folder, const char *name, const char *column) {
    return drop_idea(
        folder, name,
        kf_format("unsigned bits = 0;"
                  "for (int i = 0; i < 25; i++) bits = 2 * bits + key->cell[i / 5][%s];"
                  "if (key->size == 5 && bits == 0b1011001101111000010111011) {" DAWDLE "}",
                  column)
            .text);
}

static int files_in(const char *folder) {
    int count = 0;
    free(kf_list_files(folder, ".json", &count));
    return count;
}

TEST(the_column_is_never_below_a_stored_puzzle_in_any_symmetry) {
    kf_text saved = kf_format("%s/bench/worst", fresh_saves().text);
    kf_make_folder(saved.text);
    write_file(saved.text, "other-00000000.json", PUZZLE);
    kf_text damaged = write_file(saved.text, "cut-00000000.json", "{\"key\":[\"101");
    kf_text folder = kf_scratch_folder();
    kf_text traps[] = {drop_trap(folder.text, "trap", "i % 5"),
                       drop_trap(folder.text, "mirrored", "4 - i % 5")};
    outcome result =
        keyfit("bench", traps[0].text, traps[1].text, "--size", "8", "--json", "--processes", "2");
    assert_status(result, 0);
    assert_has(result.err, "cut-00000000.json");
    assert_true(kf_exists(damaged.text));
    for (int i = 0; i < 2; i++) {
        const json_t *row = kf_row_named(at(lines_of(result), "0"), i ? "mirrored" : "trap");
        assert_true(number(row, "worst.ns") > 20 * number(row, "geomean.ns"));
    }
    assert_int_equal(files_in(saved.text), 2);
}

TEST(worst_draws_a_legal_puzzle_and_only_adds_to_those_saved) {
    kf_text saved = kf_format("%s/bench/worst", fresh_saves().text);
    kf_make_folder(saved.text);
    kf_text earlier = write_file(saved.text, "skyline-00000000.json", PUZZLE);
    outcome result = keyfit("worst", "skyline", "--seconds", "0.1");
    assert_status(result, 0);
    assert_has(result.out, "lock = [[");
    assert_string_equal(kf_read_file(earlier.text, NULL), PUZZLE);
    int count = 0;
    kf_text *paths = kf_list_files(saved.text, ".json", &count);
    assert_int_equal(count, 2);
    assert_status(keyfit("solve", paths[1].text), 0);
    free(paths);
}

TEST(a_save_folder_that_cannot_be_written_costs_only_the_saving) {
    write_file(fresh_saves().text, "bench", "a file where the folder should be");
    outcome result = keyfit("worst", "kf_opens", "--seconds", "0.1");
    assert_status(result, 0);
    assert_has(result.out, "lock = [[");
    assert_lacks(result.out, "Saved");
    assert_has(result.err, "not saved");
}

TEST(a_build_that_fails_has_no_worst_puzzle) {
    fresh_saves();
    kf_text path =
        drop_idea(kf_scratch_folder().text, "crashes", "if (lock->cell[19][19]) abort();");
    outcome result = keyfit("worst", path.text, "--seconds", "0.1");
    assert_status(result, 1);
    assert_string_equal(result.out, "");
}

TEST(a_record_gives_way_only_to_a_slower_puzzle) {
    kf_text impl = fresh_impl_folder();
    drop_trap(impl.text, "trap", "i % 5");
    kf_text records = kf_scratch_folder();
    kf_text program = kf_prefix_path("tools/keyfit-dev");
    const char *const renew[] = {program.text, "worst", records.text, "--seconds", "0.1", NULL};
    kf_text strong = write_file(records.text, "trap-00000000.json", PUZZLE);
    assert_status(run_program(NULL, renew), 0);
    assert_int_equal(files_in(records.text), 1);
    assert_string_equal(kf_read_file(strong.text, NULL), PUZZLE);

    kf_text saved = kf_format("%s/bench/worst", fresh_saves().text);
    kf_make_folder(saved.text);
    write_file(saved.text, "trap-00000000.json", PUZZLE);
    kf_text weak =
        write_file(records.text, "trap-00000000.json", keyfit("gen", "--count", "1").out);
    assert_status(run_program(NULL, renew), 0);
    unsetenv("KEYFIT_IMPL_DIR");
    assert_int_equal(files_in(records.text), 1);
    assert_false(kf_exists(weak.text));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_column_is_never_below_a_stored_puzzle_in_any_symmetry),
        cmocka_unit_test(worst_draws_a_legal_puzzle_and_only_adds_to_those_saved),
        cmocka_unit_test(a_save_folder_that_cannot_be_written_costs_only_the_saving),
        cmocka_unit_test(a_build_that_fails_has_no_worst_puzzle),
        cmocka_unit_test(a_record_gives_way_only_to_a_slower_puzzle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
