// The profile command, from outside.
#include "tests/ideas.h"

#include "base/array.h"
#include "base/json.h"
#include "bench/profile/steps.h"
#include "puzzle/family.h"

#include <math.h>

static double count_of(const json_t *profile, const char *family, const char *event) {
    return kf_number_at(json_object_get(json_object_get(profile, "families"), family), event);
}

static const char *stepped(const json_t *profile) {
    return kf_string_at(profile, "stepped");
}

typedef struct {
    json_t *a, *b;
} profiles;

static profiles read_profiles(outcome result) {
    assert_status(result, 0);
    return (profiles){json_loads(result.out, JSON_DISABLE_EOF_CHECK, NULL),
                      json_loads(strchr(result.out, '\n'), 0, NULL)};
}

// The statements are on line 6. It then calls skyline, which is the same code on every CPU.
static void drop_check(const char *folder, const char *name, const char *statements) {
    drop_idea(folder, name,
              kf_intern("%s\n__typeof__(kf_opens) kf_skyline; return kf_skyline(key, lock);",
                        statements));
}

// Exactly 1 + 2 × 500 instructions.
#ifdef __x86_64__
#define LOOP "__asm__ volatile(\"mov $500, %%eax; 1: dec %%eax; jnz 1b\" ::: \"eax\");"
#else
#define LOOP "__asm__ volatile(\"mov w9, 500; 1: subs w9, w9, 1; b.ne 1b\" ::: \"x9\");"
#endif

static void skip_without_single_steps(void) {
    if (!KF_CAN_STEP) {
        skip_because("Single steps need x86-64.");
    }
}

// One instruction that every x86-64 CPU has, and valgrind lacks.
#define UNKNOWN_TO_VALGRIND "__asm__ volatile(\"verr %%ax\" ::: \"cc\");"

// Like cpuid on a CPU with AVX-512, this tells valgrind from the real thing.
#define UNDER_VALGRIND                                                                             \
    "(getenv(\"LD_PRELOAD\") && __builtin_strstr(getenv(\"LD_PRELOAD\"), \"vgpreload\"))"

// A flag after which a build's code is the same, but it cannot be loaded under valgrind.
static const char *shy_of_valgrind(void) {
    const char *header = write_file(kf_scratch_folder(), "shy.h",
                                    "#include <stdlib.h>\n"
                                    "__attribute__((constructor)) static void shy(void) {\n"
                                    "    if " UNDER_VALGRIND " abort();\n}\n");
    return kf_intern("-include%s", header);
}

// Few steps keep the tests short.
#define SMALL "--family", "late_hole", "--steps", "10000"

TEST(known_work_is_counted_exactly_and_on_its_line) {
    const char *folder = fresh_impl_folder();
    drop_check(folder, "plain", "");
    drop_check(folder, "busy", LOOP);
    outcome result = keyfit("profile", "plain", "busy", "--family", "late_hole", "--json");
    assert_status(result, 0);
    json_t *a = json_loads(result.out, JSON_DISABLE_EOF_CHECK, NULL);
    json_t *b = json_loads(strchr(result.out, '\n'), 0, NULL);
    assert_string_equal(kf_string_at(a, "format"), "keyfit-profile");
    assert_string_equal(kf_string_at(b, "name"), "busy");
    assert_float_equal(count_of(b, "late_hole", "instructions") -
                           count_of(a, "late_hole", "instructions"),
                       1001, 0.01);
    assert_float_equal(count_of(b, "late_hole", "branches") - count_of(a, "late_hole", "branches"),
                       500, 0.01);
    const json_t *hottest = json_array_get(json_object_get(b, "lines"), 0);
    assert_true(kf_ends_with(kf_string_at(hottest, "file"), "/busy.c"));
    assert_int_equal((int)kf_number_at(hottest, "line"), 6);
    assert_float_equal(kf_number_at(hottest, "share"),
                       1001 / count_of(b, "late_hole", "instructions"), 1e-4);
    assert_has(kf_read_file(kf_string_at(b, "callgrind"), NULL), "fn=kf_busy");
    assert_string_equal(keyfit("profile", "plain", "busy", "--family", "late_hole", "--json").out,
                        result.out);
    json_decref(a);
    json_decref(b);
}

