#include "bench/timer/climb.h"

#include "runner/judge.h"

static kf_script history_of(const kf_climb_job *search) {
    kf_script script = {0};
    uint64_t end = search->measurements;
    for (uint64_t i = end > KF_CALLS_REMEMBERED ? end - KF_CALLS_REMEMBERED : 0; i < end; i++) {
        kf_script_add(&script, search->latest[i % KF_CALLS_REMEMBERED]);
    }
    return script;
}

kf_finalists kf_climb(kf_build *build, const kf_known_puzzles *known,
                      const kf_climb_options *options, const kf_judge *judge) {
    kf_shared shared = kf_share(sizeof(kf_climb_job) + (size_t)known->count * sizeof(kf_puzzle));
    kf_climb_job *search = shared.memory;
    kf_worker *worker = kf_worker_new((kf_plugin){build, KF_TIMED, 0}, judge);
    bool finished = false;
    while (!finished && !build->verdict && !kf_interrupted()) {
        *search = (kf_climb_job){*options, .known_count = known->count};
        for (int i = 0; i < known->count; i++) {
            search->known[i] = known->puzzles[i];
        }
        kf_worker_start(worker, KF_CLIMB_TASK, &shared);
        finished = kf_worker_await(worker) == KF_FINISHED;
        if (!finished) {
            kf_progress_clear();
            kf_investigate(worker, history_of(search));
        }
    }
    kf_finalists finalists = finished ? search->finalists : (kf_finalists){0};
    kf_worker_free(worker);
    kf_unshare(&shared);
    return finalists;
}
