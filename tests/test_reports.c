// The screen, CSV and page, from results that are made up.
#include "tests/made_up.h"

#include "base/array.h"
#include "bench/reports/report.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define LONG_LABEL "my_idea@HEAD~3:gcc:-DBLOCK=16"

// All of impl/ on a CPU with AVX-512, and two more.
static const char *const names[] = {"naive_padding", "hole_counting", "bitset_rows",
                                    "window_counts", "sieve",         "skyline",
                                    "sieve_avx512",  "sieve_avx2",    "one_more",
                                    LONG_LABEL,      "skyline_avx2",  "shadow_avx2"};

// Returns how many lines it has.
static int assert_fits(const char *text) {
    int lines = 0;
    for (; *text; text += strcspn(text, "\n") + 1) {
        const char *line = kf_intern("%.*s", (int)strcspn(text, "\n"), text);
        if (kf_text_width(line) > 80) {
            fail_msg("too wide: %s", line);
        }
        lines++;
    }
    return lines;
}

// They stand between the last table and the verdict.
static int count_notes(const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, "\n\n", 0);
    g_auto(GStrv) lines = g_strsplit(parts[g_strv_length(parts) - 2], "\n", 0);
    return (int)g_strv_length(lines);
}

TEST(all_of_impl_and_two_more_fit_one_screen) {
    const char *text = screen_of(bench_of(names, KF_COUNT(names), 6));
    assert_true(assert_fits(text) <= 42);
    assert_has(text, "\n  " LONG_LABEL "\n      ");
    assert_true(
        g_str_has_suffix(text, "\nshadow_avx2 is the fastest: 2.00× as fast as skyline_avx2.\n"));
}

TEST(families_that_are_too_many_go_on_below) {
    const char *text = screen_of(bench_of(names, KF_COUNT(names), 8));
    assert_fits(text);
    assert_has(row_of(strstr(strstr(text, "by family"), "read_floor"), "by family"), "small_key");
}

TEST(a_number_is_never_parted_from_its_unit) {
    for (int width = 1; width < 40; width++) {
        const char *rest = "my_idea takes 1.25 ms of set-up, and 300 µs.";
        char *lines = g_strjoinv("\n", kf_wrap(rest, width));
        assert_has(lines, "1.25 ms");
        assert_has(lines, "300 µs.");
    }
}

TEST(a_disturbed_figure_is_marked_where_it_stands) {
    kf_result *result = bench_of(names, 2, 6);
    assert_lacks(screen_of(result), "~");
    result->rows[0].times[1].disturbed = true;
    const char *text = screen_of(result);
    assert_has(row_of(strstr(text, "by family"), names[0]), " 111 ns  ~111 ns     111 ns");
    assert_lacks(row_of(text, names[0]), "~");
    assert_has(text, "~ Unsteady");

    result = comparison_of(names, (kf_ratio[]){ratio_between(1.2, 1.4)}, 1);
    result->rows[1].times[KF_OVERALL].over_a.disturbed = true;
    assert_has(row_of(screen_of(result), "overall"), " ~1.300 ");
    assert_lacks(row_of(screen_of(result), "searched"), "~");
}

TEST(a_users_text_is_never_taken_for_a_mark) {
    kf_result *result = bench_of((const char *const[]){"~x", "y:-DZ=†"}, 2, 6);
    for (int i = 0; i < result->count; i++) {
        result->rows[i].times[5].repeats = false;
        result->rows[i].times[KF_WORST] = (kf_time){0};
    }
    assert_lacks(screen_of(result), "Unsteady");
    assert_lacks(screen_of(result), "repeated");
}

TEST(there_are_two_lines_of_notes_even_with_set_up_and_both_marks) {
    kf_ratio ratios[] = {ratio_between(1.2, 1.4), ratio_between(2, 3)};
    kf_result *results[] = {bench_of(names, KF_COUNT(names), 6), comparison_of(names, ratios, 1),
                            comparison_of(names, ratios, 2)};
    for (int i = 0; i < KF_COUNT(results); i++) {
        kf_row *row = &results[i]->rows[1];
        row->times[0].disturbed = row->times[0].over_a.disturbed = true;
        row->runs = "skyline";
        results[i]->cores = "performance";
        assert_int_equal(count_notes(screen_of(results[i])), 2);
        row->setup_seconds = row[-1].setup_seconds = 0.3;
        row->unsettled = true;
        assert_fits(screen_of(results[i]));
        assert_int_equal(count_notes(screen_of(results[i])), 2);
    }
}

