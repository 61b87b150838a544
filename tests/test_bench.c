// bench, from outside. Where a test looks at times, they are on a simulated clock.
#include "tests/results.h"

#define QUICK "--processes", "2"

static void assert_cells(const char *row, const char *unit, int expected) {
    int count = 0;
    for (const char *rest = row; (rest = strstr(rest, unit)); rest++) {
        count++;
    }
    assert_int_equal(count, expected);
}

TEST(the_full_tables_have_a_time_for_every_family_and_mean) {
    setenv("BENCHMARK_FORMAT", "nonsense", 1);
    setenv("BENCHMARK_FILTER", "nothing", 1);
    outcome result = keyfit("bench", "naive_padding", "--size", "6", "--full", QUICK);
    unsetenv("BENCHMARK_FORMAT");
    unsetenv("BENCHMARK_FILTER");
    assert_status(result, 0);
    assert_has(result.err, "BENCHMARK_FILTER is set, but is not used");
    assert_has(result.out, "Compiler: clang");
    assert_has(row_of(result.out, "build"), "late_hole");
    assert_cells(row_of(result.out, "naive_padding"), "s ±", 6 + 3);
    assert_cells(row_of(result.out, "read_floor"), "s ±", 6 + 2);
    assert_has(result.out, "different puzzles timed");
    assert_cells(row_of(strstr(result.out, "Speed-up over"), "naive_padding"), " 1.00×", 6 + 2);
    assert_cells(row_of(strstr(result.out, "by hyperfine"), "naive_padding"), "s ±", 1);
}

TEST(the_last_sentence_gives_the_lead_or_who_is_close) {
    const char *mine = drop_spender("mine", "spend(4000);");
    const char *close = drop_spender("close", "spend(4100);");
    const char *yours = drop_spender("yours", "spend(14840);");
    outcome result = keyfit("bench", yours, mine, "--brief", "--family", "planted", QUICK);
    assert_status(result, 0);
    assert_true(kf_ends_with(result.out, "\nmine is the fastest: 3.71× as fast as yours.\n"));
    assert_has(row_of(result.out, "mine"), " 3.71×");
    assert_has(row_of(result.out, "yours"), " 1.00×");

    result = keyfit("bench", yours, close, mine, "--brief", "--family", "planted", QUICK);
    assert_has(unwrapped(result.out), "mine is the fastest. close is 2.2% to 2.8% slower, but "
                                      "within the margin of the fastest (5%).");
    assert_lacks(result.out, "Tied");
    const json_t *line = at(lines_of(keyfit("bench", yours, close, mine, "--brief", "--family",
                                            "planted", "--json", QUICK)),
                            "0");
    assert_true(json_is_true(at(row_named(line, "close"), "build.first")));
    assert_true(json_is_false(at(row_named(line, "yours"), "build.first")));
}

TEST(kf_opens_is_no_rival_of_the_file_that_it_picks) {
    outcome result = keyfit("bench", "kf_opens", "--brief", "--size", "4", "--json", QUICK);
    const char *picked = string(row_named(at(lines_of(result), "0"), "kf_opens"), "build.runs");
    result = keyfit("bench", "kf_opens", picked, "--brief", "--size", "4", QUICK);
    assert_has(row_of(result.out, picked), " = kf_opens ");
    assert_lacks(result.out, "\n  kf_opens");
    assert_has(result.out, "No other build");
}

// Half of the processes draw one speed, and half the other.
TEST(two_speeds_make_two_humps) {
    const char *path = drop_spender("moody", "spend((uintptr_t)kf_moody & 16 ? 3000 : 6000);");
    outcome result =
        keyfit("bench", path, "--brief", "--family", "planted", "--json", "--processes", "4");
    const json_t *turns = at(row_named(at(lines_of(result), "0"), "moody"), "build.spread.turns");
    assert_int_equal(json_array_size(turns), 25); // one doubling
    assert_true(number(turns, "0") > 0);
    assert_int_equal((int)number(turns, "0"), (int)number(turns, "24"));
    assert_int_equal((int)number(turns, "12"), 0);
}

