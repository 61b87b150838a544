// No verdict is false: what a build does is its fault, and nothing else is.
#include "base/array.h"
#include "base/spawn.h"
#include "tests/precompiled.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

TEST(a_fault_of_the_timed_flavour_alone_is_found_and_replays) {
    const char *idea = drop_idea(
        fresh_folder(), "idea",
        "\n#if !__has_feature(address_sanitizer)\nif (key->cell[1][1]) return true;\n#endif\n");
    outcome result = keyfit("fuzz", idea, RUNS(100000));
    check_verdict(result, "idea", "WRONG");
    assert_has(result.out, "Only its optimised build fails");
    assert_status(replay_from(result.out), 1);
}

TEST(the_timed_flavour_gets_more_puzzles_than_the_sanitised) {
    outcome result =
        shell("\"$KEYFIT\" fuzz skyline --runs 300 --seed 1 | tr -d , | awk '$1 == \"skyline\" "
              "{ print ($2 > $3 && $3 > 0), $NF }'");
    assert_string_equal(result.out, "1 agrees\n");
}

TEST(grids_come_at_every_address_and_as_one) {
    outcome result =
        keyfit("fuzz", check_that("one_grid", "if (key == lock) return true;"), RUNS(100000));
    check_verdict(result, "one_grid", "WRONG");
    assert_has(result.out, "one grid is passed as both");
    assert_status(replay_from(result.out), 1);
    const char *at_52 =
        check_that("at_52", "if ((uintptr_t)key % 64 == 52 && key->cell[1][1]) return false;");
    outcome results[] = {keyfit("fuzz", at_52, RUNS(100000)), keyfit(EXHAUST(at_52))};
    for (int i = 0; i < KF_COUNT(results); i++) {
        check_verdict(results[i], "at_52", "WRONG");
        assert_has(results[i].out, "the key is at address 52 and the lock at 0");
        assert_status(replay_from(results[i].out), 1);
    }
}

TEST(a_local_that_is_never_set_is_found_whatever_it_should_hold) {
    static const char unset[] = "volatile int flags[21]; if (%sflags[key->size]) return false;";
    const char *needs_one = drop_idea(fresh_folder(), "needs_one", kf_intern(unset, "!"));
    outcome result = keyfit("fuzz", needs_one, RUNS(100000));
    check_verdict(result, "needs_one", "WRONG");
    assert_has(result.out, "a local that is read before it is written");
    assert_status(replay_from(result.out), 1);
    fresh_saves();
    result = keyfit("fuzz", check_that("needs_zero", kf_intern(unset, "")), UNSHRUNK(100000));
    check_verdict(result, "needs_zero", "WRONG");
}

TEST(a_failure_that_needs_many_different_puzzles_is_confirmed) {
    // It takes more than the 32,768 calls that exhaust remembers.
    const char *idea = check_that(
        "idea", "static char seen[1 << 18]; static int count; int bits = 0;"
                "for (int i = 0; i < 9; i++) bits = 4 * bits + 2 * key->cell[i / 3][i % 3] + "
                "lock->cell[i / 3][i % 3];"
                "if (!seen[bits] && ++count == 34000) abort(); seen[bits] = 1;");
    outcome result = keyfit(EXHAUST(idea));
    check_verdict(result, "idea", "CRASHES");
    assert_has(result.out, "each on another puzzle");
    assert_status(replay_from(result.out), 1);
}

TEST(faults_in_constructors_and_destructors_are_the_builds_own) {
    drop_loader(fresh_impl_folder(), "at_load", "char *volatile p = malloc(8); p[8] = 0;");
    outcome result = keyfit(
        "fuzz", "at_load",
        check_with("at_exit", "__attribute__((destructor)) static void end(void) { abort(); }", ""),
        check_that("tidy", "void *volatile p = malloc(8); free(p);"), UNSHRUNK(300));
    check_verdict(result, "at_load", "CRASHES");
    assert_has(result.out, "heap-buffer-overflow");
    check_verdict(result, "at_exit", "CRASHES");
    check_verdict(result, "tidy", "agrees");
}