static kf_result *result_with_every_warning(void) {
    kf_result *result = bench_of(names, 2, 6);
    result->latency = true;
    result->cores = "performance";
    result->rows[0].setup_seconds = 0.3;
    result->rows[0].times[1].disturbed = true;
    result->rows[1].unsettled = true;
    kf_row *wrong = add_row(result, "broken", (kf_time){0});
    wrong->kind = KF_WRONG_ROW;
    wrong->failure = "hangs.";
    return result;
}

static int print_as_csv(const void *result) {
    kf_print_result(&(kf_output){.csv = true}, result, true);
    kf_flush_all();
    return KF_EXIT_OK;
}

TEST(every_warning_is_on_the_screen_and_beside_the_csv) {
    kf_result *result = result_with_every_warning();
    const char *text = screen_of(result);
    outcome csv = run_in_child(NULL, print_as_csv, result);
    static const char *const warnings[] = {"one-off set-up, not counted",
                                           " 300 ms ",
                                           "keeps growing, which is counted",
                                           "(--latency)",
                                           "performance cores",
                                           "Timed on repeated puzzles",
                                           "Unsteady",
                                           "not timed: broken hangs."};
    for (int i = 0; i < KF_COUNT(warnings); i++) {
        assert_has(text, warnings[i]);
        assert_has(csv.err, warnings[i]);
        assert_lacks(csv.out, warnings[i]);
    }
    assert_verdict((outcome){.out = text}, "broken", "WRONG");
    assert_has(csv.err, "repeated puzzles: late_hole.");
    assert_has(csv.err, "figures of naive_padding: planted.");
}

TEST(every_build_has_hyperfines_figure_with_nothing_taken_off) {
    kf_result *result = bench_of(names, 2, 6);
    const char *text = screen_of(result);
    assert_has(row_of(text, names[0]), "2.11 µs");
    assert_has(row_of(text, names[1]), "2.06 µs");
    assert_has(row_of(text, "read_floor"), "2.01 µs");

    // The whole process took 2.1 ms.
    result->rows[0].setup_seconds = 0.001;
    assert_has(row_of(strstr(screen_of(result), "share of hyperfine's"), names[0]), " 47%");
    result->rows[0].setup_seconds = 0.0015;
    assert_has(row_of(strstr(screen_of(result), "share of hyperfine's"), names[0]), " most");
}

TEST(a_comparison_fits_too_and_no_number_ends_in_a_point) {
    const char *const labels[] = {LONG_LABEL, "naive_padding"};
    kf_ratio ratios[] = {ratio_between(4560, 4568), ratio_between(19510, 19516)};
    const char *text = screen_of(comparison_of(labels, ratios, 2));
    assert_fits(text);
    assert_has(text, " 4564 ");
    assert_has(text, " 19513 ");
    assert_lacks(text, "4564.");
    assert_lacks(text, "e+0");

    text = screen_of(comparison_of(labels, (kf_ratio[]){ratio_between(4e-5, 4.2e-5)}, 1));
    assert_fits(text);
    assert_has(row_of(text, "overall"), "0.000041  0.000040 to 0.000042  faster  beyond");
}

// Every text of the user's is `text`, in three revisions.
static kf_result *result_saying(const char *text, int size) {
    kf_result *result = bench_of((const char *const[]){text, text, text}, 3, 2);
    result->size = result->key_size = size;
    for (int i = 0; i < 3; i++) {
        kf_row *row = &result->rows[i];
        row->description = row->flags = row->compiler = row->subject = text;
        row->order = i + 1;
    }
    return result;
}

