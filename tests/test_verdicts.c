// No verdict is false: what a build does is its fault, and nothing else is.
#include "base/array.h"
#include "base/spawn.h"
#include "tests/ideas.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// Budgets are in puzzles, so that a busy machine tries the same ones. Shrinking is not cut short.
#define RUNS(puzzles) "--seed", "1", "--shrink-seconds", "300", "--runs", #puzzles
#define SLEEP "int usleep(unsigned); "

// A condition that holds only the first time that any process asks.
static const char *only_once(void) {
    return kf_intern("!remove(\"%s\")", write_file(kf_scratch_folder(), "once", ""));
}

TEST(a_fault_of_the_timed_flavour_alone_is_found_and_replays) {
    drop_idea(
        fresh_impl_folder(), "idea",
        "\n#if !__has_feature(address_sanitizer)\nif (lock->size == 7) return true;\n#endif\n");
    outcome result = keyfit("fuzz", "idea", RUNS(100000));
    assert_verdict(result, "idea", "WRONG");
    assert_has(result.out, "Only its optimised build fails");
    assert_status(replay_from(result.out), 1);
}

TEST(the_timed_flavour_gets_more_puzzles_than_the_sanitised) {
    outcome result = shell("\"$KEYFIT\" fuzz skyline --runs 300 | tr -d , | awk '$1 == \"skyline\" "
                           "{ print ($2 > $3 && $3 > 0), $NF }'");
    assert_string_equal(result.out, "1 agrees\n");
}

TEST(grids_come_at_every_address_and_as_one) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "at_52", "if ((uintptr_t)key % 64 == 52 && key->cell[1][1]) return false;");
    drop_idea(folder, "one_grid", "if (key == lock) return true;");
    outcome result = keyfit("fuzz", "one_grid", RUNS(100000));
    assert_verdict(result, "one_grid", "WRONG");
    assert_has(result.out, "one grid is passed as both");
    assert_status(replay_from(result.out), 1);
    outcome results[] = {keyfit("fuzz", "at_52", RUNS(100000)),
                         keyfit("exhaust", "3", "3", "--only", "at_52")};
    for (int i = 0; i < 2; i++) {
        assert_verdict(results[i], "at_52", "WRONG");
        assert_has(results[i].out, "the key is at address 52 and the lock at 0");
        assert_status(replay_from(results[i].out), 1);
    }
}

TEST(a_local_that_is_never_set_is_found_whatever_it_should_hold) {
    const char *folder = fresh_impl_folder();
    static const char unset[] = "volatile int flags[21]; if (%sflags[key->size]) return false;";
    drop_idea(folder, "needs_one", kf_intern(unset, "!"));
    drop_idea(folder, "needs_zero", kf_intern(unset, ""));
    outcome result = keyfit("fuzz", "needs_one", "needs_zero", RUNS(100000));
    assert_verdict(result, "needs_one", "WRONG");
    assert_verdict(result, "needs_zero", "WRONG");
    result = keyfit("fuzz", "needs_one", RUNS(100000));
    assert_has(result.out, "a local that is read before it is written");
    assert_status(replay_from(result.out), 1);
}

TEST(a_failure_that_needs_many_different_puzzles_is_confirmed) {
    drop_idea(fresh_impl_folder(), "idea",
              "static char seen[1 << 18]; static int count; int bits = 0;"
              "for (int i = 0; i < 9; i++) bits = 4 * bits + 2 * key->cell[i / 3][i % 3] + "
              "lock->cell[i / 3][i % 3];"
              "if (!seen[bits] && ++count == 100000) abort(); seen[bits] = 1;");
    outcome result = keyfit("exhaust", "3", "3", "--jobs", "1");
    assert_verdict(result, "idea", "CRASHES");
    assert_status(replay_from(result.out), 1);
}