TEST(a_wrong_build_is_named_and_gets_no_time) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "crashes", "if (lock->cell[19][19]) abort();");
    drop_idea(folder, "right", "puts(\"noise\");");
    // More calls than come before the timed loop, so only that loop can catch it.
    drop_idea(folder, "tires", "static int calls; if (++calls > 6000) return true;");
    drop_idea(folder, "wrong_when_small", "if (lock->size == 4) return false;");
    drop_idea(folder, "writes", "((kf_grid *)lock)->cell[0][0] = 1;");
    outcome result = keyfit("bench", "--brief", "--family", "uniform,planted", "--json", QUICK);
    assert_status(result, 1);
    assert_has(result.err, "wrong_when_small says false; the rule says true");
    assert_has(result.err, "tires says true; the rule says false");
    assert_has(result.err, "writes writes to the lock");
    const json_t *rows = at(lines_of(result), "0.implementations");
    assert_int_equal(json_array_size(rows), 7);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool is_right = strstr("right kf_opens read_floor", string(row, "name"));
        assert_int_equal(strcmp(string(row, "verdict"), "wrong") != 0, is_right);
        assert_int_equal(at(row, "geomean") != NULL, is_right);
        assert_int_equal(at(row, "failure") == NULL, is_right);
    }
}

// The second build presses Ctrl-C as soon as the timer loads it.
TEST(ctrl_c_after_a_failure_still_exits_1) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "wrong", "if (key->size) return true;");
    drop_loader(folder, "presses",
                "extern char *program_invocation_short_name; int kill(int, int), getppid(void);"
                "if (program_invocation_short_name[6] == '-') kill(getppid(), 2);");
    assert_status(keyfit("bench", "wrong", "presses", "--brief"), 1);
    assert_status(keyfit("bench", "presses", "--brief"), 130);
}

TEST(set_up_is_stated_apart_from_the_time_per_puzzle) {
    const char *const paths[] = {
        drop_spender("at_first", "static int n; spend(n++ ? 2000 : 300000000);"),
        drop_spender("later", "static int n; spend(++n != 9000 ? 2000 : 300000000);"),
        drop_spender("on_loading", "spend(2000); return kf_opens(key, lock); }"
                                   "extern void spend(int64_t) __attribute__((weak));"
                                   "__attribute__((constructor)) static void load(void) {"
                                   "  spend(300000000); }"
                                   "bool rest(const kf_grid *key, const kf_grid *lock) {")};
    outcome result = keyfit("bench", paths[0], paths[1], paths[2], "--family", "planted", "--brief",
                            "--json", QUICK);
    assert_status(result, 0);
    static const char *const names[] = {"at_first", "later", "on_loading"};
    for (int i = 0; i < 3; i++) {
        const json_t *row = row_named(at(lines_of(result), "0"), names[i]);
        assert_within(number(row, "build.setup_seconds"), 0.3, 0.01);
        assert_within(number(row, "geomean.ns"), 2000, 0.01);
    }
}

