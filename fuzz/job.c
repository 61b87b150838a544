#include "fuzz/job.h"

#include "fuzz/bulk.h"
#include "fuzz/sweep.h"

uint64_t kf_sweep_length(const kf_fuzz_job *job) {
    return 2 * (uint64_t)((KF_PLACEMENTS - job->slot + job->slots - 1) / job->slots);
}

static uint64_t number_in_run(const kf_fuzz_job *job, uint64_t number, uint64_t group_size) {
    uint64_t group = number / group_size * (uint64_t)job->slots + (uint64_t)job->slot;
    return group * group_size + number % group_size;
}

void kf_make_puzzle(const kf_fuzz_job *job, kf_stage stage, uint64_t number,
                    kf_puzzle_series *series) {
    if (stage == KF_SWEEP) {
        series->seed = job->series_seed;
        kf_make_sweep_puzzle(series, number_in_run(job, number, 2));
    } else {
        series->seed = ~job->series_seed;
        kf_make_bulk_puzzle(series, number_in_run(job, number, KF_BULK_GROUP));
    }
}

// Filling the stack costs more than a fast check does, so it is mostly left as it is.
kf_addresses kf_addresses_of(const kf_fuzz_job *job, uint64_t number) {
    uint64_t stretch = number / KF_SAME_ADDRESSES;
    kf_addresses at = kf_addresses_from(job->series_seed + stretch);
    if (stretch % 16 != 0) {
        at.stack = KF_STACK_AS_LEFT;
    }
    return at;
}

kf_script kf_fuzz_history(void *context, int who) {
    const kf_fuzz_job *job = context;
    const kf_ledger *ledger = &job->ledgers[who];
    kf_puzzle_series series[KF_LIBFUZZER] = {0};
    kf_script script = {0};
    uint64_t first = ledger->calls > KF_LONGEST_SCRIPT ? ledger->calls - KF_LONGEST_SCRIPT : 0;
    for (uint64_t i = first; i < ledger->calls; i++) {
        kf_stage stage = ledger->history[i % KF_LONGEST_SCRIPT] % KF_STAGES;
        uint64_t number = ledger->history[i % KF_LONGEST_SCRIPT] / KF_STAGES;
        if (stage != KF_LIBFUZZER) {
            kf_make_puzzle(job, stage, number, &series[stage]);
            kf_script_add(&script,
                          (kf_call){kf_cells_of(&series[stage].puzzle),
                                    kf_addresses_of(job, number), series[stage].opens, .times = 1});
        } else if (number + KF_LONGEST_SCRIPT >= job->puzzles[KF_LIBFUZZER]) {
            const kf_past_round *past = &job->rounds[number % KF_LONGEST_SCRIPT];
            kf_sketch sketch = kf_decode(past->bytes, KF_MAX_BYTES);
            kf_script_add(&script, (kf_call){sketch.puzzle, past->at, past->opens, .times = 1});
        } else {
            script.count = 0; // that round is forgotten, so the history begins after it
        }
    }
    return script;
}
