// The fuzz command, from outside.
#include "tests/ideas.h"

#include "base/spawn.h"
#include "plugin/catalog.h"
#include "plugin/places.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(every_shipped_implementation_is_judged_and_agrees) {
    outcome result = keyfit("fuzz", "--runs", "2001", "--seed", "1", "--jobs", "2");
    assert_status(result, 0);
    assert_has(result.out, "Tried 2,001 puzzles");
    kf_builds shipped = kf_builds_in("impl");
    assert_true(shipped.count >= 12);
    for (const kf_build *build = shipped.items; build < shipped.items + shipped.count; build++) {
        if (build->isa.runs) {
            assert_verdict(result, build->name, "agrees");
        } else {
            assert_has(result.err, kf_intern("skipped %s: this CPU lacks", build->name));
        }
    }
    assert_verdict(result, "kf_opens", "agrees");
    assert_lacks(result.out, "\033");
    assert_true(files_saved_in("fuzz/corpus/v1") > 0);
    free(shipped.items);
}

// The two that are left out would take many seconds each.
TEST(every_fast_implementation_agrees_on_the_whole_sweep) {
    kf_builds shipped = kf_builds_in("impl");
    for (const kf_build *build = shipped.items; build < shipped.items + shipped.count; build++) {
        if (build->isa.runs && !strstr("naive_padding hole_counting", build->name)) {
            fresh_saves();
            outcome result = keyfit("fuzz", build->name, "--runs", "950000", "--seed", "1");
            assert_verdict(result, build->name, "agrees");
            assert_has(row_of(result.out, build->name), " 100% ");
        }
    }
    free(shipped.items);
}

// The corpus names its files by their contents.
static const char *run_with_seed(const char *seed) {
    fresh_saves();
    outcome result = keyfit("fuzz", "skyline", "hole_counting", "--runs", "1000", "--seed", seed);
    assert_status(result, 0);
    return kf_intern("%s%s", strstr(result.out, "); "),
                     shell("ls \"$KEYFIT_SAVE_DIR\"/fuzz/corpus/v1 | cksum").out);
}

TEST(a_budget_in_puzzles_and_a_seed_repeat_the_run) {
    const char *first = run_with_seed("7");
    assert_string_equal(run_with_seed("7"), first);
    assert_string_not_equal(run_with_seed("8"), first);
    assert_has(keyfit("fuzz", "--runs", "9", "--seconds", "9").err, "expected only one");
}

TEST(a_budget_in_seconds_ends_the_run) {
    outcome result = keyfit("fuzz", "skyline", "--seconds", "0.1");
    assert_status(result, strstr(result.out, "not judged") ? 2 : 0); // on a very busy machine
    assert_has(result.out, "Tried ");
}

TEST(a_failure_is_shrunk_drawn_saved_and_replayed) {
    const char *folder = fresh_impl_folder();
    drop_idea(folder, "idea", "if (key->size > 8 && lock->size > 10) return true;");
    outcome result =
        keyfit("fuzz", "idea", "--runs", "100000", "--seed", "1", "--shrink-seconds", "300");
    assert_status(result, 1);
    assert_has(result.out, "idea says true; the rule says false.\nShrunk from the first puzzle "
                           "that failed, whose key was 20×20 and lock 20×20.\n");
    assert_has(result.out, "lock = [[1,1,1,1,1,1,1,1,1,1,1],");
    assert_has(result.out, "_  hole left empty");
    assert_has(result.out, "key  = [[0,0,0,0,0,0,0,0,0],");
    int count = 0;
    kf_text *saved = kf_list_files(kf_save_path("fuzz/failures"), ".json", &count);
    assert_int_equal(count, 1);
    assert_status(keyfit("fuzz", "--replay", saved->text), 1);

    // Saved failures are plain puzzles: they outlive the file that they were found in.
    unlink(kf_intern("%s/idea.c", folder));
    drop_idea(folder, "heir", "if (key->size == 9 && lock->size == 11) return true;");
    drop_idea(folder, "mended", "");
    result = keyfit("fuzz", "--only", "mended", "--replay", saved->text);
    assert_status(result, 0);
    assert_verdict(result, "mended", "passes");
    result = keyfit("fuzz", "--only", "heir");
    assert_has(result.out, "Replayed 1 saved failure.");
    assert_lacks(result.out, "Tried");
    assert_status(result, 1);
    free(saved);
}

