// What the three stages of fuzz reach, and what its summary says of that.
#include "tests/ideas.h"

#include "fuzz/bulk.h"
#include "fuzz/sweep.h"
#include "reference/reference.h"

#define QUICKLY "--seed", "1", "--shrink-seconds", "0"

static bool covers_one_cell(kf_sized_placement at) {
    int down = at.placement.down;
    int right = at.placement.right;
    return (down == 1 - at.key_size || down == at.lock_size - 1) &&
           (right == 1 - at.key_size || right == at.lock_size - 1);
}

TEST(the_sweep_plants_every_placement_once_and_alone) {
    static bool seen[KF_MAX_SIZE + 1][KF_MAX_SIZE + 1][4][2 * KF_MAX_SIZE][2 * KF_MAX_SIZE];
    int placements = 0;
    for (int n = KF_MIN_SIZE; n <= KF_MAX_SIZE; n++) {
        for (int m = KF_MIN_SIZE; m <= n; m++) {
            placements += 4 * (m + n - 1) * (m + n - 1);
        }
    }
    assert_int_equal(placements, KF_PLACEMENTS);
    static kf_puzzle_series series = {.seed = 99};
    for (uint64_t step = 0; step < KF_PLACEMENTS; step++) {
        kf_sized_placement at = kf_placement_at(series.seed, step);
        kf_placement p = at.placement;
        assert_true(at.key_size >= KF_MIN_SIZE && at.key_size <= at.lock_size);
        assert_true(kf_min(p.down, p.right) > -at.key_size);
        assert_true(kf_max(p.down, p.right) < at.lock_size);
        bool *was_seen =
            &seen[at.key_size][at.lock_size][p.turn][p.down + KF_MAX_SIZE][p.right + KF_MAX_SIZE];
        assert_false(*was_seen);
        *was_seen = true;

        kf_make_sweep_puzzle(&series, 2 * step);
        kf_bit_grid placed = kf_bits_placed(&series.puzzle.key, at.lock_size, p);
        assert_true(memcmp(&placed, &series.puzzle.holes, sizeof placed) == 0);
        assert_int_equal(kf_count_fits(&series.key, &placed, 9), covers_one_cell(at) ? 4 : 1);
    }
}

static int fits_by_the_rule(const kf_puzzle *puzzle) {
    int fits = 0;
    for (int turn = 0; turn < 4; turn++) {
        for (int down = 1 - puzzle->key.size; down < puzzle->lock.size; down++) {
            for (int right = 1 - puzzle->key.size; right < puzzle->lock.size; right++) {
                fits += kf_misfits(puzzle, (kf_placement){turn, down, right}) == 0;
            }
        }
    }
    return fits;
}

TEST(each_series_has_the_rules_answers_in_any_order) {
    void (*const makers[])(kf_puzzle_series *, uint64_t) = {kf_make_sweep_puzzle,
                                                            kf_make_bulk_puzzle};
    for (int stage = 0; stage < KF_COUNT(makers); stage++) {
        kf_puzzle_series series = {.seed = 5};
        int open = 0;
        for (uint64_t number = 0; number < 10000; number++) {
            makers[stage](&series, number);
            kf_puzzle puzzle = kf_cells_of(&series.puzzle);
            assert_null(kf_invalid(&puzzle.key, &puzzle.lock));
            assert_int_equal(series.opens, kf_reference(&puzzle.key, &puzzle.lock));
            open += series.opens;
            kf_puzzle_series fresh = {.seed = 5};
            makers[stage](&fresh, number);
            assert_memory_equal(&fresh.puzzle, &series.puzzle, sizeof fresh.puzzle);
            if (number % 101 == 0 && kf_grid_count(&puzzle.lock, KF_HOLE)) {
                assert_int_equal(kf_count_fits(&series.key, &series.puzzle.holes, 9999),
                                 fits_by_the_rule(&puzzle));
            }
        }
        assert_true(open > 4000 && open < 6000);
    }
}

