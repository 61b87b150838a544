// What harness/base/ adds to GLib: spawning, files, scratch folders and words for the shell.
#include "tests/support.h"

#include "base/scratch.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int entries_in(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (g_dir_read_name(entries)) {
        count++;
    }
    return count;
}

typedef struct {
    const char *parent;
    int signal; // 0 for none
} scratch_user;

static int use_scratch_folder(const void *context) {
    const scratch_user *user = context;
    kf_scratch_in(user->parent);
    return raise(user->signal);
}

TEST(a_scratch_folder_goes_with_its_owner_or_else_with_the_next) {
    const char *parent = kf_scratch_folder();
    assert_status(run_in_child(NULL, use_scratch_folder, &(scratch_user){parent, SIGPIPE}),
                  128 + SIGPIPE);
    assert_int_equal(entries_in(parent), 0);
    assert_status(run_in_child(NULL, use_scratch_folder, &(scratch_user){parent, SIGKILL}),
                  128 + SIGKILL);
    assert_int_equal(entries_in(parent), 1);
    assert_status(run_in_child(NULL, use_scratch_folder, &(scratch_user){parent, 0}), 0);
    assert_int_equal(entries_in(parent), 0);
}

TEST(a_program_that_cannot_be_run_says_why) {
    g_autofree char *output = NULL;
    assert_int_equal(kf_run_capturing(KF_WORDS("no-such-program"), &output), 127);
    assert_has(output, "no-such-program");
    assert_has(output, "No such file");
}

TEST(a_program_gets_its_files_under_their_new_numbers) {
    int one = kf_memory_file();
    int other = kf_memory_file();
    g_autofree char *script = g_strdup_printf("echo first >&%d; echo second >&%d", other, one);
    kf_launch launch = {KF_WORDS("bash", "-c", script), .output = -1,
                        .files = {{one, other}, {other, one}}, .file_count = 2};
    assert_int_equal(kf_run(&launch), 0);
    assert_string_equal(kf_memory_file_text(one), "first\n");
    assert_string_equal(kf_memory_file_text(other), "second\n");
}

TEST(a_hangup_that_keyfit_ignores_is_ignored_by_its_programs) {
    kf_launch launch = {KF_WORDS("sh", "-c", "kill -HUP $$"), .output = -1};
    signal(SIGHUP, SIG_IGN);
    assert_int_equal(kf_run(&launch), 0);
    signal(SIGHUP, SIG_DFL);
    assert_int_equal(kf_run(&launch), 128 + SIGHUP);
}

TEST(a_word_to_paste_comes_back_from_the_shell_whole) {
    const char *const words[] = {"plain.c", "", "it's $(here) `x` \"y\" \\", "\033[1m\n열쇠",
                                 g_strnfill(5000, '\'')};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        assert_null(strpbrk(kf_word_to_paste(words[i]), "\033\n"));
        const char *script = kf_intern("printf %%s %s", kf_word_to_paste(words[i]));
        assert_string_equal(keyfit_in_script(script, "").out, words[i]);
    }
}

TEST(a_file_that_cannot_be_written_names_the_cause) {
    const char *file = write_file(kf_scratch_folder(), "file", "");
    g_autoptr(GError) error = NULL;
    assert_false(kf_write_file(kf_intern("%s/below", file), "x", 1, &error));
    assert_string_equal(kf_cause(error), "Not a directory");
    g_clear_error(&error);
    assert_false(kf_write_file(kf_scratch_folder(), "x", 1, &error));
    assert_string_equal(kf_cause(error), "Is a directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scratch_folder_goes_with_its_owner_or_else_with_the_next),
        cmocka_unit_test(a_program_that_cannot_be_run_says_why),
        cmocka_unit_test(a_program_gets_its_files_under_their_new_numbers),
        cmocka_unit_test(a_hangup_that_keyfit_ignores_is_ignored_by_its_programs),
        cmocka_unit_test(a_word_to_paste_comes_back_from_the_shell_whole),
        cmocka_unit_test(a_file_that_cannot_be_written_names_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
