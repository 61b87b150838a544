// The reference and kf_opens against known answers.
#include "tests/support.h"

#include "paste/puzzles.h"
#include "reference/reference.h"
#include "search/generate.h"

#include <pthread.h>

static void check_case(const kf_record *record, void *count, char **error) {
    (void)error;
    assert_true(record->has_opens);
    assert_int_equal(kf_reference(&record->puzzle.key, &record->puzzle.lock), record->opens);
    assert_int_equal(kf_opens(&record->puzzle.key, &record->puzzle.lock), record->opens);
    *(int *)count += 1;
}

TEST(the_named_cases_get_their_answers) {
    int count = 0;
    char *error = NULL;
    assert_true(kf_load_records("tests/cases.jsonl", 100, check_case, &count, &error));
    assert_int_equal(count, 13);
}

TEST(of_all_3x3_pairs_20470_open) {
    kf_puzzle puzzle = {{.size = 3}, {.size = 3}};
    int open = 0;
    for (int bits = 0; bits < 1 << 18; bits++) {
        for (int i = 0; i < 9; i++) {
            puzzle.key.cell[i / 3][i % 3] = bits >> i & 1;
            puzzle.lock.cell[i / 3][i % 3] = bits >> (i + 9) & 1;
        }
        open += kf_reference(&puzzle.key, &puzzle.lock);
    }
    assert_int_equal(open, 20470);
}

static void *count_disagreements(void *counter) {
    kf_random random = {(uint64_t)*(int *)counter};
    *(int *)counter = 0;
    for (int i = 0; i < 1000; i++) {
        kf_puzzle puzzle = kf_generate(&random).puzzle;
        *(int *)counter +=
            kf_opens(&puzzle.key, &puzzle.lock) != kf_reference(&puzzle.key, &puzzle.lock);
    }
    return NULL;
}

TEST(kf_opens_serves_many_threads_from_its_first_call) {
    pthread_t threads[4];
    int counters[4] = {1, 2, 3, 4};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, count_disagreements, &counters[i]), 0);
    }
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(counters[i], 0);
    }
}

TEST(kf_invalid_names_each_broken_requirement) {
    const kf_grid good = kf_grid_filled(4, KF_BUMP);
    assert_null(kf_invalid(&good, &good));
    assert_has(kf_invalid(NULL, &good), "key is a null");
    assert_has(kf_invalid(&good, NULL), "lock is a null");
    assert_has(kf_invalid(&(kf_grid){.size = 2}, &good), "key's size is outside");
    assert_has(kf_invalid(&good, &(kf_grid){.size = 21}), "lock's size is outside");
    assert_has(kf_invalid(&(kf_grid){.size = 5}, &good), "larger than the lock");
    kf_grid bad = good;
    bad.cell[3][3] = 2;
    assert_has(kf_invalid(&bad, &good), "cell of the key is neither");
    bad = good;
    bad.cell[19][0] = 1;
    assert_has(kf_invalid(&good, &bad), "outside the lock's size");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kf_opens_serves_many_threads_from_its_first_call),
        cmocka_unit_test(the_named_cases_get_their_answers),
        cmocka_unit_test(of_all_3x3_pairs_20470_open),
        cmocka_unit_test(kf_invalid_names_each_broken_requirement),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
