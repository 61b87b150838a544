#include "bench/timer/seat.h"

#include "runner/judge.h"

kf_seat kf_open_seat(kf_plugin plugin, const kf_judge *judge, const kf_shared *table, int pool,
                     int series, int turns) {
    kf_seat seat = {.worker = kf_worker_new(plugin, judge)};
    seat.worker->program = KF_TIMER_PROGRAM;
    seat.worker->slack = judge->timeout; // a batch holds many calls, of which few are slow
    seat.shared = kf_share(sizeof(kf_timer_job) + (size_t)series * sizeof(kf_job_series) +
                           (size_t)turns * sizeof(kf_turn));
    seat.job = seat.shared.memory;
    seat.job->table_file = table->file;
    seat.job->pool = pool;
    seat.job->count = series;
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

static void add_batch(kf_script *script, const kf_batch *batch) {
    const kf_cursor *from = &batch->from;
    for (int i = 0; i < batch->count; i++) {
        const kf_packed *packed = &from->in_keyfit[from->first + (from->next + i) % from->count];
        size_t address = (size_t)i * sizeof(kf_puzzle);
        kf_call call = {.at = {.key = address % 64, .lock = (address + sizeof(kf_grid)) % 64},
                        .opens = packed->opens,
                        .times = 1};
        kf_unpack(packed, &call.puzzle.key, &call.puzzle.lock);
        kf_script_add(script, call);
    }
}

static kf_script history_of(const kf_timer_job *job, int who) {
    uint64_t first = job->batches;
    for (int calls = 0;
         first > 0 && job->batches - first < KF_BATCHES_KEPT && calls < KF_LONGEST_SCRIPT;) {
        first--;
        calls += job->history[first % KF_BATCHES_KEPT].count;
    }
    kf_script script = {0};
    for (uint64_t i = first; i < job->batches; i++) {
        if (job->history[i % KF_BATCHES_KEPT].who == who) {
            add_batch(&script, &job->history[i % KF_BATCHES_KEPT]);
        }
    }
    return script;
}

void kf_investigate_seat(kf_seat *seat) {
    kf_investigate(seat->worker, history_of(seat->job, seat->worker->pulse->seen.who));
}

kf_cursor kf_cursor_in(kf_stream *stream, int64_t offset, int64_t calls) {
    kf_extend_stream(stream, offset + calls + 1);
    return (kf_cursor){.file = stream->shared.file,
                       .count = stream->count,
                       .next = (int)(offset % stream->count),
                       .in_keyfit = stream->puzzles};
}
