// The exhaust command, from outside.
#include "tests/ideas.h"

#include "base/json.h"

TEST(every_implementation_agrees_on_every_3x3_pair) {
    outcome result = keyfit("exhaust", "3", "3");
    assert_status(result, 0);
    assert_has(result.out, "262,144 pairs, 20,470 open, by reference");
    assert_has(row_of(result.out, "naive_padding"), "agrees");
}

// Each has another number of jobs, as on different machines.
TEST(shards_add_up_exactly) {
    double pairs = 0;
    double open = 0;
    for (int shard = 1; shard <= 3; shard++) {
        outcome result =
            keyfit("exhaust", "3", "3", "--only", "sieve", "--against", "skyline", "--jobs",
                   kf_intern("%d", 1 + shard), "--json", "--shard", kf_intern("%d/3", shard));
        assert_status(result, 0);
        json_auto_t *object = json_loads(result.out, 0, NULL);
        assert_string_equal(kf_string_at(object, "oracle"), "skyline");
        pairs += kf_number_at(object, "pairs");
        open += kf_number_at(object, "open");
    }
    assert_int_equal((int)pairs, 262144);
    assert_int_equal((int)open, 20470);
}

TEST(failures_are_named_and_the_count_stays_exact) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "crashes", "if (key->cell[1][1] && lock->cell[2][0]) abort();");
    drop_idea(folder, "counts",
              "static int calls; if (++calls == 3000) return !kf_skyline(key, lock);");
    drop_idea(
        folder, "pads",
        "bool opens = kf_skyline(key, lock); if (lock->cell[1][2]) ((kf_grid *)lock)->size = 1 "
        "<< 20; return opens;");
    drop_idea(folder, "right", "");
    drop_idea(folder, "writes", "if (lock->cell[2][1]) ((kf_grid *)key)->cell[2][2] = 1;");
    drop_idea(folder, "wrong", "if (key->cell[0][0] && lock->cell[2][2]) return false;");
    outcome result = keyfit("exhaust", "3", "3");
    assert_status(result, 1);
    assert_has(result.out, "262,144 pairs, 20,470 open");
    assert_has(row_of(result.out, "crashes"), "CRASHES");
    assert_has(row_of(result.out, "pads"), "WRITES");
    assert_has(row_of(result.out, "counts"), "WRONG after earlier calls");
    assert_has(result.out, "fails after 2,999 earlier calls");
    assert_has(row_of(result.out, "right"), "agrees");
    assert_has(row_of(result.out, "writes"), "WRITES");
    assert_has(row_of(result.out, "wrong"), "WRONG");

    result = keyfit("exhaust", "3", "3", "--only", "right", "--against", "wrong");
    assert_status(result, 1);
    assert_has(result.out, "wrong says false");
    assert_has(result.out, "the oracle failed");
}

TEST(a_size_that_cannot_finish_is_refused_with_its_count) {
    outcome result = keyfit("exhaust", "5", "5");
    assert_status(result, 2);
    assert_has(result.err, "1,125,899,906,842,624");
    assert_has(keyfit("exhaust", "20", "20").err, "2^800");
    assert_has(keyfit("exhaust", "4", "3").err, "larger than the lock");
    assert_has(keyfit("exhaust", "3", "3", "--shard", "0/2").err, "from 1 to 2");
}

TEST(a_run_that_would_judge_nothing_is_refused) {
    assert_status(keyfit("exhaust", "3", "3", "--only", "skyline", "--shard", "4096/5000"), 0);
    outcome result = keyfit("exhaust", "3", "3", "--only", "skyline", "--shard", "4097/5000");
    assert_status(result, 2);
    assert_has(result.err, "is empty: M = 3, N = 3 has pairs for at most 4,096 shards");
    result = keyfit("exhaust", "3", "3", "--only", "skyline", "--against", "skyline");
    assert_status(result, 2);
    assert_has(result.err, "skyline is the oracle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_implementation_agrees_on_every_3x3_pair),
        FRESH_TEST(shards_add_up_exactly),
        FRESH_TEST(failures_are_named_and_the_count_stays_exact),
        FRESH_TEST(a_size_that_cannot_finish_is_refused_with_its_count),
        FRESH_TEST(a_run_that_would_judge_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
