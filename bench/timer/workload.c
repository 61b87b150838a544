#include "bench/timer/workload.h"

#include "base/array.h"
#include "paste/puzzles.h"

#include <stdlib.h>
#include <string.h>

static kf_workload from_file(const char *path) {
    kf_workload workload = {.pool = KF_USUAL_POOL, .count = 1};
    int count = 0;
    kf_puzzle *puzzles = kf_load_puzzles(path, KF_LONG_RUN, &count);
    kf_open_list("puzzles", puzzles, count, workload.streams, workload.warm_ups);
    for (int i = 0; i < count; i++) {
        workload.largest_lock = kf_max(workload.largest_lock, puzzles[i].lock.size);
    }
    free(puzzles);
    return workload;
}

static kf_workload from_families(const kf_workload_choice *choice, int size) {
    kf_workload workload = {
        .key_size = choice->key_size ? choice->key_size : size,
        .lock_size = size,
        .largest_lock = size,
        .pool = choice->pool,
        .count = choice->family_count ? choice->family_count : KF_HEADLINE_FAMILIES,
    };
    for (int i = 0; i < workload.count; i++) {
        kf_open_family(choice->family_count ? choice->families[i] : i, workload.key_size, size,
                       &workload.streams[i], &workload.warm_ups[i]);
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

void kf_close_workload(kf_workload *workload) {
    for (int i = 0; i < workload->count; i++) {
        kf_close_stream(&workload->streams[i]);
        kf_close_stream(&workload->warm_ups[i]);
    }
}

const kf_packed *kf_workload_puzzle(kf_workload *workload, int number) {
    kf_stream *stream = &workload->streams[number % workload->count];
    int index = number / workload->count;
    kf_extend_stream(stream, index + 1);
    return &stream->puzzles[index % stream->count];
}

unsigned kf_searched_streams(const kf_workload *workload) {
    static const char *const searched[] = {"planted", "near_miss", "sparse", "one_hole"};
    unsigned streams = 0;
    for (int i = 0; i < workload->count; i++) {
        for (int j = 0; j < KF_COUNT(searched); j++) {
            if (strcmp(workload->streams[i].name, searched[j]) == 0) {
                streams |= 1U << i;
            }
        }
    }
    bool has_all = __builtin_popcount(streams) == KF_COUNT(searched);
    return has_all && workload->count > KF_COUNT(searched) ? streams : 0;
}
