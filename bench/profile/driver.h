// Running keyfit-counted, the program that makes the calls of a profile. worker/ has its code.
#ifndef KF_PROFILE_DRIVER_H
#define KF_PROFILE_DRIVER_H

#include "plugin/build.h"
#include "runner/script.h"

#define KF_DRIVER "libexec/keyfit/keyfit-counted"

// The driver recurses once for each puzzle.
enum { KF_MOST_PROFILED = 8192 };

// What the driver does once it has warmed up. The last two use this file, and then make the calls.
enum { KF_TASK_FILE = 3 };
typedef enum {
    KF_JUST_CALL,
    KF_MARK_CALLS,   // calls kf_mark before each, and after the last
    KF_SET_TRAPS,    // reads kf_code_places from the file, and fills all other code with traps
    KF_AWAIT_TRACER, // writes the address of the build's function, and waits for a byte
} kf_driver_task;

typedef struct {
    uint64_t inode;   // of a shared object
    uint64_t address; // of an instruction in it
} kf_code_place;

typedef struct {
    kf_script script;
    int warm_up; // how many at its start only build any tables, and are not counted
} kf_profiled_calls;

typedef struct {
    const kf_build *build;
    const kf_profiled_calls *calls;
    kf_argv under;        // a program that runs the driver, with its options; or empty
    const char *out_path; // for that program, as $OUT; or NULL
    kf_driver_task task;
    int task_file; // or 0

    // Set by kf_start_driver.
    pid_t pid;
    int log;
} kf_driver;

void kf_start_driver(kf_driver *driver);

// Did it end with every answer right? `status` is as from kf_wait.
bool kf_driver_passed(const kf_driver *driver, int status);

// Waits for its end, and returns as kf_wait. On Ctrl-C it ends the driver, and exits.
int kf_await_driver(const kf_driver *driver);

// Says that its run failed `how`, such as "under valgrind", and shows the end of its output.
_Noreturn void kf_die_of_driver(const kf_driver *driver, const char *how, int status);

void kf_driver_free(kf_driver *driver);

#endif
