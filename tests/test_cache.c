// The cache serves a build only while all that it was made from is the same.
#include "tests/answers.h"

#include "base/array.h"

#include <unistd.h>

// Here the compiler is asked about the headers, as it is for a user; and no earlier run serves.
static int in_a_new_folder(void **state) {
    unsetenv("KEYFIT_HEADERS_DIGEST");
    return start_afresh(state) || chdir(kf_scratch_folder());
}

#define FOLDER_TEST(name) cmocka_unit_test_setup(name, in_a_new_folder)

TEST(a_dropped_file_is_found_rebuilt_and_forgotten) {
    const char *folder = fresh_impl_folder();
    write_file(folder, "half_written.c", "bool kf_half_written(");
    write_file(folder, "answer.h", "return true;");
    const char *path = drop_idea(folder, "idea", "int unused;\n#include \"answer.h\"");
    outcome result = keyfit_with_input(OPENS, "solve", "--impl", "idea");
    assert_status(result, 0);
    assert_string_equal(result.out, "true\n");
    assert_has(result.err, "unused variable");
    write_file(folder, "answer.h", "return false;");
    assert_string_equal(keyfit_with_input(OPENS, "solve", "--impl", "idea").out, "false\n");
    unlink(path);
    result = keyfit_with_input(OPENS, "solve", "--impl", "idea");
    assert_status(result, 2);
    assert_has(result.err, "Known: half_written,");
}

// The cache is a small disk of its own, which only this command sees.
TEST(a_full_cache_gets_one_sentence) {
    if (shell("unshare -Urm true").status != 0) {
        skip_because("No user namespace can be made here.");
    }
    setenv("CACHE", kf_cache_folder(), 1);
    setenv("IDEA", kf_source_path("impl/skyline.c"), 1);
    static const char *const sizes[] = {"4k", "32k", "96k"};
    for (int i = 0; i < KF_COUNT(sizes); i++) {
        setenv("SIZE", sizes[i], 1);
        outcome result = shell("cd / && unshare -Urm sh -c 'mount -t tmpfs -o size=$SIZE none "
                               "\"$CACHE\" && \"$KEYFIT\" fuzz \"$IDEA\"'");
        assert_status(result, 2);
        const char *after_progress = strstr(result.err, "keyfit: ");
        assert_non_null(after_progress);
        assert_true(g_regex_match_simple("^( *\\d+%  .*\n)*keyfit: ", result.err, 0, 0));
        assert_string_equal(after_progress,
                            kf_intern("keyfit: the disk that holds keyfit's cache, %s, "
                                      "is full\n",
                                      kf_cache_folder()));
    }
}

// The stand-in for a compiler reads its answer from the folder of profiles.
TEST(a_folder_of_profiles_is_read_afresh) {
    write_script(".", "reading",
                 "#!/bin/bash\nexec clang \"${@/-fprofile-use=*/-DA=$(<profiles/answer)}\"\n");
    answer_with(".", "idea", "", "A");
    write_file("profiles", "answer", "true");
    let_files_age();
    assert_answer("idea.c:./reading:-fprofile-use=profiles", "true");
    write_file("profiles", "answer", "false");
    assert_answer("idea.c:./reading:-fprofile-use=profiles", "false");
}

// A compiler that counts its compilations of idea.c.
static int compilations(void) {
    return (int)strtol(shell("grep -c 'idea[.]c -o' calls").out, NULL, 10);
}