// Right, but for one placement of one pair of sizes.
static void drop_skipper(const char *folder, const char *name, kf_sized_placement at) {
    const char *source =
        kf_intern("#include \"%s\"\n"
                  "bool kf_%s(const kf_grid *key, const kf_grid *lock) {\n"
                  "    if (key->size != %d || lock->size != %d) return kf_opens(key, lock);\n"
                  "    rows bumps = bumps_of(key), holes = holes_of(lock);\n"
                  "    for (int turn = 0; turn < 4; turn++, bumps = turned(&bumps))\n"
                  "        for (int down = -key->size; down < lock->size; down++)\n"
                  "            for (int right = -key->size; right < lock->size; right++)\n"
                  "                if ((turn != %d || down != %d || right != %d) &&\n"
                  "                    fits(&bumps, &holes, down, right)) return true;\n"
                  "    return false;\n}\n",
                  kf_source_path("fuzz/faults/parts.h"), name, at.key_size, at.lock_size,
                  at.placement.turn, at.placement.down, at.placement.right);
    write_file(folder, kf_intern("%s.c", name), source);
}

TEST(a_check_that_skips_one_placement_is_wrong) {
    const char *folder = fresh_impl_folder();
    drop_skipper(folder, "middle", (kf_sized_placement){13, 17, {2, 3, -5}});
    drop_skipper(folder, "two_cells", (kf_sized_placement){11, 14, {1, -10, 12}});
    drop_idea(folder, "right", "");
    outcome result =
        keyfit("fuzz", "middle", "two_cells", "right", "--runs", "1000000", "--jobs", "2", QUICKLY);
    assert_has(result.out, "opens with: a half turn, 3 down, 5 left");
    assert_verdict(result, "middle", "WRONG");
    assert_verdict(result, "two_cells", "WRONG");
    assert_has(result.out, "Tried 1,000,000 puzzles");
    assert_has(row_of(result.out, "right"), " 100% ");
    assert_verdict(result, "right", "agrees");
}

// The report, from after the seconds of its totals to the end.
static const char *run_past_a_failure(void) {
    fresh_saves();
    outcome result = keyfit("fuzz", "late", "right", "--runs", "20000", QUICKLY);
    assert_verdict(result, "late", "WRONG after earlier calls");
    return kf_intern("%s", strstr(result.out, "); "));
}

TEST(a_run_repeats_though_a_worker_fails_and_its_numbers_agree) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "late",
              "static int calls; if (++calls == 9000) return !kf_skyline(key, lock);");
    drop_idea(folder, "right", "");
    const char *first = run_past_a_failure();
    assert_string_equal(run_past_a_failure(), first);
    assert_has(row_of(first, "right"), " 20,000 ");
}

// Only a climb gets so many cells to match, and libFuzzer's own counters stop at 128.
TEST(peaks_lead_the_fuzzer_up_a_count) {
    drop_idea(fresh_impl_folder(), "idea",
              "int alike = 0; for (unsigned i = 0; i < 400; i++) {"
              "if (key->cell[i / 20][i % 20] == i * i * 2654435761U >> 31) alike++; }"
              "if (alike > 280) return !kf_skyline(key, lock);");
    assert_verdict(keyfit("fuzz", "idea", "--runs", "1000000", QUICKLY), "idea", "WRONG");
}

TEST(the_worst_puzzles_are_fuzzed) {
    drop_idea(fresh_impl_folder(), "idea",
              "unsigned hash = 0; for (int i = 0; i < 400; i++) hash = hash * 3 + "
              "key->cell[i / 20][i % 20] + 2U * lock->cell[i / 20][i % 20];"
              "if (getenv(\"SAY\")) printf(\"%u\", hash);"
              "if (getenv(\"HASH\") && hash == strtoul(getenv(\"HASH\"), NULL, 10)) abort();");
    assert_status(shell("mkdir -p \"$KEYFIT_SAVE_DIR/bench/worst\" && \"$KEYFIT\" gen --count 1 "
                        "--family uniform >\"$KEYFIT_SAVE_DIR/bench/worst/own.json\""),
                  0);
    static const char *const files[] = {"\"$KEYFIT_SAVE_DIR/bench/worst/own.json\"",
                                        "results/worst/shadow_avx2-*.json"};
    for (int i = 0; i < KF_COUNT(files); i++) {
        outcome result =
            shell(kf_intern("rm -rf \"$KEYFIT_SAVE_DIR/fuzz\"; "
                            "HASH=$(SAY=1 \"$KEYFIT\" solve --impl idea %s 2>&1 >/dev/null) "
                            "\"$KEYFIT\" fuzz idea --runs 1000 --shrink-seconds 0",
                            files[i]));
        assert_verdict(result, "idea", "CRASHES");
    }
}

