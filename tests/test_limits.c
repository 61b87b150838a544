// A build is held to its limits of time, stack and memory, and is not blamed within them.
#include "runner/saved.h"
#include "tests/precompiled.h"

TEST(a_hang_that_comes_back_is_a_hang_however_far_apart) {
    const char *idea = check_that("idea", "static int calls; if (++calls == 40000) pause();");
    outcome result = keyfit(EXHAUST(idea), "--timeout", "0.1");
    check_verdict(result, "idea", "HANGS");
    assert_has(result.out, "after 39,999 earlier calls");
    assert_status(replay_from(result.out), 1);
}

// The other hangs here are asleep, which costs less.
TEST(a_call_that_computes_for_ever_is_a_hang) {
    const char *idea =
        check_that("idea", "static int calls; for (volatile int i = ++calls; i > 1;) {}");
    outcome result = keyfit("fuzz", idea, "--timeout", "0.05", UNSHRUNK(300));
    check_verdict(result, "idea", "HANGS");
    assert_has(result.out, "Only a first call is given longer");
}

TEST(one_stall_is_noted_and_a_second_is_a_hang) {
    static const char stall[] = "static int calls; if (++calls == 50 && %s) pause();";
    const char *idea = check_that("idea", kf_intern(stall, ONLY_ONCE));
    for (int i = 0; i < 2; i++) {
        allow_once();
        outcome result = i ? keyfit("fuzz", idea, "--timeout", "0.3", RUNS(300))
                           : keyfit(EXHAUST(idea), "--timeout", "0.3");
        check_verdict(result, "idea", "agrees");
        assert_has(result.err, "idea once took over 0.3 s");
    }
    // It hangs only once libFuzzer has printed something, and no retry runs that.
    idea =
        check_with("idea", "long lseek(int, long, int);", kf_intern(stall, "lseek(2, 0, 2) > 0"));
    check_verdict(keyfit("fuzz", idea, "--timeout", "0.3", RUNS(100000)), "idea", "HANGS");
}

TEST(a_first_call_may_build_its_tables) {
    static const char build[] = "static bool ready; if (%s && !ready) ready = !usleep(400000);";
    const char *at_once = check_that("at_once", kf_intern(build, "1"));
    const char *when_needed = check_that("when_needed", kf_intern(build, "key->cell[1][1]"));
    outcome result = keyfit("fuzz", at_once, when_needed, "--timeout", "0.2", RUNS(300));
    assert_status(result, 0);
    assert_lacks(result.err, "once took");
    const char *every_time = check_that("every_time", "if (key->cell[1][1]) usleep(400000);");
    check_verdict(keyfit("fuzz", every_time, "--timeout", "0.2", UNSHRUNK(300)), "every_time",
                  "HANGS");
    assert_status(
        keyfit_in_script(
            "\"$0\" gen | env -u KEYFIT_SETUP_SECONDS \"$0\" solve --timeout 0.2 --impl \"$1\"",
            at_once),
        0);
}

// The second call recurses that deep. A frame has four arrays of that size, which the sanitizers
// set apart.
static const char *recursion(const char *name, int depth, int size) {
    static const char source[] =
        "#include \"keyfit.h\"\nbool kf_skyline(const kf_grid *, const kf_grid *); enum { N = %d "
        "};\n"
        "__attribute__((noinline)) static int down(int n) { volatile char a[N], b[N], c[N], d[N];"
        "a[n %% N] = b[n %% N] = c[n %% N] = d[n %% N] = 1;"
        "return n ? down(n - 1) & a[n %% N] & b[n %% N] & c[n %% N] & d[n %% N] : 1; }\n"
        "bool kf_%s(const kf_grid *key, const kf_grid *lock) {"
        "static int calls; if (++calls == 2) down(%d); return kf_skyline(key, lock); }";
    return write_file(fresh_folder(), kf_intern("%s.c", name),
                      kf_intern(source, size, name, depth));
}

// No symbols are looked up, which is slow.
static outcome under_libfuzzer(const char *build) {
    static const char script[] = "ASAN_SYMBOLIZER_PATH= \"$0\" fuzz \"$1\" --libfuzzer -seed=1 "
                                 "-runs=100 -timeout=600 -artifact_prefix=\"$KEYFIT_SAVE_DIR/\"";
    return keyfit_in_script(script, build);
}

