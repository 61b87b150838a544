// Builds run in worker processes, so that a crash or a hang costs only that worker. Here they are
// started, watched and ended, for every command. worker/ is their own side.
#ifndef KF_POOL_H
#define KF_POOL_H

#include "base/process.h"
#include "base/text.h"
#include "runner/worker/pulse.h"

// A job is workers that run one at a time, and so keep one core busy.
enum { KF_MAX_JOBS = 256 };

typedef struct {
    kf_judge_options judge;
    kf_plugin plugins[KF_MAX_BUILDS];
    kf_pulse *pulse;
    pid_t pid; // 0 unless it is running

    // These may be changed before a start.
    const char *program;  // by default the plain or the sanitised one, as its flavour says
    double setup_seconds; // that a first call may take, beyond the timeout
    double slack;         // added to the timeout, where a beat spans many calls
    bool loads_late;      // by dlopen: see kf_can_preload_all
    // With any arguments, a program is the user's own to see: it prints where keyfit does.
    GStrv arguments;

    bool has_room;   // it was started with the wider limits of worker/failure.h
    bool setting_up; // it is in a first call, and has been for a while
    bool starved;    // it hung, but was stopped or got next to no processor

    // The pool's own.
    const kf_shared *job;
    kf_shared shared;
    int log, starts, requests;
    bool has_set_up[KF_MAX_BUILDS];
    uint32_t beats;
    int who;
    double last_poll;
    double last_memory_check;
    double seconds_in_call;     // or in the gap between two calls
    double cpu_seconds_at_call; // that it had used when that call began
} kf_worker;

// A worker can be started again and again. Its process dies with keyfit.
kf_worker *kf_worker_new(kf_plugin plugin, const kf_judge_options *judge);
void kf_worker_free(kf_worker *worker);

// Gives it a further plug-in, and returns its number.
int kf_worker_add(kf_worker *worker, kf_plugin plugin);

// Its program gets `job` from kf_ready.
void kf_worker_start(kf_worker *worker, const char *task, const kf_shared *job);

// For a worker in kf_serve_requests. The second has it finish.
void kf_worker_request(kf_worker *worker);
void kf_worker_dismiss(kf_worker *worker);

void kf_worker_pause(const kf_worker *worker, bool paused);
void kf_worker_kill(kf_worker *worker);

typedef enum {
    KF_RUNNING,
    KF_SERVED,   // every request, and waits for another
    KF_FINISHED, // and nothing went wrong
    KF_FAILED,   // or was lost: kf_investigate decides whose fault that is
} kf_worker_state;

// Does not wait. Poll every few milliseconds: longer gaps, as after Ctrl-Z, do not count as time.
// Dies if the worker has trouble of its own.
kf_worker_state kf_worker_poll(kf_worker *worker);

// Sleeps until the next poll is due, or some worker has served a request.
void kf_pool_wait(void);

// Polls until it ends. On Ctrl-C it ends the worker, and exits.
kf_worker_state kf_worker_await(kf_worker *worker);
kf_worker_state kf_worker_await_briefly(kf_worker *worker); // for a few milliseconds at most

// The same until it has served its request, or has ended. It polls seldom, so as to stay out of
// the way of a worker that is being timed.
kf_worker_state kf_worker_await_request(kf_worker *worker);

// What it has printed, to be freed: standard error, and standard output too if `explain` is set.
char *kf_worker_output(const kf_worker *worker);

// Exits with KF_EXIT_UNABLE, and shows the end of that.
_Noreturn void kf_die_of_worker(const kf_worker *worker, const char *why);

#endif
