// A build is judged as a plain program would run it: its heap, its stack, its loading and its
// libraries.
#include "base/array.h"
#include "tests/ideas.h"

#include "plugin/plugin.h"
#include "plugin/select.h"

#include <unistd.h>

#define QUICKLY "--seed", "1", "--shrink-seconds", "0", "--runs"
#define HEAD                                                                                       \
    "#include \"keyfit.h\"\n#include <stdlib.h>\n#include <string.h>\n"                            \
    "#define CHECK(name) bool name(const kf_grid *key, const kf_grid *lock)\n"                     \
    "#ifdef __cplusplus\nextern \"C\"\n#endif\nCHECK(kf_skyline);\n"
#define RIGHT "kf_skyline(key, lock)"
#define CC "clang -O2 -fPIC -I\"$SOURCE/include\" -I\"$SOURCE/impl\" "

static int in_a_new_folder(void **state) {
    setenv("SOURCE", kf_source_path(""), 1);
    return start_afresh(state) || chdir(kf_scratch_folder());
}

// NAME.c, whose check runs `statements` and then answers rightly.
static void write_check(const char *name, const char *top, const char *statements) {
    write_file(".", kf_intern("%s.c", name),
               kf_intern(HEAD "%s\nCHECK(kf_%s) { %s return " RIGHT "; }", top, name, statements));
}

#define PLAIN_ONLY(statements) "\n#if !__has_feature(address_sanitizer)\n" statements "\n#endif\n"

TEST(the_timed_flavour_meets_the_heap_of_the_c_library) {
    static const char aligned[] =
        "static char *volatile p; p = p ? p : malloc(%d); if ((uintptr_t)p %% 32) abort();";
    static const char unset[] = PLAIN_ONLY("volatile char *p = malloc(1 << 18); bool bad = "
                                           "p[99999] == %d; free((void *)p); if (bad) return 0;");
    write_check("large", "", kf_intern(PLAIN_ONLY("%s"), kf_intern(aligned, 1 << 17)));
    write_check("small", "", kf_intern(PLAIN_ONLY("%s"), kf_intern(aligned, 640)));
    write_check("never_0", "", kf_intern(unset, 0));
    write_check("never_1", "", kf_intern(unset, 1));
    write_check("zeroed", "",
                PLAIN_ONLY("static volatile char *p; p = p ? p : malloc(1 << 20);"
                           "if (p[99999]) return 0;"));
    write_check(
        "aligned", "",
        PLAIN_ONLY("static volatile char *p; p = p ? p : realloc(aligned_alloc(64, 64), 999);"
                   "if (p[9] && p[900]) return 0;"));
    write_check("stale", "",
                PLAIN_ONLY("volatile int *p = malloc(5000); bool seen = p[999] == 77; p[999] = 77;"
                           "free((void *)p); if (seen) return 0;"));
    outcome result = keyfit("fuzz", "large.c", "small.c", "never_0.c", "never_1.c", "zeroed.c",
                            "aligned.c", "stale.c", QUICKLY, "300");
    assert_verdict(result, "large", "CRASHES");
    assert_verdict(result, "small", "CRASHES");
    assert_verdict(result, "never_0", "WRONG");
    assert_verdict(result, "never_1", "WRONG");
    assert_verdict(result, "zeroed", "WRONG");
    assert_verdict(result, "aligned", "WRONG");
    assert_verdict(result, "stale", "WRONG after earlier calls");
    fresh_saves();
    assert_status(keyfit("exhaust", "3", "3", "--only", "zeroed.c"), 1);
    fresh_saves();
    assert_status(keyfit("compare", "skyline", "large.c"), 1);
}

// Each frame takes about 100 bytes, and several times that with the sanitizers.
#define RECURSION                                                                                  \
    "__attribute__((noinline)) static int down(int n) { volatile char a[8], b[8], c[8], d[8];"     \
    "a[n & 7] = b[n & 7] = c[n & 7] = d[n & 7] = 1;"                                               \
    "return n ? down(n - 1) & a[n & 7] & b[n & 7] & c[n & 7] & d[n & 7] : 1; }"

