// A build is judged as a plain program would run it: its heap, its loading and its libraries.
#include "base/array.h"
#include "tests/precompiled.h"

#include "plugin/plugin.h"
#include "plugin/select.h"

#include <unistd.h>

#define HEAD                                                                                       \
    "#include \"keyfit.h\"\n#include <stdlib.h>\n#include <string.h>\n"                            \
    "#define CHECK(name) bool name(const kf_grid *key, const kf_grid *lock)\n"                     \
    "#ifdef __cplusplus\nextern \"C\"\n#endif\nCHECK(kf_skyline);\n"
#define RIGHT "kf_skyline(key, lock)"
#define CC "clang -O2 -fPIC -I\"$SOURCE/include\" "

static int in_a_new_folder(void **state) {
    setenv("SOURCE", kf_source_path(""), 1);
    setenv("SKYLINE", skyline_object(), 1);
    return start_afresh(state) || chdir(fresh_folder());
}

// NAME.c, whose check runs `statements` and then answers rightly.
static void write_check(const char *name, const char *top, const char *statements) {
    write_file(".", kf_intern("%s.c", name),
               kf_intern(HEAD "%s\nCHECK(kf_%s) { %s return " RIGHT "; }", top, name, statements));
}

static const char *in_the_plain_worker(const char *name, const char *statements) {
    return check_that(name, kf_intern("if (!SANITISED) { %s }", statements));
}

TEST(the_timed_flavour_meets_the_heap_of_the_c_library) {
    static const char misaligned[] =
        "static char *volatile p; p = p ? p : malloc(%d); if ((uintptr_t)p %% 32) abort();";
    static const char unset[] = "volatile char *p = malloc(1 << 18); bool bad = p[99999] == %d;"
                                "free((void *)p); if (bad) return 0;";
    const char *large = in_the_plain_worker("large", kf_intern(misaligned, 1 << 17));
    const char *small = in_the_plain_worker("small", kf_intern(misaligned, 640));
    const char *never_0 = in_the_plain_worker("never_0", kf_intern(unset, 0));
    const char *never_1 = in_the_plain_worker("never_1", kf_intern(unset, 1));
    const char *zeroed = in_the_plain_worker(
        "zeroed", "static volatile char *p; p = p ? p : malloc(1 << 20); if (p[99999]) return 0;");
    const char *aligned = in_the_plain_worker(
        "aligned", "static volatile char *p; p = p ? p : realloc(aligned_alloc(64, 64), 999);"
                   "if (p[9] && p[900]) return 0;");
    const char *stale = in_the_plain_worker(
        "stale", "volatile int *p = malloc(5000); bool seen = p[999] == 77; p[999] = 77;"
                 "free((void *)p); if (seen) return 0;");
    outcome result =
        keyfit("fuzz", large, small, never_0, never_1, zeroed, aligned, stale, UNSHRUNK(300));
    check_verdict(result, "large", "CRASHES");
    check_verdict(result, "small", "CRASHES");
    check_verdict(result, "never_0", "WRONG");
    check_verdict(result, "never_1", "WRONG");
    check_verdict(result, "zeroed", "WRONG");
    check_verdict(result, "aligned", "WRONG");
    check_verdict(result, "stale", "WRONG after earlier calls");
    fresh_saves();
    assert_status(keyfit(EXHAUST(zeroed)), 1);
    fresh_saves();
    assert_status(keyfit("compare", right_check(), large, BRIEFLY), 1);
}

#define MAPPED_ROOT                                                                                \
    "static void **root; if (!root) root = mmap(0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);"

TEST(a_leak_is_memory_that_is_lost_again) {
    static const char *const checks[][3] = {
        {"once", MAPPED_ROOT "if (!root[lock->size]) root[lock->size] = malloc(99);", "agrees"},
        {"swaps", MAPPED_ROOT "free(root[0]); root[0] = malloc(99);", "agrees"},
        {"grows",
         "static void *volatile p; static int n; if (lock->size > n) { n = lock->size; "
         "p = malloc(99); (void)p; }",
         "agrees"},
        {"ring", MAPPED_ROOT "static int n; free(root[++n % 256]); root[n % 256] = malloc(9);",
         "agrees"},
        {"seldom",
         "static void *volatile p; static int n; if (++n % 200 == 0) p = malloc(9); (void)p;",
         "CRASHES"},
        {"resizes",
         "static void *volatile p; static int n; if (lock->size != n) { n = lock->size; "
         "p = malloc(99); (void)p; }",
         "CRASHES"},
        {"both",
         MAPPED_ROOT "if (!*root) *root = malloc(99); static void *volatile p;"
                     "if (key->size == 7) p = malloc(9); (void)p;",
         "CRASHES"},
    };
    const char *paths[KF_COUNT(checks) + 1] = {0};
    for (int i = 0; i < KF_COUNT(checks); i++) {
        paths[i] = check_with(checks[i][0], "#include <sys/mman.h>", checks[i][1]);
    }
    g_autofree char *all = g_strjoinv(",", (GStrv)paths);
    outcome result = keyfit("fuzz", "--only", all, UNSHRUNK(1000));
    for (int i = 0; i < KF_COUNT(checks); i++) {
        check_verdict(result, checks[i][0], checks[i][2]);
    }
    assert_status(replay_from(result.out), 1);
    assert_status(
        keyfit("fuzz", paths[0], paths[1], "--libfuzzer", "-seed=1", "-runs=300", "-print_funcs=0"),
        0);
}