TEST(a_users_text_is_never_a_formula) {
    static const char *const cases[][2] = {
        {"=1+1", "'=1+1"},          {"+1", "'+1"},        {"-O3", "'-O3"},
        {"@SUM(A1)", "'@SUM(A1)"},  {" =1", "' =1"},      {"\t=1\r\n", "?=1??"},
        {"a\",=1", "\"a\"\",=1\""}, {"a;=1", "\"a;'=1\""}};
    for (int i = 0; i < KF_COUNT(cases); i++) {
        const char *csv = run_in_child(NULL, print_as_csv, result_saying(cases[i][0], 20)).out;
        const char *field = cases[i][1];
        assert_has(csv, kf_intern("\n%s,20,20,planted,222,202.02,241.98,", field));
        assert_has(csv, kf_intern(",%s,%s,,%s,%s,\"Intel", field, field, field, field));
    }
}

// `other` may be NULL.
static GPtrArray *list_of(kf_result *result, kf_result *other) {
    GPtrArray *results = g_ptr_array_new();
    g_ptr_array_add(results, result);
    if (other) {
        g_ptr_array_add(results, other);
    }
    return results;
}

// XML forbids U+FFFF and U+FFFE, as it does the control characters.
TEST(a_users_text_stays_text_in_every_file_of_a_report) {
    static const char words[] = "<i a='\">&lt; [x](y) __b__ |\033\uFFFF\uFFFE";
    const char *folder = fresh_folder();
    kf_write_report(folder, list_of(result_saying(words, 20), result_saying(words, 5)));
    static const char *const files[] = {"index.html", "ladder.svg", "sizes.svg"};
    for (int i = 0; i < KF_COUNT(files); i++) {
        const char *text = file_in(folder, files[i]);
        assert_has(text, "&#60;i a=&#39;&#34;&#62;&#38;lt;");
        assert_has(text, "|?\uFFFD\uFFFD");
        assert_has(text, "CPU: Intel");
        static const char *const lacking[] = {"<i ",     "&lt;", "\033",  "\uFFFF", "\uFFFE",
                                              "<script", "src=", "href=", "url("};
        for (int part = 0; part < KF_COUNT(lacking); part++) {
            assert_lacks(text, lacking[part]);
        }
    }
    const char *markdown = file_in(folder, "README.md");
    assert_has(markdown, "\\<i a='\"\\>\\&lt; \\[x\\](y) \\_\\_b\\_\\_ \\|?");
    assert_lacks(markdown, " <i");
    assert_lacks(markdown, "[x]");
}

static kf_result *small_result(void) {
    kf_result *small = bench_of(names, 2, 1);
    small->size = small->key_size = 5;
    return small;
}

TEST(the_page_shows_each_family_and_says_nothing_twice) {
    const char *folder = fresh_folder();
    kf_write_report(folder, list_of(bench_of(names, 3, KF_FAMILIES), small_result()));
    const char *page = file_in(folder, "index.html");
    for (int family = 0; family < KF_FAMILIES; family++) {
        const char *card = strstr(page, kf_intern("<h3>%s", kf_families[family].name));
        assert_non_null(card);
        const char *example = g_strndup(card, (size_t)(strstr(card, "</div>") - card));
        assert_has(example, "aria-label='A key and a lock'");
        assert_has(example, kf_intern("<p>%.10s", kf_families[family].description));
    }
    static const char *const blocks[][2] = {{"<p>", "</p>"}, {"<table>", "</table>"}};
    for (int i = 0; i < KF_COUNT(blocks); i++) {
        for (const char *at = page; (at = strstr(at, blocks[i][0])); at++) {
            assert_lacks(at + 1, g_strndup(at, (size_t)(strstr(at, blocks[i][1]) - at)));
        }
    }
    assert_lacks(strstr(page, "CPU: ") + 1, "CPU: ");
    assert_lacks(page, "Unsteady");
}

TEST(a_chart_that_stands_alone_names_the_builds_own_flags_and_commits) {
    kf_result *result = bench_of(names, 2, 1);
    result->flags = result->rows[0].flags = "-O3";
    result->rows[1].flags = "-O3 -O1";
    result->rows[1].commit = "0123456789ab";
    const char *folder = fresh_folder();
    kf_write_report(folder, list_of(result, NULL));
    assert_has(file_in(folder, "ladder.svg"), "-O1");
    assert_has(file_in(folder, "ladder.svg"), "0123456789ab");
}

