#include "workload.h"

#include "puzzles.h"

#include <stdlib.h>

static kf_workload from_file(const char *path) {
    kf_workload workload = {.count = 1};
    kf_puzzle *puzzles = kf_load_puzzles(path, KF_LARGEST_POOL, &workload.pool);
    workload.streams[0] = kf_stream_of("puzzles", puzzles, workload.pool);
    free(puzzles);
    return workload;
}

static kf_workload from_families(const kf_workload_choice *choice, int size) {
    kf_workload workload = {
        .key_size = choice->key_size ? choice->key_size : size,
        .lock_size = size,
        .pool = choice->pool,
        .count = choice->family_count ? choice->family_count : KF_HEADLINE_FAMILIES,
    };
    for (int i = 0; i < workload.count; i++) {
        const kf_family *family = &kf_families[choice->family_count ? choice->families[i] : i];
        workload.streams[i] = kf_stream_of_family(family, workload.key_size, size, workload.pool);
    }
    return workload;
}

kf_workload *kf_make_workloads(const kf_workload_choice *choice, int *count) {
    *count = choice->file ? 1 : choice->size_count;
    kf_workload *workloads = kf_allocate((size_t)*count, sizeof *workloads);
    for (int i = 0; i < *count; i++) {
        workloads[i] =
            choice->file ? from_file(choice->file) : from_families(choice, choice->sizes[i]);
    }
    return workloads;
}

void kf_free_workloads(kf_workload *workloads, int count) {
    for (int i = 0; i < count; i++) {
        for (int stream = 0; stream < workloads[i].count; stream++) {
            free(workloads[i].streams[stream].puzzles);
        }
    }
    free(workloads);
}