// Under dlopen, the constructor of the first would deadlock, and its thread-local find no room.
// Both define names that would take over what their worker calls.
TEST(a_build_is_loaded_as_its_program_starts) {
    write_check("early",
                "#include <dlfcn.h>\n#include <pthread.h>\n"
                "static void *look(void *name) { return dlsym(0, name); }\n"
                "__attribute__((constructor)) static void load(void) {"
                "pthread_t t; pthread_create(&t, 0, look, \"abort\"); pthread_join(t, 0); }\n"
                "static _Thread_local volatile char s[9000] "
                "__attribute__((tls_model(\"initial-exec\")));\n"
                "int mmap, sem_wait; void read(void) { abort(); }",
                "s[key->size] = 1;");
    // The C++ library's new[] must come to its operator new.
    write_file(
        ".", "arena.cpp",
        HEAD "alignas(16) static char pool[64]; void *operator new(size_t) { return pool; }\n"
             "void operator delete(void *) noexcept {}\n"
             "void operator delete(void *, size_t) noexcept {}\n"
             "CHECK(kf_arena) { char *volatile p = new char[9]; return p == pool && " RIGHT "; }");
    static const char *const files[] = {"early.c", "arena.cpp:-s"};
    assert_status(keyfit("fuzz", files[0], files[1], UNSHRUNK(300)), 0);
    assert_status(keyfit("fuzz", files[0], files[1], "--libfuzzer", "-runs=100", "-print_funcs=0"),
                  0);
    assert_status(keyfit("bench", files[0], files[1], BRIEFLY, "--benchmark_min_time=1x"), 0);
    for (int i = 0; i < KF_COUNT(files); i++) {
        static const char solve[] =
            "\"$0\" gen --family planted --count 1 | \"$0\" solve --impl $1";
        assert_string_equal(keyfit_in_script(solve, files[i]).out, "true\n");
    }
    const char *puzzle = keyfit("gen", "--size", "4", "--count", "1").out;
    assert_status(keyfit("profile", files[0], "--puzzles", write_file(".", "one.json", puzzle)), 0);
}

TEST(a_child_of_the_build_does_not_load_it_again) {
    const char *parent =
        loader_that("parent", "if (system(\"! grep -q parent[.] /proc/self/maps\")) abort();");
    assert_status(keyfit("fuzz", parent, UNSHRUNK(100)), 0);
}

// Right, unless WRONG is 1.
static void write_kernel(void) {
    write_file(".", "kernel.c",
               HEAD "CHECK(NAME) { return " RIGHT " && lock->size != 4 * WRONG; }");
}

TEST(each_build_has_its_own_libraries) {
    write_kernel();
    write_file(".", "front.c", HEAD "CHECK(kernel); CHECK(kf_front) { return kernel(key, lock); }");
    assert_status(shell("for v in 0 1; do mkdir -p \"v $v\"/{bin,lib} && " CC
                        "-shared -DNAME=kernel -DWRONG=$v kernel.c \"$SKYLINE\" "
                        "-o \"v $v/lib/libkernel.so\" && " CC "-shared front.c -L\"v $v/lib\" "
                        "-lkernel -Wl,-rpath,'$ORIGIN/../lib' -o \"v $v/bin/libfront.so\"; done"),
                  0);
    static const char *const fronts[] = {"v 0/bin/libfront.so", "v 1/bin/libfront.so"};
    outcome results[] = {
        keyfit("fuzz", fronts[0], fronts[1], "--libfuzzer", "-runs=100", "-print_funcs=0"),
        keyfit("bench", fronts[0], fronts[1], BRIEFLY, "--benchmark_list_tests")};
    for (int i = 0; i < KF_COUNT(results); i++) {
        assert_status(results[i], 2 - i); // bench finds the second wrong, and leaves it out
    }
    assert_has(results[0].err, "cannot share a process");
    fresh_saves();
    outcome result = keyfit("fuzz", fronts[0], fronts[1], UNSHRUNK(300));
    assert_has(row_of(result.out, fronts[0]), "agrees");
    assert_has(row_of(result.out, fronts[1]), "WRONG");

    // The bytes are fixed for one command, and read afresh by the next.
    kf_build fixed = kf_build_named(fronts[0]);
    kf_make_plugins(&(kf_builds){&fixed, 1}, 0);
    assert_status(shell("cp 'v 1/lib/libkernel.so' 'v 0/lib'"), 0);
    assert_status(keyfit("fuzz", fixed.plugins[KF_TIMED][0], UNSHRUNK(300)), 0);
    assert_status(keyfit("fuzz", fronts[0], UNSHRUNK(300)), 1);
    assert_status(shell("rm 'v 0/lib/libkernel.so'"), 0);
    assert_has(keyfit("fuzz", fronts[0]).err, "libkernel.so => not found");
}

