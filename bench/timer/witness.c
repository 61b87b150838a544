#include "bench/timer/witness.h"

#include "base/spawn.h"
#include "plugin/places.h"

// The largest batch takes far longer than starting does. A slower build gets its first quarter, or
// the first quarter of that, and so on.
enum { LARGEST_BATCH = 1 << 18, SHRINKAGE = 4, RUNS = 5 };
static const double LONGEST_BATCH_NS = 35e6;

// Packed puzzles, of which any first part has the families in the same mix.
typedef struct {
    kf_shared shared;
    int count;
    double shares[KF_FAMILIES];
} batch;

static batch gather(const kf_workload *workload) {
    int listed = 0;
    for (int stream = 0; stream < workload->count; stream++) {
        listed += workload->streams[stream].timed.count;
    }
    batch b = {.count = kf_min(listed, LARGEST_BATCH)};
    b.shared = kf_share((size_t)b.count * sizeof(kf_packed));
    kf_packed *next = b.shared.memory;
    int taken[KF_FAMILIES] = {0};
    for (int count = 0; count < b.count; count++) {
        int stream = 0; // the first that is behind its share
        const kf_cursor *list = &workload->streams->timed;
        while ((int64_t)taken[stream] * listed >= (int64_t)(count + 1) * list->count) {
            list = &workload->streams[++stream].timed;
        }
        *next++ = workload->listed[list->first + taken[stream]++];
    }
    for (int stream = 0; stream < workload->count; stream++) {
        b.shares[stream] = (double)workload->streams[stream].timed.count / listed;
    }
    return b;
}

// Few puzzles are gone through again, unless the timer saw a build gain by that.
static bool may_repeat(const kf_timer *timer) {
    for (int who = 0; who < timer->builds->count; who++) {
        for (int stream = 0; stream < timer->workload->count; stream++) {
            if (timer->entries[who].streams[stream].gains) {
                return false;
            }
        }
    }
    return true;
}

static int puzzles_for(const kf_timer *timer, int who, const batch *b) {
    double ns = 0;
    for (int stream = 0; stream < timer->workload->count; stream++) {
        ns += b->shares[stream] *
              kf_time_of(timer->entries[who].streams, 1U << stream).estimate.value;
    }
    int puzzles = may_repeat(timer) ? LARGEST_BATCH : b->count;
    while (puzzles > SHRINKAGE * KF_FAMILIES && puzzles * ns > LONGEST_BATCH_NS) {
        puzzles /= SHRINKAGE;
    }
    return puzzles;
}

// hyperfine's commands, each once.
typedef struct {
    const kf_timer *timer;
    const batch *batch;
    GStrv commands[2 * KF_MAX_BUILDS];
    int builds[2 * KF_MAX_BUILDS], puzzles[2 * KF_MAX_BUILDS];
    int count;
} command_list;

// Returns its index.
static int add_command(command_list *list, int who, int puzzles) {
    for (int i = 0; i < list->count; i++) {
        if (list->builds[i] == who && list->puzzles[i] == puzzles) {
            return i;
        }
    }
    const kf_build *build = &list->timer->builds->items[who];
    double seconds = list->timer->conditions->judge.timeout * (SHRINKAGE * KF_FAMILIES);
    kf_argv *argv = &(kf_argv){0};
    kf_argv_add(argv, kf_worker_path("keyfit-loop"));
    kf_argv_add(argv, build->plugins[KF_TIMED][0]);
    kf_argv_add(argv, kf_format("kf_%s", build->name).text);
    kf_argv_add(argv, kf_memory_file_path(list->batch->shared.file));
    kf_argv_split(argv, kf_format("%d %.0f", puzzles, seconds + kf_setup_seconds()).text);
    list->commands[list->count] = argv->words;
    list->builds[list->count] = who;
    list->puzzles[list->count] = puzzles;
    return list->count++;
}

bool kf_time_whole_processes(const kf_timer *timer, int floor, kf_whole_time *times) {
    batch b = gather(timer->workload);
    command_list list = {timer, &b, .count = 0};
    int own[KF_MAX_BUILDS] = {0};
    int of_floor[KF_MAX_BUILDS] = {0};
    for (int who = 0; who < timer->builds->count; who++) {
        if (kf_is_timed(timer, who)) {
            times[who].puzzles = puzzles_for(timer, who, &b);
            own[who] = add_command(&list, who, times[who].puzzles);
            of_floor[who] = add_command(&list, floor, times[who].puzzles);
        }
    }
    kf_wall_time taken[2 * KF_MAX_BUILDS];
    bool timed = kf_hyperfine_in_turns(list.commands, list.count, RUNS, taken);
    for (int who = 0; timed && who < timer->builds->count; who++) {
        times[who].time = taken[own[who]];
        times[who].floor = taken[of_floor[who]];
    }
    for (int i = 0; i < list.count; i++) {
        g_strfreev(list.commands[i]);
    }
    kf_unshare(&b.shared);
    return timed;
}
