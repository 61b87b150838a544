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
    outcome result = keyfit("fuzz", "--runs", "500", "--seed", "1");
    assert_status(result, 0);
    assert_has(result.out, "Tried 500 puzzles");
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

// The corpus names its files by their contents.
static const char *run_with_seed(const char *seed) {
    fresh_saves();
    outcome result = keyfit("fuzz", "skyline", "sieve", "--runs", "300", "--seed", seed);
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

static double number_after(const char *text, const char *words) {
    assert_has(text, words);
    return strtod(strstr(text, words) + strlen(words), NULL);
}

// Its calls sleep, so 100 puzzles would take seconds on any machine. The total must leave out those
// that were planned and never reached.
TEST(a_budget_in_seconds_ends_the_run) {
    drop_idea(fresh_impl_folder(), "idea", "int usleep(unsigned); usleep(20000);");
    outcome result = keyfit("fuzz", "idea", "--seconds", "0.3", "--jobs", "1");
    assert_verdict(result, "idea", "not judged: no failure, but under 100 puzzles");
    assert_status(result, 2);
    assert_has(result.err, "too few puzzles to judge idea: raise --seconds");
    assert_true(number_after(result.out, " puzzles in ") >= 0.3);
    assert_true(number_after(result.out, "Tried ") == number_after(result.out, "\n  idea "));
}

TEST(too_few_puzzles_give_no_verdict) {
    outcome result = keyfit("fuzz", "skyline", "--runs", "99");
    assert_status(result, 2);
    assert_has(result.err, "too few puzzles to judge skyline: raise --runs");
    assert_verdict(result, "skyline", "not judged: no failure, but under 100 puzzles");
    result = keyfit("fuzz", "skyline", "--runs", "100");
    assert_status(result, 0);
    assert_verdict(result, "skyline", "agrees");
    assert_has(row_of(result.out, "skyline"), " 100 ");
}

TEST(a_failure_is_shrunk_drawn_saved_and_replayed) {
    const char *folder = fresh_folder();
    const char *idea =
        drop_idea(folder, "idea", "if (key->size > 3 && lock->size > 4) return true;");
    outcome result =
        keyfit("fuzz", idea, "--runs", "100000", "--seed", "1", "--shrink-seconds", "300");
    assert_status(result, 1);
    assert_has(result.out, "idea says true; the rule says false.\nShrunk from the first puzzle "
                           "that failed, whose key was 20×20 and lock 20×20.\n");
    assert_has(result.out, "lock = [[1,1,1,1,1],");
    assert_has(result.out, "_  hole left empty");
    assert_has(result.out, "key  = [[0,0,0,0],");
    g_auto(GStrv) saved = kf_files_in(kf_save_path("fuzz/failures"), ".json");
    assert_int_equal(g_strv_length(saved), 1);
    assert_status(keyfit("fuzz", idea, "--replay", *saved, "--shrink-seconds", "0"), 1);
    result = keyfit("fuzz", "--only", "skyline", "--replay", *saved);
    assert_status(result, 0);
    assert_verdict(result, "skyline", "passes");

    // Saved failures are plain puzzles: they outlive the file that they were found in. And a
    // failure counts before a build that is not judged.
    unlink(idea);
    const char *heir =
        drop_idea(folder, "heir", "if (key->size == 4 && lock->size == 5) return true;");
    result = keyfit("fuzz", "skyline", heir, "--runs", "50", "--shrink-seconds", "0");
    assert_has(result.out, "Replayed 1 saved failure.");
    assert_verdict(result, "heir", "WRONG");
    assert_true(number_after(result.out, "\n  heir ") == 1);
    assert_has(result.err, "too few puzzles to judge skyline:");
    assert_status(result, 1);
}

TEST(every_kind_of_failure_gets_its_verdict_and_spares_the_rest) {
    static const struct {
        const char *name, *statements, *verdict, *report;
    } ideas[] = {
        {"aborts", "if (lock->size == 5) abort();", "CRASHES", "aborts crashes"},
        {"exits", "if (lock->size == 5) exit(0);", "CRASHES", "exits crashes"},
        {"hangs", "int pause(void); if (lock->size == 5) pause();", "HANGS", "hangs hangs"},
        {"leaks", "static void *volatile p; p = malloc(8); (void)p;", "CRASHES", "memory leak"},
        {"overflows", "volatile int i = 1 << 27; i = i * lock->size;", "CRASHES", "overflows.c:6"},
        {"overreads", "(void)((volatile const char *)lock)[404];", "READS outside",
         "the lock's grid"},
        {"remembers",
         "static int last; int was = last; last = key->size; if (was == 4) return true;",
         "after earlier calls", "It keeps state"},
        {"writes", "*(volatile int *)&key->size = key->size;", "WRITES", "writes to the key"},
        {"zeal",
         "static char *scratch; scratch = scratch ? scratch : malloc(9); puts(\"noise\");\n"
         "if (getenv(\"DEBUGINFOD_URLS\")) abort();", // no worker may ask a server for symbols

         "agrees", "zeal"},
    };
    const char *folder = fresh_impl_folder();
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < KF_COUNT(ideas); i++) {
        drop_idea(folder, ideas[i].name, ideas[i].statements);
        g_string_append_printf(names, " %s", ideas[i].name);
    }
    outcome result = shell(kf_intern("DEBUGINFOD_URLS=file:///nowhere \"$KEYFIT\" fuzz%s --runs "
                                     "1000 --seed 1 --timeout 0.3 --shrink-seconds 0",
                                     names->str));
    assert_status(result, 1);
    for (int i = 0; i < KF_COUNT(ideas); i++) {
        assert_has(row_of(result.out, ideas[i].name), ideas[i].verdict);
        assert_has(result.out, ideas[i].report);
    }
    assert_has(result.out, "Shrinking stopped early");
    assert_lacks(result.out, "noise");
}

