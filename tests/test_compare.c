// compare, from outside, on a simulated clock. tests/spenders.c says what each build does.
#include "tests/results.h"

#include "base/array.h"

// A large pool makes for few slices, where many sets are needed.
#define MANY_SETS FEW, "--pool", "131072", "--seconds", "600"

static const char *steady(int ns) {
    return spender(kf_intern("ns%d", ns));
}

static const json_t *first_line(outcome result) {
    assert_status(result, 0);
    return at(lines_of(result), "0");
}

TEST(the_slower_side_is_called_slower_whichever_comes_first) {
    outcome result =
        keyfit("compare", steady(4000), steady(5000), "--json", "--fail-if-slower", FEW);
    assert_status(result, 1);
    const json_t *line = at(lines_of(result), "0");
    assert_string_equal(string(line, "a"), steady(4000));
    assert_string_equal(string(line, "verdict"), "slower");
    assert_within(number(line, "a_ns"), 4000, 1e-3);
    assert_within(number(line, "ratio"), 1.25, 1e-3);
    assert_true(number(line, "low") < 1.25 && 1.25 < number(line, "high"));
    assert_string_equal(string(line, "stopped"), "decided");
    assert_within(number(line, "families.late_hole.b_ns"), 5000, 1e-3);
    assert_within(number(line, "worst.ratio"), 1.25, 0.01);
    assert_true(json_is_null(at(line, "searched")) && json_is_false(at(line, "latency")));
    assert_true(*string(line, "cpu") && *string(line, "date"));

    result = keyfit("compare", steady(5000), steady(4000), "--fail-if-slower", FEW);
    assert_status(result, 0);
    assert_has(row_of(result.out, "overall†"), "faster");
    assert_has(row_of(result.out, "worst†"), "0.80");
    assert_lacks(row_of(result.out, "worst†"), "faster");
    assert_has(unwrapped(result.out),
               "ns4000 is faster than ns5000: 1.25× as fast, which is beyond the 5% margin.");
}

// Tells the build minds_its_caller where keyfit-timer has the loop that --latency picks.
static void point_at_the_chained_loop(void) {
    setenv("PROGRAM", kf_worker_path("keyfit-timer"), 1);
    outcome place = shell("nm --portability --radix=d \"$PROGRAM\" | awk '"
                          "$1 == \"_start\" { entry = $3 } "
                          "$1 == \"call_in_a_chain\" { start = $3; size = $4 } "
                          "END { print start - entry, size + 0; exit !size }'");
    assert_status(place, 0);
    setenv("CALLER", place.out, 1);
}

TEST(latency_reaches_the_timed_loop_from_every_command) {
    point_at_the_chained_loop();
    const char *build = spender("minds_its_caller");
    const json_t *line = first_line(keyfit("compare", steady(4000), build, "--json", FEW));
    assert_within(number(line, "b_ns"), 4000, 0.01);

    const char *report = fresh_folder();
    outcome result = keyfit("compare", steady(4000), build, "--latency", "--report", report, FEW);
    assert_has(result.out, "Each call waited for the answer of the last");
    line = at(lines_in(report, "compare.json"), "0");
    assert_true(json_is_true(at(line, "latency")));
    assert_within(number(line, "b_ns"), 12000, 0.01);
    assert_within(number(line, "worst.b_ns"), 12000, 0.01);

    line = first_line(
        keyfit("bench", build, "--latency", "--brief", "--processes", "2", "--json", FEW));
    assert_true(json_is_true(at(line, "latency")));
    assert_within(number(row_named(line, "minds_its_caller"), "geomean.ns"), 12000, 0.01);

    result = keyfit("bench", build, "--latency", "--benchmark_min_time=2000x",
                    "--benchmark_format=json", FEW);
    assert_within(number(json_loads(result.out, 0, NULL), "benchmarks.0.real_time"), 12000, 0.01);
}