TEST(a_build_against_itself_grows_in_two_rows) {
    const char *const same[] = {"old"};
    kf_result *small = comparison_of(same, (kf_ratio[]){ratio_between(1.9, 2.1)}, 1);
    small->size = small->key_size = 10;
    const char *folder = fresh_folder();
    kf_write_report(folder,
                    list_of(small, comparison_of(same, (kf_ratio[]){ratio_between(7.9, 8.1)}, 1)));
    assert_has(file_in(folder, "README.md"),
               "| old | 100 ns | 400 ns | 2.0 |\n| old | 50.0 ns | 50.0 ns | 0.0 |");
}

TEST(a_report_removes_only_its_own_files) {
    const char *folder = fresh_folder();
    write_file(folder, "compare.json", "my own");
    kf_write_report(folder, list_of(bench_of(names, 2, 1), small_result()));
    const char *sizes = kf_intern("%s/sizes.svg", folder);
    assert_true(g_file_test(sizes, G_FILE_TEST_EXISTS));
    kf_write_report(folder, list_of(small_result(), NULL));
    assert_false(g_file_test(sizes, G_FILE_TEST_EXISTS));
    assert_has(keyfit("compare", "sieve", "skyline", "--report", folder).err, "would replace");
    assert_string_equal(file_in(folder, "compare.json"), "my own");
}

typedef struct {
    const char *folder;
    GPtrArray *results;
    rlim_t bytes; // of one file
} limited_report;

static int write_limited_report(const void *context) {
    const limited_report *report = context;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){report->bytes, report->bytes});
    kf_write_report(report->folder, report->results);
    return KF_EXIT_OK;
}

// A limit on the size of files stands for a disk that fills. It stops index.html, the largest.
TEST(a_report_that_cannot_be_written_whole_leaves_the_earlier_one) {
    static const char listing[] = "cd \"$FOLDER\" && ls -A && cksum *";
    const char *folder = fresh_folder();
    setenv("FOLDER", folder, 1);
    kf_write_report(folder, list_of(bench_of(names, 2, 1), small_result()));
    const char *before = shell(listing).out;
    assert_has(before, "sizes.svg");
    assert_lacks(before, "draft");

    GPtrArray *later = list_of(bench_of(names, 3, 1), NULL);
    const char *elsewhere = fresh_folder();
    kf_write_report(elsewhere, later);
    size_t length = strlen(file_in(elsewhere, "index.html"));
    const rlim_t limits[] = {500, length - 1};
    for (int i = 0; i < KF_COUNT(limits); i++) {
        limited_report report = {folder, later, limits[i]};
        outcome result = run_in_child(NULL, write_limited_report, &report);
        assert_status(result, KF_EXIT_UNABLE);
        assert_has(result.err, "File too large");
        assert_string_equal(shell(listing).out, before);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_of_impl_and_two_more_fit_one_screen),
        cmocka_unit_test(families_that_are_too_many_go_on_below),
        cmocka_unit_test(a_number_is_never_parted_from_its_unit),
        cmocka_unit_test(a_disturbed_figure_is_marked_where_it_stands),
        cmocka_unit_test(a_users_text_is_never_taken_for_a_mark),
        cmocka_unit_test(there_are_two_lines_of_notes_even_with_set_up_and_both_marks),
        cmocka_unit_test(every_warning_is_on_the_screen_and_beside_the_csv),
        cmocka_unit_test(every_build_has_hyperfines_figure_with_nothing_taken_off),
        cmocka_unit_test(a_comparison_fits_too_and_no_number_ends_in_a_point),
        cmocka_unit_test(a_users_text_is_never_a_formula),
        cmocka_unit_test(a_users_text_stays_text_in_every_file_of_a_report),
        cmocka_unit_test(the_page_shows_each_family_and_says_nothing_twice),
        cmocka_unit_test(a_chart_that_stands_alone_names_the_builds_own_flags_and_commits),
        cmocka_unit_test(a_build_against_itself_grows_in_two_rows),
        FRESH_TEST(a_report_removes_only_its_own_files),
        FRESH_TEST(a_report_that_cannot_be_written_whole_leaves_the_earlier_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
