// The profile command, from outside.
#include "ideas.h"

#include "json.h"

static double count_of(const json_t *profile, const char *family, const char *event) {
    return kf_number_at(json_object_get(json_object_get(profile, "families"), family), event);
}

// Right, after a loop of exactly 1 + 2 × 500 instructions on a lock whose first cell is a hole.
#define LOOP "__asm__ volatile(\"mov $500, %%eax; 1: dec %%eax; jnz 1b\" ::: \"eax\");"

TEST(known_work_is_counted_exactly_and_on_its_line) {
    kf_text folder = fresh_impl_folder();
    drop_idea(folder.text, "plain", "");
    drop_idea(folder.text, "busy", LOOP);
    outcome result = keyfit("profile", "plain", "busy", "--family", "sparse", "--json");
    assert_status(result, 0);
    json_t *a = json_loads(result.out, JSON_DISABLE_EOF_CHECK, NULL);
    json_t *b = json_loads(strchr(result.out, '\n'), 0, NULL);
    assert_string_equal(kf_string_at(a, "format"), "keyfit-profile");
    assert_string_equal(kf_string_at(b, "name"), "busy");
    assert_float_equal(
        count_of(b, "sparse", "instructions") - count_of(a, "sparse", "instructions"), 1001, 0.01);
    assert_float_equal(count_of(b, "sparse", "branches") - count_of(a, "sparse", "branches"), 500,
                       0.01);
    const json_t *hottest = json_array_get(json_object_get(b, "lines"), 0);
    assert_true(kf_ends_with(kf_string_at(hottest, "file"), "/busy.c"));
    assert_int_equal((int)kf_number_at(hottest, "line"), 6);
    assert_float_equal(kf_number_at(hottest, "share"), 1001 / count_of(b, "sparse", "instructions"),
                       1e-4);
    assert_has(kf_read_file(kf_string_at(b, "callgrind"), NULL), "fn=kf_busy");
    assert_string_equal(keyfit("profile", "plain", "busy", "--family", "sparse", "--json").out,
                        result.out);
    json_decref(a);
    json_decref(b);
}

TEST(the_costliest_puzzle_is_drawn_and_saved) {
    kf_text folder = fresh_impl_folder();
    drop_idea(folder.text, "plain", "");
    drop_idea(folder.text, "cliff", "if (key->size == 4) " LOOP);
    setenv("PUZZLES", kf_format("%s/puzzles", kf_scratch_folder().text).text, 1);
    outcome result =
        shell("for size in 3 4 5; do \"$KEYFIT\" gen --family one_hole --count 1 --size $size; "
              "done >\"$PUZZLES\"; \"$KEYFIT\" profile plain cliff --asm --puzzles \"$PUZZLES\"");
    assert_status(result, 0);
    assert_has(result.out, "Counts are not times");
    assert_has(row_of(result.out, "puzzles").text, " +"); // B does more
    assert_has(result.out, "Its costliest puzzle is number 2 of puzzles.\n\n  key");
    assert_has(strstr(result.out, "The lines that changed most"), "cliff.c:6");
    assert_has(result.out, "166.67  cliff.c:6"); // 500 times in 3 puzzles
    assert_status(shell("sed -n 2p \"$PUZZLES\" | tr -d '}' | grep -Ff - "
                        "\"$KEYFIT_SAVE_DIR\"/bench/profiles/cliff-*"),
                  0);
}

TEST(what_cannot_be_profiled_says_why) {
    assert_has(keyfit("profile", "sieve:-g0", "--puzzles", "tests/cases.jsonl").err,
               "has no line numbers");
    outcome result = keyfit("profile", "sieve_avx512");
    assert_status(result, 2);
    assert_has(result.err, "valgrind does not run AVX-512");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(known_work_is_counted_exactly_and_on_its_line),
        FRESH_TEST(the_costliest_puzzle_is_drawn_and_saved),
        FRESH_TEST(what_cannot_be_profiled_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