TEST(lists_give_a_line_for_each_size_and_the_key_its_own) {
    const char *path =
        drop_spender("picky", "spend(key->size == 5 && lock->size == 12 ? 9000 : 3000);");
    outcome result = keyfit("bench", path, "--size", "12,7", "--key-size", "5", "--family",
                            "one_hole,planted", "--brief", "--json", QUICK);
    assert_status(result, 0);
    const json_t *lines = lines_of(result);
    assert_int_equal(json_array_size(lines), 2);
    assert_int_equal((int)number(lines, "0.size"), 12);
    assert_int_equal((int)number(lines, "1.size"), 7);
    assert_int_equal((int)number(lines, "1.key_size"), 5);
    assert_int_equal(json_array_size(at(lines, "1.families")), 2);
    assert_string_equal(string(lines, "1.families.1"), "planted");
    assert_within(number(row_named(at(lines, "0"), "picky"), "geomean.ns"), 9000, 0.01);
    assert_within(number(row_named(at(lines, "1"), "picky"), "geomean.ns"), 3000, 0.01);

    lines = lines_of(
        keyfit("bench", path, "--size", "7", "--family", "searched", "--brief", "--json", QUICK));
    assert_int_equal(json_array_size(at(lines, "0.families")), 4);
    assert_string_equal(string(lines, "0.families.3"), "one_hole");

    assert_has(keyfit("bench", "--size", "8,4", "--key-size", "5").err, "more than --size 4");
    assert_has(keyfit("bench", "--size", "8,,9").err, "--size expects a whole number");
    assert_has(keyfit("bench", "--family", "sparse,dense").err, "no family is named \"dense\"");
    assert_status(keyfit("bench", "--json", "--markdown"), 2);
    assert_has(keyfit("bench", "--csv", "--json").err, "--json and --csv both");
}

// This one goes wrong in a long process if it has met any puzzle twice.
TEST(no_puzzle_comes_twice_to_a_process_unless_the_report_says_so) {
    const char *picky =
        drop_spender("picky", "static uint64_t seen[1 << 16]; static int calls, repeats;"
                              "uint64_t hash = 1, word;"
                              "for (int i = 0; i < 800; i += 8) {"
                              "  __builtin_memcpy(&word, (const char *)(i < 400 ? key : lock)->cell"
                              "+ i % 400, 8);"
                              "  hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15; }"
                              "repeats += seen[hash >> 48] == hash; seen[hash >> 48] = hash;"
                              "spend(150); if (++calls > 130000 && repeats > 0) return false;");
    outcome result = keyfit("bench", picky, "--brief", "--family", "near_miss", "--json", QUICK);
    assert_status(result, 0);
    const json_t *line = at(lines_of(result), "0");
    assert_int_equal((int)number(row_named(line, "picky"), "families.near_miss.met"), 1 << 20);
    assert_int_equal(json_array_size(at(line, "repeats")), 0);
    result = keyfit("bench", drop_spender("quick", "spend(150);"), "--brief", "--family",
                    "planted,late_hole", QUICK);
    assert_has(row_of(result.out, "by family"), " planted  late_hole†");
    assert_has(result.out, "\n† Timed on repeated puzzles.");
}

TEST(the_users_own_puzzles_are_timed) {
    outcome result = keyfit("bench", "sieve", "--puzzles", "tests/cases.jsonl", "--brief", QUICK);
    assert_status(result, 0);
    assert_has(result.out, "on your file of 13,");
    assert_has(row_of(result.out, "build"), "overall†");
    assert_cells(row_of(result.out, "sieve"), "s ±", 1);
    assert_status(keyfit("bench", "--puzzles", "tests/cases.jsonl", "--family", "sparse"), 2);
}

// The build spoils its own source as soon as it is loaded.
TEST(hyperfine_times_the_bytes_that_were_verified) {
    const char *folder = kf_scratch_folder();
    const char *spoil = kf_intern("FILE *own = fopen(\"%s/edited.c\", \"w\"); "
                                  "fputs(\"not C\", own); fclose(own);",
                                  folder);
    const char *path = drop_loader(folder, "edited", spoil);
    outcome result = keyfit("bench", path, "--family", "sparse", "--size", "4", "--json", QUICK);
    assert_status(result, 0);
    assert_string_equal(kf_read_file(path, NULL), "not C");
    const json_t *row = row_named(at(lines_of(result), "0"), "edited");
    assert_true(number(row, "process.seconds") > 0);
    assert_true(number(row, "process.floor_seconds") > 0);
}

