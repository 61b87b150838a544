// Which puzzles a command is to time, at one size.
#ifndef KF_WORKLOAD_H
#define KF_WORKLOAD_H

#include "stream.h"

enum { KF_USUAL_POOL = 1024, KF_LARGEST_POOL = 1 << 17 };
enum { KF_SIZES = KF_MAX_SIZE - KF_MIN_SIZE + 1 };

// What the user asked for.
typedef struct {
    const char *file; // their own puzzles; or NULL, and then the rest applies
    int families[KF_FAMILIES], family_count; // indexes into kf_families; none for the headline six
    int sizes[KF_SIZES], size_count;         // of the lock
    int key_size;                            // 0 for that of the lock
    int pool;
} kf_workload_choice;

typedef struct {
    int key_size, lock_size; // 0 for the user's own puzzles
    int pool;                // how many puzzles are held at once
    kf_stream streams[KF_FAMILIES];
    int count;
} kf_workload;

// One for each size, or one for the file, and their number.
kf_workload *kf_make_workloads(const kf_workload_choice *choice, int *count);
void kf_free_workloads(kf_workload *workloads, int count);

#endif