TEST(faults_in_constructors_and_destructors_are_the_builds_own) {
    const char *folder = fresh_impl_folder();
    drop_loader(folder, "at_load", "char *volatile p = malloc(8); p[8] = 0;");
    drop_loader(folder, "at_exit", "atexit(abort);");
    drop_idea(folder, "tidy", "void *volatile p = malloc(8); free(p);");
    outcome result = keyfit("fuzz", RUNS(300));
    assert_verdict(result, "at_load", "CRASHES");
    assert_verdict(result, "at_exit", "CRASHES");
    assert_verdict(result, "tidy", "agrees");
}

TEST(every_command_reports_a_failure_in_the_same_way) {
    drop_idea(fresh_impl_folder(), "idea", "if (key->cell[2][2]) return true;");
    outcome results[] = {keyfit("exhaust", "3", "3", "--json"),
                         keyfit("bench", "--only", "idea", "--brief", "--pool", "8"),
                         keyfit("compare", "reference", "idea", "--pool", "8"),
                         keyfit("worst", "idea", "--seconds", "0.1"), keyfit("profile", "idea")};
    for (int i = 0; i < KF_COUNT(results); i++) {
        assert_status(results[i], 1);
        assert_has(results[i].err, "idea says true; the rule says false.");
        assert_has(results[i].err, "\n  key      lock     closest placement"); // at 3×3
        assert_status(replay_from(results[i].err), 1);
    }
}

TEST(a_hang_that_comes_back_is_a_hang_however_far_apart) {
    drop_idea(fresh_impl_folder(), "idea",
              "static int calls; for (volatile int i = ++calls; i == 200000;) {}");
    outcome result = keyfit("exhaust", "3", "3", "--jobs", "1", "--timeout", "0.3");
    assert_verdict(result, "idea", "HANGS");
    assert_has(result.out, "after 199,999 earlier calls");
    assert_status(replay_from(result.out), 1);
}

TEST(one_stall_is_noted_and_a_second_is_a_hang) {
    const char *folder = fresh_impl_folder();
    static const char stall[] = SLEEP "static int calls; if (++calls == 50 && %s) usleep(900000);";
    for (int i = 0; i < 2; i++) {
        drop_idea(folder, "idea", kf_intern(stall, only_once()));
        outcome result = i ? keyfit("fuzz", "--timeout", "0.5", RUNS(300))
                           : keyfit("exhaust", "3", "3", "--timeout", "0.5");
        assert_verdict(result, "idea", "agrees");
        assert_has(result.err, "idea once took over 0.5 s");
    }
    // It hangs only once libFuzzer has printed something, and no retry runs that.
    drop_idea(folder, "idea",
              SLEEP "long lseek(int, long, int); static int calls;"
                    "if (++calls == 50 && lseek(2, 0, SEEK_END) > 0) usleep(900000);");
    assert_verdict(keyfit("fuzz", "idea", "--timeout", "0.3", RUNS(100000)), "idea", "HANGS");
}

TEST(a_first_call_may_build_its_tables) {
    const char *folder = fresh_impl_folder();
    static const char build[] =
        SLEEP "static bool ready; if (%s && !ready) ready = !usleep(600000);";
    drop_idea(folder, "at_once", kf_intern(build, "1"));
    drop_idea(folder, "when_needed", kf_intern(build, "key->cell[1][1]"));
    drop_idea(folder, "every_time", SLEEP "if (key->cell[1][1]) usleep(600000);");
    outcome result = keyfit("fuzz", "--timeout", "0.3", RUNS(300), "at_once", "when_needed");
    assert_status(result, 0);
    assert_lacks(result.err, "once took");
    assert_verdict(
        keyfit("fuzz", "--timeout", "0.3", "--shrink-seconds", "0", "--runs", "300", "every_time"),
        "every_time", "HANGS");
    assert_status(
        shell("\"$KEYFIT\" gen | env -u KEYFIT_SETUP_SECONDS \"$KEYFIT\" solve --timeout 0.05 "
              "--impl at_once"),
        0);
}

#define KEEP(bytes)                                                                                \
    "static void **volatile all; void **kept = malloc(" bytes "); *kept = all; all = kept;"

