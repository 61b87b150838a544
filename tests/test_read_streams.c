// solve and gen in pipelines: long and endless input, limits, and output that cannot be written.
#include "tests/test_read.h"

#include <poll.h>
#include <signal.h>

// In the script, `capped` is keyfit with 100 MB of address space, and $1 is a stored puzzle.
static outcome shell(const char *script) {
    signal(SIGPIPE, SIG_DFL);
    const char *whole =
        kf_intern("capped() { (ulimit -v 102400; exec \"$0\" \"$@\"); }; %s", script);
    const char *line = "{\"key\":" KEY ",\"lock\":" LOCK "}";
    return keyfit_in_script(whole, line);
}

static void check_output(const char *script, const char *expected) {
    outcome result = shell(script);
    assert_status(result, 0);
    assert_string_equal(result.err, "");
    assert_string_equal(result.out, expected);
}

static void check_refusal(const char *script, const char *message) {
    outcome result = shell(script);
    assert_status(result, 2);
    assert_has(result.err, message);
}

TEST(input_larger_than_memory_streams) {
    check_output("yes \"$1\" | head -n 200000 | capped solve | grep -c true", "200000\n");
    check_output("yes \"$(capped gen --family planted --count 1)\" | head -n 80000 |"
                 "capped solve | grep -c true",
                 "80000\n");
}

TEST(every_form_streams_past_the_limit_on_one_puzzle) {
    check_output("{ echo [; yes \"$1,\" | head -n 40000; echo \"$1]\"; } | tr -d '\\n' |"
                 "capped solve | grep -c true",
                 "40001\n");
    check_output("yes '" KEY_ROWS "\n" LOCK_ROWS "' | head -n 320000 | capped solve | grep -c true",
                 "40000\n");
}

TEST(endless_input_meets_a_limit) {
    const char *nesting = "brackets are nested 65 deep; the limit is 64";
    const char *size = "1 MiB (1,048,576 bytes), the limit on one puzzle's text";
    check_refusal("yes [ | capped solve", nesting);
    check_refusal("yes '{\"a\":' | capped solve", nesting);
    check_refusal("yes | capped solve", size);
    check_refusal("yes '' | capped solve", size);
    check_refusal("yes 0 | tr -d '\\n' | capped solve", "size must be 3 to 20");
    check_refusal("yes | tr -d '\\n' | capped solve", size);
    check_refusal("{ echo [[; yes 0,; } | capped solve", size);
    check_refusal("{ printf '{\"name\":\"'; yes | tr -d '\\n'; } | capped solve", size);
    check_refusal("capped solve /dev/zero", "a NUL byte");
}

TEST(a_closed_pipe_ends_the_command_quietly) {
    check_output("yes \"$1\" | capped solve | head -n 1; echo ${PIPESTATUS[1]}", "true\n141\n");
    check_output("capped gen --count 1000000000 | head -c 1; echo ${PIPESTATUS[0]}", "{141\n");
    check_refusal("trap '' PIPE; capped gen --count 1000000000 | true; exit ${PIPESTATUS[0]}",
                  "Broken pipe");
}

TEST(a_full_disk_is_an_error) {
    const char *message = "cannot write to standard output: No space left on device";
    check_refusal("echo \"$1\" | capped solve >/dev/full", message);
    check_refusal("yes \"$1\" | capped solve >/dev/full", message);
    check_refusal("capped gen --count 1 >/dev/full", message);
    check_refusal("capped gen --count 1000000000 >/dev/full", message);
}

TEST(solve_answers_before_its_input_ends) {
    static const char *const texts[] = {
        KEY ", " LOCK "\n",
        STORED,
        STORED,
        "입력값 〉 " KEY ", " LOCK "\n",
        "key = " KEY "\nlock = " LOCK "\n",
        KEY_ROWS "\n" LOCK_ROWS "\n",
    };
    int in[2];
    int out[2];
    assert_int_equal(pipe(in) | pipe(out), 0);
    pid_t child = kf_fork(out[1]);
    if (child == 0) {
        dup2(in[0], STDIN_FILENO);
        close(in[1]);
        execl(keyfit_path(), keyfit_path(), "solve", NULL);
        _exit(127);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        char answer[16] = {0};
        assert_int_equal(write(in[1], texts[i], strlen(texts[i])), strlen(texts[i]));
        // The wait only keeps a failure from hanging.
        assert_int_equal(poll(&(struct pollfd){.fd = out[0], .events = POLLIN}, 1, 60000), 1);
        assert_true(read(out[0], answer, sizeof answer - 1) > 0);
        assert_string_equal(answer, "true\n");
    }
    close(in[1]);
    assert_int_equal(kf_wait(child), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_larger_than_memory_streams),
        cmocka_unit_test(every_form_streams_past_the_limit_on_one_puzzle),
        cmocka_unit_test(endless_input_meets_a_limit),
        cmocka_unit_test(a_closed_pipe_ends_the_command_quietly),
        cmocka_unit_test(a_full_disk_is_an_error),
        cmocka_unit_test(solve_answers_before_its_input_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
