#include "tests/support.h"

#include "base/spawn.h"
#include "plugin/places.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

outcome run_in_child(const char *input, int (*body)(const void *context), const void *context) {
    int in = kf_memory_file();
    int out = kf_memory_file();
    int err = kf_memory_file();
    if (input) {
        assert_int_equal(pwrite(in, input, strlen(input), 0), strlen(input));
    }
    pid_t child = kf_fork(out);
    if (child == 0) {
        dup2(in, STDIN_FILENO);
        dup2(err, STDERR_FILENO);
        exit(body(context));
    }
    outcome result = {.status = kf_wait(child)};
    result.out = kf_memory_file_text(out);
    result.err = kf_memory_file_text(err);
    close(in);
    close(out);
    close(err);
    return result;
}

static int execute(const void *context) {
    char *const *words = (char *const *)context;
    execvp(words[0], words);
    _exit(127);
}

outcome run_program(const char *input, const char *const *words) {
    return run_in_child(input, execute, (const void *)words);
}

const char *fresh_folder(void) {
    static const char *parent;
    if (!parent) {
        // Paths are printed, so the words of the program's name could satisfy an assertion.
        parent =
            kf_intern("%s/tests/%u", kf_cache_folder(), g_str_hash(program_invocation_short_name));
        kf_remove_tree(parent);
        kf_make_folder(parent);
    }
    for (int number = 1;; number++) {
        const char *folder = kf_intern("%s/%d", parent, number);
        if (mkdir(folder, 0777) == 0) {
            return folder;
        }
        assert_int_equal(errno, EEXIST);
    }
}

const char *fresh_saves(void) {
    const char *folder = fresh_folder();
    setenv("KEYFIT_SAVE_DIR", folder, 1);
    return folder;
}

static pid_t has_skipped; // this process, and not a child of it

void skip_because(const char *why) {
    print_message("%s\n", why);
    has_skipped = getpid();
    skip();
}

static void report_skips(int status, G_GNUC_UNUSED void *context) {
    enum { SKIPPED = 77 }; // as harness/cmake/tests.cmake tells ctest
    if (status == 0 && has_skipped == getpid()) {
        fflush(NULL);
        _exit(SKIPPED);
    }
}

__attribute__((constructor)) static void prepare_environment(void) {
    on_exit(report_skips, NULL);
    if (getenv("TESTS")) {
        cmocka_set_test_filter(getenv("TESTS"));
    }
    unsetenv("CC");
    unsetenv("CFLAGS");
    setenv("KEYFIT_SETUP_SECONDS", "1", 1); // or each hang would take ten seconds to confirm
    setenv("KEYFIT_LONG_RUN", "65536", 1);  // or the read floor alone would take half a second
    // Scratch folders lie within the checkout, whose state git would work out for each of them.
    setenv("GIT_CEILING_DIRECTORIES", kf_cache_folder(), 1);
    // A commit is the same in every run, so the cache serves what is built of it again.
    static const char *const roles[] = {"AUTHOR", "COMMITTER"};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        setenv(kf_intern("GIT_%s_NAME", roles[i]), "t", 1);
        setenv(kf_intern("GIT_%s_EMAIL", roles[i]), "t@example.com", 1);
        setenv(kf_intern("GIT_%s_DATE", roles[i]), "2020-01-01T00:00:00Z", 1);
    }
    fresh_saves();
}

const char *keyfit_path(void) {
    return kf_prefix_path("bin/keyfit");
}

const char *write_bytes(const char *folder, const char *name, const void *bytes, size_t length) {
    const char *path = kf_intern("%s/%s", folder, name);
    assert_true(kf_write_file(path, bytes, length, NULL));
    return path;
}

const char *write_file(const char *folder, const char *name, const char *text) {
    return write_bytes(folder, name, text, strlen(text));
}

void write_script(const char *folder, const char *name, const char *text) {
    assert_int_equal(chmod(write_file(folder, name, text), 0755), 0);
}

kf_grid grid_of(const char *rows) {
    kf_grid grid = {.size = (int)strcspn(rows, " ")};
    assert_int_equal(strlen(rows), grid.size * (grid.size + 1) - 1);
    for (int i = 0; i < grid.size * grid.size; i++) {
        grid.cell[i / grid.size][i % grid.size] = rows[i + i / grid.size] == '#';
    }
    return grid;
}

void check_status(outcome result, int expected, const char *file, int line) {
    if (result.status != expected) {
        fprintf(stderr, "standard output:\n%s\nstandard error:\n%s\n", result.out, result.err);
        fail_msg("%s:%d: exit status %d, expected %d", file, line, result.status, expected);
    }
}

void check_has(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) != wanted) {
        fprintf(stderr, "%s\n", text);
        fail_msg("%s:%d: the text above %s \"%s\"", file, line, wanted ? "lacks" : "has", part);
    }
}

const char *text_of(const char *path) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_intern_string(text);
}

void let_files_age(void) {
    kf_sleep(0.02);
}
