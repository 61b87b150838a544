#include "verify.h"

#include "alone.h"
#include "files.h"
#include "generate.h"
#include "places.h"
#include "plugin.h"
#include "puzzles.h"
#include "reference.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double SECONDS_A_POOL = 3;
static const double SECONDS_FOR_ALL_SIZES = 1;
enum { PUZZLES_OF_ALL_SIZES = 4000 };

typedef struct {
    kf_pulse pulse;
    kf_audit audit;
    const kf_pool *pool;
    int index;
} inspection;

bool kf_is_floor(const kf_build *build) {
    return build->shipped && strstr(build->source.text, "/bench/floor/read_floor") != NULL;
}

static const kf_pool *all_sizes(void) {
    static kf_pool pool;
    if (!pool.count) {
        kf_random random = {1};
        kf_puzzle *puzzles = kf_allocate(PUZZLES_OF_ALL_SIZES, sizeof *puzzles);
        for (int i = 0; i < PUZZLES_OF_ALL_SIZES; i++) {
            puzzles[i] = kf_generate(&random).puzzle;
        }
        pool = kf_pool_of("all sizes", puzzles, PUZZLES_OF_ALL_SIZES);
    }
    return &pool;
}

// In the worker. Returns the seconds spent in calls; `index` ends as the number checked.
static double inspect(inspection *job, kf_check_fn *check, const kf_pool *pool, double seconds,
                      bool judge) {
    double spent = 0;
    job->pool = pool;
    for (job->index = 0; job->index < pool->count && spent < seconds; job->index++) {
        const kf_puzzle *puzzle = &pool->puzzles[job->index];
        kf_puzzle copy = *puzzle;
        double before = kf_now();
        kf_enter(&job->pulse, 0);
        bool answer = check(&copy.key, &copy.lock);
        kf_leave(&job->pulse);
        spent += kf_now() - before;
        if (!kf_puzzle_equal(&copy, puzzle)) {
            job->audit.how = kf_format("writes to its input");
        } else if (judge && answer != pool->opens[job->index]) {
            job->audit.how = kf_format("says %s where the rule says %s", answer ? "true" : "false",
                                       answer ? "false" : "true");
        }
        if (job->audit.how.text[0]) {
            _exit(KF_EXIT_OK);
        }
    }
    return spent;
}

kf_worker_state kf_await(kf_worker *worker, double timeout, kf_text *how) {
    kf_worker_state state;
    while ((state = kf_worker_poll(worker, timeout)) == KF_RUNNING) {
        if (kf_interrupted()) {
            kf_worker_kill(worker);
            kf_progress_clear();
            exit(KF_EXIT_INTERRUPTED);
        }
        kf_sleep(0.01);
    }
    if (state == KF_HUNG) {
        *how = kf_format("hangs: no answer after %g s", timeout);
    } else if (state == KF_CRASHED) {
        *how = kf_format("crashes (%s)", kf_worker_ending(worker).text);
    } else if (worker->status != 0) {
        kf_die("a timing worker failed: %s", kf_worker_ending(worker).text);
    }
    return state;
}

void kf_save_failure(const kf_build *build, const kf_puzzle *puzzle, double timeout, kf_text *how) {
    if (!kf_fails_alone(build, puzzle, kf_reference(&puzzle->key, &puzzle->lock), timeout)) {
        kf_append(how,
                  ". It is right on that puzzle alone, so it keeps state; to find the calls that "
                  "matter: %s fuzz --only %s",
                  kf_command_word(), kf_shell_word(kf_impl_word(build).text).text);
        return;
    }
    kf_text path = kf_save_puzzles(kf_save_path(KF_FAILURES_FOLDER).text, build->name, puzzle, 1,
                                   kf_reference);
    kf_append(how, ". Saved; to see it shrunk and drawn: %s fuzz --only %s --replay %s",
              kf_command_word(), kf_shell_word(kf_impl_word(build).text).text,
              kf_shell_word(kf_short_path(path.text).text).text);
}

kf_audit kf_verify(const kf_build *build, const kf_pool *pools, int count, double timeout) {
    kf_shared shared = kf_share(sizeof(inspection));
    inspection *job = shared.memory;
    const kf_pool *extra = all_sizes();
    job->pool = pools;
    kf_worker worker = kf_worker_fork(&job->pulse, -1);
    if (!worker.pid) {
        kf_check_fn *check = kf_load(build, 0, &job->pulse, 0);
        if (!check) {
            _exit(KF_EXIT_UNABLE);
        }
        for (int i = 0; i < count; i++) {
            double spent = inspect(job, check, &pools[i], SECONDS_A_POOL, !kf_is_floor(build));
            job->audit.checked[i] = job->index;
            job->audit.cost[i] = spent / job->index;
        }
        inspect(job, check, extra, SECONDS_FOR_ALL_SIZES, !kf_is_floor(build));
        _exit(KF_EXIT_OK);
    }
    kf_await(&worker, timeout, &job->audit.how);
    kf_audit audit = job->audit;
    audit.failed = audit.how.text[0];
    if (audit.failed) {
        const kf_puzzle *puzzle = &job->pool->puzzles[job->index];
        kf_append(&audit.how, ", on puzzle %d of %s pool%s", job->index + 1,
                  job->pool == extra ? "a" : kf_format("the \"%s\"", job->pool->name).text,
                  job->pool == extra ? " of all sizes" : "");
        kf_save_failure(build, puzzle, timeout, &audit.how);
    }
    kf_unshare(&shared);
    return audit;
}
