// Which puzzles a command is to time, at one size.
#ifndef KF_WORKLOAD_H
#define KF_WORKLOAD_H

#include "bench/timer/stream.h"
#include "puzzle/family.h"

enum { KF_USUAL_POOL = 1024, KF_LARGEST_POOL = KF_LONG_RUN };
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
    int largest_lock;
    int pool; // how many puzzles are held at once
    kf_stream streams[KF_FAMILIES], warm_ups[KF_FAMILIES];
    int count;
} kf_workload;

// One for each size, or one for the file, and their number.
kf_workload *kf_make_workloads(const kf_workload_choice *choice, int *count);
void kf_close_workload(kf_workload *workload);

// Its puzzle of that number, with the streams taken in turn.
const kf_packed *kf_workload_puzzle(kf_workload *workload, int number);

static inline bool kf_is_file_workload(const kf_workload *workload) {
    return workload->lock_size == 0;
}

// Which streams are of the families that need a search, as a bit for each. 0 unless it has all four
// of those and some other too, for only then does their mean say anything new.
unsigned kf_searched_streams(const kf_workload *workload);

#endif
