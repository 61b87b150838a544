#include "runner/replay.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/places.h"
#include "runner/judge.h"

#include <math.h>

void kf_replay(kf_builds *builds, const kf_script *script, int puzzles, const kf_judge *judge,
               uint64_t *replayed) {
    static const struct {
        kf_flavour flavour;
        bool under_sanitizers;
    } ways[] = {{KF_SANITISED, true}, {KF_TIMED, false}, {KF_TIMED, true}};
    for (int i = 0; i < builds->count && script->count; i++) {
        kf_build *build = &builds->items[i];
        kf_script_timing timing = {0};
        for (int way = 0; way < KF_COUNT(ways) && !build->verdict && !kf_interrupted(); way++) {
            if (build->plugins[ways[way].flavour][0]) {
                kf_verify((kf_plugin){build, ways[way].flavour, 0}, ways[way].under_sanitizers,
                          script, INFINITY, judge, &timing);
            }
        }
        replayed[i] += (uint64_t)kf_min(timing.count, puzzles);
    }
}

bool kf_any_saved_failure(void) {
    int count = 0;
    free(kf_list_files(kf_save_path(KF_FAILURES_FOLDER).text, ".json", &count));
    return count > 0;
}

// A file of several calls needs a process of its own; the lone puzzles share one.
int kf_replay_saved(kf_builds *builds, const kf_judge *judge, uint64_t *replayed) {
    int count = 0;
    kf_script *scripts = kf_load_saved(kf_save_path(KF_FAILURES_FOLDER).text, &count);
    kf_script lone = {0};
    for (kf_script *script = scripts; script < scripts + count; script++) {
        if (kf_total_calls(script) == 1) {
            kf_script_add(&lone, *script->calls);
        } else {
            kf_replay(builds, script, script->count, judge, replayed);
        }
        free(script->calls);
    }
    kf_replay(builds, &lone, lone.count, judge, replayed);
    free(lone.calls);
    free(scripts);
    return count;
}
