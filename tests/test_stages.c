// What the stages of fuzz reach, and what its summary says of that.
#include "tests/ideas.h"

#include "cli/tools/scorecard.h"
#include "fuzz/coverage.h"
#include "fuzz/series.h"
#include "plugin/load.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "reference/reference.h"
#include "runner/saved.h"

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

// The first rungs of the ladder would take seconds each, so they get one placement in so many.
static uint64_t stride_for(const kf_build *build) {
    if (strstr("naive_padding hole_counting", build->name)) {
        return 256;
    }
    return strstr("bitset_rows window_counts", build->name) ? 8 : 1;
}

TEST(every_shipped_implementation_agrees_on_the_sweep) {
    kf_builds shipped = kf_select(NULL, NULL, 0);
    kf_make_plugins(&shipped, 0);
    kf_check_fn *checks[KF_MAX_BUILDS];
    uint64_t strides[KF_MAX_BUILDS];
    for (int i = 0; i < shipped.count; i++) {
        const kf_build *build = &shipped.items[i];
        checks[i] = kf_open_plugin(build->plugins[KF_TIMED][0], kf_intern("kf_%s", build->name));
        assert_non_null(checks[i]);
        strides[i] = stride_for(build);
    }
    kf_puzzle_series series = {.seed = 1};
    for (uint64_t number = 0; number < (uint64_t)KF_SWEEP_GROUP * KF_PLACEMENTS; number++) {
        kf_make_sweep_puzzle(&series, number);
        kf_puzzle puzzle = kf_cells_of(&series.puzzle);
        for (int i = 0; i < shipped.count; i++) {
            if (number / KF_SWEEP_GROUP % strides[i] == 0 &&
                checks[i](&puzzle.key, &puzzle.lock) != series.opens) {
                fail_msg("%s is wrong on puzzle %d of the sweep", shipped.items[i].name,
                         (int)number);
            }
        }
    }
    free(shipped.items);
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
        for (uint64_t number = 0; number < 4000; number++) {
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
        assert_true(open > 1600 && open < 2400);
    }
}