TEST(every_kind_of_failure_gets_its_verdict_and_spares_the_rest) {
    static const char *const ideas[][4] = {
        {"aborts", "if (lock->size == 5) abort();", "CRASHES", "aborts crashes"},
        {"exits", "if (lock->size == 5) exit(0);", "CRASHES", "exits crashes"},
        {"hangs", "for (volatile int i = lock->size; i == 5;) {}", "HANGS", "hangs hangs"},
        {"leaks", "static void *volatile p; p = malloc(8); (void)p;", "CRASHES", "memory leak"},
        {"overflows", "volatile int i = 1 << 27; i = i * lock->size;", "CRASHES", "overflows.c:6"},
        {"overreads", "(void)((volatile const char *)lock)[404];", "READS outside",
         "the lock's grid"},
        {"remembers",
         "static int last; int was = last; last = key->size; if (was == 4) return true;",
         "after earlier calls", "It keeps state"},
        {"writes", "*(volatile int *)&key->size = key->size;", "WRITES", "writes to the key"},
        {"zeal", "static char *scratch; scratch = scratch ? scratch : malloc(9); puts(\"noise\");",
         "agrees", "zeal"},
    };
    const char *folder = fresh_impl_folder();
    for (size_t i = 0; i < sizeof ideas / sizeof ideas[0]; i++) {
        drop_idea(folder, ideas[i][0], ideas[i][1]);
    }
    outcome result = keyfit("fuzz", "--runs", "3000", "--seed", "1", "--shrink-seconds", "0");
    assert_status(result, 1);
    for (size_t i = 0; i < sizeof ideas / sizeof ideas[0]; i++) {
        assert_has(row_of(result.out, ideas[i][0]), ideas[i][2]);
        assert_has(result.out, ideas[i][3]);
    }
    assert_lacks(result.out, "noise");
}

TEST(shrinking_says_when_it_stops_early) {
    drop_idea(fresh_impl_folder(), "idea", "if (lock->size == 20) return true;");
    outcome result = keyfit("fuzz", "idea", "--seed", "1", "--shrink-seconds", "0");
    assert_status(result, 1);
    assert_has(result.out, "Shrinking stopped early");
}

TEST(ctrl_c_prints_the_summary_and_leaves_nothing) {
    drop_idea(fresh_impl_folder(), "idea", "");
    int output = kf_memory_file();
    pid_t child = kf_fork(output);
    if (child == 0) {
        setpgid(0, 0);
        execl(keyfit_path(), "keyfit", "fuzz", "idea", "--seconds", "300", "--jobs", "2", NULL);
        _exit(127);
    }
    for (int waits = 0; waits < 6000 && files_saved_in("fuzz/corpus/v1") < 300; waits++) {
        kf_sleep(0.01);
    }
    kill(-child, SIGINT);
    assert_int_equal(kf_wait(child), KF_EXIT_INTERRUPTED);
    assert_true(kill(-child, 0) != 0 && errno == ESRCH);
    const char *text = kf_memory_file_text(output);
    assert_has(text, "Interrupted");
    assert_has(row_of(text, "idea"), "agrees");
    assert_int_equal(files_saved_in("fuzz/failures"), 0);
}

TEST(no_worker_outlives_keyfit) {
    drop_idea(fresh_impl_folder(), "idea", "");
    static const char *const modes[][3] = {{"--seconds", "300", NULL},
                                           {"--libfuzzer", "-fork=2", "-max_total_time=300"}};
    prctl(PR_SET_CHILD_SUBREAPER, 1); // so that the orphans come here
    setenv("TMPDIR", kf_scratch_folder(), 1);
    for (int i = 0; i < 2; i++) {
        int output = kf_memory_file();
        pid_t child = kf_fork(output);
        if (child == 0) {
            execl(keyfit_path(), "keyfit", "fuzz", "idea", modes[i][0], modes[i][1], modes[i][2],
                  NULL);
            _exit(127);
        }
        while (!strstr(kf_memory_file_text(output), i ? "job: 1" : "fuzzing idea")) {
            assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
            kf_sleep(0.05);
        }
        kill(child, SIGKILL);
        int ended = 0;
        while (wait(NULL) > 0) { // one that lived on would make the test time out
            ended++;
        }
        assert_true(ended > 1);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    unsetenv("TMPDIR");
}

TEST(a_failure_counts_before_a_build_that_is_not_judged) {
    const char *wrong = drop_idea(kf_scratch_folder(), "wrong", "if (key->size) return false;");
    outcome result = keyfit("fuzz", "skyline", wrong, "--runs", "50", "--shrink-seconds", "0");
    assert_status(result, 1);
    assert_has(result.err, "too few puzzles to judge skyline:");
}

TEST(workers_ask_no_server_for_symbols) {
    drop_idea(fresh_impl_folder(), "idea", "if (getenv(\"DEBUGINFOD_URLS\")) abort();");
    assert_status(shell("DEBUGINFOD_URLS=file:///nowhere \"$KEYFIT\" fuzz idea --runs 200"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_shipped_implementation_is_judged_and_agrees),
        FRESH_TEST(every_fast_implementation_agrees_on_the_whole_sweep),
        FRESH_TEST(a_budget_in_puzzles_and_a_seed_repeat_the_run),
        FRESH_TEST(a_budget_in_seconds_ends_the_run),
        FRESH_TEST(a_failure_is_shrunk_drawn_saved_and_replayed),
        FRESH_TEST(every_kind_of_failure_gets_its_verdict_and_spares_the_rest),
        FRESH_TEST(shrinking_says_when_it_stops_early),
        FRESH_TEST(ctrl_c_prints_the_summary_and_leaves_nothing),
        FRESH_TEST(no_worker_outlives_keyfit),
        FRESH_TEST(a_failure_counts_before_a_build_that_is_not_judged),
        FRESH_TEST(workers_ask_no_server_for_symbols),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
