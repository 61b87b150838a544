// bench, from outside. Where a test compares times, they lie a thousand times apart.
#include "results.h"

#include "tables.h"

#define QUICK "--processes", "2"

static void assert_cells(kf_text row, const char *unit, int expected) {
    int count = 0;
    for (const char *rest = row.text; (rest = strstr(rest, unit)); rest++) {
        count++;
    }
    assert_int_equal(count, expected);
}

TEST(the_tables_have_a_time_for_every_family_and_mean) {
    fresh_saves();
    setenv("BENCHMARK_FORMAT", "nonsense", 1);
    setenv("BENCHMARK_FILTER", "nothing", 1);
    outcome result = keyfit("bench", "naive_padding", "--size", "6", QUICK);
    unsetenv("BENCHMARK_FORMAT");
    unsetenv("BENCHMARK_FILTER");
    assert_status(result, 0);
    assert_has(result.out, "Compiler: clang");
    assert_has(row_of(result.out, "implementation").text, "late_hole");
    assert_cells(row_of(result.out, "naive_padding"), "s ±", 6 + 3);
    assert_cells(row_of(result.out, "read_floor"), "s ±", 6 + 2);
    assert_has(result.out, "so they repeat in: sparse, late_hole.");
    assert_cells(row_of(strstr(result.out, "Speed-up over"), "naive_padding"), " 1.00×", 6 + 2);
    assert_cells(row_of(strstr(result.out, "by hyperfine"), "naive_padding"), "s ±", 1);
}

TEST(a_wrong_build_is_named_and_gets_no_time) {
    kf_text folder = fresh_impl_folder();
    drop_idea(folder.text, "crashes", "if (lock->cell[19][19]) abort();");
    drop_idea(folder.text, "right", "puts(\"noise\");");
    // More calls than come before the timed loop, so only that loop can catch it.
    drop_idea(folder.text, "tires", "static int calls; if (++calls > 6000) return true;");
    drop_idea(folder.text, "wrong_when_small", "if (lock->size == 4) return false;");
    drop_idea(folder.text, "writes", "((kf_grid *)lock)->cell[0][0] = 1;");
    outcome result = keyfit("bench", "--brief", "--json", QUICK);
    unsetenv("KEYFIT_IMPL_DIR");
    assert_status(result, 1);
    assert_has(result.err, "wrong_when_small says false; the rule says true");
    assert_has(result.err, "tires says true; the rule says false");
    assert_has(result.err, "writes writes to the lock");
    const json_t *rows = at(lines_of(result), "0.implementations");
    assert_int_equal(json_array_size(rows), 7);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool is_right = strstr("right kf_opens read_floor", string(row, "name"));
        assert_int_equal(strcmp(string(row, "verdict"), "wrong") != 0, is_right);
        assert_int_equal(at(row, "geomean") != NULL, is_right);
        assert_int_equal(at(row, "failure") == NULL, is_right);
    }
}

TEST(set_up_is_stated_apart_from_the_time_per_puzzle) {
    kf_text folder = kf_scratch_folder();
    kf_text paths[] = {
        drop_idea(folder.text, "at_first",
                  "static int n; int usleep(unsigned); if (!n++) usleep(300000);"),
        drop_idea(folder.text, "later",
                  "static int n; int usleep(unsigned); if (++n == 3000) usleep(300000);"),
        drop_loader(folder.text, "on_loading", "int usleep(unsigned); usleep(300000);")};
    outcome result = keyfit("bench", paths[0].text, paths[1].text, paths[2].text, "--family",
                            "planted", "--brief", "--json", QUICK);
    assert_status(result, 0);
    static const char *const names[] = {"at_first", "later", "on_loading"};
    for (int i = 0; i < 3; i++) {
        const json_t *row = kf_row_named(at(lines_of(result), "0"), names[i]);
        assert_true(number(row, "build.setup_seconds") > 0.25);
        assert_true(number(row, "geomean.ns") < 10000); // with the set-up it would be 50,000
    }
}