TEST(the_cache_follows_all_that_the_compiler_would_read) {
    write_script(".", "counting", "#!/bin/sh\necho \"$*\" >>calls\nexec clang \"$@\"\n");
    static const char word[] = "back\\slash/idea.c:./counting";
    write_file("back\\slash", "marked.h", "#define MARK 0x6b657966\n");
    answer_with("back\\slash", "idea",
                "#include \"marked.h\"\n#include \"turn.h\"\n#if __has_include(\"extra.h\")\n"
                "#include \"extra.h\"\n#endif\n#ifndef A\n#define A false\n#endif",
                "A || key->size == MARK");
    let_files_age();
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

TEST(an_edit_that_keeps_a_headers_size_and_date_is_noticed) {
    static const char folder[] = "a b#c$d";
    write_file(folder, "answer.h", "#define A 1\n");
    const char *idea = kf_intern("%s/idea.c", folder);
    answer_with(folder, "idea", "#include <stdio.h>\n#include \"answer.h\"\n" RIGHT,
                "A && kf_skyline(key, lock)");

    let_files_age();
    assert_answer(idea, "true");

    assert_status(shell("cd a*d && cp -p answer.h old && echo '#define A 0' >answer.h && "
                        "touch -r old answer.h"),
                  0);

    assert_answer(idea, "false");
}

TEST(headers_are_followed_under_gcc_and_in_cxx) {
    answer_with(".", "idea", "#include \"answer.h\"", "A");
    assert_status(shell("cp idea.c idea.cpp"), 0);
    static const char *const words[] = {"idea.c:gcc", "idea.cpp"};
    for (int i = 0; i < KF_COUNT(words); i++) {
        write_file(".", "answer.h", "#define A true\n");
        let_files_age();
        assert_answer(words[i], "true");
        write_file(".", "answer.h", "#define A false\n");
        assert_answer(words[i], "false");
    }
}

TEST(the_digest_that_the_other_tests_set_stands_for_the_headers) {
    answer_with(".", "idea", "#include \"answer.h\"", "A");
    write_file(".", "answer.h", "#define A true\n");
    let_files_age();
    setenv("KEYFIT_HEADERS_DIGEST", "1", 1);
    assert_answer("idea.c", "true");
    write_file(".", "answer.h", "#define A false\n");
    assert_answer("idea.c", "true");
    setenv("KEYFIT_HEADERS_DIGEST", "2", 1);
    assert_answer("idea.c", "false");
}

TEST(a_header_that_comes_to_shadow_another_is_noticed_wherever_it_lies) {
    static const struct {
        const char *word, *top, *shadow;
    } cases[] = {
        {"idea.c:-Inot_yet:-Ilast", "#include <sub/a.h>", "not_yet/sub/a.h"},
        {"idea.c:-Ilast", "#include \"sub/a.h\"", "sub/a.h"},
        {"idea.c:-Ilast", "#define NAME \"sub/a.h\"\n#include NAME", "sub/a.h"},
        {"idea.c:-Ilast:-includesub/a.h", "", "sub/a.h"},
    };
    write_file("last/sub", "a.h", "#define A false\n");
    kf_make_folder("sub");
    for (int i = 0; i < KF_COUNT(cases); i++) {
        answer_with(".", "idea", cases[i].top, "A");
        let_files_age();
        assert_answer(cases[i].word, "false");
        const char *shadow = write_file(".", cases[i].shadow, "#define A true\n");
        assert_answer(cases[i].word, "true");
        unlink(shadow);
    }
}

TEST(a_file_that_only_the_linker_is_told_of_is_read_afresh) {
    answer_with(".", "idea", "int helper(void);", "helper()");
    static const char *const words[] = {"idea.c:gcc:-Wl,helper.o", "idea.c:gcc:-L.:-lhelper"};
    for (int answer = 0; answer < 2; answer++) {
        write_file(".", "helper.c", kf_intern("int helper(void) { return %d; }", answer));
        assert_status(shell("clang -fPIC -c helper.c && llvm-ar rc libhelper.a helper.o"), 0);
        let_files_age();
        for (int i = 0; i < KF_COUNT(words); i++) {
            assert_string_equal(keyfit_with_input(OPENS, "solve", "--impl", words[i]).out,
                                answer ? "true\n" : "false\n");
        }
    }
}

TEST(a_file_that_the_assembler_reads_is_followed_too) {
    answer_with(".", "idea",
                "__asm__(\".data; table: .incbin \\\"table\\\"; .text\");\n"
                "extern char table __attribute__((visibility(\"hidden\")));",
                "table == 't'");
    write_file(".", "table", "t");
    let_files_age();
    assert_answer("idea.c", "true");
    write_file(".", "table", "f");
    assert_answer("idea.c", "false");
}

TEST(a_file_saved_during_its_build_is_built_again) {
    write_script(".", "saving",
                 "#!/bin/sh\nclang \"$@\" || exit\n"
                 "case $* in *idea.c\\ -o*) sed -i s/false/true/ idea.c; esac\n");
    answer_with(".", "idea", "", "false");
    assert_answer("idea.c:./saving", "false");
    assert_answer("idea.c:./saving", "true");
}

// The object is that of the later text, so it must not be kept under the key of the earlier.
TEST(a_header_saved_between_the_key_and_the_compiler_is_not_trusted) {
    write_script(".", "saving",
                 "#!/bin/sh\ncase $* in *idea.c\\ -o*) rm once && echo true >answer.h; esac\n"
                 "exec clang \"$@\"\n");
    assert_status(shell("touch once && echo false >answer.h"), 0);
    answer_with(".", "idea", "", "\n#include \"answer.h\"\n");
    assert_answer("idea.c:./saving", "true");
    write_file(".", "answer.h", "false\n");
    assert_answer("idea.c:./saving", "false");
}

// Both stand-ins give the same macros, and read the same files.
TEST(a_wrapper_that_starts_to_run_another_compiler_gets_its_code) {
    write_script(".", "wrapper",
                 "#!/bin/bash\n. ./release\n[[ $1 != -v ]] || echo \"clang version $release\" >&2\n"
                 "[[ $* != *idea.c\\ -o* ]] || set -- \"$@\" -DA=$answer\nexec clang \"$@\"\n");
    answer_with(".", "idea", "", "A");
    let_files_age();
    write_file(".", "release", "release=1 answer=true");
    assert_answer("idea.c:./wrapper", "true");
    write_file(".", "release", "release=1 answer=false");
    assert_answer("idea.c:./wrapper", "true"); // so the cache does serve it
    write_file(".", "release", "release=2 answer=false");
    assert_answer("idea.c:./wrapper", "false");
}

TEST(a_damaged_or_missing_plugin_is_rebuilt_and_an_old_one_pruned) {
    const char *name = kf_intern("cached_%d", (int)getpid());
    const char *file = kf_intern("%s.c", name);
    answer_with(".", name, "", "true");
    setenv("PLUGINS", kf_intern("%s/plugins/%s", kf_cache_folder(), name), 1);
    static const char *const harms[] = {"truncate -s 900 \"$PLUGINS\".*", "rm \"$PLUGINS\".*",
                                        "touch -d '8 days ago' \"$PLUGINS\"-old"};
    for (int i = 0; i < KF_COUNT(harms); i++) {
        assert_answer(file, "true");
        assert_status(shell(harms[i]), 0);
    }
    unlink(kf_intern("%s/pruned", kf_cache_folder()));
    assert_answer(file, "true");
    assert_status(shell("test -e \"$PLUGINS\"-old"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_dropped_file_is_found_rebuilt_and_forgotten),
        FOLDER_TEST(a_full_cache_gets_one_sentence),
        FOLDER_TEST(a_folder_of_profiles_is_read_afresh),
        FOLDER_TEST(the_cache_follows_all_that_the_compiler_would_read),
        FOLDER_TEST(an_edit_that_keeps_a_headers_size_and_date_is_noticed),
        FOLDER_TEST(headers_are_followed_under_gcc_and_in_cxx),
        FOLDER_TEST(the_digest_that_the_other_tests_set_stands_for_the_headers),
        FOLDER_TEST(a_header_that_comes_to_shadow_another_is_noticed_wherever_it_lies),
        FOLDER_TEST(a_file_that_only_the_linker_is_told_of_is_read_afresh),
        FOLDER_TEST(a_file_that_the_assembler_reads_is_followed_too),
        FOLDER_TEST(a_file_saved_during_its_build_is_built_again),
        FOLDER_TEST(a_header_saved_between_the_key_and_the_compiler_is_not_trusted),
        FOLDER_TEST(a_wrapper_that_starts_to_run_another_compiler_gets_its_code),
        FOLDER_TEST(a_damaged_or_missing_plugin_is_rebuilt_and_an_old_one_pruned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
