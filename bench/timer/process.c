#include "bench/timer/process.h"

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

kf_timer_process kf_timer_process_open(kf_plugin plugin, const kf_conditions *conditions,
                                       const kf_workload *workload, const kf_shared *pool,
                                       int series) {
    kf_worker *worker = kf_worker_new(plugin, &conditions->judge);
    worker->program = KF_TIMER_PROGRAM;
    worker->slack = conditions->judge.timeout; // a batch has many calls, of which few are slow
    kf_shared shared = kf_share(sizeof(kf_timer_job) + (size_t)series * sizeof(kf_benchmark_spec));
    kf_timer_job *job = shared.memory;
    *job = (kf_timer_job){.pool_file = pool->file,
                          .pool = workload->pool,
                          .list_file = workload->shared.file,
                          .list_size = workload->shared.size,
                          .latency = conditions->latency,
                          .core = kf_this_core(),
                          .cores = conditions->cores.set};
    return (kf_timer_process){
        .worker = worker, .shared = shared, .job = job, .listed = workload->listed};
}

void kf_timer_process_start(kf_timer_process *process) {
    kf_worker_start(process->worker, "time", &process->shared);
}

void kf_timer_process_close(kf_timer_process *process) {
    kf_worker_free(process->worker);
    kf_unshare(&process->shared);
}

kf_benchmark_spec kf_series_on(const kf_build *build, const kf_workload *workload, int stream,
                               double cost_ns) {
    const kf_stream *s = &workload->streams[stream];
    double batch = fmin(fmax(USUAL_BATCH, SHORTEST_BATCH_NS / cost_ns), LONGEST_BATCH_NS / cost_ns);
    kf_benchmark_spec series = {.puzzles = s->timed,
                                .lead_in = s->warm_up,
                                .batch = (int)fmin(ceil(batch), workload->pool)};
    snprintf(series.name, sizeof series.name, "%s/%s/%d", build->label, s->name,
             workload->largest_lock);
    return series;
}

// A process's folder of tasks has a link for each thread, beside the usual two.
static bool has_threads(pid_t pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/task", (int)pid);
    struct stat tasks;
    return stat(path, &tasks) == 0 && tasks.st_nlink > 3;
}

static bool await(kf_timer_process *process) {
    bool failed = kf_worker_await_request(process->worker) == KF_FAILED;
    if (failed) {
        kf_timer_process_investigate(process);
    }
    return !failed;
}

// A thread that the build leaves spinning must not go on during another build's slice.
bool kf_run_slice(kf_timer_process *process, kf_benchmark_spec *series, double *ns) {
    kf_worker *worker = process->worker;
    process->job->series[0] = *series;
    kf_worker_pause(worker, false);
    kf_worker_request(worker);
    if (!await(process)) {
        return false;
    }
    kf_worker_pause(worker, has_threads(worker->pid));
    *series = process->job->series[0];
    *ns = process->job->ns;
    return true;
}

bool kf_timer_process_finish(kf_timer_process *process) {
    kf_worker_pause(process->worker, false);
    kf_worker_dismiss(process->worker);
    return await(process);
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

// That plug-in's calls in the latest batches: as many as are kept, or as fill a script.
static kf_script history_of(const kf_timer_job *job, int who, const kf_packed *listed) {
    uint64_t oldest = job->batches > KF_BATCHES_KEPT ? job->batches - KF_BATCHES_KEPT : 0;
    uint64_t first = job->batches;
    for (int calls = 0; first > oldest && calls < KF_LONGEST_SCRIPT;) {
        first--;
        calls += job->history[first % KF_BATCHES_KEPT].count;
    }
    kf_script script = {0};
    for (uint64_t i = first; i < job->batches; i++) {
        const kf_batch *batch = &job->history[i % KF_BATCHES_KEPT];
        if (batch->who == who) {
            add_batch(&script, batch, listed);
        }
    }
    return script;
}

// keyfit may be on one core just now, which the processes that it starts would inherit.
void kf_timer_process_investigate(kf_timer_process *process) {
    kf_worker *worker = process->worker;
    kf_run_on(&process->job->cores);
    kf_investigate(worker, history_of(process->job, worker->pulse->seen.who, process->listed));
}