TEST(a_leak_is_charged_to_its_maker) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "a_keeper", KEEP("16"));
    drop_idea(folder, "leaky",
              "static char *volatile scratch[21], *volatile last;"
              "if (!scratch[lock->size]) scratch[lock->size] = malloc(400);"
              "last = malloc(64); if (key->size != 19) free(last); last = 0;");
    drop_idea(folder, "z_keeper", KEEP("16"));
    outcome result = keyfit("fuzz", "--runs", "3000", "--seed", "1", "--shrink-seconds", "0");
    assert_has(result.out, "leaky leaks");
    assert_verdict(result, "a_keeper", "agrees");
    assert_verdict(result, "z_keeper", "agrees");
    assert_status(replay_from(result.out), 1);
}

TEST(the_memory_limit_is_named_and_charged_to_the_hoarder) {
    const char *folder = fresh_impl_folder();
    drop_idea(
        folder, "hoard",
        KEEP("1 << 20") "for (int i = 1; i < 256; i++) ((char *volatile *)kept)[i * 512] = 0;");
    drop_idea(folder, "right", "");
    outcome result = keyfit("exhaust", "3", "3", "--jobs", "1", "--timeout", "20");
    assert_has(result.out, "hoard passes the memory limit of 2 GB");
    assert_verdict(result, "right", "agrees");
}

TEST(a_run_that_ends_short_of_the_memory_limit_still_finds_a_hoarder) {
    const char *folder = fresh_impl_folder();
    // So short a run takes a few thousand calls, and about 500 MB.
    drop_idea(
        folder, "hoard",
        KEEP("1 << 17") "for (int i = 1; i < 32; i++) ((char *volatile *)kept)[i * 512] = 0;");
    assert_has(keyfit("fuzz", "hoard", "--timeout", "20", RUNS(300)).out,
               "hoard passes the memory limit");
}

TEST(exhaust_blames_a_write_on_its_writer_even_if_it_is_undone) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "a_right", "");
    drop_idea(
        folder, "tidy",
        "volatile uint8_t *at = (uint8_t *)lock->cell; if (key->cell[2][0]) *at ^= 1, *at ^= 1;");
    outcome result = keyfit("exhaust", "3", "3");
    assert_verdict(result, "tidy", "WRITES to its input");
    assert_verdict(result, "a_right", "agrees");
}

TEST(a_death_that_no_build_repeats_is_no_verdict) {
    const char *folder = fresh_impl_folder();
    for (int i = 0; i < 2; i++) {
        drop_idea(folder, "idea",
                  kf_intern("int raise(int); if (key->cell[1][1] && %s) raise(9);", only_once()));
        outcome result = i ? keyfit("fuzz", "idea", RUNS(100000)) : keyfit("exhaust", "3", "3");
        assert_status(result, 2);
        assert_has(result.err, "Killed");
        assert_lacks(result.out, "agrees");
        assert_int_equal(files_saved_in("fuzz/failures"), 0);
    }
}

TEST(the_environment_changes_no_verdict) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "leaks", "static void *volatile p; p = malloc(8); p = 0; (void)p;");
    drop_idea(folder, "overflows", "volatile int i = 1 << 30; i = i * lock->size;");
    drop_idea(folder, "right", "");
    outcome result = shell("trap '' CHLD; ASAN_OPTIONS=detect_leaks=0:hard_rss_limit_mb=1 "
                           "LSAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=suppressions=/none "
                           "exec \"$KEYFIT\" fuzz --runs 300 --shrink-seconds 0");
    assert_status(result, 1);
    assert_verdict(result, "leaks", "CRASHES");
    assert_verdict(result, "overflows", "CRASHES");
    assert_verdict(result, "right", "agrees");
}

TEST(without_ptrace_leaks_go_unchecked) {
    drop_idea(fresh_impl_folder(), "keeper", KEEP("16"));
    struct sock_filter deny[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ptrace, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    int output = kf_memory_file();
    pid_t child = kf_fork(output);
    if (child == 0) {
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){KF_COUNT(deny), deny});
        execl(keyfit_path(), "keyfit", "fuzz", "--runs", "300", NULL);
        _exit(127);
    }
    outcome result = {.status = kf_wait(child), .err = ""};
    result.out = kf_memory_file_text(output);
    assert_status(result, 0);
    assert_has(result.out, "leaks go unchecked");
}

