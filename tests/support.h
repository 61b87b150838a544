// What the test programs share. They run from the checkout's root.
#ifndef KF_TEST_SUPPORT_H
#define KF_TEST_SUPPORT_H

#include "base/files.h"
#include "base/spawn.h"
#include "plugin/places.h"
#include "puzzle/grid.h"
#include "puzzle/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

// Before version 2, it needs those above.
#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

// Skips the rest of the case. The whole program is then reported as skipped, unless a case fails.
void skip_because(const char *why);

typedef struct {
    int status;            // the exit status, or 128 plus the signal
    const char *out, *err; // valid until the program ends
} outcome;

// Runs a program. `input` is its standard input, or NULL for none; `words` end with NULL.
outcome run_program(const char *input, const char *const *words);

// The same for a function, which returns the exit status.
outcome run_in_child(const char *input, int (*body)(const void *context), const void *context);

// A new, empty folder. It has the same path in every run of the program, so keyfit's cache serves
// the builds of its files again. Where a test needs them built afresh, kf_scratch_folder does.
const char *fresh_folder(void);

// The path of the keyfit under test. What it saves goes to the folder that fresh_saves last made.
const char *keyfit_path(void);
const char *fresh_saves(void);

#define keyfit_with_input(input, ...)                                                              \
    run_program(input, (const char *const[]){keyfit_path(), __VA_ARGS__, NULL})
#define keyfit(...) keyfit_with_input(NULL, __VA_ARGS__)

// Runs a bash script in which $0 is keyfit, and $1 the argument.
#define keyfit_in_script(script, argument)                                                         \
    run_program(NULL, (const char *const[]){"bash", "-c", script, keyfit_path(), argument, NULL})

// Writes a file into the folder, which is usually a fresh_folder. Returns its path.
const char *write_file(const char *folder, const char *name, const char *text);
const char *write_bytes(const char *folder, const char *name, const void *bytes, size_t length);

// The same for a file that can be run.
void write_script(const char *folder, const char *name, const char *text);

const char *text_of(const char *path);

// A file as new as its build is not trusted, and the clock that dates files ticks every 10 ms.
void let_files_age(void);

// A grid from rows of '#' and '.', parted by spaces.
kf_grid grid_of(const char *rows);

// On failure these print all that the program printed.
#define assert_status(result, expected) check_status(result, expected, __FILE__, __LINE__)
#define assert_has(text, part) check_has(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_has(text, part, false, __FILE__, __LINE__)
void check_status(outcome result, int expected, const char *file, int line);
void check_has(const char *text, const char *part, bool wanted, const char *file, int line);

#endif
