#include "bench/hand_over.h"

#include "base/files.h"
#include "base/spawn.h"
#include "bench/timer/seat.h"
#include "plugin/compiled.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OUT_FLAG "--benchmark_out="

// The library decides how many calls there are. So a family is drawn as they go, and repeats only
// if it is small; a file goes round.
static kf_series series_of(const kf_build *build, const kf_workload *workload, int index,
                           double cost_ns) {
    const kf_stream *stream = &workload->streams[index];
    kf_series series = kf_series_on(build, workload, index, cost_ns);
    series.puzzles = stream->source;
    series.repeats = stream->has_repeats || kf_is_file_workload(workload);
    series.lead_in_calls = series.batch;
    if (!kf_is_file_workload(workload)) {
        series.lead_in = stream->source;
        series.lead_in.random = kf_seed_family(stream->source.family, KF_USUAL_SEED + 1);
    }
    return series;
}

static void add_series(kf_seat *seat, const kf_session *session) {
    for (int who = 0; who < seat->worker->pulse->count; who++) {
        const kf_build *build = seat->worker->plugins[who].build;
        double cost_ns = session->cost_ns[build - session->builds->items];
        for (int size = 0; size < session->count; size++) {
            for (int stream = 0; stream < session->workloads[size].count; stream++) {
                kf_series *series = &seat->job->series[seat->job->count++];
                *series = series_of(build, &session->workloads[size], stream, cost_ns);
                series->who = who;
            }
        }
    }
}

// A family's lists serve only to show whether it is small.
static void find_small_families(kf_session *session) {
    for (kf_workload *w = session->workloads; w < session->workloads + session->count; w++) {
        if (!kf_is_file_workload(w)) {
            kf_await_lists(w);
            kf_close_workload(w);
        }
    }
}

// The file that the user wants written, or NULL. As in the library, the last flag wins.
static const char *out_path(const kf_argv *flags) {
    const char *path = getenv("BENCHMARK_OUT");
    for (int i = 0; i < flags->count; i++) {
        if (kf_starts_with(flags->words[i], OUT_FLAG)) {
            path = flags->words[i] + strlen(OUT_FLAG);
        }
    }
    return path && *path ? path : NULL;
}

static void refuse_if_unwritable(const char *path) {
    kf_text target = kf_exists(path) ? kf_format("%s", path) : kf_folder_of(path);
    if (access(target.text, W_OK) != 0) {
        kf_die("cannot write %s: %s", path, strerror(errno));
    }
}

// A file is replaced whole, and a link to it stays one. A device or a pipe is written to.
static bool save(const char *path, const char *text) {
    kf_text real;
    if (realpath(path, real.text) && kf_is_file(real.text)) {
        return kf_old_write_file(real.text, text, strlen(text));
    }
    if (!kf_exists(path)) {
        return kf_old_write_file(path, text, strlen(text));
    }
    FILE *stream = fopen(path, "we");
    if (!stream) {
        return false;
    }
    bool written = fputs(text, stream) >= 0;
    return fclose(stream) == 0 && written;
}

// Waits for the worker, and meanwhile prints what it adds to that file.
static kf_worker_state relay(kf_worker *worker, int report) {
    kf_worker_state state = KF_RUNNING;
    while (state == KF_RUNNING) {
        state = kf_worker_await_briefly(worker);
        char bytes[4096];
        for (ssize_t count; (count = read(report, bytes, sizeof bytes)) > 0;) {
            fwrite(bytes, 1, (size_t)count, stdout);
            kf_flush_output();
        }
    }
    return state;
}

// The library ignores a failed write, and empties its file before it looks at the filter. So it
// writes both of its reports into memory, and keyfit passes them on.
static void run_library(kf_seat *seat, const kf_builds *builds, const kf_argv *flags,
                        const char *path) {
    int report = kf_memory_file();
    int out = kf_memory_file();
    snprintf(seat->job->report, sizeof seat->job->report, "%.60s", kf_memory_file_path(report));
    g_auto(kf_argv) arguments = {0};
    kf_argv_extend(&arguments, flags);
    kf_argv_add(&arguments, kf_format(OUT_FLAG "%s", kf_memory_file_path(out)).text);
    seat->worker->arguments = arguments.words;
    kf_progress_clear();
    kf_start_seat(seat);
    bool finished = relay(seat->worker, report) == KF_FINISHED;
    char *written = kf_memory_file_text(out);
    bool only_listed = finished && !*written;
    if (seat->job->batches == 0 && !only_listed) { // its own status may be 0
        kf_die("Google Benchmark ran nothing with these flags");
    }
    if (!finished) {
        kf_investigate_seat(seat);
        if (!kf_any_blamed(builds)) {
            kf_die("Google Benchmark's run was cut short");
        }
    } else if (path && !only_listed && !save(path, written)) {
        kf_die("cannot write %s: %s", path, strerror(errno));
    }
    free(written);
    close(out);
    close(report);
}

void kf_hand_over(kf_session *session, const kf_argv *flags) {
    const char *path = out_path(flags);
    if (path) {
        refuse_if_unwritable(path);
    }
    const kf_builds *builds = session->builds;
    kf_refuse_unless_they_share(builds, KF_TIMER_PROGRAM);
    find_small_families(session);
    kf_shared pool = kf_new_pool(session->workloads);
    kf_seat seat = {0};
    for (int who = 0; who < builds->count; who++) {
        kf_plugin plugin = {&builds->items[who], KF_TIMED, 0};
        if (plugin.build->verdict) {
            continue;
        }
        if (seat.worker) {
            kf_worker_add(seat.worker, plugin);
        } else {
            seat = kf_open_seat(plugin, &session->conditions, session->workloads, &pool,
                                builds->count * session->count * KF_FAMILIES);
        }
    }
    if (seat.worker) {
        add_series(&seat, session);
        seat.worker->loads_late = !kf_can_preload_all(builds);
        run_library(&seat, builds, flags, path);
    }
    kf_close_seat(&seat);
    kf_unshare(&pool);
}

void kf_note_library_variables(void) {
    for (char **variable = environ; *variable; variable++) {
        if (kf_starts_with(*variable, "BENCHMARK_")) {
            kf_note("%.*s is set, but is not used: Google Benchmark's variables count only beside "
                    "one of its flags, such as --benchmark_filter=all",
                    (int)strcspn(*variable, "="), *variable);
        }
    }
}