TEST(several_builds_are_ranked_and_keep_their_order_in_json) {
    const char *const builds[] = {steady(5000), steady(9000), steady(4000)};
    outcome result = keyfit("compare", builds[0], builds[1], builds[2], "--json", "--size", "9,5",
                            "--family", "late_hole");
    assert_status(result, 0);
    const json_t *lines = lines_of(result);
    assert_int_equal(json_array_size(lines), 4);
    for (size_t i = 0; i < 4; i++) {
        const json_t *line = json_array_get(lines, i);
        assert_int_equal((int)number(line, "size"), i < 2 ? 9 : 5);
        assert_string_equal(string(line, "b"), builds[1 + i % 2]);
        assert_string_equal(string(line, "verdict"), i % 2 ? "faster" : "slower");
        assert_int_equal((int)number(line, "b_build.rank"), i % 2 ? 1 : 3);
        assert_double_equal(number(line, "confidence"), 0.975, 1e-9);
    }

    result = keyfit("compare", builds[0], builds[1], builds[2], "--markdown", FEW);
    assert_true(g_str_has_prefix(result.out, "ns4000 is the fastest: 1.25× as fast as "));
    assert_has(result.out, "| is A |  | 5.00 µs |\n| ns9000 | 9.00 µs | 1.800 |");
    assert_has(result.out, "CPU: ");

    result = keyfit("compare", builds[1], builds[2], builds[0], "--margin", "50", FEW);
    assert_has(unwrapped(result.out), "ns4000 is the fastest. ns5000 is 22.2% to 27.8% slower, but "
                                      "within the margin of the fastest (50%).");
    assert_has(row_of(strstr(result.out, "by family"), "ns9000"), "9.00 µs");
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
            assert_status(
                shell("cd \"$FOLDER\" && git init -q && git add . && git commit -qm \"$SUBJECT\""),
                0);
        }
    }
    const char *report = fresh_folder();
    outcome result = keyfit("compare", "idea@HEAD", "idea", "idea@HEAD~2", "idea@HEAD~1", FEW,
                            "--report", report);
    assert_status(result, 0);
    const char *rest = result.out;
    static const char *const in_order[] = {
        "revision",        "HEAD~2", "Begin",  "HEAD~1",          "1.030  1.027 to 1.033  slower",
        "=Tidy <b>up</b>", "2.000",  "slower", "Cache the turns", "work tree",
        "0.250",           "faster"};
    for (int i = 0; i < KF_COUNT(in_order); i++) {
        assert_has(rest, in_order[i]);
        rest = strstr(rest, in_order[i]);
    }
    const char *page = file_in(report, "index.html");
    assert_has(page, "<div class='verdict'><p>idea is the fastest: 1.94× as fast as idea@HEAD~2.");
    assert_has(page, "Commit by commit");
    assert_has(page, "=Tidy &#60;b&#62;up");
    assert_has(page, "{\"key\":[\"");
    assert_lacks(page, "<b>");
    assert_has(file_in(report, "compare.json"), "\"order\": 4");
    assert_true(g_regex_match_simple("\\| idea \\| [0-9,]+ \\| clang ",
                                     file_in(report, "README.md"), 0, 0));

    // Builds that differ in more than their revision make no trend. This flag changes no code.
    result = keyfit("compare", "idea@HEAD~1", "idea@HEAD", "idea@HEAD:-DUNUSED", FEW, "--json");
    const json_t *line = first_line(result);
    assert_null(at(line, "a_build.order"));
    assert_string_equal(string(line, "b_build.subject"), "Cache the turns");
    assert_has(string(line, "b_build.compiler"), "clang");
    assert_has(string(line, "b_build.flags"), "-O3");
    assert_has(result.err, "idea@HEAD and idea@HEAD:-DUNUSED load the same code");
    assert_lacks(result.err, "idea@HEAD~1 and");
}

