// bench, from outside. Where a test looks at times, they are on a simulated clock.
#include "tests/results.h"

#include "cli/shared_options.h"

#define QUICK "--processes", "2"

TEST(the_last_sentence_gives_the_lead_or_who_is_close) {
    const char *report = fresh_folder();
    outcome result = keyfit("bench", spender("ns14840"), spender("ns4000"), "--brief", "--family",
                            "uniform,late_hole", "--size", "4", "--report", report, QUICK);
    assert_status(result, 0);
    assert_true(
        g_str_has_suffix(result.out, "\nns4000 is the fastest: 3.71× as fast as ns14840.\n"));
    assert_has(row_of(result.out, "ns4000"), " 3.71×");
    assert_has(row_of(result.out, "ns14840"), " 1.00×");

    // Only one of those families has run out.
    assert_has(row_of(result.out, "by family"), " uniform  late_hole†");
    assert_has(result.out, "\n† Timed on repeated puzzles.");
    assert_int_equal(json_array_size(at(lines_in(report, "bench.json"), "0.repeats")), 1);

    // This report replaces that one.
    result = keyfit("bench", spender("ns14840"), spender("ns4100"), spender("ns4000"), "--brief",
                    "--report", report, FEW, QUICK);
    assert_has(unwrapped(result.out), "ns4000 is the fastest. ns4100 is 2.2% to 2.8% slower, but "
                                      "within the margin of the fastest (5%).");
    assert_lacks(result.out, "Tied");
    const json_t *line = at(lines_in(report, "bench.json"), "0");
    assert_true(json_is_true(at(row_named(line, "ns4100"), "build.first")));
    assert_true(json_is_false(at(row_named(line, "ns14840"), "build.first")));
}

TEST(kf_opens_is_no_rival_of_the_file_that_it_picks) {
    const char *picked = kf_opens_name();
    const char *report = fresh_folder();
    outcome result = keyfit("bench", "kf_opens", picked, "--brief", "--report", report, FEW, QUICK);
    const json_t *row = row_named(at(lines_in(report, "bench.json"), "0"), "kf_opens");
    assert_string_equal(string(row, "build.runs"), picked);
    assert_has(row_of(result.out, picked), " = kf_opens ");
    assert_lacks(result.out, "\n  kf_opens");
    assert_has(result.out, "No other build");
}

// By the layout of its code, half of moody's processes draw one speed, and half the other. It
// also takes time to load.
TEST(every_process_counts_and_set_up_is_stated_apart) {
    const char *folder = fresh_folder();
    setenv("SHARED_FILE", write_file(folder, "log", ""), 1);
    const char *moody =
        drop_spender("moody", "spend((uintptr_t)kf_moody & 16 ? 3000 : 6000);"
                              "return kf_skyline(key, lock); }"
                              "extern void spend(int64_t) __attribute__((weak));"
                              "__attribute__((constructor)) static void load(void) {"
                              "  spend(300000000); }"
                              "bool rest(const kf_grid *key, const kf_grid *lock) {");
    outcome result = keyfit("bench", moody, spender("ages"), spender("at_first"), spender("later"),
                            "--brief", "--json", "--processes", "4", FEW);
    assert_status(result, 0);
    const json_t *line = at(lines_of(result), "0");
    const json_t *bins = at(row_named(line, "moody"), "build.spread.turns");
    assert_int_equal(json_array_size(bins), 25); // one doubling
    assert_true(number(bins, "0") > 0);
    assert_int_equal((int)number(bins, "0"), (int)number(bins, "24"));
    assert_int_equal((int)number(bins, "12"), 0);

    assert_int_equal((int)number(line, "processes"), 4);
    double mean_age = (double)strlen(file_in(folder, "log")) - 1.5; // of the last four
    assert_double_equal(number(row_named(line, "ages"), "geomean.ns"), 8000 + 100 * mean_age, 5);

    static const struct {
        const char *name;
        double ns;
    } set_up[] = {{"at_first", 2000}, {"later", 2000}, {"moody", 4500}};
    for (int i = 0; i < KF_COUNT(set_up); i++) {
        const json_t *row = row_named(line, set_up[i].name);
        assert_within(number(row, "build.setup_seconds"), 0.3, 0.01);
        assert_within(number(row, "geomean.ns"), set_up[i].ns, 0.01);
    }
}

