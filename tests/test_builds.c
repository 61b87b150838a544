// Builds: revisions, compilers, flags, languages and callees; and the cache behind them.
#include "ideas.h"

#include "build.h"

#include <unistd.h>

#define OPENS "{\"key\":[[0,0,0],[1,0,0],[0,1,1]],\"lock\":[[1,1,1],[1,1,0],[1,0,1]]}\n"
#define SIGNATURE "(const kf_grid *key, const kf_grid *lock)"
#define COMMIT "git add -A && git -c user.name=t -c user.email=t@example.com commit -qm t"

static kf_text here;

static int in_a_new_folder(void **state) {
    here = kf_scratch_folder();
    return start_afresh(state) || chdir(here.text);
}

#define assert_answer(build, expected)                                                             \
    do {                                                                                           \
        outcome answer = keyfit_with_input(OPENS, "solve", "--impl", build);                       \
        assert_status(answer, 0);                                                                  \
        assert_string_equal(answer.out, expected "\n");                                            \
    } while (0)

static outcome refusal_of(const char *build) {
    outcome result = keyfit_with_input(OPENS, "solve", "--impl", build);
    assert_status(result, 2);
    return result;
}

// NAME.c, which answers with the expression.
static void answer_with(const char *folder, const char *name, const char *top,
                        const char *expression) {
    write_file(folder, kf_format("%s.c", name).text,
               kf_format("#include \"keyfit.h\"\n%s\nbool kf_%s" SIGNATURE
                         " { (void)key, (void)lock; return %s; }\n",
                         top, name, expression)
                   .text);
}

TEST(a_revision_has_its_own_headers_and_callees) {
    write_file(".", "answer.h", "#define ANSWER true\n");
    answer_with(".", "callee", "", "true");
    answer_with(".", "forced", "", "ANSWER");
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
    assert_answer("forced.c@HEAD~1:-includeanswer.h", "true");
    assert_has(refusal_of("idea.c@nowhere").err, "no revision \"nowhere\"");
    assert_has(refusal_of("gone/old.c@HEAD").err, "cannot read gone/old.c at HEAD");
    assert_string_equal(shell(state_of_git).out, before);
}

TEST(a_revision_of_keyfit_has_its_own_kf_opens) {
    setenv("SOURCE", kf_source_path("").text, 1);
    assert_status(shell("mkdir puzzle && cp \"$SOURCE\"/include/keyfit.h puzzle"), 0);
    answer_with("impl/dispatch", "opens", "bool kf_sieve" SIGNATURE ";", "kf_sieve(key, lock)");
    answer_with("impl", "sieve", "", "false");
    answer_with("impl", "idea", "", "kf_opens(key, lock)");
    assert_status(shell("git init -q && " COMMIT), 0);
    assert_answer("impl/idea.c", "true");
    assert_answer("impl/idea.c@HEAD", "false");
}

TEST(flags_and_compilers_reach_callees_and_the_sanitised_flavour) {
    answer_with(".", "callee", "", "BLOCK == 8");
    answer_with(".", "idea", "bool kf_callee" SIGNATURE ";", "kf_callee(key, lock)");
    assert_answer("idea.c:-DBLOCK=8", "true");
    assert_answer("idea.c:-DBLOCK=4", "false");
    assert_answer("kf_opens:-march=x86-64", "true");
    assert_answer("idea.c:-DBLOCK=sizeof \"$(x);,\" + 1", "true");
    answer_with(".", "which",
                "#if defined __clang__ || defined __OPTIMIZE__\n#define PLAIN_GCC 0\n"
                "#else\n#define PLAIN_GCC 1\n#endif",
                "PLAIN_GCC && kf_opens(key, lock)");
    outcome result = keyfit("fuzz", "which.c:gcc:-O0", "which.c:gcc", "--seconds", "0.3",
                            "--shrink-seconds", "0");
    assert_verdict(result, "which:-O0", "agrees");
    assert_verdict(result, "which", "WRONG");
    assert_has(result.out, "--only which.c:gcc --replay");
}

