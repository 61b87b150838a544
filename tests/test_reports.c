// The text, CSV and page, from results that are made up here.
#include "tests/ideas.h"

#include "base/array.h"
#include "bench/reports/compare_report.h"
#include "bench/reports/csv.h"
#include "bench/reports/report.h"
#include "bench/reports/summary.h"
#include "bench/reports/tables.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define LONG_LABEL "my_idea@HEAD~3:gcc:-DBLOCK=16"

static const char *const families[] = {"uniform",  "planted",   "near_miss", "sparse",
                                       "one_hole", "late_hole", "mirrored",  "small_key"};

// All of impl/ on a CPU with AVX-512, and two more.
static const char *const names[] = {"naive_padding", "hole_counting", "bitset_rows",
                                    "window_counts", "sieve",         "skyline",
                                    "sieve_avx512",  "sieve_avx2",    "one_more",
                                    LONG_LABEL,      "skyline_avx2",  "shadow_avx2"};

static json_t *time_of(double ns) {
    return json_pack("{s:f, s:f, s:f, s:i}", "ns", ns, "low", 0.9 * ns, "high", 1.1 * ns, "puzzles",
                     1024);
}

static json_t *row_with(const char *name, double ns, int family_count) {
    json_t *times = json_object();
    for (int i = 0; i < family_count; i++) {
        json_object_set_new(times, families[i], time_of(ns));
    }
    return json_pack("{s:s, s:s, s:{s:s, s:i}, s:o, s:o, s:o, s:o, s:{s:i, s:f, s:f}}", "name",
                     name, "verdict", "right", "build", "label", name, "met", 661912, "families",
                     times, "geomean", time_of(ns), "searched", time_of(ns), "worst", time_of(ns),
                     "process", "puzzles", 1000, "seconds", 0.002 + ns / 1e6, "floor_seconds",
                     0.002);
}

// Each build is twice as fast as the one before.
static json_t *result_with(const char *const *labels, int count, int family_count) {
    json_t *rows = json_array();
    for (int i = 0; i < count; i++) {
        int over_fastest = 1 << (count - 1 - i);
        double ratio = over_fastest;
        json_t *row = row_with(labels[i], 55.5 * ratio, family_count);
        json_object_set_new(json_object_get(row, "build"), "first", json_boolean(i == count - 1));
        json_object_set_new(row, "over_fastest",
                            json_pack("{s:f, s:f, s:f}", "ratio", ratio, "low", 0.99 * ratio,
                                      "high", 1.01 * ratio));
        json_array_append_new(rows, row);
    }
    json_t *floor = row_with("read_floor", 15.5, family_count);
    json_object_set_new(floor, "verdict", json_string("floor"));
    json_array_append_new(rows, floor);
    json_t *list = json_array();
    for (int i = 0; i < family_count; i++) {
        json_array_append_new(list, json_string(families[i]));
    }
    return json_pack("{s:s, s:s, s:s, s:s, s:i, s:i, s:i, s:o, s:[s], s:o}", "cpu",
                     "Intel(R) Xeon(R) Processor (family 6, model 207)", "compiler", "clang 22.1.0",
                     "commit", "a9acd8037719 with changes", "date", "2026-12-26", "size", 20,
                     "pool", 1024, "processes", 16, "families", list, "repeats", "late_hole",
                     "implementations", rows);
}

static json_t *row_at(json_t *result, size_t index) {
    return json_array_get(json_object_get(result, "implementations"), index);
}

// It lives until the program ends.
static const char *printed(void (*print)(kf_document, const json_t *), kf_markup markup,
                           const json_t *data) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    print((kf_document){out, markup}, data);
    fclose(out);
    return text;
}

// Returns how many lines it has.
static int assert_fits(const char *text) {
    int lines = 0;
    for (; *text; text += strcspn(text, "\n") + 1) {
        kf_text line = kf_format("%.*s", (int)strcspn(text, "\n"), text);
        if (kf_text_width(line.text) > 80) {
            fail_msg("too wide: %s", line.text);
        }
        lines++;
    }
    return lines;
}

TEST(all_of_impl_and_two_more_fit_one_screen) {
    const char *text = printed(kf_print_overview, KF_PLAIN, result_with(names, KF_COUNT(names), 6));
    assert_true(assert_fits(text) <= 50);
    assert_has(text, "\n  " LONG_LABEL "\n      ");
    assert_has(text, "shadow_avx2 661,912");
    assert_true(
        kf_ends_with(text, "\nshadow_avx2 is the fastest: 2.00× as fast as skyline_avx2.\n"));
}

TEST(families_that_are_too_many_go_on_below) {
    const char *text = printed(kf_print_overview, KF_PLAIN, result_with(names, KF_COUNT(names), 8));
    assert_fits(text);
    assert_has(row_of(strstr(strstr(text, "by family"), "read_floor"), "by family").text,
               "small_key");
}

TEST(a_number_is_never_parted_from_its_unit) {
    for (int width = 1; width < 40; width++) {
        const char *rest = "my_idea takes 1.25 ms of set-up, and 300 µs.";
        kf_text lines = {0};
        while (*rest) {
            kf_append(&lines, "%s\n", kf_take_line(&rest, width).text);
        }
        assert_has(lines.text, "1.25 ms");
        assert_has(lines.text, "300 µs.");
    }
}

