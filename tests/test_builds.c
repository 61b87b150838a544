// Builds: revisions, compilers, flags, languages and callees.
#include "tests/answers.h"

#include "base/array.h"
#include "impl/dispatch/cpu.h"
#include "plugin/build.h"
#include "plugin/load.h"
#include "plugin/plugin.h"
#include "plugin/select.h"

#include <unistd.h>

#define COMMIT "git add -A && git commit -qm t"

#ifdef __x86_64__
#define BASELINE ":-O0:-march=x86-64"
#define TRAP "ud2"
#define RARE_INSTRUCTION "vprotb $1, %xmm0, %xmm0" // XOP, which no CPU since 2015 has
#else
#define BASELINE ":-O0:-march=armv8-a"
#define TRAP "udf 1"
#define RARE_INSTRUCTION ".inst 0x02000000" // an encoding that no CPU has yet
#endif

static int in_a_new_folder(void **state) {
    setenv("SOURCE", kf_source_path(""), 1);
    return start_afresh(state) || chdir(fresh_folder());
}

#define FOLDER_TEST(name) cmocka_unit_test_setup(name, in_a_new_folder)

TEST(a_revision_has_its_own_headers_and_callees) {
    write_file(".", "answer.h", "#define ANSWER true\n");
    answer_with(".", "callee", "", "true");
    answer_with(".", "forced", "", "ANSWER");
    answer_with("apart", "far", "#include \"answer.h\"\n", "ANSWER");
    answer_with("gone", "old", "", "true");
    answer_with(".", "idea", "#include \"answer.h\"\nbool kf_callee" SIGNATURE ";",
                "ANSWER && kf_callee(key, lock)");
    assert_status(shell("git init -q && " COMMIT " && git branch a/b && rm -r gone"), 0);
    write_file(".", "answer.h", "#define ANSWER false\n");
    assert_status(shell(COMMIT), 0);
    answer_with(".", "callee", "", "false");
    static const char state_of_git[] =
        "git --no-optional-locks status -s; cksum .git/index; ls .git";
    const char *before = shell(state_of_git).out;
    assert_answer("idea.c", "false");
    assert_answer("idea.c@HEAD", "false");
    assert_answer("idea.c@HEAD~1", "true");
    assert_answer("idea.c@a/b:-O1", "true");
    assert_answer("gone/old.c@HEAD@{1}", "true");
    static const char *const ways_to_the_header[] = {"-includeanswer.h", "--include=answer.h",
                                                     "-imacrosanswer.h"};
    for (int i = 0; i < KF_COUNT(ways_to_the_header); i++) {
        assert_answer(kf_intern("forced.c@HEAD~1:%s", ways_to_the_header[i]), "true");
    }
    static const char *const ways_to_its_folder[] = {"-I.", "-iquote.", "-isystem.", "-idirafter."};
    for (int i = 0; i < KF_COUNT(ways_to_its_folder); i++) {
        assert_answer(kf_intern("apart/far.c@HEAD~1:%s", ways_to_its_folder[i]), "true");
    }
    assert_has(refusal_of("idea.c@nowhere").err, "no revision \"nowhere\"");
    assert_has(refusal_of("gone/old.c@HEAD").err, "cannot read gone/old.c at HEAD");
    assert_string_equal(shell(state_of_git).out, before);
    assert_lacks(refusal_of("idea.c@HEAD~9").err, "shallow");
    assert_status(shell("git clone -q --depth 1 \"file://$PWD\" shallow"), 0);
    assert_has(refusal_of("shallow/idea.c@HEAD~1").err, "git fetch --unshallow");
}

TEST(a_revision_of_keyfit_has_its_own_kf_opens) {
    assert_status(shell("mkdir moved && cp -r \"$SOURCE\"/include moved/again"), 0);
    write_file("moved/again", "only_here.h", "");
    answer_with("impl/dispatch", "opens", "bool kf_sieve" SIGNATURE ";", "kf_sieve(key, lock)");
    answer_with("impl", "sieve", "#include \"only_here.h\"", "false");
    answer_with("impl", "idea", "", "kf_opens(key, lock)");
    assert_status(shell("git init -q && " COMMIT), 0);
    assert_answer("impl/idea.c", "true");
    assert_answer("impl/idea.c@HEAD", "false");
}