TEST(the_costliest_puzzle_is_drawn_and_saved) {
    const char *folder = fresh_impl_folder();
    drop_check(folder, "plain", "");
    drop_check(folder, "cliff", "if (key->size == 4) {" LOOP LOOP LOOP LOOP "}");
    setenv("PUZZLES", kf_intern("%s/puzzles", kf_scratch_folder()), 1);
    outcome result =
        shell("for size in 3 4 5; do \"$KEYFIT\" gen --family one_hole --count 1 --size $size; "
              "done >\"$PUZZLES\"; \"$KEYFIT\" profile plain cliff --asm --puzzles \"$PUZZLES\"");
    assert_status(result, 0);
    assert_has(result.out, "Counts are not times");
    assert_has(row_of(result.out, "puzzles"), " +"); // B does more
    assert_has(result.out, "Its costliest puzzle is number 2 of puzzles.\n\n  key");
    assert_has(strstr(result.out, "The lines that changed most"), "cliff.c:6");
    assert_has(result.out, "166.67  cliff.c:6"); // 500 times in 3 puzzles
    assert_status(shell("sed -n 2p \"$PUZZLES\" | tr -d '}' | grep -Ff - "
                        "\"$KEYFIT_SAVE_DIR\"/bench/profiles/cliff-*"),
                  0);
}

TEST(single_steps_count_known_work_exactly_and_on_its_line) {
    skip_without_single_steps();
    const char *folder = fresh_impl_folder();
    drop_check(folder, "plain", UNKNOWN_TO_VALGRIND);
    drop_check(folder, "busy", UNKNOWN_TO_VALGRIND LOOP);
    outcome result = keyfit("profile", "plain", "busy", SMALL, "--json");
    profiles p = read_profiles(result);
    assert_has(stepped(p.b), "valgrind lacks");
    double busy = count_of(p.b, "late_hole", "instructions");
    assert_float_equal(busy - count_of(p.a, "late_hole", "instructions"), 1001, 0);
    assert_has(result.out, "\"branches\": null, \"mispredicted\": null, \"puzzles\": 4}");
    assert_int_equal((int)count_of(p.a, "late_hole", "puzzles"), 4);
    const json_t *hottest = json_array_get(json_object_get(p.b, "lines"), 0);
    assert_true(kf_ends_with(kf_string_at(hottest, "file"), "/busy.c"));
    assert_int_equal((int)kf_number_at(hottest, "line"), 6);
    assert_float_equal(kf_number_at(hottest, "share") * busy, 1002, 0.01);
    assert_has(kf_read_file(kf_string_at(p.b, "callgrind"), NULL), "fn=kf_busy");
    assert_string_equal(keyfit("profile", "plain", "busy", SMALL, "--json").out, result.out);
}

static double share_of(const json_t *profile, const json_t *wanted) {
    const json_t *lines = json_object_get(profile, "lines");
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (strcmp(kf_string_at(line, "file"), kf_string_at(wanted, "file")) == 0 &&
            kf_number_at(line, "line") == kf_number_at(wanted, "line")) {
            return kf_number_at(line, "share");
        }
    }
    return 0;
}

TEST(single_steps_agree_with_callgrind) {
    skip_without_single_steps();
    const char *shy = kf_intern("skyline:%s", shy_of_valgrind());
    profiles p = read_profiles(
        keyfit("profile", "skyline", shy, "--steps", "20000", "--size", "9", "--json"));
    assert_true(json_is_null(json_object_get(p.a, "stepped")));
    assert_has(stepped(p.b), "fails under valgrind");
    for (int i = 0; i < KF_HEADLINE_FAMILIES; i++) {
        const char *family = kf_families[i].name;
        assert_true(count_of(p.a, family, "instructions") > 50);
        assert_float_equal(count_of(p.a, family, "instructions"),
                           count_of(p.b, family, "instructions"), 0);
    }
    // valgrind joins two neighbouring lines that have one number in different files, so a few
    // instructions may lie on another line.
    const json_t *lines = json_object_get(p.a, "lines");
    double agreed = 0;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        agreed += fmin(share_of(p.b, line), kf_number_at(line, "share"));
    }
    assert_true(agreed > 0.97);
}