TEST(what_cannot_be_built_or_run_is_named) {
    assert_has(refusal_of("sieve:gcc-0").err, "\"gcc-0\"");
    assert_has(refusal_of("sieve:-fnonsense").err, "-fnonsense");
    assert_has(refusal_of("sieve:-funroll-all-loops").err, "-funroll-all-loops");
    assert_has(refusal_of("sieve:gcc:clang").err, "two compilers");
    assert_has(refusal_of("sieve:").err, "nothing follows");
    assert_has(refusal_of("sieve:-mxop").err, "this CPU lacks"); // no CPU since 2015 has it
    answer_with(".", "xop", "", "({ __asm__(\"vprotb $1, %xmm0, %xmm0\"); true; })");
    assert_has(refusal_of("xop.c").err, "instructions that this CPU lacks");
    assert_status(keyfit("fuzz", "xop.c"), 2);
    answer_with(".", "wide", "#include <immintrin.h>",
                "_mm256_movemask_epi8(_mm256_set1_epi8(key->size))");
    assert_has(refusal_of("wide.c").err, "wide_avx2");
    outcome result =
        shell("\"$KEYFIT\" gen | CC=gcc CFLAGS='-O2 -I inc' \"$KEYFIT\" solve --impl sieve");
    assert_has(result.err, "CC is set, but is not used. This build would use it: sieve:gcc");
    assert_has(result.err, "sieve:-O2:-Iinc");
}

TEST(cxx_in_impl_gets_all_that_c_gets) {
    kf_text folder = fresh_impl_folder();
    static const char source[] = "#include \"keyfit.h\"\n#include <vector>\nbool kf_%s" SIGNATURE
                                 " { std::vector<int> v(19); try { throw 1; } catch (int) {}"
                                 "return !((volatile int *)v.data())[%s] && kf_opens(key, lock); }";
    write_file(folder.text, "right.cpp", kf_format(source, "right", "0").text);
    write_file(folder.text, "overruns.cc", kf_format(source, "overruns", "key->size").text);
    write_file(folder.text, "other.rs", "");
    outcome result = keyfit("fuzz", "--seconds", "0.5", "--shrink-seconds", "0");
    assert_verdict(result, "right", "agrees");
    assert_has(result.out, "overruns crashes: AddressSanitizer: heap-buffer-overflow");
    assert_has(result.err, "other.rs is left out");
    write_file(
        ".", "virtuous.cpp",
        "#include \"keyfit.h\"\nstruct A { virtual bool f() { return true; } } a, *volatile p = &a;"
        "bool kf_virtuous" SIGNATURE "{ return p->f() && kf_opens(key, lock); }");
    assert_status(keyfit("fuzz", "virtuous.cpp:gcc", "--seconds", "0.1"), 0);
}

TEST(compiled_files_are_taken_as_they_are) {
    setenv("SOURCE", kf_source_path("").text, 1);
    answer_with(".", "part", "", "kf_opens(key, lock)");
    answer_with(".", "whole", "", "true");
    assert_status(
        shell("clang -I\"$SOURCE/include\" -fPIC -c part.c whole.c && llvm-ar rc libpart.a part.o"
              " && clang -shared whole.o -o libwhole.so && cp part.o misnamed.o && echo >text.so"),
        0);
    outcome result = keyfit("fuzz", "part.o", "libpart.a", "libwhole.so", "--seconds", "0.3");
    assert_has(row_of(result.out, "part.o").text,
               "agrees (already compiled, so it has no sanitizers)");
    assert_has(row_of(result.out, "libpart.a").text, "agrees");
    assert_has(row_of(result.out, "whole").text, "WRONG");
    assert_status(replay_from(result.out), 1);
    assert_has(refusal_of("misnamed.o").err, "must define: bool kf_misnamed(");
    assert_has(refusal_of("text.so").err, "text.so");
    answer_with(".", "needy", "int absent(void);", "absent()");
    assert_status(shell("clang -I\"$SOURCE/include\" -fPIC -shared needy.c -o needy.so"), 0);
    assert_has(keyfit("fuzz", "needy.so").err, "undefined symbol: absent");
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
    kf_text path = kf_format("%s/idea.c", folder);
    assert_answer(kf_format("%s:-DA", path.text).text, "true");
    outcome result =
        keyfit("fuzz", "--only", kf_format("%s,sieve", path.text).text, "--seconds", "0.1");
    assert_verdict(result, "idea", "WRONG");
    assert_lacks(result.out, "\033");
    assert_status(replay_from(result.out), 1);
    assert_lacks(refusal_of("\033[2J.c").err, "\033");
}

TEST(labels_show_what_differs) {
    char *words[] = {"sieve:gcc:-O2:-DA", "sieve:gcc:-O2:-DB", "skyline:gcc:-O2"};
    kf_builds builds = kf_select(NULL, words, 3);
    assert_string_equal(builds.items[0].label, "sieve:-DA");
    assert_string_equal(builds.items[1].label, "sieve:-DB");
    assert_string_equal(builds.items[2].label, "skyline");
    assert_string_equal(kf_build_flags(&builds.items[0]).text, "-O3 -O2 -DA");
    assert_string_equal(kf_build_named(words[0]).label, words[0]);
}