#define STAMPS_CELLS                                                                               \
    "static %s epoch, stamp[20][20]; %s; kf_grid copy = {.size = key->size};"                      \
    "for (int i = 0; i < key->size * key->size; i++) { int r = i / key->size, c = i %% key->size;" \
    "if (key->cell[r][c]) stamp[r][c] = epoch; copy.cell[r][c] = stamp[r][c] == epoch; }"          \
    "key = &copy;"

// It takes a large puzzle for one that it has already tried in this call.
#define STAMPS_PUZZLES                                                                             \
    "static %s epoch, tried[1 << 20]; %s; unsigned hash = 0;"                                      \
    "for (int i = 0; lock->size > 8 && i < 400; i++) hash = hash * 5 + key->cell[i / 20][i %% 20]" \
    " + 2U * lock->cell[i / 20][i %% 20];"                                                         \
    "if (hash && tried[hash %% 1048573] == epoch) return false; tried[hash %% 1048573] = epoch;"

TEST(counters_that_wrap_are_caught) {
    static const char skips_0[] = "if (!++epoch) epoch = 1";
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "cells", kf_intern(STAMPS_CELLS, "uint16_t", "epoch++"));
    drop_idea(folder, "cells_skip", kf_intern(STAMPS_CELLS, "uint16_t", skips_0));
    drop_idea(folder, "cells_short", kf_intern(STAMPS_CELLS, "uint8_t", skips_0));
    drop_idea(folder, "puzzles", kf_intern(STAMPS_PUZZLES, "uint16_t", skips_0));
    drop_idea(folder, "wide", kf_intern(STAMPS_CELLS, "uint64_t", "epoch++"));
    static const char *const wrong[] = {"cells", "cells_skip", "cells_short", "puzzles"};
    for (int i = 0; i < KF_COUNT(wrong); i++) {
        fresh_saves();
        outcome result = keyfit("fuzz", wrong[i], "--runs", "100000", QUICKLY);
        assert_verdict(result, wrong[i], "WRONG after earlier calls");
        assert_status(replay_from(result.out), 1);
    }
    assert_status(keyfit("fuzz", "wide", "--runs", "100000", QUICKLY), 0);
}

TEST(a_puzzle_of_the_corpus_meets_the_timed_flavour_at_every_address) {
    drop_idea(
        fresh_impl_folder(), "idea",
        "\n#if !__has_feature(address_sanitizer)\n"
        "if (lock->size == 19 && !__builtin_memcmp(key->cell, \"\\1\\0\\1\\1\\0\\1\\1\\1\", 9) &&"
        "key->size == 9 && (uintptr_t)lock % 64 == 36) abort();\n#endif\n");
    static const uint8_t bytes[] = {19 - 3, 9 - 3, 0, 0, 0, 0xed};
    write_bytes(kf_save_path("fuzz/corpus/v1"), "one", bytes, sizeof bytes);
    assert_verdict(keyfit("fuzz", "idea", "--runs", "100", QUICKLY), "idea", "CRASHES");
}

TEST(branches_never_taken_are_named_with_their_text) {
    const char *folder = fresh_impl_folder();
    write_file(folder, "own.h",
               "static inline int unused(int n) { return n > 3 ? 1 : 2; }\n"
               "static inline int used(int n) { return n > 20 ? 1 : 2; }\n");
    write_file(folder, "idea.c",
               "#include <assert.h>\n#include \"keyfit.h\"\n#include \"own.h\"\n"
               "bool kf_idea(const kf_grid *key, const kf_grid *lock) {\n"
               "    assert(key->size > 0); do {} while (0);\n"
               "    if (key->size == 20) return kf_opens(key, lock);\n"
               "    if (used(key->size) == 1) return false; // the fallback\n"
               "    return kf_opens(key, lock);\n}\n");
    GString *many = g_string_new(NULL);
    for (int i = 1; i <= 8; i++) {
        g_string_append_printf(many, "if (key->size == -%d) return false;\n", i);
    }
    drop_idea(folder, "many", many->str);
    outcome result = keyfit("fuzz", "idea", "many", "--runs", "300", "--seed", "1");
    assert_status(result, 0);
    assert_has(row_of(result.out, "idea"), " 4 of 6 ");
    assert_has(row_of(result.out, "idea.c:7"),
               "never true  if (used(key->size) == 1) return false; // the fallback");
    assert_has(row_of(result.out, "own.h:2"), "n > 20");
    assert_lacks(result.out, "own.h:1");
    assert_has(row_of(result.out, "many"), " 8 of 16 ");
    assert_has(result.out, "== -5) return false;\n  and 3 more\n");
}