// With -H the compiler lists each header that it reads.
TEST(a_real_commit_is_built_with_its_own_headers) {
    // keyfit.h has moved since the first. Today's kf_opens would be slow to compile.
    static const char *const commits[] = {"kf_opens@db30007", "skyline@HEAD"};
    if (shell("git -C \"$SOURCE\" cat-file -e db30007").status != 0) {
        skip_because("This clone lacks the history.");
    }
    for (int i = 0; i < KF_COUNT(commits); i++) {
        const char *word = kf_intern("%s:-O0:-H", commits[i]);
        kf_build build = kf_build_named(word);
        outcome result = keyfit_with_input(OPENS, "solve", "--impl", word);
        assert_status(result, 0);
        assert_string_equal(result.out, "true\n");
        assert_has(result.err, "/keyfit.h\n");
        assert_has(result.err, kf_intern("%s/impl/bits.h\n", build.tree));
        for (const char *end = result.err; (end = strstr(end, "/keyfit.h\n")); end++) {
            const char *line = memrchr(result.err, '\n', (size_t)(end - result.err));
            line = line ? line + 1 : result.err;
            assert_has(kf_intern("%.*s", (int)(end - line), line), build.tree);
        }
    }
}

TEST(an_implementation_sees_only_keyfit_h_and_the_headers_of_impl) {
    answer_with(".", "public", "#include \"bits.h\"", "true");
    assert_answer("public.c", "true");
    static const char *const internal[] = {"grid.h", "random.h", "puzzle/grid.h", "reference.h"};
    for (int i = 0; i < KF_COUNT(internal); i++) {
        answer_with(".", "prying", kf_intern("#include \"%s\"", internal[i]), "true");
        assert_has(refusal_of("prying.c").err, "file not found");
    }
}

TEST(flags_and_compilers_reach_callees_and_the_sanitised_flavour) {
    answer_with(".", "callee", "", "BLOCK == 8");
    answer_with(".", "idea", "bool kf_callee" SIGNATURE ";", "kf_callee(key, lock)");
    assert_answer("idea.c:-DBLOCK=8", "true");
    assert_answer("idea.c:-DBLOCK=4", "false");
    assert_answer(kf_intern("kf_opens%s", BASELINE), "true");
    assert_answer("idea.c:-DBLOCK=sizeof \"$(x);,\" + 1", "true");
    answer_with(".", "which",
                "#if defined __clang__ || defined __OPTIMIZE__\n#define PLAIN_GCC 0\n"
                "#else\n#define PLAIN_GCC 1\n#endif\n" RIGHT,
                "PLAIN_GCC && kf_skyline(key, lock)");
    outcome result =
        keyfit("fuzz", "which.c:gcc:-O0", "which.c:gcc", "--runs", "300", "--shrink-seconds", "0");
    assert_verdict(result, "which:gcc:-O0", "agrees");
    assert_verdict(result, "which:gcc", "WRONG");
    assert_has(result.out, "--only which.c:gcc --replay");
}

TEST(what_cannot_be_built_or_run_is_named) {
    assert_has(refusal_of("sieve:gcc-0").err, "\"gcc-0\"");
    assert_has(refusal_of("sieve:-fnonsense").err, "-fnonsense");
    assert_has(refusal_of("sieve:-funroll-all-loops").err, "-funroll-all-loops");
    assert_has(refusal_of("sieve:--param=max-unroll-times=4").err,
               "would ignore the flag '--param=max-unroll-times=4'\n");
    answer_with(".", "idea", "", "A");
    assert_answer("idea.c:-lm:-Wl,-O1:-DA", "true");
    assert_has(refusal_of("sieve:gcc:clang").err, "two compilers");
    assert_has(refusal_of("sieve:").err, "nothing follows");
    outcome result = shell(
        "\"$KEYFIT\" gen --count 1 | CC=gcc CFLAGS='-O2 -I inc' \"$KEYFIT\" solve --impl sieve");
    assert_has(result.err, "CC is set, but is not used. This build would use it: sieve:gcc");
    assert_has(result.err, "sieve:-O2:-Iinc");
}

TEST(an_instruction_that_the_cpu_lacks_is_no_crash_but_a_trap_is) {
    answer_with(".", "rare", "", "({ __asm__(\"" RARE_INSTRUCTION "\"); true; })");
    assert_has(refusal_of("rare.c").err, "instructions that this CPU lacks");
    assert_status(keyfit("fuzz", "rare.c"), 2);
    answer_with(".", "traps", "", "({ __asm__(\"" TRAP "\"); true; })");
    assert_status(keyfit_with_input(OPENS, "solve", "--impl", "traps.c"), 1);
}