TEST(a_wrong_build_is_named_and_gets_no_time) {
    outcome result =
        keyfit("bench", spender("crashes"), spender("noisy"), spender("tires"),
               spender("wrong_when_small"), spender("writes"), "--brief", "--json", FEW, QUICK);
    assert_status(result, 1);
    assert_has(result.err, "wrong_when_small says false; the rule says true");
    assert_has(result.err, "tires says false; the rule says true");
    assert_has(result.err, "after 6,000 earlier calls");
    assert_has(result.err, "writes writes to the lock");
    const json_t *rows = at(lines_of(result), "0.implementations");
    assert_int_equal(json_array_size(rows), 6);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool is_right = strstr("noisy read_floor", string(row, "name"));
        assert_int_equal(strcmp(string(row, "verdict"), "wrong") != 0, is_right);
        assert_int_equal(at(row, "geomean") != NULL, is_right);
        assert_int_equal(at(row, "failure") == NULL, is_right);
    }
}

TEST(ctrl_c_after_a_failure_still_exits_1) {
    const char *presses = spender("presses_ctrl_c");
    assert_status(keyfit("bench", spender("wrong_when_small"), presses, "--brief", FEW), 1);
    assert_status(keyfit("bench", presses, "--brief", FEW), 130);
}

TEST(a_list_or_a_pair_of_options_that_makes_no_sense_is_refused) {
    assert_has(keyfit("bench", "--size", "8,4", "--key-size", "5").err, "more than --size 4");
    assert_has(keyfit("bench", "--size", "8,,9").err, "--size expects a whole number");
    assert_has(keyfit("bench", "--family", "sparse,dense").err, "no family is named \"dense\"");
    assert_status(keyfit("bench", "--json", "--markdown"), 2);
    assert_has(keyfit("bench", "--csv", "--json").err, "--json and --csv both");
}

TEST(families_keep_their_order_and_count_once) {
    static const char *const expected[] = {"late_hole", "sparse", "planted", "near_miss",
                                           "one_hole"};
    kf_family_list list = kf_parse_families("late_hole,sparse,searched,late_hole");
    assert_int_equal(list.count, KF_COUNT(expected));
    for (int i = 0; i < KF_COUNT(expected); i++) {
        assert_string_equal(kf_families[list.at[i]].name, expected[i]);
    }
}

// The build spoils its own source as soon as it is loaded.
TEST(the_users_own_puzzles_are_timed_and_hyperfine_times_the_bytes_that_were_verified) {
    const char *folder = fresh_folder();
    const char *spoil = kf_intern("FILE *own = fopen(\"%s/edited.c\", \"w\"); "
                                  "fputs(\"not C\", own); fclose(own);",
                                  folder);
    const char *report = fresh_folder();
    outcome result = keyfit("bench", drop_loader(folder, "edited", spoil), "--puzzles",
                            "tests/cases.jsonl", "--report", report, QUICK);
    assert_status(result, 0);
    assert_has(result.out, "on your file of 13,");
    assert_has(row_of(result.out, "build"), "overall†");
    assert_has(row_of(result.out, "edited"), "s ±");
    assert_status(keyfit("bench", "--puzzles", "tests/cases.jsonl", "--family", "sparse"), 2);

    assert_string_equal(file_in(folder, "edited.c"), "not C");
    const json_t *row = row_named(at(lines_in(report, "bench.json"), "0"), "edited");
    assert_true(number(row, "process.seconds") > 0);
    assert_true(number(row, "process.floor_seconds") > 0);
}

TEST(a_report_has_every_size_with_pages_and_charts_and_replaces_only_its_own) {
    const char *folder = fresh_folder();
    write_file(folder, "notes.txt", "my own");
    const char *picky =
        drop_spender("picky", "spend(key->size == 5 && lock->size == 12 ? 9000 : 3000);");
    outcome result =
        keyfit("bench", kf_intern("%s:-DX=<b>|*", picky), "--size", "12,7", "--key-size", "5",
               "--family", "late_hole", "--brief", "--markdown", "--report", folder, QUICK);
    assert_status(result, 0);
    assert_has(result.out, "| clang ");
    assert_has(result.out, "-DX=\\<b\\>\\|\\*");
    assert_string_equal(file_in(folder, "notes.txt"), "my own");

    const json_t *lines = lines_in(folder, "bench.json");
    assert_int_equal(json_array_size(lines), 2);
    assert_int_equal((int)number(lines, "0.size"), 7);
    assert_int_equal((int)number(lines, "0.key_size"), 5);
    assert_int_equal((int)number(lines, "1.size"), 12);
    assert_within(number(lines, "0.implementations.0.geomean.ns"), 3000, 0.01);
    assert_within(number(lines, "1.implementations.0.geomean.ns"), 9000, 0.01);

    const char *page = file_in(folder, "README.md");
    assert_has(page, "Time per puzzle at 5×5 keys on 12×12 locks,");
    assert_has(page, "| overall | N = 7 | N = 12 |");
    static const char *const charts[] = {"ladder.svg", "sizes.svg"};
    for (int i = 0; i < 2; i++) {
        assert_has(page, charts[i]);
        const char *chart = file_in(folder, charts[i]);
        assert_has(chart, "picky:-DX=&#60;b&#62;|*");
        assert_lacks(chart, "nan");
    }

    assert_has(file_in(folder, "index.html"), "against size");

    static const char *const pages[] = {"index.html", "README.md"};
    for (int i = 0; i < 2; i++) {
        const char *own = write_file(folder, pages[i], "my own");
        result = keyfit("bench", "skyline", "--report", folder);
        assert_status(result, 2);
        assert_has(result.err, kf_intern("would replace %s", own));
        assert_string_equal(file_in(folder, pages[i]), "my own");
    }
}

