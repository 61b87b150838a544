#include "bench/timer/whole.h"

#include "base/files.h"
#include "plugin/places.h"
#include "puzzle/write.h"

// The largest batch takes well over 5 ms at any speed, so that start-up is not what is timed. Each
// of the others is a quarter of the one before, down to 6 puzzles.
enum { LARGEST_BATCH = 6 * 4096 };
static const double LONGEST_BATCH_NS = 0.05e9;

static kf_text batch_of(kf_batches *batches, int count) {
    if (!batches->folder.text[0]) {
        batches->folder = kf_scratch_folder();
    }
    kf_text path = kf_format("%s/%d.jsonl", batches->folder.text, count);
    if (!kf_exists(path.text)) {
        kf_draft draft = kf_draft_open(path.text);
        for (int i = 0; i < count; i++) {
            kf_puzzle puzzle;
            kf_unpack(kf_workload_puzzle(batches->workload, i), &puzzle.key, &puzzle.lock);
            kf_write_puzzle(draft.stream, &puzzle, NULL);
        }
        kf_draft_commit(&draft);
    }
    return path;
}

static bool time_batch(kf_batches *batches, const kf_build *build, int count, kf_wall_time *time) {
    kf_argv solve = {0};
    kf_argv_add(&solve, kf_prefix_path("bin/keyfit").text);
    kf_argv_split(&solve, kf_format("solve --timeout %g --impl", batches->timeout).text);
    kf_argv_add(&solve, build->plugins[KF_TIMED][0]);
    kf_argv_add(&solve, batch_of(batches, count).text);
    bool timed = kf_hyperfine(&solve, 0.3, time);
    kf_argv_free(&solve);
    return timed;
}

kf_whole_time kf_time_whole_process(kf_batches *batches, const kf_build *build, double cost_ns) {
    kf_whole_time whole = {.puzzles = LARGEST_BATCH};
    int batch = 0;
    while (batch + 1 < KF_BATCH_SIZES && whole.puzzles * cost_ns > LONGEST_BATCH_NS) {
        whole.puzzles /= 4;
        batch++;
    }
    kf_wall_time *floor = &batches->floor_times[batch];
    if (batches->floor && floor->mean == 0 &&
        !time_batch(batches, batches->floor, whole.puzzles, floor)) {
        return (kf_whole_time){0};
    }
    whole.floor = *floor;
    if (build == batches->floor) {
        whole.time = *floor;
    } else if (!time_batch(batches, build, whole.puzzles, &whole.time)) {
        return (kf_whole_time){0};
    }
    return whole;
}
