// The puzzles that a command times, at one size. They come in streams: one for each family, or just
// one for a file. Each stream is listed ahead, with its answers, so that no process times a
// puzzle twice, unless its stream runs out.
#ifndef KF_WORKLOAD_H
#define KF_WORKLOAD_H

#include "base/process.h"
#include "bench/timer/job.h"

#include <glib.h>

// The timed calls that a process makes of a fast build, over all the families.
enum { KF_LONG_RUN = 1 << 20 };

enum { KF_USUAL_POOL = 1024, KF_LARGEST_POOL = 1 << 17 };
enum { KF_SIZES = KF_MAX_SIZE - KF_MIN_SIZE + 1 };

// What the user asked for.
typedef struct {
    const char *file; // their own puzzles; or NULL, and then the rest applies
    kf_family_list families;
    int sizes[KF_SIZES], size_count; // of the lock
    int key_size;                    // 0 for that of the lock
    int pool;
} kf_workload_choice;

typedef struct {
    const char *name;
    kf_cursor source;         // its puzzles as they come
    kf_cursor timed, warm_up; // its lists
    bool has_repeats;         // some puzzles came again, and were left out of those
} kf_stream;

typedef struct {
    int key_size, lock_size; // 0 for the user's own puzzles
    int largest_lock;
    int long_run;     // KF_LONG_RUN, unless a test has set $KEYFIT_LONG_RUN
    int pool;         // how many puzzles are held at once
    int in_file;      // how many the file holds
    int cut_short_at; // how many of those there is time for, if not all
    kf_stream streams[KF_FAMILIES];
    int count;

    // The lists, with their answers, in memory that keyfit-timer maps.
    kf_shared shared;
    kf_packed *listed;
    int used;
    GThread *lister;        // while it is at work
    _Atomic bool abandoned; // tells it to stop
} kf_workload;

// One for each size, or one for the file, and their number. A file is listed at once.
kf_workload *kf_make_workloads(const kf_workload_choice *choice, int *count);
void kf_close_workload(kf_workload *workload);

// Lists each family's share of a long run, or as many puzzles as it has, and others to warm up on.
// No timed puzzle is in the lists twice, whether in one family or in two. That takes most of a
// second, so it can be begun ahead, in the background.
void kf_begin_lists(kf_workload *workload);
void kf_await_lists(kf_workload *workload);

// Makes a list of that one puzzle, after the others.
kf_cursor kf_list_one(kf_workload *workload, const kf_puzzle *puzzle);

static inline bool kf_is_file_workload(const kf_workload *workload) {
    return workload->lock_size == 0;
}

static inline int kf_share_of_a_long_run(const kf_workload *workload) {
    return (workload->long_run + workload->count - 1) / workload->count;
}

static inline unsigned kf_all_streams(const kf_workload *workload) {
    return (1U << workload->count) - 1;
}

// Which streams are of the families that need a search, as a bit for each. 0 unless it has all four
// of those and some other too, for only then does their mean say anything new.
unsigned kf_searched_streams(const kf_workload *workload);

#endif