TEST(one_stepped_build_leaves_only_instructions_to_compare) {
    skip_without_single_steps();
    const char *folder = fresh_impl_folder();
    drop_check(folder, "plain", "");
    drop_check(folder, "busy", UNKNOWN_TO_VALGRIND LOOP);
    outcome result = keyfit("profile", "plain", "busy", SMALL, "--asm");
    assert_status(result, 0);
    assert_has(result.out, "by callgrind and by single steps, over 8 puzzles.\nBranches and "
                           "mispredictions are missing, since callgrind cannot count busy: ");
    assert_lacks(row_of(result.out, "family"), "branches");
    assert_has(strstr(result.out, "The assembly of busy"), "500.00  busy.c:6");
}

TEST(builds_that_both_call_the_library_are_counted_in_one_way) {
    skip_without_single_steps();
    const char *folder = fresh_impl_folder();
    drop_check(
        folder, "idea",
        "static _Alignas(256) char bytes[999]; volatile size_t size = sizeof bytes;"
        "__builtin_memset(bytes, 1, size); __asm__ volatile(\"\" :: \"r\"(bytes) : \"memory\");");
    outcome result = keyfit("profile", "idea", kf_intern("idea:%s", shy_of_valgrind()), SMALL);
    assert_has(result.out, "counts a puzzle by single steps");
    assert_has(result.out, "it fails under valgrind");
    assert_has(result.out, "The two have the same counts on every puzzle.");
}

// The path is first taken by the seventh call, which the pilot does not make.
TEST(code_that_valgrind_would_pass_by_is_counted) {
    skip_without_single_steps();
    const char *folder = fresh_impl_folder();
    drop_check(folder, "picky",
               "static int calls, real; if (!calls) real = !" UNDER_VALGRIND ";"
               "if (++calls > 6 && real) __asm__ volatile(\".fill 400, 1, 0x90\");");
    json_t *profile = read_profiles(keyfit("profile", "picky", SMALL, "--json")).a;
    assert_has(stepped(profile), "runs other code");
    assert_true(count_of(profile, "late_hole", "instructions") > 400);
}

TEST(kf_opens_is_profiled_as_what_it_picks) {
    profiles p = read_profiles(keyfit("profile", kf_opens_name(), "kf_opens", "--family", "planted",
                                      "--steps", "10000", "--json"));
    double picked = count_of(p.a, "planted", "instructions");
    assert_in_range((int)(count_of(p.b, "planted", "instructions") - picked), 1, 5);
}