TEST(the_limits_are_those_of_the_timed_flavour) {
    write_check("deep", RECURSION, "if (lock->size == 20 && key->size == 20) down(70000);");
    write_check("too_deep", RECURSION, "if (lock->size == 20) down(700000);");
    write_check("slow", "int usleep(unsigned);",
                "if (__has_feature(address_sanitizer) && lock->size == 3 && key->cell[1][1] && "
                "!lock->cell[0][0] && !lock->cell[2][2]) usleep(400000);");
    outcome result =
        keyfit("fuzz", "deep.c", "slow.c", "too_deep.c", "--timeout", "0.3", QUICKLY, "200");
    assert_verdict(result, "deep", "agrees");
    assert_verdict(result, "slow", "agrees");
    assert_has(result.out, "too_deep crashes: it overflows the stack.");
    assert_status(replay_from(result.out), 1);
    assert_status(keyfit("fuzz", "deep.c", "--libfuzzer", "-seed=1", "-runs=100", "-timeout=600"),
                  0);
    assert_has(
        keyfit("fuzz", "too_deep.c", "--libfuzzer", "-seed=1", "-runs=100", "-timeout=600").err,
        "too_deep crashes: it overflows the stack");
}

// With its shadow, it takes the sanitised process past 2 GB.
TEST(the_memory_limit_is_each_builds_own) {
    write_check("table", "",
                "static char *volatile t; if (!t) { t = malloc(1900UL << 20);"
                "memset(t, 1, 1900UL << 20); }");
    assert_status(keyfit("fuzz", "table.c", "--timeout", "60", QUICKLY, "100"), 0);
}

TEST(memory_that_is_reserved_and_not_touched_is_not_held) {
    write_check("sparse", "",
                "static char *volatile t[21]; int n = lock->size;"
                "if (!t[n]) t[n] = n % 2 ? malloc(300 << 20) : calloc(300, 1 << 20); t[n][9] = 1;");
    assert_status(keyfit("fuzz", "sparse.c", QUICKLY, "1000"), 0);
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
    for (int i = 0; i < KF_COUNT(checks); i++) {
        write_check(checks[i][0], "#include <sys/mman.h>", checks[i][1]);
    }
    outcome result = keyfit("fuzz", "once.c", "swaps.c", "grows.c", "ring.c", "seldom.c",
                            "resizes.c", "both.c", QUICKLY, "1000");
    for (int i = 0; i < KF_COUNT(checks); i++) {
        assert_verdict(result, checks[i][0], checks[i][2]);
    }
    assert_status(replay_from(result.out), 1);
    assert_status(keyfit("fuzz", "once.c", "swaps.c", "--libfuzzer", "-seed=1", "-runs=300"), 0);
}

// The first would deadlock in dlopen, and the second find no room there. The last two would take
// over what their worker calls.
TEST(a_build_is_loaded_as_its_program_starts) {
    write_file(".", "joins.cpp",
               HEAD "#include <thread>\n#include <string>\nstatic thread_local std::string s;\n"
                    "static int t = (std::thread([] { s = \"x\"; }).join(), 1);\n"
                    "CHECK(kf_joins) { return t && " RIGHT "; }");
    write_check("tls",
                "static _Thread_local volatile char s[9000] "
                "__attribute__((tls_model(\"initial-exec\")));",
                "s[key->size] = 1;");
    write_file(".", "arena.cpp",
               HEAD
               "#include <string>\nalignas(16) static char pool[1 << 16]; static size_t used;\n"
               "void *operator new(size_t n) { return pool + (used += 16 + (n & ~15)) - "
               "(16 + (n & ~15)); }\nvoid operator delete(void *) noexcept {}\n"
               "void operator delete(void *, size_t) noexcept {}\n"
               "CHECK(kf_arena) { used = 0; std::string s; for (int i = 0; i < 99; i++) "
               "s.insert(0, \"ab\"); return s.data() >= pool && s.data() < pool + used && " RIGHT
               "; }");
    write_check("names", "int mmap, sem_wait; void read(void) { abort(); }", "");
    static const char *const files[] = {"joins.cpp", "tls.c", "arena.cpp:-s", "names.c:-w"};
    assert_status(keyfit("fuzz", files[0], files[1], files[2], files[3], QUICKLY, "300"), 0);
    assert_status(
        keyfit("fuzz", files[0], files[1], files[2], files[3], "--libfuzzer", "-runs=100"), 0);
    outcome result = keyfit("bench", files[0], files[1], files[2], files[3], "--size", "4",
                            "--family", "planted", "--processes", "2");
    assert_status(result, 0);
    for (int i = 0; i < KF_COUNT(files); i++) {
        setenv("BUILD", files[i], 1);
        assert_string_equal(
            shell("\"$KEYFIT\" gen --family planted --count 1 | \"$KEYFIT\" solve --impl $BUILD")
                .out,
            "true\n");
    }
    assert_status(keyfit("profile", "joins.cpp", "tls.c", "--size", "4", "--family", "planted"), 0);
}