TEST(the_limits_are_those_of_the_timed_flavour) {
    const char *deep = recursion("deep", 70000, 8); // under 8 MB, but for the sanitizers
    const char *too_deep = recursion("too_deep", 3000, 4096);
    const char *slow =
        check_that("slow", "static int calls; if (SANITISED && ++calls == 2) usleep(300000);");
    outcome result = keyfit("fuzz", deep, slow, too_deep, "--timeout", "0.2", UNSHRUNK(200));
    check_verdict(result, "deep", "agrees");
    check_verdict(result, "slow", "agrees");
    assert_has(result.out, "too_deep crashes: it overflows the stack.");
    assert_status(replay_from(result.out), 1);
    assert_status(under_libfuzzer(deep), 0);
    assert_has(under_libfuzzer(too_deep).err, "too_deep crashes: it overflows the stack");
}

// A sanitised worker frees the blocks at once, or LeakSanitizer would read them all.
TEST(memory_that_is_reserved_and_not_touched_is_not_held) {
    const char *sparse =
        check_that("sparse", "static char *volatile t[16]; if (!t[0]) {"
                             "for (int i = 0; i < 16; i++) (t[i] = i % 2 ? malloc(300 << 20) : "
                             "calloc(300, 1 << 20))[9] = 1;"
                             "for (int i = 0; i < 16 && SANITISED; i++) free(t[i]); }");
    assert_status(keyfit("fuzz", sparse, UNSHRUNK(100)), 0);
}

// A check that holds `bytes` more after each call. Huge pages, where the system has them, make that
// several times cheaper.
static const char *holder(const char *name, const char *bytes) {
    return check_with(
        name, "#include <sys/mman.h>",
        kf_intern("static volatile char *all; static long used; if (!all) {"
                  "all = mmap(0, 1L << 36, 3, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);"
                  "madvise(all, 1L << 36, MADV_HUGEPAGE); }"
                  "for (long end = used + (%s); used < end; used += 4096) all[used] = 1;",
                  bytes));
}

// As the shadow of a table of 1.9 GB would make it.
TEST(a_sanitised_worker_may_pass_the_memory_limit) {
    const char *table = holder("table", "SANITISED && !used ? 2100L << 20 : 0");
    const char *block = check_that(
        "block", "static bool tried; if (!tried) { tried = true;"
                 "void *volatile all = malloc(1900UL << 20); if (!all) abort(); free(all); }");
    assert_status(keyfit("fuzz", table, block, "--timeout", "60", UNSHRUNK(100)), 0);
}

TEST(the_memory_limit_is_named_and_charged_to_the_hoarder) {
    const char *builds = kf_intern("%s,%s", holder("hoard", "1 << 21"), right_check());
    outcome result = keyfit(EXHAUST(builds), "--timeout", "20");
    assert_has(result.out, "hoard passes the memory limit of 2 GB");
    check_verdict(result, "right", "agrees");

    // The limit is no lower: it takes 1,024 calls to reach, and a quarter more are saved.
    g_autoptr(GArray) saved = kf_load_saved(kf_save_path(KF_FAILURES_FOLDER));
    assert_int_equal(saved->len, 1);
    assert_true(kf_total_calls(&g_array_index(saved, kf_saved, 0).script) > 1200);
}

TEST(a_run_that_ends_short_of_the_memory_limit_still_finds_a_hoarder) {
    // So short a run takes a few thousand calls, and about 500 MB.
    assert_has(
        keyfit("fuzz", holder("hoard", "SANITISED ? 0 : 1 << 17"), "--timeout", "20", RUNS(300))
            .out,
        "hoard passes the memory limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(a_hang_that_comes_back_is_a_hang_however_far_apart),
        FRESH_TEST(a_call_that_computes_for_ever_is_a_hang),
        FRESH_TEST(one_stall_is_noted_and_a_second_is_a_hang),
        FRESH_TEST(a_first_call_may_build_its_tables),
        FRESH_TEST(the_limits_are_those_of_the_timed_flavour),
        FRESH_TEST(memory_that_is_reserved_and_not_touched_is_not_held),
        FRESH_TEST(a_sanitised_worker_may_pass_the_memory_limit),
        FRESH_TEST(the_memory_limit_is_named_and_charged_to_the_hoarder),
        FRESH_TEST(a_run_that_ends_short_of_the_memory_limit_still_finds_a_hoarder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