TEST(extensions_of_the_instruction_set_are_asked_for_by_name_or_by_flag) {
#ifdef __x86_64__
    for (int i = 0; i < 2; i++) { // a refusal is not remembered as a pass
        assert_has(refusal_of("sieve:-mxop").err, "this CPU lacks");
    }
    answer_with(".", "wide", "#include <smmintrin.h>", // <immintrin.h> takes ten times as long
                "_mm_testz_si128(_mm_set1_epi8(key->size), _mm_set1_epi8(1))");
    assert_has(refusal_of("wide.c").err, "wide_avx2");
#else
    assert_answer("sieve:-mcpu=native", "true");
    answer_with(".", "dot_neon", "#include <arm_neon.h>",
                "vdot_u32(vdup_n_u32(0), vld1_u8(key->cell[1]), vdup_n_u8(1))[0]");
    assert_has(refusal_of("dot_neon.c").err, ":-march=armv8.2-a+");
#endif
}

TEST(a_file_can_ask_for_the_avx512_of_ice_lake) {
    const char *mirrors = "_mm_cvtsi128_si32(_mm_gf2p8affine_epi64_epi8(_mm_set1_epi8(key->size), "
                          "_mm_set1_epi64x(0x8040201008040201), 0)) < 0"; // 3 becomes 0xc0
    answer_with(".", "asks", "#define KF_NEEDS_ICELAKE\n#include <immintrin.h>", mirrors);
    if (kf_cpu_has_icelake()) {
        assert_answer("asks.c", "true");
    } else {
        assert_has(keyfit("fuzz", "asks.c", "sieve", "--runs", "200").err,
                   "skipped asks: this CPU lacks the AVX-512 of Ice Lake and Zen 4\n");
    }
    // A name alone still means x86-64-v4, and no more.
    const char *commented = "// #define KF_NEEDS_ICELAKE\n#include <immintrin.h>";
    assert_string_equal(kf_isa_of("plain_avx512", commented).flags, "-march=x86-64-v4");
    if (kf_x86_level() >= 4) {
        answer_with(".", "plain_avx512", commented, mirrors);
        assert_has(refusal_of("plain_avx512.c").err, "add the line #define KF_NEEDS_ICELAKE");
    }
}

TEST(every_build_that_fails_is_named) {
    write_file(".", "one.c", "not C");
    write_file(".", "none.c", "not C");
    assert_has(keyfit("fuzz", "none.c", "one.c").err, "could not build none.c, one.c\n");
}

TEST(cxx_in_impl_gets_all_that_c_gets) {
    const char *folder = fresh_impl_folder();
    static const char source[] =
        "#include <new>\n#include \"keyfit.h\"\nextern \"C\" " RIGHT "bool kf_%s" SIGNATURE
        "{ volatile int *v = new int[19](); try { throw 1; } catch (int) {}"
        "int read = v[%s]; delete[] v; return !read && kf_skyline(key, lock); }";
    write_file(folder, "right.cpp", kf_intern(source, "right", "0"));
    write_file(folder, "overruns.cc", kf_intern(source, "overruns", "key->size"));
    write_file(folder, "other.rs", "");
    outcome result = keyfit("fuzz", "--runs", "300", "--shrink-seconds", "0");
    assert_verdict(result, "right", "agrees");
    assert_has(result.out, "overruns crashes: AddressSanitizer: heap-buffer-overflow");
    assert_has(result.err, "other.rs is left out");
    write_file(
        ".", "virtuous.cpp",
        "#include \"keyfit.h\"\nstruct A { virtual bool f() { return true; } } a, *volatile p = &a;"
        "extern \"C\" " RIGHT "bool kf_virtuous" SIGNATURE
        "{ return p->f() && kf_skyline(key, lock); }");
    assert_status(keyfit("fuzz", "virtuous.cpp:gcc", "--runs", "300"), 0);
}

TEST(compiled_files_are_taken_as_they_are) {
    answer_with(".", "part", "", "kf_opens(key, lock)");
    answer_with(".", "whole", "", "true");
    assert_status(
        shell("clang -I\"$SOURCE/include\" -fPIC -c part.c whole.c && llvm-ar rc libpart.a part.o"
              " && clang -shared whole.o -o libwhole.so && cp part.o misnamed.o && echo >text.so"),
        0);
    outcome result = keyfit("fuzz", "part.o", "libpart.a", "libwhole.so", "--runs", "300");
    assert_has(row_of(result.out, "part.o"), "agrees (already compiled, so it has no sanitizers)");
    assert_has(row_of(result.out, "libpart.a"), "agrees");
    assert_has(row_of(result.out, "whole"), "WRONG");
    assert_status(replay_from(result.out), 1);
    assert_has(refusal_of("misnamed.o").err, "must define: bool kf_misnamed(");
    assert_has(refusal_of("text.so").err, "text.so");
    answer_with(".", "needy", "int absent(void);", "absent()");
    assert_status(shell("clang -I\"$SOURCE/include\" -fPIC -shared needy.c -o needy.so"), 0);
    assert_has(keyfit("fuzz", "needy.so").err, "undefined symbol: absent");
    // The system's C library has this from 2.25 on, and the toolchain's may not.
    answer_with(".", "newer", "int getentropy(void *, size_t);", "!getentropy(&key, 1)");
    assert_status(shell("clang -I\"$SOURCE/include\" -fPIC -c newer.c needy.c"), 0);
    assert_answer("newer.o", "true");
    assert_has(refusal_of("needy.o").err, "undefined symbol: absent");
}

