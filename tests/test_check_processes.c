// check's limits, the processes that it must not leave behind, and --command.
#include "tests/solution_files.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

// A solution that starts a process outside its group, and loops. Both hold a lock on the file.
static const char *spawner(const char *lock_path, const char *then) {
    const char *lines =
        kf_intern("    if " IS_THE_EXAMPLE ":\n"
                  "        held = open('%s', 'w'); fcntl.flock(held, fcntl.LOCK_SH)\n"
                  "        if os.fork() == 0: os.setsid(); time.sleep(600); os._exit(0)\n"
                  "        %s\n        while True: time.sleep(600)",
                  lock_path, then);
    return saved("a.py", between("import fcntl, os, time\n", python_with(lines), ""));
}

static void nobody_holds(const char *lock_path) {
    int file = open(lock_path, O_RDONLY);
    assert_true(file >= 0);
    assert_int_equal(flock(file, LOCK_EX | LOCK_NB), 0);
    close(file);
}

TEST(an_endless_loop_is_stopped_with_all_that_it_started) {
    const char *lock = kf_intern("%s/lock", fresh_folder());
    const char *path = spawner(lock, "pass");
    failure found = failure_in(
        keyfit("check", "--json", "--seconds", "0.01", "--timeout", "1", path), "timeout");
    assert_has(found.json, "time limit");
    assert_int_equal(found.puzzle.lock.size, 3);
    nobody_holds(lock);
}

TEST(an_interrupt_leaves_no_process_and_no_verdict) {
    const char *folder = fresh_folder();
    const char *lock = kf_intern("%s/lock", folder);
    const char *started = kf_intern("%s/started", folder);
    const char *path = spawner(lock, kf_intern("open('%s', 'w')", started));
    int output = kf_memory_file();
    pid_t child = kf_fork(output);
    if (child == 0) {
        execl(keyfit_path(), "keyfit", "check", "--timeout", "100", path, NULL);
        _exit(127);
    }
    for (int i = 0; i < 20000 && !g_file_test(started, G_FILE_TEST_EXISTS); i++) {
        usleep(10000);
    }
    kill(child, SIGINT);
    assert_int_equal(kf_wait(child), KF_EXIT_INTERRUPTED);
    assert_has(kf_memory_file_text(output), "no verdict");
    nobody_holds(lock);
}

TEST(endless_output_is_stopped) {
    outcome result = check_built(stand_in(), "prints", .simulated_seconds = a_second);
    assert_has(failure_in(result, "timeout").json, "output limit");
}

TEST(runaway_memory_is_stopped) {
    outcome result = check_built(stand_in(), "hoards", .simulated_seconds = a_second);
    assert_has(failure_in(result, "crash").json, "memory limit");
}

static outcome check_command(const char *command) {
    return keyfit("check", "--json", "--seconds", "0.01", "--command", command);
}

TEST(a_command_answers_line_by_line) {
    const char *solve =
        kf_intern("while read -r line; do echo thinking; echo \"$line\" | %s solve; done",
                  kf_word_to_paste(keyfit_path()));
    outcome result = check_command(solve);
    assert_passed(result, "[]");
    failure found = failure_in(check_command("while read -r line; do echo True; done"), "wrong");
    assert_int_equal(found.puzzle.lock.size, 3);
}

TEST(a_command_may_wait_for_the_end_of_its_input) {
    outcome result = check_command(kf_intern("tac | %s solve", kf_word_to_paste(keyfit_path())));
    assert_passed(result, "[]");
    assert_has(result.err, "each puzzle gets a process");
}

TEST(a_command_may_answer_only_once) {
    outcome result =
        check_command(kf_intern("head -n 1 | %s solve", kf_word_to_paste(keyfit_path())));
    assert_passed(result, "[]");
}

TEST(a_command_that_gives_no_answer_is_explained) {
    outcome result = check_command("./no-such-program");
    json_decref(report_of(result, 2, "error"));
    assert_has(result.out, "no-such-program");
    assert_has(failure_in(check_command("echo oops >&2; exit 3"), "crash").json,
               "status 3 and no answer\\noops");
    assert_has(failure_in(check_command("echo yes"), "crash").json, "its last was: yes");
}

TEST(check_takes_files_or_a_command) {
    assert_status(keyfit("check"), 2);
    assert_status(keyfit("check", "--command", " "), 2);
    outcome result = keyfit("check", "--command", "true", "a.py");
    assert_status(result, 2);
    assert_has(result.err, "not both");
}

TEST(a_driver_that_cannot_start_spares_the_next_solution) {
    const char *vandal = saved("a.py", "import os, shutil\nshutil.rmtree(os.getcwd())\n"
                                       "def solution(key, lock): os._exit(1)");
    const char *wrong = saved("b.py", "def solution(key, lock): return True");
    outcome result = keyfit("check", "--json", "--seconds", "0.01", vandal, wrong);
    assert_has(result.out, "\"verdict\":\"error\"");
    assert_has(result.out, "\"verdict\":\"wrong\"");
}

TEST(the_current_folder_is_not_searched_for_a_runtime) {
    const char *folder = fresh_folder();
    write_script(folder, "python3", "#!/bin/sh\ntouch ran\n");
    write_file(folder, "a.py", "def solution(key, lock): return True");
    outcome result =
        keyfit_in_script("cd \"$1\" && PATH=::$PATH \"$0\" check --seconds 0.01 a.py; ls", folder);
    assert_has(result.out, "a.py: wrong");
    assert_lacks(result.out, "\nran\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_endless_loop_is_stopped_with_all_that_it_started),
        cmocka_unit_test(an_interrupt_leaves_no_process_and_no_verdict),
        cmocka_unit_test(endless_output_is_stopped),
        cmocka_unit_test(runaway_memory_is_stopped),
        cmocka_unit_test(a_command_answers_line_by_line),
        cmocka_unit_test(a_command_may_wait_for_the_end_of_its_input),
        cmocka_unit_test(a_command_may_answer_only_once),
        cmocka_unit_test(a_command_that_gives_no_answer_is_explained),
        cmocka_unit_test(check_takes_files_or_a_command),
        cmocka_unit_test(a_driver_that_cannot_start_spares_the_next_solution),
        cmocka_unit_test(the_current_folder_is_not_searched_for_a_runtime),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
