// The page and charts in results/.
#include "tests/results.h"

#include "base/array.h"
#include "cli/tools/page.h"

#define run(...) run_program(NULL, (const char *const[]){__VA_ARGS__, NULL})

TEST(the_page_and_charts_are_what_their_data_give) {
    const char *copy = fresh_folder();
    assert_status(run("cp", "-r", "results", "README.md", copy), 0);
    const char *results = kf_intern("%s/results", copy);
    write_file(results, "README.md", "stale");
    write_file(results, "index.html", "stale");
    write_file(results, "ladder.svg", "stale");
    write_file(results, "sizes.svg", "stale");
    const char *readme = kf_intern("%s/README.md", copy);
    assert_status(run("sed", "-i", "/^| read_floor /d", readme), 0);
    kf_write_page(results);
    assert_status(run("diff", "-r", "results", results), 0);
    assert_status(run("diff", "README.md", readme), 0);
}

// tests/released/results holds files as keyfit 0.1.0 wrote them.
TEST(results_of_the_first_release_still_open) {
    const char *copy = fresh_folder();
    assert_status(run("cp", "-r", "tests/released/results", copy), 0);
    kf_write_page(kf_intern("%s/results", copy));
    const char *page = file_in(copy, "results/README.md");
    assert_has(page, "| naive_padding | 1.00× | 1.00× |");
    assert_has(page, "| overall | N = 3 | N = 5 | N = 8 |");
    assert_has(page, "| bitset_rows | copy_of_bitset_rows.c | 5% | 2 tie | 2 of 2 |");
    assert_has(page, "| 3, 3 | 262,144 | 20,470 |");
    assert_has(strstr(page, "## Other pool sizes"), "CPU: AMD EPYC (family 25, model 1).");
    assert_lacks(page, "CPU: .");
}

TEST(earlier_results_get_a_page_without_the_parts_that_they_lack) {
    static const char *const folders[] = {"tests/released/results",
                                          "tests/released/d7a51a1/results"};
    for (int i = 0; i < KF_COUNT(folders); i++) {
        const char *copy = fresh_folder();
        assert_status(run("cp", "-r", folders[i], copy), 0);
        kf_write_page(kf_intern("%s/results", copy));
        const char *page = file_in(copy, "results/index.html");
        assert_has(page, "<td>naive_padding</td>");
        assert_has(page, "Time against size");
        assert_has(page, "Compiler: clang");
        static const char *const lacking[] = {"<div class='verdict'><p>", "The spread",
                                              "The worst puzzles", "nan", "inf"};
        for (int part = 0; part < KF_COUNT(lacking); part++) {
            assert_lacks(page, lacking[part]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_and_charts_are_what_their_data_give),
        cmocka_unit_test(results_of_the_first_release_still_open),
        cmocka_unit_test(earlier_results_get_a_page_without_the_parts_that_they_lack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