TEST(every_command_reports_a_failure_in_the_same_way) {
    const char *idea = check_that("idea", "if (key->cell[2][2]) return true;");
    outcome results[] = {keyfit(EXHAUST(idea), "--json"),
                         keyfit("bench", idea, "--brief", "--processes", "2", BRIEFLY),
                         keyfit("compare", right_check(), idea, BRIEFLY), keyfit("worst", idea),
                         keyfit("profile", idea, "--size", "4")};
    for (int i = 0; i < KF_COUNT(results); i++) {
        assert_status(results[i], 1);
        assert_has(results[i].err, "idea says true; the rule says false.");
        assert_has(results[i].err, "\n  key      lock     closest placement"); // at 3×3
        assert_status(replay_from(results[i].err), 1);
    }
}

#define KEEP "static void **volatile all; void **kept = malloc(16); *kept = all; all = kept;"

TEST(a_leak_is_charged_to_its_maker) {
    const char *leaky =
        check_that("leaky", "static char *volatile scratch[21], *volatile last;"
                            "if (!scratch[lock->size]) scratch[lock->size] = malloc(400);"
                            "last = malloc(64); if (key->size != 19) free(last); last = 0;");
    outcome result =
        keyfit("fuzz", check_that("before", KEEP), leaky, check_that("after", KEEP), UNSHRUNK(300));
    assert_has(result.out, "leaky leaks");
    check_verdict(result, "before", "agrees");
    check_verdict(result, "after", "agrees");
    assert_status(replay_from(result.out), 1);
}

TEST(exhaust_blames_a_write_on_its_writer_even_if_it_is_undone) {
    const char *tidy = check_that(
        "tidy",
        "volatile uint8_t *at = (uint8_t *)lock->cell; if (key->cell[2][0]) *at ^= 1, *at ^= 1;");
    outcome result = keyfit(EXHAUST(kf_intern("%s,%s", right_check(), tidy)));
    check_verdict(result, "tidy", "WRITES to its input");
    check_verdict(result, "right", "agrees");
}

// A death that does not recur is retried for two seconds, which need not be spent computing.
#define SLOWLY "usleep(100000);"

TEST(a_death_that_no_build_repeats_is_no_verdict) {
    const char *idea = check_with("idea", "int raise(int);", SLOWLY "if (" ONLY_ONCE ") raise(9);");
    for (int i = 0; i < 2; i++) {
        allow_once();
        outcome result = i ? keyfit("fuzz", idea, RUNS(100000)) : keyfit(EXHAUST(idea));
        assert_status(result, 2);
        assert_has(result.err, "Killed");
        assert_lacks(result.out, "agrees");
        assert_int_equal(files_saved_in("fuzz/failures"), 0);
    }
}

TEST(the_environment_changes_no_verdict) {
    drop_idea(fresh_impl_folder(), "overflows", "volatile int i = 1 << 30; i = i * lock->size;");
    const char *leaks = check_that("leaks", "static void *volatile p; p = malloc(8); p = 0;");
    static const char script[] =
        "trap '' CHLD; ASAN_OPTIONS=detect_leaks=0:hard_rss_limit_mb=1 "
        "LSAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=suppressions=/none "
        "exec \"$0\" fuzz --only \"$1\" --runs 300 --seed 1 --shrink-seconds 0";
    outcome result = keyfit_in_script(script, kf_intern("%s,overflows,%s", leaks, right_check()));
    assert_status(result, 1);
    check_verdict(result, "leaks", "CRASHES");
    check_verdict(result, "overflows", "CRASHES");
    check_verdict(result, "right", "agrees");
}

TEST(without_ptrace_leaks_go_unchecked) {
    const char *keeper = check_that("keeper", KEEP);
    struct sock_filter deny[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    int output = kf_memory_file();
    pid_t child = kf_fork(output);
    if (child == 0) {
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){KF_COUNT(deny), deny});
        execl(keyfit_path(), "keyfit", "fuzz", keeper, RUNS(300), NULL);
        _exit(127);
    }
    outcome result = {.status = kf_wait(child), .err = ""};
    result.out = kf_memory_file_text(output);
    assert_status(result, 0);
    assert_has(result.out, "leaks go unchecked");
}

// Fuzzes with a library preloaded that runs `statements` as the fuzzing worker starts.
static outcome fuzz_with_a_start_of(const char *build, const char *statements) {
    const char *library = precompile(
        "start",
        kf_intern(
            "#include <stdio.h>\n#include <string.h>\nextern char *program_invocation_short_name;\n"
            "__attribute__((constructor)) void start(void) {\n"
            "if (!strcmp(program_invocation_short_name, \"keyfit-sanitised\")) { %s } }",
            statements));
    setenv("BUILD", build, 1);
    return keyfit_in_script(
        "cd \"${1%/*}\" && LD_PRELOAD=./start.so \"$0\" fuzz \"$BUILD\" --runs 300", library);
}