// From version 20 on, llvm-cov lists the branches of a macro twice; before that, only on request.
TEST(each_use_of_a_macro_has_its_own_branches) {
    write_file(fresh_impl_folder(), "idea.c",
               "#include \"keyfit.h\"\n#define BAIL(c) do { if (c) return kf_skyline(key, lock); } "
               "while (0)\n#define BOTH(n) BAIL(key->size == n); BAIL(lock->size == n + 12)\n"
               "bool kf_skyline(const kf_grid *, const kf_grid *);\n"
               "bool kf_idea(const kf_grid *key, const kf_grid *lock) {\n"
               "    BAIL(key->size > 20);\n    BAIL(key->size > 15);\n    BOTH(9);\n"
               "    return kf_skyline(key, lock);\n}\n");
    bool has_old_clang = shell("command -v clang-14 llvm-cov-14").status == 0;
    for (int old = 0; old <= has_old_clang; old++) {
        const char *word = old ? "idea:clang-14" : "idea";
        outcome result = keyfit("fuzz", word, "--runs", "1000", "--seed", "1");
        if (old && strstr(result.out, "No coverage")) {
            continue; // it lacks its profile run-time
        }
        assert_has(row_of(result.out, word), " 6 of 8 ");
        assert_has(row_of(result.out, "idea.c:6"), "never true  BAIL(key->size > 20);");
        assert_has(row_of(result.out, "idea.c:8"), "never true  BOTH(9);");
    }
}

TEST(where_there_is_no_coverage_it_says_why) {
    setenv("FOLDER", kf_scratch_folder(), 1);
    drop_idea(getenv("FOLDER"), "part", "");
    outcome result = shell("clang -Iinclude -fPIC -c \"$FOLDER/part.c\" -o \"$FOLDER/part.o\" && "
                           "\"$KEYFIT\" fuzz \"$FOLDER/part.o\" skyline:gcc --runs 300");
    assert_status(result, 0);
    assert_has(result.out, "No coverage is to be had for part: it is already compiled.");
    assert_has(result.out, "skyline:gcc: only clang counts branches");
}

TEST(too_few_puzzles_give_no_verdict) {
    outcome result = keyfit("fuzz", "skyline", "--runs", "99");
    assert_status(result, 2);
    assert_has(result.err, "too few puzzles to judge skyline: raise --runs");
    assert_verdict(result, "skyline", "not judged: no failure, but under 100 puzzles");
    result = keyfit("fuzz", "skyline", "--runs", "100");
    assert_status(result, 0);
    assert_verdict(result, "skyline", "agrees");
    assert_has(row_of(result.out, "skyline"), " 100 ");
}

TEST(the_total_leaves_out_what_a_slow_build_skips) {
    drop_idea(fresh_impl_folder(), "idea", "int usleep(unsigned); usleep(20000);");
    outcome result = keyfit("fuzz", "idea", "--seconds", "0.5");
    assert_status(result, 2);
    assert_has(result.out, "Tried ");
    long total = strtol(strstr(result.out, "Tried ") + strlen("Tried "), NULL, 10);
    assert_int_equal(strtol(row_of(result.out, "idea") + strlen("  idea"), NULL, 10), total);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(the_sweep_plants_every_placement_once_and_alone),
        FRESH_TEST(each_series_has_the_rules_answers_in_any_order),
        FRESH_TEST(a_check_that_skips_one_placement_is_wrong),
        FRESH_TEST(a_run_repeats_though_a_worker_fails_and_its_numbers_agree),
        FRESH_TEST(peaks_lead_the_fuzzer_up_a_count),
        FRESH_TEST(the_worst_puzzles_are_fuzzed),
        FRESH_TEST(branches_never_taken_are_named_with_their_text),
        FRESH_TEST(each_use_of_a_macro_has_its_own_branches),
        FRESH_TEST(counters_that_wrap_are_caught),
        FRESH_TEST(a_puzzle_of_the_corpus_meets_the_timed_flavour_at_every_address),
        FRESH_TEST(where_there_is_no_coverage_it_says_why),
        FRESH_TEST(too_few_puzzles_give_no_verdict),
        FRESH_TEST(the_total_leaves_out_what_a_slow_build_skips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
