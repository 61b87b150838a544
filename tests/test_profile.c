// The profile command, mostly on the checks of profiled.c. valgrind takes a quarter of a second to
// start, so the cases have few puzzles, and a stand-in refuses the builds that are to be stepped.
#include "tests/ideas.h"

#include "base/array.h"
#include "base/json.h"
#include "bench/profile/steps.h"
#include "plugin/fetch.h"

#include <unistd.h>

#define SOURCE "tests/profiled.c"

static const char *folder;  // holds the library of all those checks, and the stand-in
static const char *puzzles; // three, of sizes 3, 4 and 5: no more than a pilot has
static const char *first_puzzle;

static int set_up(__attribute__((unused)) void **state) {
    folder = fresh_folder();
    assert_status(shell(kf_intern("'%s' -O3 -gdwarf-4 -shared -fPIC -Wl,-Bsymbolic -pthread "
                                  "-Iinclude " SOURCE " impl/skyline.c -o '%s/library'",
                                  kf_checkout_compiler(), folder)),
                  0);
    puzzles = write_file(
        folder, "puzzles",
        shell("for n in 3 4 5; do \"$KEYFIT\" gen --family one_hole --count 1 --size $n; done")
            .out);
    first_puzzle = write_file(folder, "first", shell(kf_intern("head -1 '%s'", puzzles)).out);

    g_autofree char *on_path = g_find_program_in_path("valgrind");
    const char *fetched = kf_fetch("profile", "valgrind");
    assert_true(fetched || on_path);
    const char *stand_in =
        kf_intern("#!/bin/sh\ncase \"$*\" in *' kf_shy_'*) exit 1; esac\nexec %s \"$@\"\n",
                  kf_word_to_paste(fetched ? fetched : on_path));
    write_script(folder, "valgrind", stand_in);
    return 0;
}

// The build of that check.
static const char *check(const char *name) {
    const char *path = kf_intern("%s/%s.so", folder, name);
    assert_true(access(path, F_OK) == 0 || link(kf_intern("%s/library", folder), path) == 0);
    return path;
}

// Without KEYFIT_RUN nothing is fetched, so it finds the stand-in.
#define profile_with_stand_in(...)                                                                 \
    run_program(NULL, (const char *const[]){"env", "-u", "KEYFIT_RUN",                             \
                                            kf_intern("PATH=%s:%s", folder, getenv("PATH")),       \
                                            keyfit_path(), "profile", __VA_ARGS__, NULL})

// The number of the line of SOURCE that has this statement.
static int line_with(const char *statement) {
    const char *source = text_of(SOURCE);
    assert_has(source, statement);
    int number = 1;
    for (const char *at = strstr(source, statement); at > source; at--) {
        number += *at == '\n';
    }
    return number;
}

// As a table shows that line, after its count.
static const char *row_with(const char *count, const char *statement) {
    return kf_intern("%s  profiled.c:%d ", count, line_with(statement));
}

enum { A, B };

static json_t *profile_of(int side, outcome result) {
    assert_status(result, 0);
    return json_loads(side == A ? result.out : strchr(result.out, '\n'), JSON_DISABLE_EOF_CHECK,
                      NULL);
}

static double count_of(const json_t *profile, const char *family, const char *event) {
    return kf_number_at(json_object_get(json_object_get(profile, "families"), family), event);
}

// The instructions a puzzle on the line of that rank, which must be the one with this statement.
static double count_on_line(const json_t *profile, size_t rank, const char *statement) {
    const json_t *line = json_array_get(json_object_get(profile, "lines"), rank);
    assert_true(g_str_has_suffix(kf_string_at(line, "file"), SOURCE));
    assert_int_equal((int)kf_number_at(line, "line"), line_with(statement));
    assert_string_equal(kf_string_at(line, "text"), statement);
    return kf_number_at(line, "share") * count_of(profile, "puzzles", "instructions");
}