TEST(a_report_has_a_page_and_charts_and_replaces_only_its_own) {
    const char *folder = kf_scratch_folder();
    const char *build = "skyline:-DX=<b>|*";
    for (int again = 0; again < 2; again++) {
        outcome result = keyfit("bench", build, "--size", "9,4", "--family", "sparse", "--brief",
                                "--markdown", "--report", folder, QUICK);
        assert_status(result, 0);
        assert_has(result.out, "| clang ");
        assert_has(result.out, "-DX=\\<b\\>\\|\\*");
    }
    const char *page = kf_read_file(kf_intern("%s/README.md", folder), NULL);
    assert_has(page, "Time per puzzle at 9×9,");
    assert_has(page, "| overall | N = 4 | N = 9 |");
    static const char *const charts[] = {"ladder.svg", "sizes.svg"};
    for (int i = 0; i < 2; i++) {
        assert_has(page, charts[i]);
        const char *chart = kf_read_file(kf_intern("%s/%s", folder, charts[i]), NULL);
        assert_has(chart, "skyline:-DX=&#60;b&#62;|*");
        assert_lacks(chart, "nan");
    }

    assert_has(kf_read_file(kf_intern("%s/index.html", folder), NULL), "against size");

    static const char *const pages[] = {"index.html", "README.md"};
    for (int i = 0; i < 2; i++) {
        const char *own = write_file(folder, pages[i], "my own");
        outcome result = keyfit("bench", "skyline", "--report", folder);
        assert_status(result, 2);
        assert_has(result.err, kf_intern("would replace %s", own));
        assert_string_equal(kf_read_file(own, NULL), "my own");
    }
}

// Each of its processes is 100 ns slower than the one before, so one more moves the mean by 50.
TEST(every_process_that_is_counted_moves_the_figure) {
    const char *folder = kf_scratch_folder();
    const char *path = drop_spender(
        "ages", kf_intern("static long age; if (!age) { FILE *log = fopen(\"%s/log\", \"a\");"
                          "fputc(0, log); age = ftell(log); fclose(log); }"
                          "spend(8000 + 100 * age);",
                          folder));
    double ns[2];
    for (int i = 0; i < 2; i++) {
        write_file(folder, "log", "");
        outcome result = keyfit("bench", path, "--family", "planted", "--brief", "--json",
                                "--processes", i ? "5" : "4");
        assert_status(result, 0);
        const json_t *line = at(lines_of(result), "0");
        assert_int_equal((int)number(line, "processes"), 4 + i);
        ns[i] = number(row_named(line, "ages"), "geomean.ns");
    }
    assert_double_equal(ns[1] - ns[0], 50, 5);
}

TEST(a_hyperfine_that_fails_leaves_the_job_undone) {
    setenv("FOLDER", kf_scratch_folder(), 1);
    outcome result = shell("ln -s /bin/false \"$FOLDER/hyperfine\" && PATH=$FOLDER:$PATH "
                           "\"$KEYFIT\" bench skyline --family sparse --size 4 --processes 2");
    assert_status(result, 2);
    assert_has(result.err, "hyperfine could not time");
    assert_has(result.out, "Time per puzzle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(the_full_tables_have_a_time_for_every_family_and_mean),
        SIMULATED_TEST(the_last_sentence_gives_the_lead_or_who_is_close),
        FRESH_TEST(kf_opens_is_no_rival_of_the_file_that_it_picks),
        SIMULATED_TEST(two_speeds_make_two_humps),
        FRESH_TEST(a_wrong_build_is_named_and_gets_no_time),
        FRESH_TEST(ctrl_c_after_a_failure_still_exits_1),
        SIMULATED_TEST(set_up_is_stated_apart_from_the_time_per_puzzle),
        SIMULATED_TEST(lists_give_a_line_for_each_size_and_the_key_its_own),
        SIMULATED_TEST(no_puzzle_comes_twice_to_a_process_unless_the_report_says_so),
        FRESH_TEST(the_users_own_puzzles_are_timed),
        FRESH_TEST(hyperfine_times_the_bytes_that_were_verified),
        FRESH_TEST(a_report_has_a_page_and_charts_and_replaces_only_its_own),
        SIMULATED_TEST(every_process_that_is_counted_moves_the_figure),
        FRESH_TEST(a_hyperfine_that_fails_leaves_the_job_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