TEST(calls_link_to_any_depth_and_a_name_in_impl_wins) {
    answer_with(".", "first", "bool kf_second" SIGNATURE ";", "kf_second(key, lock)");
    answer_with(".", "second", "bool kf_third" SIGNATURE ";", "kf_third(key, lock)");
    answer_with(".", "third", "bool kf_sieve" SIGNATURE ";",
                "!kf_invalid(key, lock) && kf_sieve(key, lock)");
    answer_with(".", "sieve", "", "false");
    assert_answer("first.c", "true");
    setenv("KEYFIT_IMPL_DIR", ".", 1);
    assert_answer("first", "true");
}

TEST(a_word_that_names_a_file_is_that_file) {
    static const char folder[] = "a:b@c,d\\e\033[2J";
    answer_with(folder, "idea", "// \033[2J\n#ifndef A\n#define A false\n#endif", "A");
    const char *path = kf_intern("%s/idea.c", folder);
    assert_answer(kf_intern("%s:-DA", path), "true");
    outcome result = keyfit("fuzz", "--only", kf_intern("%s,sieve", path), "--runs", "300");
    assert_verdict(result, "idea", "WRONG");
    assert_lacks(result.out, "\033");
    assert_status(replay_from(result.out), 1);
    assert_lacks(refusal_of("\033[2J.c").err, "\033");
}

TEST(a_label_is_never_the_name_of_another_build) {
    answer_with("folder", "idea", "", "true");
    char *words[] = {"sieve:gcc:-O2", "sieve:gcc:-O2:-DB", "folder/idea.c:gcc:-O2"};
    kf_builds builds = kf_select(NULL, words, 3);
    assert_string_equal(builds.items[0].label, "sieve:gcc:-O2");
    assert_string_equal(builds.items[1].label, "sieve:gcc:-O2:-DB");
    assert_string_equal(builds.items[2].label, "idea:gcc:-O2");
    assert_string_equal(kf_build_flags(&builds.items[1]), "-O3 -O2 -DB");
}

// The stand-in for a new gcc is the one at hand, and like that it aligns a loop to 64 bytes.
TEST(the_four_layouts_start_at_four_places_in_a_cache_line) {
    kf_compiler gcc;
    assert_true(kf_find_compiler("gcc", &gcc));
    setenv("GCC", gcc.path, 1);
    write_script(".", "new-gcc", "#!/bin/sh\nexec \"$GCC\" -w -U__GNUC__ -D__GNUC__=15 \"$@\"\n");
    write_file(".", "plain.c", "_Bool kf_plain(void) { return 1; }");
    write_file(".", "aligned.c", "_Bool kf_aligned(void) { __asm__(\".balign 64\"); return 1; }");
    char *words[] = {"plain.c", "aligned.c:./new-gcc"};
    kf_builds builds = kf_select(NULL, words, KF_COUNT(words));
    kf_make_plugins(&builds, KF_WANT_ALL_LAYOUTS);
    for (const kf_build *build = builds.items; build < builds.items + builds.count; build++) {
        unsigned places = 0;
        for (int layout = 0; layout < KF_LAYOUTS; layout++) {
            kf_check_fn *check =
                kf_open_plugin(build->plugins[KF_TIMED][layout], kf_intern("kf_%s", build->name));
            places |= 1U << (uintptr_t)check % 64 / 16;
        }
        assert_int_equal(places, 0xf);
    }
}