// The file for KCachegrind, from after its header, which names the process.
static const char *record_of(const char *label) {
    const char *text = text_of(kf_save_path(kf_intern("bench/profiles/callgrind.out.%s", label)));
    assert_has(text, "\nevents: Ir");
    return strstr(text, "\nevents: Ir");
}

static void skip_without_single_steps(void) {
    if (!KF_CAN_STEP) {
        skip_because("Single steps need x86-64.");
    }
}

static void expect_known_work_in_json(void) {
    outcome result =
        keyfit("profile", check("plain"), check("busy"), "--puzzles", puzzles, "--json");
    json_auto_t *a = profile_of(A, result);
    json_auto_t *b = profile_of(B, result);
    assert_string_equal(kf_string_at(a, "format"), "keyfit-profile");
    assert_string_equal(kf_string_at(b, "name"), "busy");
    assert_true(json_is_null(json_object_get(b, "stepped")));
    assert_float_equal(count_of(b, "puzzles", "instructions"),
                       count_of(a, "puzzles", "instructions") + 1001, 0.01);
    assert_float_equal(count_of(b, "puzzles", "branches"), count_of(a, "puzzles", "branches") + 500,
                       0.01);
    assert_float_equal(count_on_line(b, 0, "LOOP(500);"), 1001, 0.01);
    assert_has(text_of(kf_string_at(b, "callgrind")), "fn=kf_busy");
}

static void expect_costliest_puzzle_in_text(void) {
    outcome result =
        keyfit("profile", check("plain"), check("cliff"), "--puzzles", puzzles, "--asm");
    assert_status(result, 0);
    assert_has(result.out, "Counts are not times");
    assert_has(row_of(result.out, "puzzles"), " +");            // B does more
    assert_has(result.out, row_with("+1333.7", "LOOP(2000);")); // 4,001 in 3 puzzles
    assert_has(result.out, row_with("666.67", "LOOP(2000);"));
    assert_has(result.out, "  change\n  puzzles       2  ");
    assert_has(result.out, "Its costliest puzzle is number 2 of puzzles.\n\n  key");
    assert_status(shell(kf_intern("sed -n 2p '%s' | tr -d '}' | grep -Ff - "
                                  "\"$KEYFIT_SAVE_DIR\"/bench/profiles/cliff-*",
                                  puzzles)),
                  0);
}

TEST(known_work_is_counted_exactly_and_the_same_each_time) {
    expect_known_work_in_json();
    const char *first = record_of("plain");
    fresh_saves();
    expect_costliest_puzzle_in_text();
    assert_string_equal(record_of("plain"), first);
}

TEST(a_whole_family_is_counted_and_missing_lines_are_noted) {
    const char *stripped = kf_intern("%s/plain.so", fresh_folder());
    assert_status(shell(kf_intern("llvm-objcopy -g '%s' '%s'", check("plain"), stripped)), 0);
    outcome result = keyfit("profile", stripped, "--family", "late_hole", "--size", "5");
    assert_status(result, 0);
    assert_has(result.out, "by callgrind, over 1,024 puzzles.");
    assert_has(result.out, "no line  in kf_skyline");
    assert_has(result.err, "has no line numbers");
}

TEST(kf_opens_is_profiled_as_what_it_picks) {
    outcome result = keyfit("profile", kf_opens_name(), "kf_opens", "--puzzles", puzzles, "--json");
    json_auto_t *picked = profile_of(A, result);
    json_auto_t *opens = profile_of(B, result);
    double more =
        count_of(opens, "puzzles", "instructions") - count_of(picked, "puzzles", "instructions");
    assert_true(more > 0.99 && more < 6);
    assert_true(json_array_size(json_object_get(picked, "lines")) > 10);
}

