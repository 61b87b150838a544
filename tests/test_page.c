// The page and charts in results/.
#include "support.h"

#include "page.h"

#include <stdlib.h>

#define run(...) run_program(NULL, (const char *const[]){__VA_ARGS__, NULL})

TEST(the_page_and_charts_are_what_their_data_give) {
    kf_text copy = kf_scratch_folder();
    assert_status(run("cp", "-r", "results", "README.md", copy.text), 0);
    kf_text results = kf_format("%s/results", copy.text);
    write_file(results.text, "README.md", "stale");
    write_file(results.text, "ladder.svg", "stale");
    write_file(results.text, "sizes.svg", "stale");
    kf_text readme = kf_format("%s/README.md", copy.text);
    assert_status(run("sed", "-i", "/^| read_floor /d", readme.text), 0);
    kf_write_page(results.text);
    assert_status(run("diff", "-r", "results", results.text), 0);
    assert_status(run("diff", "README.md", readme.text), 0);
}

// tests/released/results holds files as keyfit 0.1.0 wrote them.
TEST(results_of_the_first_release_still_open) {
    kf_text copy = kf_scratch_folder();
    assert_status(run("cp", "-r", "tests/released/results", copy.text), 0);
    kf_write_page(kf_format("%s/results", copy.text).text);
    char *page = kf_read_file(kf_format("%s/results/README.md", copy.text).text, NULL);
    assert_has(page, "| naive_padding | 1.00× | 1.00× |");
    assert_has(page, "| implementation | N = 3 | N = 5 | N = 8 |");
    assert_has(page, "| bitset_rows | copy_of_bitset_rows.c | 5% | 2 tie | 2 of 2 |");
    assert_has(page, "| 3, 3 | 262,144 | 20,470 |");
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_and_charts_are_what_their_data_give),
        cmocka_unit_test(results_of_the_first_release_still_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