TEST(a_child_of_the_build_does_not_load_it_again) {
    write_check("parent",
                "__attribute__((constructor)) static void load(void) {"
                "if (system(\"! grep -q parent[.] /proc/self/maps\")) abort(); }",
                "");
    assert_status(keyfit("fuzz", "parent.c", QUICKLY, "100"), 0);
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
                        "-shared -DNAME=kernel -DWRONG=$v kernel.c \"$SOURCE/impl/skyline.c\" "
                        "-o \"v $v/lib/libkernel.so\" && " CC "-shared front.c -L\"v $v/lib\" "
                        "-lkernel -Wl,-rpath,'$ORIGIN/../lib' -o \"v $v/bin/libfront.so\"; done"),
                  0);
    static const char *const fronts[] = {"v 0/bin/libfront.so", "v 1/bin/libfront.so"};
    outcome results[] = {keyfit("fuzz", fronts[0], fronts[1], "--libfuzzer", "-runs=100"),
                         keyfit("bench", fronts[0], fronts[1], "--benchmark_list_tests")};
    for (int i = 0; i < KF_COUNT(results); i++) {
        assert_status(results[i], 2 - i); // bench finds the second wrong, and leaves it out
    }
    assert_has(results[0].err, "cannot share a process");
    fresh_saves();
    outcome result = keyfit("fuzz", fronts[0], fronts[1], QUICKLY, "300");
    assert_has(row_of(result.out, fronts[0]), "agrees");
    assert_has(row_of(result.out, fronts[1]), "WRONG");

    // The bytes are fixed for one command, and read afresh by the next.
    kf_build fixed = kf_build_named(fronts[0]);
    kf_make_plugins(&(kf_builds){&fixed, 1}, 0);
    assert_status(shell("cp 'v 1/lib/libkernel.so' 'v 0/lib'"), 0);
    assert_status(keyfit("fuzz", fixed.plugins[KF_TIMED][0], QUICKLY, "300"), 0);
    assert_status(keyfit("fuzz", fronts[0], QUICKLY, "300"), 1);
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
    assert_status(shell("mkdir lib && " CC
                        "-w -D_GNU_SOURCE -shared mine.c \"$SOURCE/impl/skyline.c\" "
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
                        "kernel.c front.c \"$SOURCE/impl/skyline.c\" -o $v/libfront.so; done"),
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
        assert_status(keyfit("fuzz", "libthin.a", QUICKLY, "300"), i % 2);
    }
}

TEST(an_object_gets_the_cxx_library_for_whatever_it_needs) {
    write_file(".", "lazy.cpp",
               HEAD "extern \"C\" CHECK(kf_lazy) { static const int least = rand() & 1; "
                    "return key->size > least && " RIGHT "; }");
    assert_status(shell(CC "-fno-exceptions -c lazy.cpp"), 0);
    assert_status(keyfit("exhaust", "3", "3", "--only", "lazy.o", "--against", "skyline"), 0);
}

#define NEW_TEST(name) cmocka_unit_test_setup(name, in_a_new_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        NEW_TEST(the_timed_flavour_meets_the_heap_of_the_c_library),
        NEW_TEST(the_limits_are_those_of_the_timed_flavour),
        NEW_TEST(the_memory_limit_is_each_builds_own),
        NEW_TEST(memory_that_is_reserved_and_not_touched_is_not_held),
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