TEST(macros_reach_callees_but_not_kf_opens) {
    answer_with(".", "knob", "", "BATCH > 0 && kf_opens(key, lock)");
    // With these flags, an earlier case has built what kf_opens calls.
    assert_answer(kf_intern("knob.c:-DBATCH=8%s", BASELINE), "true");

    // Under this macro, each shipped file says false of a lock that opens.
    static const char *const shipped[] = {"shadow_portable", "shadow_avx2", "shadow_neon",
                                          "parity_avx512"};
    assert_status(shell("cp -r \"$SOURCE\"/include . && mkdir impl && "
                        "cp -r \"$SOURCE\"/impl/dispatch impl"),
                  0);
    for (int i = 0; i < KF_COUNT(shipped); i++) {
        answer_with("impl", shipped[i], "#ifndef OFF\n#define OFF 0\n#endif", "!OFF");
    }
    const char *picked = kf_intern("kf_%s", kf_opens_name());
    answer_with("impl", "both", kf_intern("bool %s" SIGNATURE ";", picked),
                kf_intern("!%s(key, lock) && kf_opens(key, lock)", picked));
    assert_status(shell("git init -q && " COMMIT), 0);
    assert_answer("impl/both.c@HEAD:-DOFF", "true");
    assert_answer("impl/dispatch/opens.c@HEAD", "true");
    assert_answer("impl/dispatch/opens.c@HEAD:-DOFF", "false");
}

// Each compiler complains if it finds no profile, or one that does not fit.
TEST(a_profile_is_found_again_and_used) {
    static const char *const trips[][3] = {
        {"gcc:-fprofile-generate", "true", "gcc:-fprofile-use:-Werror=missing-profile"},
        {"gcc:-fprofile-generate=data", "test -d data",
         "gcc:-fprofile-use=data:-Werror=missing-profile"},
        {"-fprofile-generate=raw", "llvm-profdata merge -o merged raw",
         "-fprofile-use=merged:-Werror=profile-instr-unprofiled:-Werror=backend-plugin"},
    };
    assert_int_equal(chdir(kf_scratch_folder()), 0); // the cache has gcc's profiles by their paths
    for (int i = 0; i < KF_COUNT(trips); i++) {
        const char *name = kf_intern("trip_%d", i);
        answer_with(".", name, "bool kf_hole_counting" SIGNATURE ";",
                    "key->size > 2 && kf_hole_counting(key, lock)");
        const char *use = kf_intern("%s.c:%s", name, trips[i][2]);
        if (i < 2) {
            assert_has(refusal_of(use).err, "missing-profile");
        }
        const char *generate = kf_intern("%s.c:%s", name, trips[i][0]);
        assert_status(keyfit("fuzz", generate, "--runs", "200"), 0);
        assert_status(shell(trips[i][1]), 0);
        assert_status(keyfit("fuzz", use, "--runs", "200"), 0);

        kf_build builds[] = {kf_build_named(use),
                             kf_build_named(kf_intern("%s.c%s", name, i < 2 ? ":gcc" : ""))};
        kf_make_plugins(&(kf_builds){builds, 2}, 0);
        setenv("WITH", builds[0].plugins[KF_TIMED][0], 1);
        setenv("WITHOUT", builds[1].plugins[KF_TIMED][0], 1);
        assert_status(shell("code() { llvm-objdump -d \"$1\" | tail -n +3; }; "
                            "cmp -s <(code \"$WITH\") <(code \"$WITHOUT\")"),
                      1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_revision_has_its_own_headers_and_callees),
        FOLDER_TEST(a_revision_of_keyfit_has_its_own_kf_opens),
        FOLDER_TEST(a_real_commit_is_built_with_its_own_headers),
        FOLDER_TEST(an_implementation_sees_only_keyfit_h_and_the_headers_of_impl),
        FOLDER_TEST(flags_and_compilers_reach_callees_and_the_sanitised_flavour),
        FOLDER_TEST(what_cannot_be_built_or_run_is_named),
        FOLDER_TEST(an_instruction_that_the_cpu_lacks_is_no_crash_but_a_trap_is),
        FOLDER_TEST(extensions_of_the_instruction_set_are_asked_for_by_name_or_by_flag),
        FOLDER_TEST(a_file_can_ask_for_the_avx512_of_ice_lake),
        FOLDER_TEST(every_build_that_fails_is_named),
        FOLDER_TEST(cxx_in_impl_gets_all_that_c_gets),
        FOLDER_TEST(compiled_files_are_taken_as_they_are),
        FOLDER_TEST(calls_link_to_any_depth_and_a_name_in_impl_wins),
        FOLDER_TEST(a_word_that_names_a_file_is_that_file),
        FOLDER_TEST(a_label_is_never_the_name_of_another_build),
        FOLDER_TEST(the_four_layouts_start_at_four_places_in_a_cache_line),
        FOLDER_TEST(macros_reach_callees_but_not_kf_opens),
        FOLDER_TEST(a_profile_is_found_again_and_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
