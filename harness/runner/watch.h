// Builds run in worker processes, so that a crash or a hang costs only that worker. This is
// keyfit's side; call.h is the worker's.
#ifndef KF_WATCH_H
#define KF_WATCH_H

#include "runner/pulse.h"

typedef struct {
    kf_judge judge;
    kf_plugin plugins[KF_MAX_PLUGINS]; // a layout may be changed before a start
    kf_pulse *pulse;
    pid_t pid; // 0 unless it is running

    // These may be changed before a start.
    double setup_seconds; // that a first call may take, beyond the timeout
    double slack;         // added to the timeout, where a beat spans many calls
    // With any arguments, a program is the user's own to see: it prints where keyfit does.
    kf_argv arguments;

    bool under_sanitizers;
    bool setting_up; // it is in a first call, and has been for a while
    bool starved;    // it hung, but was stopped or got next to no processor
    const char *program;
    const kf_shared *job;
    kf_shared shared;
    int log, starts;
    bool has_set_up[KF_MAX_PLUGINS];
    uint32_t beats;
    int who;
    double last_poll;
    double last_memory_check;
    double seconds_in_call;     // or in the gap between two calls
    double cpu_seconds_at_call; // that it had used when that call began
} kf_worker;

// A worker can be started again and again. Its process dies with keyfit.
kf_worker *kf_worker_new(const kf_judge *judge);
void kf_worker_free(kf_worker *worker);

// Gives it a plug-in to load, and returns its number.
int kf_worker_add(kf_worker *worker, kf_plugin plugin);

// Runs `body` in a fork of this process. It begins ready, and has finished if it returns.
void kf_worker_fork(kf_worker *worker, void (*body)(void *context), void *context);

// Starts libexec/keyfit/PROGRAM, which gets `job` from kf_attach.
void kf_worker_start(kf_worker *worker, const char *program, const kf_shared *job, bool sanitised);

typedef enum {
    KF_RUNNING,
    KF_FINISHED, // and nothing went wrong
    KF_FAILED,   // or was lost: kf_investigate decides whose fault that is
} kf_worker_state;

// Does not wait. Poll every few milliseconds: longer gaps, as after Ctrl-Z, do not count as time.
// Dies if the worker has trouble of its own.
kf_worker_state kf_worker_poll(kf_worker *worker);

// Polls until it ends. On Ctrl-C it ends the worker, and exits.
kf_worker_state kf_worker_await(kf_worker *worker);
kf_worker_state kf_worker_await_briefly(kf_worker *worker); // for a few milliseconds at most

void kf_worker_kill(kf_worker *worker);

// What it has printed, to be freed: standard error, and standard output too if `explain` is set.
char *kf_worker_output(const kf_worker *worker);

// Exits with KF_EXIT_UNABLE, and shows the end of that.
_Noreturn void kf_die_of_worker(const kf_worker *worker, const char *why);

// How long a first call may take to build its tables: 10 s, or $KEYFIT_SETUP_SECONDS.
double kf_setup_seconds(void);

#endif