TEST(trouble_in_a_tool_is_no_verdict) {
    allow_once();
    assert_status(fuzz_with_a_start_of(right_check(), "if (" ONLY_ONCE ") __builtin_trap();"), 0);
    outcome result =
        fuzz_with_a_start_of(right_check(), "fputs(\"its own words\", stderr); _Exit(1);");
    assert_status(result, 2);
    assert_has(result.err, "its own words");
    fresh_saves();
    result = fuzz_with_a_start_of(check_that("slow", SLOWLY),
                                  kf_intern("remove(\"%s\");", kf_save_path("fuzz/corpus/v1")));
    assert_status(result, 2);
    assert_has(result.err, "fuzz/corpus/v1");
    assert_int_equal(files_saved_in("fuzz/failures"), 0);
}

TEST(a_save_folder_that_cannot_be_written_costs_only_the_saving) {
    const char *wrong = check_that("wrong", "return true;");
    setenv("KEYFIT_SAVE_DIR", write_file(fresh_folder(), "a file", ""), 1);
    outcome result = keyfit("fuzz", right_check(), wrong, UNSHRUNK(300));
    assert_status(result, 1);
    assert_has(result.err, "warning: not saved");
    assert_lacks(result.out, "Saved.");
    check_verdict(result, "right", "agrees");
}

static const char *planted_fault(const char *name) {
    return precompile(name, kf_intern("#include \"%s/%s.c\"", kf_source_path("fuzz/faults"), name));
}

TEST(what_the_first_release_stored_opens_and_a_damaged_file_is_passed_over) {
    assert_status(shell("cp -r tests/released/. \"$KEYFIT_SAVE_DIR\""), 0);
    const char *damaged = write_file(kf_save_path("fuzz/failures"), "cut.json", "{\"key\":[[0,");
    const char *aligned =
        check_that("aligned", "if ((uintptr_t)lock % 8) return !kf_skyline(key, lock);");
    outcome result = keyfit("fuzz", planted_fault("stale_key_cache"), planted_fault("three_turns"),
                            UNSHRUNK(100000));
    assert_has(result.out, "Replayed 3 saved failures.");
    assert_lacks(result.out, "Tried");
    check_verdict(result, "stale_key_cache", "WRONG after earlier calls");
    check_verdict(result, "three_turns", "WRONG");
    assert_has(result.err, "cut.json");
    assert_true(g_file_test(damaged, G_FILE_TEST_EXISTS));
    // Those files do not say where the grids lay.
    assert_status(
        keyfit("fuzz", aligned, "--replay", "tests/released/fuzz/failures/align8-e4fd4d8e.json"),
        1);
    assert_status(keyfit("fuzz", right_check(), RUNS(300)), 0);
    assert_status(shell("cat tests/released/bench/worst/* | \"$KEYFIT\" solve"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_fault_of_the_timed_flavour_alone_is_found_and_replays),
        FRESH_TEST(the_timed_flavour_gets_more_puzzles_than_the_sanitised),
        FRESH_TEST(grids_come_at_every_address_and_as_one),
        FRESH_TEST(a_local_that_is_never_set_is_found_whatever_it_should_hold),
        FRESH_TEST(a_failure_that_needs_many_different_puzzles_is_confirmed),
        FRESH_TEST(faults_in_constructors_and_destructors_are_the_builds_own),
        FRESH_TEST(every_command_reports_a_failure_in_the_same_way),
        FRESH_TEST(a_leak_is_charged_to_its_maker),
        FRESH_TEST(exhaust_blames_a_write_on_its_writer_even_if_it_is_undone),
        FRESH_TEST(a_death_that_no_build_repeats_is_no_verdict),
        FRESH_TEST(the_environment_changes_no_verdict),
        FRESH_TEST(without_ptrace_leaks_go_unchecked),
        FRESH_TEST(trouble_in_a_tool_is_no_verdict),
        FRESH_TEST(a_save_folder_that_cannot_be_written_costs_only_the_saving),
        FRESH_TEST(what_the_first_release_stored_opens_and_a_damaged_file_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
