#include "bench/timer/seat.h"

#include "runner/judge.h"

#include <math.h>
#include <sys/stat.h>

// A batch is this many calls, or more if they would not outweigh a pause of the clock. keyfit
// watches it as if it were one call, so a slow build gets fewer.
static const double USUAL_BATCH = 256;
static const double SHORTEST_BATCH_NS = 25e3;
static const double LONGEST_BATCH_NS = 10e6;

kf_shared kf_new_pool(const kf_workload *workload) {
    return kf_share_with_children((size_t)workload->pool * sizeof(kf_puzzle));
}

kf_seat kf_open_seat(kf_plugin plugin, const kf_conditions *conditions, const kf_workload *workload,
                     const kf_shared *pool, int series) {
    kf_seat seat = {kf_worker_new(plugin, &conditions->judge), .workload = workload};
    seat.worker->program = KF_TIMER_PROGRAM;
    seat.worker->slack = conditions->judge.timeout; // a batch has many calls, of which few are slow
    seat.shared = kf_share(sizeof(kf_timer_job) + (size_t)series * sizeof(kf_series));
    seat.job = seat.shared.memory;
    *seat.job = (kf_timer_job){.pool_file = pool->file,
                               .pool = workload->pool,
                               .list_file = workload->shared.file,
                               .list_size = workload->shared.size,
                               .latency = conditions->latency,
                               .core = kf_max(sched_getcpu(), 0),
                               .cores = conditions->cores};
    return seat;
}

void kf_start_seat(kf_seat *seat) {
    kf_worker_start(seat->worker, "time", &seat->shared);
}

void kf_close_seat(kf_seat *seat) {
    if (seat->worker) {
        kf_worker_free(seat->worker);
        kf_unshare(&seat->shared);
    }
}

kf_series kf_series_on(const kf_build *build, const kf_workload *workload, int stream,
                       double cost_ns) {
    const kf_stream *s = &workload->streams[stream];
    double batch = fmin(fmax(USUAL_BATCH, SHORTEST_BATCH_NS / cost_ns), LONGEST_BATCH_NS / cost_ns);
    kf_series series = {.puzzles = s->timed,
                        .lead_in = s->warm_up,
                        .batch = (int)fmin(ceil(batch), workload->pool)};
    snprintf(series.name, sizeof series.name, "%s/%s/%d", build->label, s->name,
             workload->largest_lock);
    return series;
}

// A process's folder of tasks has a link for each thread, beside the usual two.
static bool has_threads(const kf_worker *worker) {
    struct stat tasks;
    return stat(kf_format("/proc/%d/task", (int)worker->pid).text, &tasks) == 0 &&
           tasks.st_nlink > 3;
}

static bool await(kf_seat *seat) {
    kf_worker_state state = kf_worker_await_request(seat->worker);
    if (state == KF_FAILED) {
        kf_investigate_seat(seat);
    }
    return state != KF_FAILED;
}

// A thread that the build leaves spinning must not go on during another build's turn.
bool kf_take_turn(kf_seat *seat, kf_series *series, double *ns) {
    *seat->job->series = *series;
    kf_worker_pause(seat->worker, false);
    kf_worker_request(seat->worker);
    if (!await(seat)) {
        return false;
    }
    kf_worker_pause(seat->worker, has_threads(seat->worker));
    *series = *seat->job->series;
    *ns = seat->job->ns;
    return true;
}

bool kf_finish_seat(kf_seat *seat) {
    kf_worker_pause(seat->worker, false);
    kf_worker_dismiss(seat->worker);
    return await(seat);
}

static void add_batch(kf_script *script, const kf_batch *batch, const kf_packed *listed) {
    kf_cursor from = batch->from;
    for (int i = 0; i < batch->count; i++) {
        kf_packed drawn;
        const kf_packed *packed = kf_next_puzzle(&from, listed, &drawn);
        size_t address = (size_t)(batch->slot + i) * sizeof(kf_puzzle);
        kf_call call = {.at = {.key = address % 64, .lock = (address + sizeof(kf_grid)) % 64},
                        .opens = packed->opens,
                        .times = 1};
        kf_unpack(packed, &call.puzzle.key, &call.puzzle.lock);
        kf_script_add(script, call);
    }
}

static kf_script history_of(const kf_seat *seat, int who) {
    const kf_timer_job *job = seat->job;
    uint64_t first = job->batches;
    for (int calls = 0;
         first > 0 && job->batches - first < KF_BATCHES_KEPT && calls < KF_LONGEST_SCRIPT;) {
        first--;
        calls += job->history[first % KF_BATCHES_KEPT].count;
    }
    kf_script script = {0};
    for (uint64_t i = first; i < job->batches; i++) {
        if (job->history[i % KF_BATCHES_KEPT].who == who) {
            add_batch(&script, &job->history[i % KF_BATCHES_KEPT], seat->workload->listed);
        }
    }
    return script;
}

// keyfit may be on one core just now, which the processes that it starts would inherit.
void kf_investigate_seat(kf_seat *seat) {
    sched_setaffinity(0, sizeof seat->job->cores, &seat->job->cores);
    kf_investigate(seat->worker, history_of(seat, seat->worker->pulse->seen.who));
}
