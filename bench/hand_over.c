#include "bench/hand_over.h"

#include "bench/timer/seat.h"

// The library decides how many calls there are, so a build may need the whole of a stream.
static kf_job_series series_of(kf_session *session, int who, kf_workload *workload, int stream) {
    int batch = kf_batch_for(workload->pool, session->cost_ns[who]);
    kf_job_series series = {.batch = batch, .warm_calls = batch};
    series.timed = kf_cursor_in(&workload->streams[stream], 0, KF_LONG_RUN);
    series.warm_up = kf_cursor_in(&workload->warm_ups[stream], 0, KF_USUAL_POOL);
    snprintf(series.name, sizeof series.name, "%s/%s/%d", session->builds->items[who].label,
             workload->streams[stream].name, workload->largest_lock);
    return series;
}

static void add_build(kf_seat *seat, kf_session *session, int who) {
    int plugin =
        kf_worker_add(seat->worker, (kf_plugin){&session->builds->items[who], KF_TIMED, 0});
    for (kf_workload *w = session->workloads; w < session->workloads + session->count; w++) {
        for (int stream = 0; stream < w->count; stream++) {
            kf_job_series *series = &seat->job->series[seat->job->count++];
            *series = series_of(session, who, w, stream);
            series->who = plugin;
        }
    }
}

// On a bad flag the library calls exit, with a status of 0 or 1.
static bool library_gave_up(const kf_pulse *pulse) {
    return pulse->seen.beats == 0 && pulse->seen.failure.kind == KF_CRASHES;
}

void kf_hand_over(kf_session *session, const kf_argv *flags) {
    const kf_builds *builds = session->builds;
    int pool = session->workloads->pool;
    kf_shared table = kf_share_with_children(kf_table_size(pool));
    kf_seat seat = kf_open_seat(&session->judge, &table, pool,
                                builds->count * session->count * KF_FAMILIES, 0);
    seat.job->count = 0;
    seat.job->latency = session->plan.latency;
    seat.worker->arguments = *flags;
    for (int who = 0; who < builds->count; who++) {
        if (!builds->items[who].verdict) {
            add_build(&seat, session, who);
        }
    }
    if (seat.job->count > 0) {
        kf_progress_clear();
        kf_start_seat(&seat);
        if (kf_worker_await(seat.worker) == KF_FAILED) {
            if (library_gave_up(seat.worker->pulse)) {
                kf_die("Google Benchmark ran nothing with these flags");
            }
            kf_investigate_seat(&seat);
            if (!kf_any_blamed(builds)) {
                kf_die("Google Benchmark's run was cut short");
            }
        }
    }
    kf_close_seat(&seat);
    kf_unshare(&table);
}
