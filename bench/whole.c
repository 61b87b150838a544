#include "whole.h"

#include "files.h"
#include "places.h"
#include "write.h"

// The largest batch takes well over 5 ms at any speed, so that start-up is not what is timed.
enum { LARGEST_BATCH = 6 * 4096, SMALLEST_BATCH = 6 };
static const double LONGEST_BATCH_NS = 0.2e9;

static kf_text batch_of(kf_batches *batches, int count) {
    const kf_workload *workload = batches->workload;
    batches->folder = batches->folder.text[0] ? batches->folder : kf_scratch_folder();
    kf_text path = kf_format("%s/%d.jsonl", batches->folder.text, count);
    if (!kf_exists(path.text)) {
        kf_draft draft = kf_draft_open(path.text);
        for (int i = 0; i < count; i++) {
            const kf_stream *stream = &workload->streams[i % workload->count];
            kf_puzzle puzzle;
            kf_unpack(&stream->puzzles[i / workload->count % stream->count], &puzzle);
            kf_write_puzzle(draft.stream, &puzzle, NULL);
        }
        kf_draft_commit(&draft);
    }
    return path;
}

int kf_time_whole_process(kf_batches *batches, const kf_build *build, double cost_ns,
                          double timeout, kf_wall_time *time) {
    int count = LARGEST_BATCH;
    while (count > SMALLEST_BATCH && count * cost_ns > LONGEST_BATCH_NS) {
        count /= 4;
    }
    kf_argv solve = {0};
    kf_argv_add(&solve, kf_prefix_path("bin/keyfit").text);
    kf_argv_split(&solve, kf_format("solve --timeout %g --impl", timeout).text);
    kf_argv_add(&solve, build->plugins[KF_TIMED][0]);
    kf_argv_add(&solve, batch_of(batches, count).text);
    bool timed = kf_hyperfine(&solve, 0.6, time);
    kf_argv_free(&solve);
    return timed ? count : 0;
}