TEST(a_library_keeps_its_names_its_files_and_its_way_back_to_the_build) {
    write_check("mine",
                "long read(void) { abort(); } int close;\n#include <dlfcn.h>\n"
                "int access(const char *, int);",
                "Dl_info self; char path[4096]; dladdr(kf_mine, &self);"
                "strcpy(strrchr(strcpy(path, self.dli_fname), '/'), \"/../share/table\");"
                "if (access(path, 0)) abort();");
    write_file("share", "table", "");
    write_file(".", "engine.c", "int helper(void); int engine(void) { return helper(); }");
    write_check("caller", "int engine(void); int helper(void) { return 1; }",
                "if (!engine()) abort();");
    assert_status(shell("mkdir lib && " CC "-w -D_GNU_SOURCE -shared mine.c \"$SKYLINE\" "
                        "-o lib/libmine.so && " CC "-shared engine.c -o libengine.so"),
                  0);
    assert_status(shell("\"$KEYFIT\" fuzz lib/libmine.so \"caller.c:-L.:-lengine:-Wl,-rpath,$PWD\" "
                        "--runs 100"),
                  0);
}

// Each exports `kernel`, and calls it by that name.
TEST(shared_objects_in_one_process_keep_their_own_symbols) {
    write_kernel();
    write_file(".", "front.c", HEAD "CHECK(kernel); CHECK(kf_front) { return kernel(key, lock); }");
    assert_status(shell("for v in 0 1; do mkdir $v && " CC "-shared -DNAME=kernel -DWRONG=$v "
                        "kernel.c front.c \"$SKYLINE\" -o $v/libfront.so; done"),
                  0);
    outcome result = keyfit("fuzz", "0/libfront.so", "1/libfront.so", "--libfuzzer", "-runs=9999");
    assert_has(result.err, "1/libfront.so says false");
}

TEST(the_members_of_a_thin_archive_are_followed) {
    write_kernel();
    static const char *const members[] = {"thin.o", "$PWD/thin.o"};
    for (int i = 0; i < 4; i++) {
        fresh_saves();
        assert_status(shell(kf_intern(CC "-c -DNAME=kf_thin -DWRONG=%d kernel.c -o thin.o && "
                                         "{ ((%d)) || { rm -f libthin.a; ar rcsT libthin.a %s; } }",
                                      i % 2, i % 2, members[i / 2])),
                      0);
        assert_status(keyfit("fuzz", "libthin.a", UNSHRUNK(300)), i % 2);
    }
}

TEST(an_object_gets_the_cxx_library_for_whatever_it_needs) {
    write_file(".", "lazy.cpp",
               HEAD "extern \"C\" CHECK(kf_lazy) { static const int least = rand() & 1; "
                    "return key->size > least && " RIGHT "; }");
    assert_status(shell(CC "-fno-exceptions -c lazy.cpp"), 0);
    assert_status(keyfit(EXHAUST("lazy.o"), "--shard", "1/16"), 0);
}

#define NEW_TEST(name) cmocka_unit_test_setup(name, in_a_new_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        NEW_TEST(the_timed_flavour_meets_the_heap_of_the_c_library),
        NEW_TEST(a_leak_is_memory_that_is_lost_again),
        NEW_TEST(a_build_is_loaded_as_its_program_starts),
        NEW_TEST(a_child_of_the_build_does_not_load_it_again),
        NEW_TEST(each_build_has_its_own_libraries),
        NEW_TEST(a_library_keeps_its_names_its_files_and_its_way_back_to_the_build),
        NEW_TEST(shared_objects_in_one_process_keep_their_own_symbols),
        NEW_TEST(the_members_of_a_thin_archive_are_followed),
        NEW_TEST(an_object_gets_the_cxx_library_for_whatever_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