TEST(csv_has_a_row_for_each_size_build_and_family) {
    outcome result = keyfit("compare", steady(4000), steady(5000), "--csv", "--size", "4,3",
                            "--key-size", "3", "--family", "sparse,late_hole");
    assert_status(result, 0);
    assert_true(g_str_has_prefix(result.out, "build,size,key_size,family,ns,ratio,ratio_low,"));
    assert_has(result.out, "\nns5000,3,3,late_hole,");
    assert_has(result.out, "\nns5000,4,3,late_hole,");
    assert_has(result.out, ",slower,");
    g_auto(GStrv) lines = g_strsplit(result.out, "\n", 0);
    assert_int_equal(g_strv_length(lines) - 1, 1 + 2 * 2 * 2);
}

TEST(a_gain_on_the_mean_does_not_hide_a_family_that_loses) {
    outcome result = keyfit("compare", steady(10000), spender("counts"), "--size", "3", "--family",
                            "planted,late_hole");
    assert_status(result, 0);
    assert_has(result.out, "counts is faster than ns10000: ");
    assert_has(unwrapped(result.out), "But it is slower on planted (1.40× as long)");

    result = keyfit("compare", steady(10000), spender("counts"), "--fail-if-slower", "--size", "3");
    assert_status(result, 1);
    assert_has(row_of(result.out, "searched"), "slower");
    assert_has(row_of(result.out, "overall"), "faster");
    assert_has(result.out, "\nOn the searched families, counts is slower than ns10000: ");
}

TEST(no_build_shares_its_process) {
    const char *marks = spender("marks");
    const json_t *line = first_line(keyfit("compare", marks, marks, "--json", FEW));
    assert_string_equal(string(line, "verdict"), "tie");
    assert_within(number(line, "a_ns"), 5000, 1e-3);
}

TEST(a_table_costs_nothing_to_touch_for_the_first_time) {
    const json_t *line =
        first_line(keyfit("compare", steady(4000), spender("table"), "--json", FEW));
    assert_within(number(line, "ratio"), 0.5, 0.03);
    assert_within(number(line, "b_build.setup_seconds"), 4096 * 48000e-9, 0.1);
}

TEST(a_build_whose_memory_never_stops_growing_is_timed_and_marked) {
    const json_t *line =
        first_line(keyfit("compare", steady(500000), spender("hoard"), "--json", FEW));
    assert_within(number(line, "ratio"), 2, 0.01);
    assert_true(json_is_true(at(line, "b_build.unsettled")));
    assert_null(at(line, "a_build.unsettled"));
}

// Long runs are dear, so these builds share one. The figures hold after any number of sets.
TEST(a_long_run_leaves_tables_warm_and_repeats_no_puzzle) {
    setenv("SHARED_FILE", write_file(fresh_folder(), "cache", "    "), 1);
    outcome result =
        keyfit("compare", spender("hates_repeats"), spender("cools"), spender("evicted"),
               "--family", "planted", "--seconds", "0.1", "--json");
    assert_status(result, 0);
    const json_t *lines = lines_of(result);
    assert_within(number(lines, "0.a_ns"), 200, 0.01);
    assert_int_equal((int)number(lines, "0.a_build.met"), 1 << 20);
    assert_false(json_is_true(at(lines, "0.families.planted.repeats")));
    assert_within(number(lines, "0.ratio"), 1, 0.04);
    assert_within(number(lines, "1.ratio"), 1, 0.09);
}

// Most slices hold none of this work, and no puzzle is to blame for it.
TEST(work_done_on_every_so_many_calls_is_no_interruption) {
    const json_t *line =
        first_line(keyfit("compare", steady(4000), spender("tidies"), "--json", FEW));
    assert_string_equal(string(line, "verdict"), "slower");
    assert_within(number(line, "ratio"), 2, 0.25);
    assert_null(at(line, "b_build.setup_seconds"));
}

TEST(work_that_recurs_once_in_a_million_calls_counts) {
    const json_t *line = first_line(keyfit("compare", steady(150), spender("clears"), "--json",
                                           "--family", "uniform,late_hole", "--seconds", "600"));
    assert_string_equal(string(line, "verdict"), "slower");
    assert_within(number(line, "ratio"), 2, 0.1);
}