TEST(single_steps_count_known_work_exactly_and_the_same_each_time) {
    skip_without_single_steps();
    outcome result = profile_with_stand_in(check("shy_plain"), check("exotic"), "--puzzles",
                                           puzzles, "--steps", "10000", "--json");
    json_auto_t *a = profile_of(A, result);
    json_auto_t *b = profile_of(B, result);
    assert_has(kf_string_at(a, "stepped"), "fails under valgrind");
    assert_has(kf_string_at(b, "stepped"), "valgrind lacks");
    assert_float_equal(count_of(b, "puzzles", "instructions"),
                       count_of(a, "puzzles", "instructions") + 2000, 0);
    assert_float_equal(count_on_line(b, 0, "LOOP(999);"), 1999, 0.01);
    assert_has(text_of(kf_string_at(b, "callgrind")), "fn=kf_exotic");

    // A's steps reach more than one puzzle, but B's do not.
    assert_has(result.out, "\"branches\": null, \"mispredicted\": null, \"puzzles\": 1}");
    assert_int_equal((int)count_of(a, "puzzles", "puzzles"), 1);
    assert_has(result.err, "only the first 1 of your 3 puzzles");

    const char *first = record_of("shy_plain");
    fresh_saves();
    assert_status(profile_with_stand_in(check("shy_plain"), "--puzzles", first_puzzle), 0);
    assert_string_equal(record_of("shy_plain"), first);
}

static kf_counts counts_in_record(const char *label) {
    static kf_build any = {.plugins[KF_TIMED][0] = ".so"};
    g_autofree char *text = g_strdup(record_of(label));
    kf_counts counts = {.build = &any};
    kf_read_counts(&counts, text, 1, KF_UNDIVIDED);
    return counts;
}

TEST(single_steps_agree_with_callgrind) {
    skip_without_single_steps();
    outcome result =
        profile_with_stand_in(check("busy"), check("shy_busy"), "--size", "9", "--family",
                              "planted,sparse", "--steps", "6000", "--asm");
    assert_status(result, 0);
    assert_has(result.out, "by callgrind and by single steps, over ");
    assert_has(result.out, "mispredictions are missing, since callgrind cannot count shy_busy: ");
    assert_lacks(row_of(result.out, "family"), "branches");
    assert_has(result.out, "The two have the same counts on every puzzle.");
    assert_has(strstr(result.out, "The assembly of shy_busy"), row_with("500.00", "LOOP(500);"));

    kf_counts a = counts_in_record("busy");
    kf_counts b = counts_in_record("shy_busy");
    assert_true(a.code_count > 100);
    assert_int_equal(a.code_count, b.code_count);
    int on_other_lines = 0;
    for (int i = 0; i < a.code_count; i++) {
        assert_int_equal(a.code[i].address, b.code[i].address);
        assert_float_equal(a.code[i].count, b.code[i].count, 0);
        on_other_lines += a.code[i].file != b.code[i].file || a.code[i].line != b.code[i].line;
    }
    // valgrind joins two neighbouring lines that have one number in different files.
    assert_true(on_other_lines < 0.03 * a.code_count);
    kf_clear_counts(&a);
    kf_clear_counts(&b);
}

TEST(builds_that_both_call_the_library_are_counted_in_one_way) {
    skip_without_single_steps();
    outcome result =
        profile_with_stand_in(check("clears"), check("shy_clears"), "--puzzles", first_puzzle);
    assert_status(result, 0);
    assert_has(result.out, "counts a puzzle by single steps");
    assert_has(result.out, "cannot count shy_clears: it fails under valgrind");
    assert_has(result.out, "The two have the same counts on every puzzle.");
}

TEST(code_that_valgrind_would_pass_by_is_counted) {
    skip_without_single_steps();
    const char *eight = write_file(
        folder, "eight", keyfit("gen", "--family", "late_hole", "--count", "8", "--size", "3").out);
    json_auto_t *profile =
        profile_of(A, keyfit("profile", check("picky"), "--puzzles", eight, "--json"));
    assert_has(kf_string_at(profile, "stepped"), "runs other code");
    assert_float_equal(count_on_line(profile, 0, "__asm__ volatile(\".fill 400, 1, 0x90\");"),
                       400 * 3 / 8.0, 0.01);
}

