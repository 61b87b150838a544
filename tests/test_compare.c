// compare, from outside, on a simulated clock.
#include "tests/results.h"

#define PLANTED "--family", "planted"

// Statements that set `hash` from the puzzle.
#define HASH                                                                                       \
    "uint64_t hash = 1, word;"                                                                     \
    "for (int i = 0; i < 800; i += 8) {"                                                           \
    "  __builtin_memcpy(&word, (const char *)(i < 400 ? key : lock)->cell + i % 400, 8);"          \
    "  hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15; }"

static const char *steady(int ns) {
    static const char *path;
    if (!path[0]) {
        path = drop_spender("steady", "spend(NS);");
    }
    return kf_intern("%s:-DNS=%d", path, ns);
}

static const json_t *first_line(outcome result) {
    assert_status(result, 0);
    return at(lines_of(result), "0");
}

TEST(the_slower_side_is_called_slower_whichever_comes_first) {
    outcome result =
        keyfit("compare", steady(4000), steady(5000), "--json", "--fail-if-slower", PLANTED);
    assert_status(result, 1);
    const json_t *line = at(lines_of(result), "0");
    assert_string_equal(string(line, "a"), steady(4000));
    assert_string_equal(string(line, "verdict"), "slower");
    assert_within(number(line, "a_ns"), 4000, 1e-3);
    assert_within(number(line, "ratio"), 1.25, 1e-3);
    assert_true(number(line, "low") < 1.25 && 1.25 < number(line, "high"));
    assert_string_equal(string(line, "stopped"), "decided");
    assert_within(number(line, "families.planted.b_ns"), 5000, 1e-3);
    assert_within(number(line, "worst.ratio"), 1.25, 0.01);
    assert_true(number(line, "a_build.met") * 4000 >= 25e6);
    assert_true(json_is_null(at(line, "searched")) && json_is_false(at(line, "latency")));
    assert_has(string(line, "b_build.compiler"), "clang");
    assert_has(string(line, "b_build.flags"), "-O3");
    assert_true(*string(line, "cpu") && *string(line, "date"));

    result =
        keyfit("compare", steady(5000), steady(4000), "--fail-if-slower", "--latency", PLANTED);
    assert_status(result, 0);
    assert_has(row_of(result.out, "overall"), "faster");
    assert_has(row_of(result.out, "worst†"), "0.80");
    assert_lacks(row_of(result.out, "worst†"), "faster");
    assert_has(result.out, "Each call waited for the answer of the last");
    assert_has(unwrapped(result.out), "steady:-DNS=4000 is faster than steady:-DNS=5000: 1.25× as "
                                      "fast, which is beyond the 5% margin.");
}

TEST(several_builds_are_ranked_and_keep_their_order_in_json) {
    const char *const builds[] = {steady(5000), steady(9000), steady(4000)};
    outcome result =
        keyfit("compare", builds[0], builds[1], builds[2], "--json", "--size", "20,9", PLANTED);
    assert_status(result, 0);
    const json_t *lines = lines_of(result);
    assert_int_equal(json_array_size(lines), 4);
    for (size_t i = 0; i < 4; i++) {
        const json_t *line = json_array_get(lines, i);
        assert_int_equal((int)number(line, "size"), i < 2 ? 20 : 9);
        assert_string_equal(string(line, "b"), builds[1 + i % 2]);
        assert_string_equal(string(line, "verdict"), i % 2 ? "faster" : "slower");
        assert_int_equal((int)number(line, "b_build.rank"), i % 2 ? 1 : 3);
        assert_double_equal(number(line, "confidence"), 0.975, 1e-9);
    }

    result = keyfit("compare", builds[0], builds[1], builds[2], "--markdown", PLANTED);
    assert_true(kf_starts_with(result.out, "steady:-DNS=4000 is the fastest: 1.25× as fast as "));
    assert_has(result.out, "| is A |  | 5.00 µs |\n| steady:-DNS=9000 | 9.00 µs | 1.800 |");
    assert_true(
        g_regex_match_simple("\\| steady:-DNS=4000 \\| [0-9,]+ \\| clang ", result.out, 0, 0));
    assert_has(result.out, "CPU: ");

    result = keyfit("compare", builds[1], builds[2], builds[0], "--margin", "50", PLANTED);
    assert_has(unwrapped(result.out),
               "steady:-DNS=4000 is the fastest. steady:-DNS=5000 is 22.2% to 27.8% slower, but "
               "within the margin of the fastest (50%).");
    assert_has(row_of(strstr(result.out, "by family"), "steady:-DNS=9000"), "9.00 µs");
}

