// The profile command, mostly on the checks of profiled.c. valgrind takes a quarter of a second to
// start, so the cases have few puzzles, and a stand-in refuses the builds that are to be stepped.
#include "tests/ideas.h"

#include "base/array.h"
#include "base/json.h"
#include "base/pattern.h"
#include "bench/profile/model.h"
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

static void skip_off_x86_64(void) {
    if (!KF_ON_X86_64) {
        skip_because("This needs x86-64.");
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
    assert_lacks(result.err, "no line numbers");
    assert_has(row_of(result.out, "puzzles"), " +");          // B does more
    assert_has(result.out, row_with("1,334", "LOOP(2000);")); // 4,001 in 3 puzzles
    assert_has(result.out, row_with("666.67", "LOOP(2000);"));
    assert_has(strstr(result.out, "The assembly of cliff"),
               "The hottest loop is marked *: 2 instructions");
    assert_has(result.out, "Its costliest puzzle is number 2 of puzzles, with ");
    assert_has(result.out, " instructions.\n\n  key");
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
    skip_off_x86_64();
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

// In a profile of `staged`, whose helper takes 101 instructions.
static void expect_stages(const json_t *profile) {
    double total = count_of(profile, "puzzles", "instructions");
    double compiled = 0;
    double previous = 1;
    g_autoptr(GString) stages = g_string_new("");
    const json_t *functions = json_object_get(profile, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        const char *caller = json_string_value(json_object_get(function, "inlined_into"));
        double share = kf_number_at(function, "share");
        assert_true(share <= previous);
        previous = share;
        compiled += caller ? 0 : share;
        if (caller && strstr(caller, "stage")) {
            g_string_append_printf(stages, "%s %.0f; ", kf_string_at(function, "name"),
                                   share * total);
        }
    }
    assert_float_equal(compiled, 1, 1e-6);
    assert_string_equal(stages->str, "heavy_stage 303; light_stage 122; ");
    assert_float_equal(count_on_line(profile, 0, "LOOP(50);"), 404, 0.01);
}

TEST(a_helper_is_charged_to_the_stage_that_it_is_inlined_into) {
    skip_off_x86_64();
    outcome result = profile_with_stand_in(check("staged"), check("shy_staged"), "--puzzles",
                                           first_puzzle, "--json");
    json_auto_t *by_callgrind = profile_of(A, result);
    json_auto_t *by_steps = profile_of(B, result);
    expect_stages(by_callgrind);
    expect_stages(by_steps);
    assert_non_null(kf_string_at(by_steps, "stepped"));

    const char *text =
        keyfit("profile", check("staged"), check("restaged"), "--puzzles", first_puzzle).out;
    assert_true(kf_matches(
        "  kf_restaged\n +303 +606 +\\+100.0%    heavy_stage\n +122 +0 +gone    light_stage$",
        text));
    assert_has(text, "  helper();\n");
    assert_lacks(text, "LOOP(50);");
}

// What is marked in x86-64 code, whose lines are "COUNT TEXT" at the addresses from 1 on.
static const char *model_of(const char *code, char *marks) {
    g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
    kf_instruction instructions[16] = {0};
    kf_listed listing[16] = {0};
    int count = 0;
    for (char *text; lines[count]; count++) {
        instructions[count] =
            (kf_instruction){.address = (uint64_t)count + 1, .count = strtod(lines[count], &text)};
        listing[count] = (kf_listed){.at = &instructions[count], .text = text + 1};
    }
    const char *said = kf_model_hottest(listing, count, 1000);
    for (int i = 0; i < count; i++) {
        marks[i] = listing[i].is_hottest ? '*' : '.';
    }
    marks[count] = '\0';
    return said;
}

TEST(the_hottest_loop_is_modelled_on_its_usual_path) {
    skip_off_x86_64();
    char marks[17];
    const char *said = model_of("9 nop\n90 imulq %rax, %rax\n90 je 0x5 <f+4>\n10 divq %rcx\n"
                                "90 callq 0x1 <f>\n90 jne 0x2 <f+1>\n9 jne 0x1 <f>\n1 retq",
                                marks);
    assert_string_equal(marks, ".**.**..");
    assert_has(said, "loop is marked *: 3 instructions, which make up 36% of the count");
    assert_has(said, "limited by instructions that wait for earlier results. That is a model");
    double cycles = g_ascii_strtod(kf_first_group("gives it (\\S+) cycles", said), NULL);
    assert_true(cycles >= 3 && cycles < 7); // a multiplication's latency

    said = model_of("9 imulq $3, %rax, %rbx\n9 imulq $3, %rax, %rcx\n9 imulq $3, %rax, %rdx\n9 "
                    "imulq $3, %rax, %rsi",
                    marks);
    assert_true(kf_matches("limited by busy execution units(, above all \\w+)?\\. That", said));

    // A jump back to a shared way out is no loop.
    said = model_of("8 nop\n8 jmp 0x9 <f+8>\n9 nop\n9 nop\n9 je 0x1 <f>", marks);
    assert_string_equal(marks, "..***");
    assert_has(said, "The hottest block");
}

static kf_counts counts_in_record(const char *label) {
    static kf_build any = {.plugins[KF_TIMED][0] = ".so"};
    g_autofree char *text = g_strdup(record_of(label));
    kf_counts counts = {.build = &any};
    kf_read_counts(&counts, text, 1, KF_BY_DEPTH);
    return counts;
}

TEST(single_steps_agree_with_callgrind) {
    skip_off_x86_64();
    outcome result =
        profile_with_stand_in(check("busy"), check("shy_busy"), "--size", "9", "--family",
                              "planted,sparse", "--steps", "6000", "--asm");
    assert_status(result, 0);
    assert_has(result.out, "by callgrind and by single steps, over ");
    assert_has(result.out, "mispredictions are missing, since callgrind cannot count shy_busy: ");
    assert_lacks(row_of(result.out, "family"), "branches");
    assert_has(row_of(result.out, "planted"), "same");
    assert_has(row_of(result.out, "sparse"), "same");
    assert_has(strstr(result.out, "The assembly of shy_busy"), row_with("500.00", "LOOP(500);"));

    kf_counts a = counts_in_record("busy");
    kf_counts b = counts_in_record("shy_busy");
    assert_true(a.code_count > 100);
    assert_int_equal(a.code_count, b.code_count);
    for (int i = 0; i < a.code_count; i++) {
        assert_int_equal(a.code[i].address, b.code[i].address);
        assert_float_equal(a.code[i].count, b.code[i].count, 0);
    }
    const char *loop = kf_intern(SOURCE "\n0x\\w+ %d \\d+00$", line_with("LOOP(500);"));
    assert_true(kf_matches(loop, record_of("shy_busy")));
    kf_clear_counts(&a, 0);
    kf_clear_counts(&b, 0);
}

TEST(builds_that_both_call_the_library_are_counted_in_one_way) {
    skip_off_x86_64();
    outcome result =
        profile_with_stand_in(check("clears"), check("shy_clears"), "--puzzles", first_puzzle);
    assert_status(result, 0);
    assert_has(result.out, "counts a puzzle by single steps");
    assert_has(result.out, "cannot count shy_clears: it fails under valgrind");
    assert_has(row_of(result.out, "puzzles"), "same");
}

TEST(code_that_valgrind_would_pass_by_is_counted) {
    skip_off_x86_64();
    const char *eight = write_file(
        folder, "eight", keyfit("gen", "--family", "late_hole", "--count", "8", "--size", "3").out);
    json_auto_t *profile =
        profile_of(A, keyfit("profile", check("picky"), "--puzzles", eight, "--json"));
    assert_has(kf_string_at(profile, "stepped"), "runs other code");
    assert_float_equal(count_on_line(profile, 0, "__asm__ volatile(\".fill 400, 1, 0x90\");"),
                       400 * 3 / 8.0, 0.01);
}

TEST(every_thread_is_counted) {
    skip_off_x86_64();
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
    skip_off_x86_64();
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
    skip_off_x86_64();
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
        FRESH_TEST(a_helper_is_charged_to_the_stage_that_it_is_inlined_into),
        cmocka_unit_test(the_hottest_loop_is_modelled_on_its_usual_path),
        FRESH_TEST(single_steps_agree_with_callgrind),
        FRESH_TEST(builds_that_both_call_the_library_are_counted_in_one_way),
        FRESH_TEST(code_that_valgrind_would_pass_by_is_counted),
        FRESH_TEST(every_thread_is_counted),
        FRESH_TEST(a_fault_under_single_steps_gives_no_profile),
        FRESH_TEST(families_that_the_steps_do_not_reach_are_left_out),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