// A compiler that counts its compilations of idea.c.
static int compilations(void) {
    return (int)strtol(shell("grep -c 'idea[.]c' calls").out, NULL, 10);
}

TEST(the_cache_follows_all_that_the_compiler_would_read) {
    write_file(".", "counting", "#!/bin/sh\necho \"$*\" >>calls\nexec clang \"$@\"\n");
    assert_status(shell("chmod +x counting"), 0);
    static const char word[] = "back\\slash/idea.c:./counting";
    write_file("back\\slash", "marked.h", "#define MARK 0x6b657966\n");
    answer_with("back\\slash", "idea",
                "#include \"marked.h\"\n#include \"turn.h\"\n#if __has_include(\"extra.h\")\n"
                "#include \"extra.h\"\n#endif\n#ifndef A\n#define A false\n#endif",
                "A || key->size == MARK");
    kf_sleep(0.02); // a file as new as its build is not trusted
    assert_answer(word, "false");
    assert_answer(word, "false");
    assert_int_equal(compilations(), 1);
    write_file("back\\slash", "turn.h", "#define A true\n"); // in front of the one in impl/
    assert_answer(word, "true");
    unlink("back\\slash/turn.h");
    assert_answer(word, "false");
    write_file("back\\slash", "extra.h", "#define A true\n");
    assert_answer(word, "true");
}

TEST(a_file_that_the_assembler_reads_is_followed_too) {
    answer_with(".", "idea",
                "__asm__(\".data; table: .incbin \\\"table\\\"; .text\");\n"
                "extern char table __attribute__((visibility(\"hidden\")));",
                "table == 't'");
    write_file(".", "table", "t");
    kf_sleep(0.02);
    assert_answer("idea.c", "true");
    write_file(".", "table", "f");
    assert_answer("idea.c", "false");
}

TEST(a_file_saved_during_its_build_is_built_again) {
    write_file(".", "saving",
               "#!/bin/sh\nclang \"$@\" || exit\n"
               "case $* in *idea.c*) sed -i s/false/true/ idea.c; esac\n");
    assert_status(shell("chmod +x saving"), 0);
    answer_with(".", "idea", "", "false");
    assert_answer("idea.c:./saving", "false");
    assert_answer("idea.c:./saving", "true");
}

TEST(a_damaged_or_missing_plugin_is_rebuilt_and_an_old_one_pruned) {
    kf_text name = kf_format("cached_%d", (int)getpid());
    kf_text file = kf_format("%s.c", name.text);
    answer_with(".", name.text, "", "true");
    setenv("PLUGINS", kf_format("%s/plugins/%s", kf_cache_folder(), name.text).text, 1);
    static const char *const harms[] = {"truncate -s 900 \"$PLUGINS\".*", "rm \"$PLUGINS\".*",
                                        "touch -d '8 days ago' \"$PLUGINS\"-old"};
    for (int i = 0; i < KF_COUNT(harms); i++) {
        assert_answer(file.text, "true");
        assert_status(shell(harms[i]), 0);
    }
    assert_status(keyfit_with_input(OPENS, "fuzz", file.text, "--replay", "-"), 0);
    assert_status(shell("test -e \"$PLUGINS\"-old"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_revision_has_its_own_headers_and_callees, in_a_new_folder),
        cmocka_unit_test_setup(a_revision_of_keyfit_has_its_own_kf_opens, in_a_new_folder),
        cmocka_unit_test_setup(flags_and_compilers_reach_callees_and_the_sanitised_flavour,
                               in_a_new_folder),
        cmocka_unit_test_setup(what_cannot_be_built_or_run_is_named, in_a_new_folder),
        cmocka_unit_test_setup(cxx_in_impl_gets_all_that_c_gets, in_a_new_folder),
        cmocka_unit_test_setup(compiled_files_are_taken_as_they_are, in_a_new_folder),
        cmocka_unit_test_setup(calls_link_to_any_depth_and_a_name_in_impl_wins, in_a_new_folder),
        cmocka_unit_test_setup(a_word_that_names_a_file_is_that_file, in_a_new_folder),
        cmocka_unit_test_setup(labels_show_what_differs, in_a_new_folder),
        cmocka_unit_test_setup(the_cache_follows_all_that_the_compiler_would_read, in_a_new_folder),
        cmocka_unit_test_setup(a_file_that_the_assembler_reads_is_followed_too, in_a_new_folder),
        cmocka_unit_test_setup(a_file_saved_during_its_build_is_built_again, in_a_new_folder),
        cmocka_unit_test_setup(a_damaged_or_missing_plugin_is_rebuilt_and_an_old_one_pruned,
                               in_a_new_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