TEST(the_notes_that_matter_are_on_that_screen) {
    json_t *result = result_with(names, 2, 6);
    json_object_update_new(result, json_pack("{s:b, s:s, s:f}", "latency", true, "cores",
                                             "performance", "quiet", 0.2));
    json_object_update_new(json_object_get(row_at(result, 0), "build"),
                           json_pack("{s:f, s:f}", "setup_seconds", 0.3, "repeat_gain", 20.0));
    json_array_append_new(
        json_object_get(result, "implementations"),
        json_pack("{s:s, s:s, s:s}", "name", "broken", "verdict", "wrong", "failure", "hangs."));
    const char *text = printed(kf_print_overview, KF_PLAIN, result);
    static const char *const notes[] = {
        "300 ms of set-up",        "keeps data between calls", "(--latency)",
        "performance cores",       "Only 20% of the turns",    "long run in: late_hole",
        "not timed: broken hangs."};
    for (int i = 0; i < KF_COUNT(notes); i++) {
        assert_has(text, notes[i]);
    }
    assert_verdict((outcome){.out = text}, "broken", "WRONG");
    json_object_set_new(json_object_get(row_at(result, 0), "geomean"), "disturbed", json_true());
    assert_has(printed(kf_print_overview, KF_PLAIN, result), "Some figures are unsteady");
}

TEST(a_win_on_the_mean_does_not_hide_a_slower_search) {
    json_t *result = result_with(names, 2, 6);
    json_object_set_new(row_at(result, 0), "searched_over_fastest",
                        json_pack("{s:f, s:s}", "ratio", 0.5, "verdict", "faster"));
    assert_has(printed(kf_print_overview, KF_PLAIN, result),
               "Where a search is needed, hole_counting is beaten by naive_padding (2.00×");
}

TEST(every_build_has_hyperfines_figure_with_nothing_taken_off) {
    json_t *result = result_with(names, 2, 6);
    const char *text = printed(kf_print_overview, KF_PLAIN, result);
    assert_has(row_of(text, names[0]).text, "2.11 µs");
    assert_has(row_of(text, names[1]).text, "2.06 µs");
    assert_has(row_of(text, "read_floor").text, "2.02 µs");

    // The whole process took 2.1 ms.
    json_t *build = json_object_get(row_at(result, 0), "build");
    json_object_set_new(build, "setup_seconds", json_real(0.001));
    assert_has(printed(kf_print_overview, KF_PLAIN, result), "47% of hyperfine's");
    json_object_set_new(build, "setup_seconds", json_real(0.0015));
    assert_has(printed(kf_print_overview, KF_PLAIN, result), "most of hyperfine's");
}

static json_t *ratio_of(double ratio) {
    return json_pack("{s:f, s:f, s:f, s:s, s:f, s:f}", "ratio", ratio, "low", 0.99 * ratio, "high",
                     1.01 * ratio, "verdict", "slower", "a_ns", 50.0, "b_ns", 50 * ratio);
}

static json_t *comparison_with(const char *label, int rank, double ratio) {
    json_t *ratios = json_object();
    for (int i = 0; i < 6; i++) {
        json_object_set_new(ratios, families[i], ratio_of(ratio));
    }
    json_t *line = ratio_of(ratio);
    json_object_update_new(line,
                           json_pack("{s:{s:s, s:i, s:b}, s:{s:s, s:i}, s:o, s:o, s:o}", "a_build",
                                     "label", "shadow_avx2", "rank", 1, "first", true, "b_build",
                                     "label", label, "rank", rank, "families", ratios, "searched",
                                     ratio_of(ratio), "worst", ratio_of(ratio)));
    return line;
}

TEST(a_comparison_fits_too_and_no_number_ends_in_a_point) {
    json_t *lines = json_pack("[o, o]", comparison_with(LONG_LABEL, 2, 4564),
                              comparison_with("naive_padding", 3, 19513));
    const char *text = printed(kf_print_comparison, KF_PLAIN, kf_timings_of_comparison(lines));
    assert_fits(text);
    assert_has(text, " 4564 ");
    assert_has(text, " 19513 ");
    assert_lacks(text, "4564.");
    assert_lacks(text, "e+0");
}

static void print_csv(kf_document document, const json_t *runs) {
    kf_print_csv(document.out, runs);
}

// Every text of the user's is `text`, in three revisions.
static json_t *result_saying(const char *text) {
    json_t *result = result_with((const char *const[]){text, text, text}, 3, 2);
    for (int i = 0; i < 3; i++) {
        json_t *row = row_at(result, (size_t)i);
        json_object_set_new(row, "description", json_string(text));
        json_object_update_new(json_object_get(row, "build"),
                               json_pack("{s:s, s:s, s:s, s:i}", "flags", text, "compiler", text,
                                         "subject", text, "order", i + 1));
    }
    return result;
}