TEST(every_thread_is_counted) {
    skip_without_single_steps();
    outcome result = keyfit("profile", check("threads"), "--puzzles", puzzles);
    assert_has(result.out, "by callgrind, over 3 puzzles.\nEvery thread of threads is counted.");
    assert_has(result.out, row_with(" 2,001", "LOOP(1000);"));
    assert_has(result.out, row_with(" 1,201", "LOOP(600);"));

    json_auto_t *stepped = profile_of(
        A, profile_with_stand_in(check("shy_threads"), "--puzzles", first_puzzle, "--json"));
    assert_has(kf_string_at(stepped, "stepped"), "fails under valgrind");
    assert_true(json_is_true(json_object_get(stepped, "threaded")));
    assert_float_equal(count_on_line(stepped, 0, "LOOP(1000);"), 2001, 0.01);
    assert_float_equal(count_on_line(stepped, 1, "LOOP(600);"), 1201, 0.01);
}

TEST(a_fault_under_single_steps_gives_no_profile) {
    skip_without_single_steps();
    static const struct {
        const char *check, *size, *message;
        int status;
    } faults[] = {
        {"shy_faulty", "3", "by single steps failed (status 134)", 2},
        {"shy_faulty", "4", "by single steps failed (status 1)", 2},
        {"shy_faulty", "5", "Its first puzzle takes over 4,000 of them", 2},
        {"shy_crashes_late", "3", "Run it again with", 1},
    };
    for (int i = 0; i < KF_COUNT(faults); i++) {
        outcome result = profile_with_stand_in(check(faults[i].check), "--family", "late_hole",
                                               "--size", faults[i].size, "--steps", "2000");
        assert_status(result, faults[i].status);
        assert_has(result.err, faults[i].message);
        assert_string_equal(result.out, "");
    }
}

TEST(families_that_the_steps_do_not_reach_are_left_out) {
    skip_without_single_steps();
    outcome result = profile_with_stand_in(check("shy_busy"), "--size", "3", "--steps", "2000");
    assert_status(result, 0);
    assert_has(result.err, "are left out: raise --steps");
    assert_has(result.out, "\n  uniform ");
    assert_lacks(result.out, "late_hole");
}

TEST(rounds_hold_the_same_puzzles_as_whole_families) {
    kf_profile_source source = {.families = kf_headline_families(), .size = 6};
    kf_profile_calls whole = kf_choose_calls(&source, 3, false);
    kf_profile_calls rounds = kf_choose_calls(&source, 3, true);
    kf_cut_rounds(&rounds, 3 * KF_HEADLINE_FAMILIES - 1);
    assert_int_equal(rounds.each, 2);
    assert_int_equal(rounds.count, 2 * KF_HEADLINE_FAMILIES);
    for (int i = 0; i < rounds.count; i++) {
        int in_whole = 3 * kf_family_of_call(&rounds, i) + kf_number_in_family(&rounds, i);
        assert_memory_equal(&kf_counted_call(&rounds, i)->puzzle,
                            &kf_counted_call(&whole, in_whole)->puzzle, sizeof(kf_puzzle));
    }
    free(whole.script.calls);
    free(rounds.script.calls);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounds_hold_the_same_puzzles_as_whole_families),
        FRESH_TEST(known_work_is_counted_exactly_and_the_same_each_time),
        FRESH_TEST(a_whole_family_is_counted_and_missing_lines_are_noted),
        FRESH_TEST(kf_opens_is_profiled_as_what_it_picks),
        FRESH_TEST(single_steps_count_known_work_exactly_and_the_same_each_time),
        FRESH_TEST(single_steps_agree_with_callgrind),
        FRESH_TEST(builds_that_both_call_the_library_are_counted_in_one_way),
        FRESH_TEST(code_that_valgrind_would_pass_by_is_counted),
        FRESH_TEST(every_thread_is_counted),
        FRESH_TEST(a_fault_under_single_steps_gives_no_profile),
        FRESH_TEST(families_that_the_steps_do_not_reach_are_left_out),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
