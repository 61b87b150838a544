// Running keyfit-counted, the program that makes the calls of a profile. worker/ has its code.
// It does not report to runner/pool.h, whose clocks and counters would be counted with the build.
#ifndef KF_PROFILE_DRIVER_H
#define KF_PROFILE_DRIVER_H

#include "base/text.h"
#include "bench/profile/calls.h"
#include "plugin/build.h"

#define KF_DRIVER "libexec/keyfit/keyfit-counted"

// The driver recurses once for each puzzle.
#define KF_MOST_PROFILED 8192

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
    const kf_build *build;
    kf_driver_task task;
    int task_file;        // or 0
    GStrv under;          // a program that runs the driver, with its options; or NULL
    const char *out_path; // for that program, as $OUT; or NULL

    // Set by kf_start_driver.
    pid_t pid;
    int log;
} kf_driver;

void kf_start_driver(kf_driver *driver, const kf_profile_calls *calls);
void kf_close_driver(kf_driver *driver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(kf_driver, kf_close_driver)

// Did it end with every answer right? `status` is as from kf_wait.
bool kf_driver_passed(const kf_driver *driver, int status);

// Waits for its end, and returns as kf_wait. On Ctrl-C it ends the driver, and exits.
int kf_await_driver(const kf_driver *driver);

// Says that its run failed `how`, such as "under valgrind", and shows the end of its output.
_Noreturn void kf_die_of_driver(const kf_driver *driver, const char *how, int status);

#endif