TEST(a_hyperfine_that_fails_leaves_the_job_undone) {
    setenv("FOLDER", fresh_folder(), 1);
    setenv("BUILD", spender("ns4000"), 1);
    outcome result = shell("ln -s /bin/false \"$FOLDER/hyperfine\" && PATH=$FOLDER:$PATH "
                           "\"$KEYFIT\" bench \"$BUILD\" --family late_hole --processes 2");
    assert_status(result, 2);
    assert_has(result.err, "hyperfine could not time");
    assert_has(result.out, "Time per puzzle");
}

TEST(with_no_build_named_all_of_impl_is_timed_and_kf_opens_too) {
    drop_idea(fresh_impl_folder(), "idea", "");
    outcome result = keyfit("bench", "--benchmark_list_tests", FEW);
    assert_status(result, 0);
    assert_has(result.out, "idea/late_hole/9");
    assert_has(result.out, "kf_opens/late_hole/9");
}

TEST(the_lead_on_the_searched_families_is_taken_on_those_alone) {
    outcome result = keyfit("bench", spender("ns10000"), spender("counts"), "--brief", "--json",
                            "--size", "3", QUICK);
    const json_t *line = at(lines_of(result), "0");
    const json_t *steady = row_named(line, "ns10000");
    assert_true(number(steady, "over_fastest.ratio") > 1);
    assert_within(number(steady, "searched_over_fastest.ratio"),
                  10000 / number(row_named(line, "counts"), "searched.ns"), 0.01);
    assert_string_equal(string(steady, "searched_over_fastest.verdict"), "faster");
}

TEST(no_output_of_ours_is_dropped_in_silence_beside_the_librarys_flags) {
    const char *const ours[] = {"--json",        "--markdown",
                                "--csv",         "--full",
                                "--processes=2", kf_intern("--report=%s", fresh_folder())};
    for (int i = 0; i < KF_COUNT(ours); i++) {
        outcome result = keyfit("bench", spender("ns4000"), "--benchmark_list_tests", ours[i], FEW);
        assert_status(result, 2);
        assert_has(result.err, "hands the run to Google Benchmark");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SIMULATED_TEST(the_last_sentence_gives_the_lead_or_who_is_close),
        FRESH_TEST(kf_opens_is_no_rival_of_the_file_that_it_picks),
        SIMULATED_TEST(every_process_counts_and_set_up_is_stated_apart),
        SIMULATED_TEST(a_wrong_build_is_named_and_gets_no_time),
        FRESH_TEST(ctrl_c_after_a_failure_still_exits_1),
        FRESH_TEST(a_list_or_a_pair_of_options_that_makes_no_sense_is_refused),
        cmocka_unit_test(families_keep_their_order_and_count_once),
        FRESH_TEST(
            the_users_own_puzzles_are_timed_and_hyperfine_times_the_bytes_that_were_verified),
        SIMULATED_TEST(a_report_has_every_size_with_pages_and_charts_and_replaces_only_its_own),
        SIMULATED_TEST(a_hyperfine_that_fails_leaves_the_job_undone),
        FRESH_TEST(with_no_build_named_all_of_impl_is_timed_and_kf_opens_too),
        SIMULATED_TEST(the_lead_on_the_searched_families_is_taken_on_those_alone),
        FRESH_TEST(no_output_of_ours_is_dropped_in_silence_beside_the_librarys_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