TEST(a_users_text_is_never_a_formula) {
    static const char *const cases[][2] = {
        {"=1+1", "'=1+1"},          {"+1", "'+1"},        {"-O3", "'-O3"},
        {"@SUM(A1)", "'@SUM(A1)"},  {" =1", "' =1"},      {"\t=1\r\n", "?=1??"},
        {"a\",=1", "\"a\"\",=1\""}, {"a;=1", "\"a;'=1\""}};
    for (int i = 0; i < KF_COUNT(cases); i++) {
        const char *csv = printed(print_csv, KF_CSV, json_pack("[o]", result_saying(cases[i][0])));
        const char *field = cases[i][1];
        assert_has(csv, kf_format("\n%s,20,,planted,222,199.8,244.2,", field).text);
        assert_has(csv, kf_format(",%s,%s,,%s,%s,\"Intel", field, field, field, field).text);
    }
}

TEST(a_users_text_stays_text_in_every_file_of_a_report) {
    kf_text folder = kf_scratch_folder();
    json_t *small = result_saying("<i a='\">&lt; [x](y) __b__ |\033");
    json_t *large = json_deep_copy(small);
    json_object_set_new(small, "size", json_integer(5));
    kf_write_report(folder.text, "bench", json_pack("[o, o]", large, small));
    static const char *const files[] = {"index.html", "ladder.svg", "sizes.svg"};
    for (int i = 0; i < KF_COUNT(files); i++) {
        const char *text = kf_read_file(kf_format("%s/%s", folder.text, files[i]).text, NULL);
        assert_has(text, "&#60;i a=&#39;&#34;&#62;&#38;lt;");
        assert_has(text, "CPU: Intel");
        static const char *const lacking[] = {"<i ",  "&lt;",  "\033", "<script",
                                              "src=", "href=", "url("};
        for (int part = 0; part < KF_COUNT(lacking); part++) {
            assert_lacks(text, lacking[part]);
        }
    }
    const char *markdown = kf_read_file(kf_format("%s/README.md", folder.text).text, NULL);
    assert_has(markdown, "\\<i a='\"\\>\\&lt; \\[x\\](y) \\_\\_b\\_\\_ \\|?");
    assert_lacks(markdown, " <i");
    assert_lacks(markdown, "[x]");
}

TEST(a_report_removes_only_its_own_files) {
    kf_text folder = kf_scratch_folder();
    kf_text own = write_file(folder.text, "compare.json", "my own");
    json_t *small = result_with(names, 2, 1);
    json_object_set_new(small, "size", json_integer(5));
    kf_write_report(folder.text, "bench", json_pack("[o, O]", result_with(names, 2, 1), small));
    kf_text sizes = kf_format("%s/sizes.svg", folder.text);
    assert_true(kf_exists(sizes.text));
    kf_write_report(folder.text, "bench", json_pack("[o]", small));
    assert_false(kf_exists(sizes.text));
    assert_has(keyfit("compare", "sieve", "skyline", "--report", folder.text).err, "would replace");
    assert_string_equal(kf_read_file(own.text, NULL), "my own");
}

typedef struct {
    const char *folder;
    const json_t *runs;
    rlim_t bytes; // of one file
} limited_report;

static int write_limited_report(const void *context) {
    const limited_report *report = context;
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){report->bytes, report->bytes});
    kf_write_report(report->folder, "bench", report->runs);
    return KF_EXIT_OK;
}

// A limit on the size of files stands for a disk that fills. It stops index.html, the largest.
TEST(a_report_that_cannot_be_written_whole_leaves_the_earlier_one) {
    static const char listing[] = "cd \"$FOLDER\" && ls -A | xargs cksum";
    kf_text folder = kf_scratch_folder();
    setenv("FOLDER", folder.text, 1);
    json_t *small = result_with(names, 2, 1);
    json_object_set_new(small, "size", json_integer(5));
    kf_write_report(folder.text, "bench", json_pack("[o, o]", result_with(names, 2, 1), small));
    const char *before = shell(listing).out;
    assert_has(before, "sizes.svg");

    json_t *later = json_pack("[o]", result_with(names, 3, 1));
    kf_text elsewhere = kf_scratch_folder();
    kf_write_report(elsewhere.text, "bench", later);
    size_t length = 0;
    free(kf_read_file(kf_format("%s/index.html", elsewhere.text).text, &length));
    const rlim_t limits[] = {500, length - 1};
    for (int i = 0; i < KF_COUNT(limits); i++) {
        limited_report report = {folder.text, later, limits[i]};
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
        cmocka_unit_test(the_notes_that_matter_are_on_that_screen),
        cmocka_unit_test(a_win_on_the_mean_does_not_hide_a_slower_search),
        cmocka_unit_test(every_build_has_hyperfines_figure_with_nothing_taken_off),
        cmocka_unit_test(a_comparison_fits_too_and_no_number_ends_in_a_point),
        cmocka_unit_test(a_users_text_is_never_a_formula),
        cmocka_unit_test(a_users_text_stays_text_in_every_file_of_a_report),
        FRESH_TEST(a_report_removes_only_its_own_files),
        FRESH_TEST(a_report_that_cannot_be_written_whole_leaves_the_earlier_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