TEST(ctrl_c_prints_the_summary_and_leaves_nothing) {
    int output = kf_memory_file();
    pid_t child = kf_fork(output);
    if (child == 0) {
        setpgid(0, 0);
        execl(keyfit_path(), "keyfit", "fuzz", "skyline", "--seconds", "300", "--jobs", "2", NULL);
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
    assert_has(row_of(text, "skyline"), "agrees");
    assert_int_equal(files_saved_in("fuzz/failures"), 0);
}

// A worker waits in its 50th call until keyfit is dead, and tells if it then goes on for long.
TEST(no_worker_outlives_keyfit) {
    drop_idea(fresh_impl_folder(), "idea",
              "int access(const char *, int), usleep(unsigned); static int calls;"
              "if (++calls == 50) fclose(fopen(\"waits\", \"w\"));"
              "while (calls == 50 && access(\"dead\", 0)) usleep(1000);"
              "if (calls == 1000) fclose(fopen(\"outlived\", \"w\")), _Exit(0);");
    static const char *const modes[][2] = {{"--timeout", "300"}, {"--libfuzzer", "-fork=1"}};
    prctl(PR_SET_CHILD_SUBREAPER, 1); // so that the orphans come here
    for (int i = 0; i < KF_COUNT(modes); i++) {
        const char *folder = fresh_folder();
        pid_t child = kf_fork(STDERR_FILENO);
        if (child == 0) {
            setenv("TMPDIR", folder, 1);
            if (chdir(folder) == 0) {
                execl(keyfit_path(), "keyfit", "fuzz", "idea", modes[i][0], modes[i][1], NULL);
            }
            _exit(127);
        }
        while (access(kf_intern("%s/waits", folder), F_OK) != 0) {
            assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
            kf_sleep(0.01);
        }
        kill(child, SIGKILL);
        kf_wait(child);
        write_file(folder, "dead", "");
        int orphans = 0;
        while (wait(NULL) > 0) {
            orphans++;
        }
        assert_true(orphans > 0);
        assert_false(g_file_test(kf_intern("%s/outlived", folder), G_FILE_TEST_EXISTS));
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

TEST(each_row_has_its_own_counts_though_a_new_file_goes_first) {
    const char *folder = fresh_impl_folder();
    const char *old = drop_idea(folder, "an_old_one", "return false;");
    drop_idea(folder, "the_new_one", "");
    assert_status(keyfit_in_script("touch -d 2020-01-01 \"$1\"", old), 0);
    outcome result = keyfit("fuzz", "--runs", "300", "--seed", "1", "--shrink-seconds", "0");
    assert_verdict(result, "an_old_one", "WRONG");
    assert_true(number_after(result.out, "\n  an_old_one ") < 100);
    assert_true(number_after(result.out, "\n  the_new_one ") == 300);
    assert_true(number_after(result.out, "\n  kf_opens ") == 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_shipped_implementation_is_judged_and_agrees),
        FRESH_TEST(a_budget_in_puzzles_and_a_seed_repeat_the_run),
        FRESH_TEST(a_budget_in_seconds_ends_the_run),
        FRESH_TEST(too_few_puzzles_give_no_verdict),
        FRESH_TEST(a_failure_is_shrunk_drawn_saved_and_replayed),
        FRESH_TEST(every_kind_of_failure_gets_its_verdict_and_spares_the_rest),
        FRESH_TEST(ctrl_c_prints_the_summary_and_leaves_nothing),
        FRESH_TEST(no_worker_outlives_keyfit),
        FRESH_TEST(each_row_has_its_own_counts_though_a_new_file_goes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