TEST(remembering_answers_gains_nothing) {
    const char *memo = spender("memo");
    const json_t *line = first_line(
        keyfit("compare", steady(10000), memo, "--family", "planted,late_hole", "--json"));
    assert_within(number(line, "families.planted.ratio"), 1, 0.01);
    assert_within(number(line, "families.late_hole.ratio"), 1, 0.01);
    assert_string_equal(string(line, "worst.verdict"), "unsure");
    assert_true(number(line, "families.planted.met") * 10000 >= 25e6);

    const char *few = write_file(fresh_folder(), "few.jsonl",
                                 keyfit("gen", "--family", "one_hole", "--count", "300").out);
    const char *const workloads[][2] = {
        {"--puzzles", few}, {"--puzzles", "tests/cases.jsonl"}, {"--size", "3"}};
    for (int i = 0; i < KF_COUNT(workloads); i++) {
        line = first_line(
            keyfit("compare", steady(10000), memo, workloads[i][0], workloads[i][1], "--json"));
        assert_within(number(line, "ratio"), 1, 0.01);
    }
}

TEST(remembering_gains_nothing_under_the_librarys_flags) {
    outcome result = keyfit("bench", spender("large_memo"), "--family", "planted,late_hole",
                            "--benchmark_min_time=200000x", "--benchmark_repetitions=2",
                            "--benchmark_format=json");
    assert_status(result, 0);
    const json_t *runs = at(json_loads(result.out, 0, NULL), "benchmarks");
    assert_string_equal(string(runs, "1.name"), "large_memo/planted/20");
    assert_within(number(runs, "1.real_time"), 2000, 0.01);
    assert_null(at(runs, "1.label"));
    assert_string_equal(string(runs, "6.name"), "large_memo/late_hole/20");
    assert_string_equal(string(runs, "6.label"), "puzzles repeat");
}

TEST(time_is_elapsed_time) {
    const json_t *line =
        first_line(keyfit("compare", steady(4000), spender("waits"), "--json", FEW));
    assert_within(number(line, "ratio"), 1.5, 0.01);
}

// One puzzle of the 20,000 is as slow as all the others together.
TEST(a_file_is_timed_whole_or_gets_no_verdict) {
    const char *file = kf_intern("%s/rare.jsonl", fresh_folder());
    setenv("FILE", file, 1);
    assert_status(shell("{ \"$KEYFIT\" gen --size 6 --family uniform --count 19999;"
                        "  \"$KEYFIT\" gen --size 9 --count 1; } >\"$FILE\""),
                  0);
    const json_t *line =
        first_line(keyfit("compare", steady(4000), spender("rare"), "--puzzles", file, "--json"));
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
    outcome result = keyfit("compare", steady(4000), spender("wrong_when_small"), FEW);
    assert_status(result, 1);
    assert_string_equal(result.out, "");
    assert_has(result.err, "wrong_when_small says false; the rule says true");
}

// No check before timing meets this puzzle, and only the sanitizers see the overflow.
TEST(a_saved_failure_is_replayed_before_timing) {
    const char *path = drop_idea(fresh_folder(), "overflows",
                                 "volatile int sum = INT32_MAX; sum += lock->size == 5 && "
                                 "!__builtin_memcmp(key->cell[1], \"\\0\\1\\1\\0\\1\", 5);");
    write_file(kf_save_path("fuzz/failures"), "overflows-00000000.json",
               "{\"key\":[\"10110\",\"01101\",\"11100\",\"00101\",\"11011\"],"
               "\"lock\":[\"11111\",\"11111\",\"11011\",\"11111\",\"11111\"]}\n");
    outcome result = keyfit("compare", steady(4000), path, FEW);
    assert_status(result, 1);
    assert_string_equal(result.out, "");
    assert_has(result.err, "overflows crashes: undefined behaviour");
}

TEST(the_margin_is_the_same_both_ways) {
    const json_t *line =
        first_line(keyfit("compare", steady(4000), steady(7600), "--margin", "50", "--json", FEW));
    assert_string_equal(string(line, "verdict"), "slower");
    line =
        first_line(keyfit("compare", steady(7600), steady(4000), "--margin", "50", "--json", FEW));
    assert_string_equal(string(line, "verdict"), "faster");
}

