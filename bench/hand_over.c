#include "bench/hand_over.h"

#include "base/files.h"
#include "base/spawn.h"
#include "plugin/compiled.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OUT_FLAG "--benchmark_out="

// The library decides how many calls there are. So a family is drawn as they go, and repeats only
// if it is small; a file goes round.
static kf_benchmark_spec series_of(const kf_build *build, const kf_workload *workload, int index,
                                   double cost_ns) {
    const kf_stream *stream = &workload->streams[index];
    kf_benchmark_spec series = kf_series_on(build, workload, index, cost_ns);
    series.puzzles = stream->source;
    series.repeats = stream->has_repeats || kf_is_file_workload(workload);
    series.lead_in_calls = series.batch;
    if (!kf_is_file_workload(workload)) {
        series.lead_in = stream->source;
        series.lead_in.random = kf_seed_family(stream->source.family, KF_USUAL_SEED + 1);
    }
    return series;
}

// `who` is the build's number in the worker.
static void add_series(kf_timer_job *job, int who, const kf_session *session, int build) {
    for (int size = 0; size < session->count; size++) {
        const kf_workload *workload = &session->workloads[size];
        for (int stream = 0; stream < workload->count; stream++) {
            kf_benchmark_spec *series = &job->series[job->count++];
            *series = series_of(&session->builds->items[build], workload, stream,
                                session->cost_ns[build]);
            series->who = who;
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
static const char *out_path(GStrv flags) {
    const char *path = getenv("BENCHMARK_OUT");
    for (char **flag = flags; *flag; flag++) {
        if (g_str_has_prefix(*flag, OUT_FLAG)) {
            path = *flag + strlen(OUT_FLAG);
        }
    }
    return path && *path ? path : NULL;
}

static void refuse_if_unwritable(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) != 0) {
        kf_die("cannot write %s: %s", path, strerror(errno));
    }
}

// A file is replaced whole, and a link to it stays one. A device or a pipe is written to.
static void save(const char *path, const char *text) {
    g_autofree char *real = realpath(path, NULL);
    bool is_file = real && g_file_test(real, G_FILE_TEST_IS_REGULAR);
    if (is_file || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        kf_write_or_die(is_file ? real : path, text);
        return;
    }
    FILE *stream = fopen(path, "we");
    if (!stream || fputs(text, stream) < 0 || fclose(stream) != 0) {
        kf_die("cannot write %s: %s", path, strerror(errno));
    }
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
static void run_library(kf_timer_process *process, const kf_builds *builds, GStrv flags,
                        const char *path) {
    int report = kf_memory_file();
    int out = kf_memory_file();
    g_strlcpy(process->job->report, kf_memory_file_path(report), sizeof process->job->report);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)flags);
    g_strv_builder_take(words, g_strconcat(OUT_FLAG, kf_memory_file_path(out), NULL));
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    process->worker->arguments = arguments;
    kf_progress_clear();
    kf_timer_process_start(process);
    bool finished = relay(process->worker, report) == KF_FINISHED;
    g_autofree char *written = kf_memory_file_text(out);
    bool only_listed = finished && !*written;
    if (process->job->batches == 0 && !only_listed) { // its own status may be 0
        kf_die("Google Benchmark ran nothing with these flags");
    }
    if (!finished) {
        kf_timer_process_investigate(process);
        if (!kf_any_blamed(builds)) {
            kf_die("Google Benchmark's run was cut short");
        }
    } else if (path && !only_listed) {
        save(path, written);
    }
    close(out);
    close(report);
}

void kf_hand_over(kf_builds *builds, const kf_timing_options *options, GStrv flags) {
    g_autoptr(kf_session) session = kf_session_open(builds, options, (kf_climb_options){0});
    const char *path = out_path(flags);
    if (path) {
        refuse_if_unwritable(path);
    }
    kf_refuse_unless_they_share(builds, KF_TIMER_PROGRAM);
    find_small_families(session);
    kf_shared pool = kf_new_pool(session->workloads);
    kf_timer_process process = {0};
    for (int build = 0; build < builds->count; build++) {
        kf_plugin plugin = {.build = &builds->items[build], .flavour = KF_TIMED};
        if (plugin.build->verdict) {
            continue;
        }
        int who = 0;
        if (process.worker) {
            who = kf_worker_add(process.worker, plugin);
        } else {
            process = kf_timer_process_open(plugin, &session->conditions, session->workloads, &pool,
                                            builds->count * session->count * KF_FAMILIES);
        }
        add_series(process.job, who, session, build);
    }
    if (process.worker) {
        process.worker->loads_late = !kf_can_preload_all(builds);
        run_library(&process, builds, flags, path);
        kf_timer_process_close(&process);
    }
    kf_unshare(&pool);
}

void kf_note_library_variables(void) {
    for (char **variable = environ; *variable; variable++) {
        if (g_str_has_prefix(*variable, "BENCHMARK_")) {
            kf_note("%.*s is set, but is not used: Google Benchmark's variables count only beside "
                    "one of its flags, such as --benchmark_filter=all",
                    (int)strcspn(*variable, "="), *variable);
        }
    }
}