// Right, but for one placement of one pair of sizes.
static void drop_skipper(const char *folder, const char *name, kf_sized_placement at) {
    const char *source =
        kf_intern("#include \"%s\"\nbool kf_skyline(const kf_grid *, const kf_grid *);\n"
                  "bool kf_%s(const kf_grid *key, const kf_grid *lock) {\n"
                  "    if (key->size != %d || lock->size != %d) return kf_skyline(key, lock);\n"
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

// With this seed, the sweep comes to it early.
TEST(a_check_that_skips_one_placement_is_wrong) {
    drop_skipper(fresh_impl_folder(), "middle", (kf_sized_placement){12, 18, {2, 5, -1}});
    outcome result = keyfit("fuzz", "middle", "--runs", "1000000", "--jobs", "2", QUICKLY);
    assert_has(result.out, "opens with: a half turn, 5 down, 1 left");
    assert_verdict(result, "middle", "WRONG");
}

// kf_opens is the quickest. As a plug-in it is compiled already, and so has no branches to count.
TEST(two_jobs_share_out_the_whole_sweep) {
    kf_build opens = kf_build_named("kf_opens");
    kf_make_plugins(&(kf_builds){&opens, 1}, 0);
    outcome result =
        keyfit("fuzz", opens.plugins[KF_TIMED][0], "--runs", "950001", "--jobs", "2", QUICKLY);
    assert_status(result, 0);
    assert_has(result.out, "Tried 950,001 puzzles");
    assert_has(result.out, " 100% ");
    assert_has(result.out, "No coverage is to be had for ");
    assert_has(result.out, ": it is already compiled.");
}

// The report, from after the seconds of its totals to the end.
static const char *run_past_a_failure(const char *late) {
    fresh_saves();
    outcome result = keyfit("fuzz", late, "skyline", "--runs", "3500", QUICKLY);
    assert_verdict(result, "late", "WRONG after earlier calls");
    return kf_intern("%s", strstr(result.out, "); "));
}

TEST(a_run_repeats_though_a_worker_fails_and_its_numbers_agree) {
    const char *late =
        drop_idea(fresh_folder(), "late",
                  "static int calls; if (++calls == 3000) return !kf_skyline(key, lock);");
    const char *first = run_past_a_failure(late);
    assert_string_equal(run_past_a_failure(late), first);
    assert_has(row_of(first, "skyline"), " 3,500 ");
}

// Fuzzes an idea up to its first failure, and spares the time of confirming that.
static void assert_caught(const char *statements, kf_fuzz_mode mode, uint64_t budget) {
    kf_build idea = kf_build_named(drop_idea(fresh_folder(), "idea", statements));
    kf_make_plugins(&(kf_builds){&idea, 1}, KF_WANT_SANITISED);
    assert_int_not_equal(kf_puzzles_to_catch(&idea, mode, 1, budget), 0);
}

// Only a climb gets so many cells to match, and libFuzzer's own counters stop at 128.
TEST(peaks_lead_the_fuzzer_up_a_count) {
    assert_caught("int alike = 0; for (unsigned i = 0; i < 400; i++) {"
                  "if (key->cell[i / 20][i % 20] == i * i * 2654435761U >> 31) alike++; }"
                  "if (alike > 280) return !kf_skyline(key, lock);",
                  KF_STRUCTURED, 15000);
}

// The idea below works it out in the same way.
static unsigned hash_of_first_puzzle(const char *path) {
    kf_script script;
    char *error = NULL;
    assert_true(kf_load_script(path, KF_MOST_LOADED, &script, &error));
    const kf_puzzle *puzzle = &script.calls->puzzle;
    unsigned hash = 0;
    for (int i = 0; i < 400; i++) {
        hash = hash * 3 + puzzle->key.cell[i / 20][i % 20] + 2U * puzzle->lock.cell[i / 20][i % 20];
    }
    free(script.calls);
    return hash;
}

TEST(the_shipped_worst_puzzles_are_fuzzed_and_so_are_the_users) {
    const char *folder = fresh_impl_folder();
    const char *own = write_file(kf_save_path("bench/worst"), "own.json",
                                 keyfit("gen", "--count", "1", "--family", "uniform").out);
    g_auto(GStrv) shipped = kf_files_in("results/worst", ".json");
    drop_idea(folder, "idea",
              kf_intern("unsigned hash = 0; for (int i = 0; i < 400; i++) hash = hash * 3 + "
                        "key->cell[i / 20][i %% 20] + 2U * lock->cell[i / 20][i %% 20];"
                        "static bool own, shipped; own |= hash == %uU; shipped |= hash == %uU;"
                        "if (own && shipped) abort();",
                        hash_of_first_puzzle(own), hash_of_first_puzzle(*shipped)));
    assert_verdict(keyfit("fuzz", "idea", "--runs", "1000", QUICKLY), "idea", "CRASHES");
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
    assert_caught(kf_intern(STAMPS_CELLS, "uint16_t", "epoch++"), KF_ALL_STAGES, 100000);
    assert_caught(kf_intern(STAMPS_CELLS, "uint8_t", skips_0), KF_ALL_STAGES, 100000);
    assert_caught(kf_intern(STAMPS_PUZZLES, "uint16_t", skips_0), KF_ALL_STAGES, 100000);

    const char *idea =
        drop_idea(fresh_folder(), "idea", kf_intern(STAMPS_CELLS, "uint16_t", skips_0));
    outcome result = keyfit("fuzz", idea, "--runs", "100000", QUICKLY);
    assert_verdict(result, "idea", "WRONG after earlier calls");
    assert_status(replay_from(result.out), 1);

    const char *wide =
        drop_idea(fresh_impl_folder(), "wide", kf_intern(STAMPS_CELLS, "uint32_t", skips_0));
    assert_verdict(keyfit("fuzz", wide, "--runs", "100000", QUICKLY), "wide", "agrees");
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
               "bool kf_skyline(const kf_grid *, const kf_grid *); "
               "bool kf_idea(const kf_grid *key, const kf_grid *lock) {\n"
               "    assert(key->size > 0); do {} while (0);\n"
               "    if (key->size == 20) return kf_skyline(key, lock);\n"
               "    if (used(key->size) == 1) return false; // the fallback\n"
               "    return kf_skyline(key, lock);\n}\n");
    g_autoptr(GString) many = g_string_new(NULL);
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

// From version 20 on, llvm-cov lists the branches of a macro twice.
TEST(each_use_of_a_macro_has_its_own_branches) {
    write_file(fresh_impl_folder(), "idea.c",
               "#include \"keyfit.h\"\n#define BAIL(c) do { if (c) return kf_skyline(key, lock); } "
               "while (0)\n#define BOTH(n) BAIL(key->size == n); BAIL(lock->size == n + 12)\n"
               "bool kf_skyline(const kf_grid *, const kf_grid *);\n"
               "bool kf_idea(const kf_grid *key, const kf_grid *lock) {\n"
               "    BAIL(key->size > 20);\n    BAIL(key->size > 15);\n    BOTH(9);\n"
               "    return kf_skyline(key, lock);\n}\n");
    outcome result = keyfit("fuzz", "idea", "--runs", "300", "--seed", "1");
    assert_has(row_of(result.out, "idea"), " 6 of 8 ");
    assert_has(row_of(result.out, "idea.c:6"), "never true  BAIL(key->size > 20);");
    assert_has(row_of(result.out, "idea.c:8"), "never true  BOTH(9);");
}

// The coverage of a build, where llvm-cov is that script.
static kf_coverage coverage_by(const char *script) {
    const char *folder = fresh_folder();
    write_script(folder, "llvm-profdata", "#!/bin/sh\n");
    write_script(folder, "llvm-cov", kf_intern("#!/bin/sh\n%s", script));
    write_file(folder, "1.profraw", "");
    kf_build build = kf_build_named("skyline");
    const char *path = kf_intern("%s", getenv("PATH"));
    setenv("PATH", folder, 1);
    kf_coverage coverage = kf_coverage_of(&build, folder);
    setenv("PATH", path, 1);
    return coverage;
}

TEST(version_14_of_llvm_cov_lists_a_macros_branches_once) {
    kf_coverage coverage = coverage_by("echo '"
                                       "    1|      4|#define BAIL(c) if (c) return 0\n"
                                       "    2|      2|int main(int n, char **v) {\n"
                                       "    3|      2|    BAIL(n > 20);\n"
                                       "  ------------------\n"
                                       "  |  |    1|      2|#define BAIL(c) if (c) return 0\n"
                                       "  |  |  ------------------\n"
                                       "  |  |  |  Branch (1:21): [True: 0, False: 2]\n"
                                       "  |  |  ------------------\n"
                                       "  ------------------\n"
                                       "    4|      2|    BAIL(n > 1);\n"
                                       "  ------------------\n"
                                       "  |  |    1|      2|#define BAIL(c) if (c) return 0\n"
                                       "  |  |  ------------------\n"
                                       "  |  |  |  Branch (1:21): [True: 1, False: 1]\n'");
    assert_true(coverage.taken == 3 && coverage.branches == 4 && coverage.missed_count == 1);
    assert_int_equal(coverage.missed->line, 3);
    assert_string_equal(coverage.missed->text, "BAIL(n > 20);");
    free(coverage.missed);
}

TEST(where_there_is_no_coverage_it_says_why) {
    const char *why = coverage_by("echo 'error: /a/b.so: too new'; exit 1").why_none;
    assert_has(why, "llvm-cov failed on the counts of ");
    assert_true(g_str_has_suffix(why, ": too new") && !strstr(why, "b.so"));
    outcome result = keyfit("fuzz", "bitset_rows:gcc", "--runs", "100");
    assert_status(result, 0);
    assert_has(result.out, "bitset_rows:gcc: only clang counts branches");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(the_sweep_plants_every_placement_once_and_alone),
        FRESH_TEST(every_shipped_implementation_agrees_on_the_sweep),
        FRESH_TEST(each_series_has_the_rules_answers_in_any_order),
        FRESH_TEST(a_check_that_skips_one_placement_is_wrong),
        FRESH_TEST(two_jobs_share_out_the_whole_sweep),
        FRESH_TEST(a_run_repeats_though_a_worker_fails_and_its_numbers_agree),
        FRESH_TEST(peaks_lead_the_fuzzer_up_a_count),
        FRESH_TEST(the_shipped_worst_puzzles_are_fuzzed_and_so_are_the_users),
        FRESH_TEST(counters_that_wrap_are_caught),
        FRESH_TEST(a_puzzle_of_the_corpus_meets_the_timed_flavour_at_every_address),
        FRESH_TEST(branches_never_taken_are_named_with_their_text),
        FRESH_TEST(each_use_of_a_macro_has_its_own_branches),
        FRESH_TEST(version_14_of_llvm_cov_lists_a_macros_branches_once),
        FRESH_TEST(where_there_is_no_coverage_it_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
