#include "bench/bench.h"

#include "bench/hand_over.h"
#include "bench/reports/report.h"
#include "bench/result/measured.h"
#include "plugin/select.h"

#include <math.h>

static const double SECONDS_TO_CLIMB = 0.15;

static void time_whole_processes(kf_result *result, const kf_timer *timer) {
    kf_whole_time whole[KF_MAX_BUILDS] = {0};
    int floor = kf_floor_of(timer);
    kf_progress(1, "timing whole processes with hyperfine");
    if (floor >= 0 && kf_time_whole_processes(timer, floor, whole)) {
        for (int who = 0; who < result->count; who++) {
            result->rows[who].whole = whole[who];
        }
    }
    kf_progress_clear();
    result->ran_hyperfine = true;
}

static void time_and_report(kf_session *session, const kf_bench_options *options) {
    g_autoptr(GPtrArray) results = kf_results_new();
    for (int size = 0; size < session->count; size++) {
        kf_timer *timer = kf_timer_open(session, size, INFINITY);
        kf_measure(timer, options->processes);
        kf_result *result = kf_result_of_bench(timer);
        if (!options->brief) {
            time_whole_processes(result, timer);
        }
        kf_timer_close(timer);
        g_ptr_array_add(results, result);
        kf_print_result(&options->output, result, size == 0);
    }
    if (options->output.report) {
        kf_write_report(options->output.report, results);
    }
}

int kf_bench(kf_bench_options *options) {
    if (options->output.report) {
        kf_claim_report_folder(options->output.report, "bench");
    }
    bool hands_over = options->library_flags.count > 0;
    kf_plan plan = {options->workload, options->timeout, .latency = options->latency};
    if (!hands_over) {
        kf_note_library_variables();
        kf_build floor = kf_build_named("read_floor");
        kf_builds_add(&options->builds, &floor);
        kf_label_builds(&options->builds);
    }
    if (!hands_over && options->seeks_worst) {
        plan.climb = (kf_climb_options){
            .seconds = SECONDS_TO_CLIMB, .seed = 1, .most_known = KF_MOST_KNOWN_FINALISTS};
    }
    kf_session *session = kf_session_open(&options->builds, &plan);
    if (hands_over) {
        kf_hand_over(session, &options->library_flags);
    } else {
        time_and_report(session, options);
    }
    kf_session_close(session);
    return kf_exit_status(kf_any_blamed(&options->builds));
}