// Both ratios lie so near the margin that their intervals must cross it.
TEST(the_gate_does_not_pass_a_build_that_seems_slower) {
    outcome result = keyfit("compare", steady(4000), steady(6020), "--margin", "50", "--json",
                            "--fail-if-slower", MANY_SETS);
    assert_status(result, 2);
    assert_string_equal(string(lines_of(result), "0.verdict"), "unsure");
    assert_string_equal(string(lines_of(result), "0.stopped"), "not_narrowing");

    result = keyfit("compare", steady(4000), steady(5980), "--margin", "50", "--fail-if-slower",
                    MANY_SETS);
    assert_status(result, 0);
    assert_has(unwrapped(result.out), "when the interval had stopped narrowing");

    // Without the gate it passes, and beside a build that is surely slower, that one decides.
    result = keyfit("compare", steady(4000), steady(6020), "--margin", "50", "--seconds", "0.1",
                    "--json", FEW);
    assert_string_equal(string(first_line(result), "verdict"), "unsure");
    assert_status(keyfit("compare", steady(4000), steady(6020), steady(14840), "--margin", "50",
                         "--seconds", "0.1", "--fail-if-slower", FEW),
                  1);
}

// The margin is set just under the ratio, and so within its interval.
TEST(the_gate_does_not_pass_a_build_that_seems_slower_only_where_it_searches) {
    const json_t *line =
        first_line(keyfit("compare", steady(10000), spender("counts"), "--size", "3", "--json"));
    assert_true(number(line, "ratio") < 1);
    const char *margin = kf_intern("%f", 100 * (number(line, "searched.ratio") / 1.001 - 1));
    outcome result = keyfit("compare", steady(10000), spender("counts"), "--size", "3", "--margin",
                            margin, "--seconds", "0.1", "--fail-if-slower");
    assert_status(result, 2);
    assert_has(result.err, "counts, which seems slower than ns10000");
}

int main(void) {
    unsetenv("KEYFIT_LONG_RUN"); // these are about runs of the real length
    const struct CMUnitTest tests[] = {
        SIMULATED_TEST(the_slower_side_is_called_slower_whichever_comes_first),
        SIMULATED_TEST(latency_reaches_the_timed_loop_from_every_command),
        SIMULATED_TEST(several_builds_are_ranked_and_keep_their_order_in_json),
        SIMULATED_TEST(revisions_are_shown_in_the_order_of_their_commits),
        SIMULATED_TEST(csv_has_a_row_for_each_size_build_and_family),
        SIMULATED_TEST(a_gain_on_the_mean_does_not_hide_a_family_that_loses),
        SIMULATED_TEST(no_build_shares_its_process),
        SIMULATED_TEST(a_table_costs_nothing_to_touch_for_the_first_time),
        SIMULATED_TEST(a_build_whose_memory_never_stops_growing_is_timed_and_marked),
        SIMULATED_TEST(a_long_run_leaves_tables_warm_and_repeats_no_puzzle),
        SIMULATED_TEST(work_done_on_every_so_many_calls_is_no_interruption),
        SIMULATED_TEST(work_that_recurs_once_in_a_million_calls_counts),
        SIMULATED_TEST(remembering_answers_gains_nothing),
        SIMULATED_TEST(remembering_gains_nothing_under_the_librarys_flags),
        SIMULATED_TEST(time_is_elapsed_time),
        SIMULATED_TEST(a_file_is_timed_whole_or_gets_no_verdict),
        FRESH_TEST(a_wrong_side_leaves_no_verdict),
        FRESH_TEST(a_saved_failure_is_replayed_before_timing),
        SIMULATED_TEST(the_margin_is_the_same_both_ways),
        SIMULATED_TEST(the_gate_does_not_pass_a_build_that_seems_slower),
        SIMULATED_TEST(the_gate_does_not_pass_a_build_that_seems_slower_only_where_it_searches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