TEST(revisions_are_shown_in_the_order_of_their_commits) {
    const char *folder = fresh_impl_folder();
    setenv("FOLDER", folder, 1);
    static const char *const subjects[] = {"Begin", "=Tidy <b>up</b>", "Cache the turns"};
    static const int times[] = {4000, 4120, 8240, 2060}; // the last is never committed
    for (int i = 0; i < 4; i++) {
        drop_idea(
            folder, "idea",
            kf_intern("extern void spend(int64_t) __attribute__((weak)); spend(%d);", times[i]));
        if (i < 3) {
            setenv("SUBJECT", subjects[i], 1);
            assert_status(shell("cd \"$FOLDER\" && git init -q && git add . && git -c user.name=t "
                                "-c user.email=t@example.com commit -qm \"$SUBJECT\""),
                          0);
        }
    }
    const char *report = kf_scratch_folder();
    outcome result = keyfit("compare", "idea@HEAD", "idea", "idea@HEAD~2", "idea@HEAD~1", PLANTED,
                            "--report", report);
    assert_status(result, 0);
    const char *rest = result.out;
    static const char *const in_order[] = {
        "revision",        "HEAD~2", "Begin",  "HEAD~1",          "1.030  1.027 to 1.033  slower",
        "=Tidy <b>up</b>", "2.000",  "slower", "Cache the turns", "work tree",
        "0.250",           "faster"};
    for (size_t i = 0; i < sizeof in_order / sizeof *in_order; i++) {
        assert_has(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
    const char *page = kf_read_file(kf_intern("%s/index.html", report), NULL);
    assert_has(page, "<div class='verdict'><p>idea is the fastest: 1.94× as fast as idea@HEAD~2.");
    assert_has(page, "Commit by commit");
    assert_has(page, "=Tidy &#60;b&#62;up");
    assert_has(page, "{\"key\":[\"");
    assert_lacks(page, "<b>");
    assert_has(kf_read_file(kf_intern("%s/compare.json", report), NULL), "\"order\": 4");

    // Builds that differ in more than their revision make no trend.
    result = keyfit("compare", "idea@HEAD~1", "idea@HEAD", "idea:-O1", PLANTED, "--json");
    assert_null(at(first_line(result), "a_build.order"));
    assert_string_equal(string(first_line(result), "b_build.subject"), "Cache the turns");
}

TEST(csv_has_a_row_for_each_size_build_and_family) {
    outcome result = keyfit("compare", steady(4000), steady(5000), "--csv", "--size", "20,9",
                            "--family", "planted,uniform");
    assert_status(result, 0);
    assert_true(kf_starts_with(result.out, "build,size,key_size,family,ns,ratio,ratio_low,"));
    assert_has(result.out, "\nsteady:-DNS=5000,9,9,uniform,");
    assert_has(result.out, ",slower,");
    int lines = 0;
    for (const char *end = strchr(result.out, '\n'); end; end = strchr(end + 1, '\n')) {
        lines++;
    }
    assert_int_equal(lines, 1 + 2 * 2 * 2);
}

// A count of cells decides late_hole, and half of uniform.
#define IF_COUNTED_OUT                                                                             \
    "int bumps = 0; for (int i = 0; i < 400; i++)"                                                 \
    "  bumps += key->cell[i / 20][i % 20] + lock->cell[i / 20][i % 20];"                           \
    "if (bumps < 400)"

TEST(a_gain_on_the_mean_does_not_hide_a_family_that_loses) {
    const char *counts = drop_spender("counts", IF_COUNTED_OUT " spend(1000); else spend(14000);");
    outcome result = keyfit("compare", steady(10000), counts, "--family", "planted,late_hole");
    assert_status(result, 0);
    assert_has(result.out, "counts is faster than steady:-DNS=10000: ");
    assert_has(unwrapped(result.out), "But it is slower on planted (1.40× as long)");

    result = keyfit("compare", steady(10000), counts, "--fail-if-slower");
    assert_status(result, 1);
    assert_has(row_of(result.out, "searched"), "slower");
    assert_has(row_of(result.out, "overall"), "faster");
    assert_has(result.out, "\nOn the searched families, counts is slower than steady:-DNS=10000: ");
}

// Each leaves its mark in the process, and is slow if it finds another's.
TEST(no_build_shares_its_process) {
    const char *path =
        drop_spender("marks", "static bool first = true, shares;"
                              "if (first) shares = getenv(\"MARK\"); first = false;"
                              "setenv(\"MARK\", \"\", 0); spend(shares ? 20000 : 5000);");
    const json_t *line = first_line(keyfit("compare", path, path, "--json", PLANTED));
    assert_string_equal(string(line, "verdict"), "tie");
    assert_within(number(line, "a_ns"), 5000, 1e-3);
}

TEST(a_table_costs_nothing_to_touch_for_the_first_time) {
    const char *table =
        drop_spender("table", "static volatile char pages[4096][4096];"
                              "static uint32_t at = 1; at = at * 1664525 + 1013904223;"
                              "spend(pages[at >> 20][0] ? 2000 : 50000);"
                              "pages[at >> 20][0] = 1;");
    const json_t *line = first_line(keyfit("compare", steady(4000), table, "--json", PLANTED));
    assert_within(number(line, "ratio"), 0.5, 0.03);
    assert_within(number(line, "b_build.setup_seconds"), 4096 * 48000e-9, 0.1);
}

TEST(a_build_whose_memory_never_stops_growing_is_timed_and_marked) {
    const char *hoard =
        drop_spender("hoard", "static volatile char pages[1 << 18][4096]; static int n;"
                              "for (int i = 0; i < 4; i++) pages[n++][0] = 1;"
                              "spend(1000000);");
    const json_t *line = first_line(keyfit("compare", steady(500000), hoard, "--json", PLANTED));
    assert_within(number(line, "ratio"), 2, 0.01);
    assert_true(json_is_true(at(line, "b_build.unsettled")));
    assert_null(at(line, "a_build.unsettled"));
}

// The file stands for a cache: it says which process ran last, and after another the table is cold.
TEST(tables_that_another_build_has_cooled_cost_little) {
    const char *cache = write_file(kf_scratch_folder(), "cache", "    ");
    const char *path = drop_spender(
        "cools",
        kf_intern("int open(const char *, int, ...), getpid(void);"
                  "void *mmap(void *, size_t, int, int, int, long);"
                  "static volatile int *last; static int self, cold;"
                  "if (!last) last = mmap(0, 4, 3, 1, open(\"%s\", 2), 0), self = getpid();"
                  "if (*last != self) cold = COLD; *last = self;"
                  "spend(cold-- > 0 ? 400 : 200);",
                  cache));
    const json_t *line = first_line(keyfit("compare", kf_intern("%s:-DCOLD=0", path),
                                           kf_intern("%s:-DCOLD=300", path), "--json", PLANTED));
    assert_within(number(line, "ratio"), 1, 0.04);
}

// It watches two grids, half a pool apart. If both change between two calls, so much has been
// written that its table would have left the cache.
TEST(refilling_the_pool_leaves_tables_warm) {
    const char *path = drop_spender(
        "evicted",
        "static const kf_grid *last, *watched; static kf_grid seen[2]; static int run, cold;"
        "int changed = 0;"
        "for (int i = 0; watched && i < 2; i++) {"
        "  changed += __builtin_memcmp(watched - 1024 * i, &seen[i], sizeof *seen) != 0;"
        "  seen[i] = watched[-1024 * i]; }"
        "if (changed == 2) cold = COLD;"
        "run = last && key == last + 2 ? run + 1 : 0; last = key;"
        "if (run == 600) watched = key;"
        "spend(cold-- > 0 ? 400 : 200);");
    const json_t *line = first_line(keyfit("compare", kf_intern("%s:-DCOLD=0", path),
                                           kf_intern("%s:-DCOLD=600", path), "--json", PLANTED));
    assert_within(number(line, "ratio"), 1, 0.09);
}

// Most turns hold none of this work, and no puzzle is to blame for it.
TEST(work_done_on_every_so_many_calls_is_no_interruption) {
    const char *path =
        drop_spender("tidies", "static int calls;"
                               "spend(++calls % EVERY ? 4000 : 4000 + 4000 * EVERY);");
    const json_t *line = first_line(
        keyfit("compare", steady(4000), kf_intern("%s:-DEVERY=1021", path), "--json", PLANTED));
    assert_string_equal(string(line, "verdict"), "slower");
    assert_within(number(line, "ratio"), 2, 0.25);
    assert_null(at(line, "b_build.setup_seconds"));
}

// It clears a table once in 2^20 calls, which takes as long as all those calls.
TEST(work_that_recurs_once_in_a_million_calls_counts) {
    const char *path = drop_spender("clears", "static int calls;"
                                              "spend(++calls % (1 << 20) ? 150 : 150 << 20);");
    const json_t *line = first_line(keyfit("compare", steady(150), path, "--json", "--family",
                                           "uniform,late_hole", "--seconds", "60"));
    assert_string_equal(string(line, "verdict"), "slower");
    assert_within(number(line, "ratio"), 2, 0.1);
}

// It keeps every puzzle that it has seen, and is slow only on a new one.
TEST(remembering_answers_gains_nothing) {
    const char *memo = drop_spender("memo", "static uint64_t seen[1 << 16];" HASH
                                            "spend(seen[hash >> 48] == hash ? 100 : 2000);"
                                            "seen[hash >> 48] = hash;");
    const json_t *line = first_line(
        keyfit("compare", steady(2000), memo, "--family", "planted,late_hole", "--json"));
    assert_within(number(line, "families.planted.ratio"), 1, 0.01);
    assert_within(number(line, "families.late_hole.ratio"), 1, 0.01);
    assert_string_equal(string(line, "worst.verdict"), "unsure");

    const char *few = write_file(kf_scratch_folder(), "few.jsonl",
                                 keyfit("gen", "--family", "one_hole", "--count", "300").out);
    const char *const workloads[][2] = {
        {"--puzzles", few}, {"--puzzles", "tests/cases.jsonl"}, {"--size", "3"}};
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++) {
        line = first_line(
            keyfit("compare", steady(2000), memo, workloads[i][0], workloads[i][1], "--json"));
        assert_within(number(line, "ratio"), 1, 0.01);
    }
}

TEST(remembering_gains_nothing_under_the_librarys_flags) {
    const char *memo = drop_spender("memo", "static uint64_t seen[1 << 20];" HASH
                                            "spend(seen[hash >> 44] == hash ? 100 : 2000);"
                                            "seen[hash >> 44] = hash;");
    outcome result =
        keyfit("bench", memo, "--family", "near_miss,late_hole", "--benchmark_min_time=200000x",
               "--benchmark_repetitions=2", "--benchmark_format=json");
    assert_status(result, 0);
    const json_t *runs = at(json_loads(result.out, 0, NULL), "benchmarks");
    assert_string_equal(string(runs, "1.name"), "memo/near_miss/20");
    assert_within(number(runs, "1.real_time"), 2000, 0.01);
    assert_null(at(runs, "1.label"));
    assert_string_equal(string(runs, "6.name"), "memo/late_hole/20");
    assert_string_equal(string(runs, "6.label"), "puzzles repeat");
}

// Its caller waits while another thread works, so the caller's CPU time stands still.
TEST(time_is_elapsed_time) {
    const char *path = drop_spender("waits", "extern void wait_for(int64_t) __attribute__((weak));"
                                             "spend(1000); wait_for(5000);");
    const json_t *line = first_line(keyfit("compare", steady(4000), path, "--json", PLANTED));
    assert_within(number(line, "ratio"), 1.5, 0.01);
}

TEST(builds_that_load_the_same_code_are_said_to_be_the_same) {
    const char *unused_flag = kf_intern("%s:-DUNUSED", steady(4000));
    outcome result = keyfit("compare", steady(4000), unused_flag, steady(4001), PLANTED);
    assert_status(result, 0);
    assert_has(result.err, "steady:-DNS=4000 and steady:-DNS=4000:-DUNUSED load the same code");
    assert_lacks(result.err, "4001 load the same code");
    assert_has(row_of(strstr(result.out, "by family"), "steady:-DNS=4001"), "4.00 µs");
}

// One puzzle of the 20,000 is as slow as all the others together.
TEST(a_file_is_timed_whole_or_gets_no_verdict) {
    const char *file = kf_intern("%s/rare.jsonl", kf_scratch_folder());
    setenv("FILE", file, 1);
    assert_status(shell("{ \"$KEYFIT\" gen --size 8 --family planted --count 19999;"
                        "  \"$KEYFIT\" gen --size 9 --count 1; } >\"$FILE\""),
                  0);
    const char *rare = drop_spender("rare", "spend(lock->size == 9 ? 4000 * 20001 : 4000);");
    const json_t *line =
        first_line(keyfit("compare", steady(4000), rare, "--puzzles", file, "--json"));
    assert_string_equal(string(line, "verdict"), "slower");
    assert_within(number(line, "ratio"), 2, 0.01);
    assert_int_equal((int)number(line, "b_build.met"), 20000);

    outcome result = keyfit("compare", steady(4000), steady(46000), "--puzzles", file, "--seconds",
                            "0.5", "--fail-if-slower");
    assert_status(result, 1);
    assert_has(result.err, "on the part of the file that was timed");
    assert_has(result.out, "No verdict: --seconds gave time for only 5,00");
    assert_lacks(result.out, "slower");
    assert_has(result.out, "of the file's 20,000 puzzles.");

    // The rest of the file might have been slower.
    result = keyfit("compare", steady(46000), steady(4000), "--puzzles", file, "--seconds", "0.5",
                    "--fail-if-slower", "--json");
    assert_status(result, 2);
    assert_has(result.err, "raise --seconds");
    assert_string_equal(string(lines_of(result), "0.verdict"), "unsure");
    line = first_line(keyfit("compare", steady(4000), steady(46000), "--puzzles", file, "--seconds",
                             "0.5", "--json"));
    assert_string_equal(string(line, "verdict"), "unsure");
}

TEST(a_wrong_side_leaves_no_verdict) {
    const char *wrong =
        drop_idea(kf_scratch_folder(), "wrong", "if (lock->size == 4) return false;");
    outcome result = keyfit("compare", "sieve", wrong, PLANTED);
    assert_status(result, 1);
    assert_string_equal(result.out, "");
    assert_has(result.err, "wrong says false; the rule says true");
}

// No check before timing meets this puzzle, and only the sanitizers see the overflow.
TEST(a_saved_failure_is_replayed_before_timing) {
    const char *path = drop_idea(kf_scratch_folder(), "overflows",
                                 "volatile int sum = INT32_MAX; sum += lock->size == 5 && "
                                 "!__builtin_memcmp(key->cell[1], \"\\0\\1\\1\\0\\1\", 5);");
    write_file(kf_save_path("fuzz/failures"), "overflows-00000000.json",
               "{\"key\":[\"10110\",\"01101\",\"11100\",\"00101\",\"11011\"],"
               "\"lock\":[\"11111\",\"11111\",\"11011\",\"11111\",\"11111\"]}\n");
    outcome result = keyfit("compare", "sieve", path, PLANTED);
    assert_status(result, 1);
    assert_string_equal(result.out, "");
    assert_has(result.err, "overflows crashes: undefined behaviour");
}

TEST(the_margin_is_the_same_both_ways) {
    outcome result = keyfit("compare", steady(4000), steady(7600), "--margin", "50", PLANTED);
    assert_has(row_of(result.out, "overall"), "slower");
    result = keyfit("compare", steady(7600), steady(4000), "--margin", "50", PLANTED);
    assert_has(row_of(result.out, "overall"), "faster");
}

// Both ratios lie so near the margin that their intervals must cross it.
TEST(the_gate_does_not_pass_a_build_that_seems_slower) {
    static const int cases[][2] = {{6020, 2}, {5980, 0}};
    for (int i = 0; i < 2; i++) {
        outcome result = keyfit("compare", steady(4000), steady(cases[i][0]), "--margin", "50",
                                "--seconds", "600", "--json", "--fail-if-slower", PLANTED);
        assert_status(result, cases[i][1]);
        assert_string_equal(string(lines_of(result), "0.verdict"), "unsure");
        assert_string_equal(string(lines_of(result), "0.stopped"), "not_narrowing");
    }
    outcome result = keyfit("compare", steady(4000), steady(6020), "--margin", "50", "--seconds",
                            "600", PLANTED);
    assert_status(result, 0);
    assert_has(unwrapped(result.out), "when the interval had stopped narrowing");
    assert_status(keyfit("compare", steady(4000), steady(6020), steady(12000), "--margin", "50",
                         "--seconds", "0.1", "--fail-if-slower", PLANTED),
                  1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SIMULATED_TEST(the_slower_side_is_called_slower_whichever_comes_first),
        SIMULATED_TEST(several_builds_are_ranked_and_keep_their_order_in_json),
        SIMULATED_TEST(revisions_are_shown_in_the_order_of_their_commits),
        SIMULATED_TEST(csv_has_a_row_for_each_size_build_and_family),
        SIMULATED_TEST(a_gain_on_the_mean_does_not_hide_a_family_that_loses),
        SIMULATED_TEST(no_build_shares_its_process),
        SIMULATED_TEST(a_table_costs_nothing_to_touch_for_the_first_time),
        SIMULATED_TEST(a_build_whose_memory_never_stops_growing_is_timed_and_marked),
        SIMULATED_TEST(tables_that_another_build_has_cooled_cost_little),
        SIMULATED_TEST(refilling_the_pool_leaves_tables_warm),
        SIMULATED_TEST(work_done_on_every_so_many_calls_is_no_interruption),
        SIMULATED_TEST(work_that_recurs_once_in_a_million_calls_counts),
        SIMULATED_TEST(remembering_answers_gains_nothing),
        SIMULATED_TEST(remembering_gains_nothing_under_the_librarys_flags),
        SIMULATED_TEST(time_is_elapsed_time),
        SIMULATED_TEST(builds_that_load_the_same_code_are_said_to_be_the_same),
        SIMULATED_TEST(a_file_is_timed_whole_or_gets_no_verdict),
        FRESH_TEST(a_wrong_side_leaves_no_verdict),
        FRESH_TEST(a_saved_failure_is_replayed_before_timing),
        SIMULATED_TEST(the_margin_is_the_same_both_ways),
        SIMULATED_TEST(the_gate_does_not_pass_a_build_that_seems_slower),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