TEST(lists_give_a_line_for_each_size_and_the_key_its_own) {
    kf_text folder = kf_scratch_folder();
    kf_text path =
        drop_idea(folder.text, "picky", "if (key->size == 5 && lock->size == 12) {" DAWDLE "}");
    outcome result = keyfit("bench", path.text, "--size", "12,7", "--key-size", "5", "--family",
                            "one_hole,planted", "--brief", "--json", QUICK);
    assert_status(result, 0);
    const json_t *lines = lines_of(result);
    assert_int_equal(json_array_size(lines), 2);
    assert_int_equal((int)number(lines, "0.size"), 12);
    assert_int_equal((int)number(lines, "1.size"), 7);
    assert_int_equal((int)number(lines, "1.key_size"), 5);
    assert_int_equal(json_array_size(at(lines, "1.families")), 2);
    assert_string_equal(string(lines, "1.families.1"), "planted");
    assert_true(number(kf_row_named(at(lines, "0"), "picky"), "geomean.ns") >
                10 * number(kf_row_named(at(lines, "1"), "picky"), "geomean.ns"));

    assert_has(keyfit("bench", "--size", "8,4", "--key-size", "5").err, "more than --size 4");
    assert_has(keyfit("bench", "--size", "8,,9").err, "--size expects a whole number");
    assert_has(keyfit("bench", "--family", "sparse,dense").err, "no family is named \"dense\"");
    assert_status(keyfit("bench", "--json", "--markdown"), 2);
}

TEST(the_users_own_puzzles_are_timed) {
    outcome result = keyfit("bench", "sieve", "--puzzles", "tests/cases.jsonl", "--brief", QUICK);
    assert_status(result, 0);
    assert_has(result.out, "Your puzzles: 13.");
    assert_has(result.out, "so they repeat in: puzzles.");
    assert_cells(row_of(result.out, "sieve"), "s ±", 2);
    assert_status(keyfit("bench", "--puzzles", "tests/cases.jsonl", "--family", "sparse"), 2);
}

// The build spoils its own source as soon as it is loaded.
TEST(hyperfine_times_the_bytes_that_were_verified) {
    kf_text folder = kf_scratch_folder();
    kf_text spoil = kf_format("FILE *own = fopen(\"%s/edited.c\", \"w\"); "
                              "fputs(\"not C\", own); fclose(own);",
                              folder.text);
    kf_text path = drop_loader(folder.text, "edited", spoil.text);
    outcome result =
        keyfit("bench", path.text, "--family", "sparse", "--size", "4", "--json", QUICK);
    assert_status(result, 0);
    assert_string_equal(kf_read_file(path.text, NULL), "not C");
    assert_true(number(kf_row_named(at(lines_of(result), "0"), "edited"), "process.seconds") > 0);
}

TEST(a_report_has_a_page_and_charts_and_replaces_only_its_own) {
    kf_text folder = kf_scratch_folder();
    const char *build = "skyline:-DX=<b>|*";
    for (int again = 0; again < 2; again++) {
        outcome result = keyfit("bench", build, "--size", "9,4", "--family", "sparse", "--brief",
                                "--markdown", "--report", folder.text, QUICK);
        assert_status(result, 0);
        assert_has(result.out, "| clang ");
        assert_has(result.out, "-DX=\\<b\\>\\|\\*");
    }
    const char *page = kf_read_file(kf_format("%s/README.md", folder.text).text, NULL);
    assert_has(page, "9×9, with a pool");
    assert_has(page, "| implementation | N = 4 | N = 9 |");
    static const char *const charts[] = {"ladder.svg", "sizes.svg"};
    for (int i = 0; i < 2; i++) {
        assert_has(page, charts[i]);
        const char *chart = kf_read_file(kf_format("%s/%s", folder.text, charts[i]).text, NULL);
        assert_has(chart, "skyline:-DX=&#60;b&#62;|*");
        assert_lacks(chart, "nan");
    }

    kf_text own = write_file(folder.text, "README.md", "my own");
    outcome result = keyfit("bench", "skyline", "--report", folder.text);
    assert_status(result, 2);
    assert_has(result.err, "would replace");
    assert_string_equal(kf_read_file(own.text, NULL), "my own");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tables_have_a_time_for_every_family_and_mean),
        cmocka_unit_test(a_wrong_build_is_named_and_gets_no_time),
        cmocka_unit_test(set_up_is_stated_apart_from_the_time_per_puzzle),
        cmocka_unit_test(lists_give_a_line_for_each_size_and_the_key_its_own),
        cmocka_unit_test(the_users_own_puzzles_are_timed),
        cmocka_unit_test(hyperfine_times_the_bytes_that_were_verified),
        cmocka_unit_test(a_report_has_a_page_and_charts_and_replaces_only_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
