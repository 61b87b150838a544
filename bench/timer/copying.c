#include "bench/timer/copying.h"

#include "bench/timer/set.h"
#include "plugin/catalog.h"
#include "plugin/places.h"

#include <math.h>

static const kf_build *first_to_take_vectors(const kf_timer *timer) {
    for (int who = 0; who < timer->builds->count; who++) {
        if (kf_is_timed(timer, who) && kf_takes_vectors(&timer->builds->items[who])) {
            return &timer->builds->items[who];
        }
    }
    return NULL;
}

double kf_time_empty_solution(const kf_timer *beside) {
    const kf_build *solution = first_to_take_vectors(beside);
    if (!solution) {
        return 0;
    }
    kf_build empty = kf_look_up(kf_source_path("harness/plugin/adapter/empty_solution.cc"), NULL);
    empty.word = empty.label = "an empty solution";
    empty.wanted = solution->wanted;
    empty.is_floor = true;

    // It costs the same in every family.
    const kf_workload *workload = beside->workload;
    kf_timing_options options = {
        .workload = {.families = {.at = {kf_family_named("uniform")}, .count = 1},
                     .sizes = {kf_is_file_workload(workload) ? KF_MAX_SIZE : workload->lock_size},
                     .size_count = 1,
                     .key_size = workload->key_size,
                     .pool = KF_USUAL_POOL},
        .timeout = beside->conditions->judge.timeout,
        .latency = beside->conditions->latency};
    kf_builds alone = {.items = &empty, .count = 1};
    g_autoptr(kf_session) session = kf_session_open(&alone, &options, (kf_climb_options){0});
    g_autoptr(kf_timer) timer = kf_timer_open(session, 0, INFINITY);
    kf_run_sets(timer, KF_FEWEST_SETS);
    return empty.verdict ? 0 : kf_time_of(timer->entries->streams, 1).estimate.value;
}