// A thread that is started for each call, and one that is kept from the first call on.
TEST(every_thread_is_counted) {
    skip_without_single_steps();
    const char *folder = fresh_impl_folder();
    write_file(folder, "threads.c",
               "#include \"keyfit.h\"\n#include <pthread.h>\n#include <semaphore.h>\n"
               "static sem_t go, done;\n"
               "static void *once(void *none) { " LOOP " return none; }\n"
               "static void *ever(void *none) { while (!sem_wait(&go)) {\n"
               "    " LOOP LOOP "\n"
               "    sem_post(&done); } return none; }\n"
               "bool kf_threads(const kf_grid *key, const kf_grid *lock) {\n"
               "    static pthread_t kept, fresh;\n"
               "    if (!kept) { sem_init(&go, 0, 0); sem_init(&done, 0, 0);\n"
               "                 pthread_create(&kept, 0, ever, 0); }\n"
               "    pthread_create(&fresh, 0, once, 0); pthread_join(fresh, 0);\n"
               "    sem_post(&go); sem_wait(&done);\n"
               "    __typeof__(kf_opens) kf_skyline; return kf_skyline(key, lock);\n}\n");
    const char *puzzles =
        write_file(folder, "puzzles", keyfit("gen", "--family", "late_hole", "--count", "2").out);
    outcome result = keyfit("profile", "threads", "--puzzles", puzzles);
    assert_has(result.out, "by callgrind, over 2 puzzles.\nEvery thread of threads is counted.");
    assert_has(result.out, " 2,002  threads.c:7");
    assert_has(result.out, "  threads.c:5");

    const char *shy = kf_intern("threads:%s", shy_of_valgrind());
    json_t *profile = read_profiles(keyfit("profile", shy, "--puzzles", puzzles, "--json")).a;
    assert_has(stepped(profile), "fails under valgrind");
    assert_true(json_is_true(json_object_get(profile, "threaded")));
    double all = count_of(profile, "puzzles", "instructions");
    const json_t *lines = json_object_get(profile, "lines");
    assert_float_equal(all * kf_number_at(json_array_get(lines, 0), "share"), 2002, 0.01);
    assert_in_range((int)(all * kf_number_at(json_array_get(lines, 1), "share")), 1001, 1005);
}

// The counted run has no environment, so these faults get past the check that comes before it.
TEST(a_fault_under_single_steps_gives_no_profile) {
    skip_without_single_steps();
    static const char *const faults[][2] = {
        {"abort();", "by single steps failed (status 134)"},
        {"return !kf_skyline(key, lock);", "by single steps failed (status 1)"},
        {"for (;;) {}", "Its first puzzle takes over 20,000 of them"},
    };
    const char *folder = fresh_impl_folder();
    for (int i = 0; i < KF_COUNT(faults); i++) {
        drop_check(folder, "idea",
                   kf_intern("%s __typeof__(kf_opens) kf_skyline; static int calls;"
                             "if (calls++ && !getenv(\"KEYFIT_IMPL_DIR\")) { %s }",
                             UNKNOWN_TO_VALGRIND, faults[i][0]));
        outcome result = keyfit("profile", "idea", SMALL);
        assert_status(result, 2);
        assert_has(result.err, faults[i][1]);
    }
    drop_check(folder, "idea", UNKNOWN_TO_VALGRIND "static int calls; if (++calls == 9) abort();");
    outcome result = keyfit("profile", "idea", SMALL);
    assert_status(result, 1);
    assert_has(result.err, "Run it again with");
}

TEST(what_a_profile_lacks_is_said) {
    assert_has(keyfit("profile", "sieve:-g0", "--puzzles", "tests/cases.jsonl").err,
               "has no line numbers");
    skip_without_single_steps();
    drop_check(fresh_impl_folder(), "busy", UNKNOWN_TO_VALGRIND LOOP LOOP LOOP);
    outcome result = keyfit("profile", "busy", "--size", "3", "--steps", "5000");
    assert_status(result, 0);
    assert_has(result.err, "are left out: raise --steps");
    assert_has(result.out, "\n  uniform ");
    assert_lacks(result.out, "late_hole");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(known_work_is_counted_exactly_and_on_its_line),
        FRESH_TEST(the_costliest_puzzle_is_drawn_and_saved),
        FRESH_TEST(single_steps_count_known_work_exactly_and_on_its_line),
        FRESH_TEST(single_steps_agree_with_callgrind),
        FRESH_TEST(one_stepped_build_leaves_only_instructions_to_compare),
        FRESH_TEST(builds_that_both_call_the_library_are_counted_in_one_way),
        FRESH_TEST(code_that_valgrind_would_pass_by_is_counted),
        FRESH_TEST(kf_opens_is_profiled_as_what_it_picks),
        FRESH_TEST(every_thread_is_counted),
        FRESH_TEST(a_fault_under_single_steps_gives_no_profile),
        FRESH_TEST(what_a_profile_lacks_is_said),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
