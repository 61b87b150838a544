#include "bench/bench.h"

#include "bench/hand_over.h"
#include "bench/reports/report.h"
#include "bench/result/measured.h"
#include "bench/timer/copying.h"
#include "bench/timer/set.h"
#include "bench/timer/witness.h"
#include "plugin/select.h"

#include <math.h>

static const kf_climb_options BRIEF_CLIMB = {
    .seconds = 0.15, .seed = 1, .most_known = KF_MOST_KNOWN_FINALISTS};

static void time_whole_processes(kf_result *result, const kf_timer *timer, double timeout) {
    kf_whole_time whole[KF_MAX_BUILDS] = {0};
    int floor = kf_floor_of(timer);
    kf_progress(1, "timing whole processes with hyperfine");
    if (floor >= 0 && kf_time_whole_processes(timer, floor, timeout, whole)) {
        for (int who = 0; who < result->count; who++) {
            result->rows[who].whole = whole[who];
        }
    }
    kf_progress_clear();
    result->ran_hyperfine = true;
}

static kf_result *time_size(kf_session *session, int index, const kf_bench_options *options) {
    g_autoptr(kf_timer) timer = kf_timer_open(session, index, INFINITY);
    kf_run_sets(timer, options->processes);
    kf_result *result = kf_result_of_bench(timer);
    result->empty_solution_ns = index == 0 ? kf_time_empty_solution(timer) : 0;
    if (!options->brief) {
        time_whole_processes(result, timer, options->timing.timeout);
    }
    return result;
}

static void time_and_report(kf_builds *builds, const kf_bench_options *options) {
    const kf_output *output = &options->output;
    if (output->report) {
        kf_claim_report_folder(output->report, "bench");
    }
    kf_note_library_variables();
    kf_build floor = kf_build_named("read_floor");
    kf_builds_add(builds, &floor);
    kf_label_builds(builds);
    kf_climb_options climb = options->seeks_worst ? BRIEF_CLIMB : (kf_climb_options){0};
    g_autoptr(kf_session) session = kf_session_open(builds, &options->timing, climb);
    g_autoptr(GPtrArray) results = kf_results_new();
    for (int index = 0; index < session->count; index++) {
        kf_result *result = time_size(session, index, options);
        g_ptr_array_add(results, result);
        kf_print_result(output, result, index == 0);
    }
    if (output->report) {
        kf_write_report(output->report, results);
    }
}

int kf_bench(kf_builds *builds, const kf_bench_options *options) {
    if (options->library_flags[0]) {
        kf_hand_over(builds, &options->timing, options->library_flags);
    } else {
        time_and_report(builds, options);
    }
    return kf_exit_status(kf_any_blamed(builds));
}