// Fuzzes with a library preloaded that runs `statements` as the fuzzing worker starts.
static outcome fuzz_with_a_start_of(const char *statements) {
    const char *source = write_file(
        kf_scratch_folder(), "start.c",
        kf_intern(
            "#include <stdio.h>\n#include <string.h>\nextern char *program_invocation_short_name;\n"
            "__attribute__((constructor)) void start(void) {\n"
            "if (!strcmp(program_invocation_short_name, \"keyfit-sanitised\")) { %s } }",
            statements));
    setenv("SOURCE", source, 1);
    return shell("cd \"${SOURCE%/*}\" && clang -shared -fPIC start.c -o start.so && "
                 "LD_PRELOAD=./start.so \"$KEYFIT\" fuzz skyline --runs 300");
}

TEST(trouble_in_a_tool_is_no_verdict) {
    assert_status(fuzz_with_a_start_of(kf_intern("if (%s) __builtin_trap();", only_once())), 0);
    outcome result = fuzz_with_a_start_of("fputs(\"its own words\", stderr); __builtin_trap();");
    assert_status(result, 2);
    assert_has(result.err, "its own words");
    fresh_saves();
    result = fuzz_with_a_start_of(kf_intern("remove(\"%s\");", kf_save_path("fuzz/corpus/v1")));
    assert_status(result, 2);
    assert_has(result.err, "fuzz/corpus/v1");
    assert_int_equal(files_saved_in("fuzz/failures"), 0);
}

TEST(a_save_folder_that_cannot_be_written_costs_only_the_saving) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "right", "");
    drop_idea(folder, "wrong", "if (key->size) return true;");
    setenv("KEYFIT_SAVE_DIR", write_file(kf_scratch_folder(), "a file", ""), 1);
    outcome result = keyfit("fuzz", RUNS(300));
    assert_status(result, 1);
    assert_has(result.err, "warning: not saved");
    assert_lacks(result.out, "Saved.");
    assert_verdict(result, "right", "agrees");
}

TEST(what_the_first_release_stored_opens_and_a_damaged_file_is_passed_over) {
    assert_status(shell("cp -r tests/released/. \"$KEYFIT_SAVE_DIR\""), 0);
    const char *damaged = write_file(kf_save_path("fuzz/failures"), "cut.json", "{\"key\":[[0,");
    const char *aligned = drop_idea(kf_scratch_folder(), "aligned",
                                    "if ((uintptr_t)lock % 8) return !kf_skyline(key, lock);");
    outcome result =
        keyfit("fuzz", "fuzz/faults/stale_key_cache.c", "fuzz/faults/three_turns.c", RUNS(100000));
    assert_has(result.out, "Replayed 3 saved failures.");
    assert_lacks(result.out, "Tried");
    assert_verdict(result, "stale_key_cache", "WRONG after earlier calls");
    assert_verdict(result, "three_turns", "WRONG");
    assert_has(result.err, "cut.json");
    assert_true(kf_exists(damaged));
    // Those files do not say where the grids lay.
    assert_status(
        keyfit("fuzz", aligned, "--replay", "tests/released/fuzz/failures/align8-e4fd4d8e.json"),
        1);
    assert_status(keyfit("fuzz", "skyline", RUNS(300)), 0);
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
        FRESH_TEST(a_hang_that_comes_back_is_a_hang_however_far_apart),
        FRESH_TEST(one_stall_is_noted_and_a_second_is_a_hang),
        FRESH_TEST(a_first_call_may_build_its_tables),
        FRESH_TEST(a_leak_is_charged_to_its_maker),
        FRESH_TEST(the_memory_limit_is_named_and_charged_to_the_hoarder),
        FRESH_TEST(a_run_that_ends_short_of_the_memory_limit_still_finds_a_hoarder),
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
