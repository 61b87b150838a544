#include "bench/timer/witness.h"

#include "plugin/places.h"

// The largest batch takes far longer than starting does. A slower build gets its first quarter, or
// the first quarter of that, and so on, until the batch is short enough or has few puzzles.
enum { LARGEST_BATCH = 1 << 18, SHRINKAGE = 4, FEW_PUZZLES = 32, RUNS = 5 };
static const double LONGEST_BATCH_NS = 35e6;

static int timed_puzzles(const kf_workload *workload) {
    int count = 0;
    for (int stream = 0; stream < workload->count; stream++) {
        count += workload->streams[stream].timed.count;
    }
    return count;
}

// That stream's part of all the timed puzzles.
static double share_of(const kf_workload *workload, int stream) {
    return (double)workload->streams[stream].timed.count / timed_puzzles(workload);
}

// A file of packed puzzles, of which any first part has the families in the same mix.
static kf_shared mix_streams(const kf_workload *workload, int count) {
    kf_shared file = kf_share((size_t)count * sizeof(kf_packed));
    kf_packed *mixed = file.memory;
    int64_t all = timed_puzzles(workload);
    int taken[KF_FAMILIES] = {0};
    for (int64_t length = 1; length <= count; length++) {
        int stream = 0; // the first that lacks its share of that length
        while (taken[stream] * all >= length * workload->streams[stream].timed.count) {
            stream++;
        }
        *mixed++ = workload->listed[workload->streams[stream].timed.first + taken[stream]++];
    }
    return file;
}

static bool any_gains_by_repeats(const kf_timer *timer) {
    for (int who = 0; who < timer->builds->count; who++) {
        for (int stream = 0; stream < timer->workload->count; stream++) {
            if (timer->entries[who].streams[stream].gains_by_repeats) {
                return true;
            }
        }
    }
    return false;
}

static int batch_for(const kf_entry *entry, const kf_workload *workload, int most) {
    double ns = 0;
    for (int stream = 0; stream < workload->count; stream++) {
        ns += share_of(workload, stream) * kf_time_of(&entry->streams[stream], 1).estimate.value;
    }
    int puzzles = most;
    while (puzzles > FEW_PUZZLES && puzzles * ns > LONGEST_BATCH_NS) {
        puzzles /= SHRINKAGE;
    }
    return puzzles;
}

// Adds a command of keyfit-loop, and returns its index. Batches of one size share the floor's.
static guint add_command(GPtrArray *commands, const kf_build *build, const kf_shared *file,
                         int puzzles, double seconds) {
    const char *entry = build->entry;
    g_autofree char *calls = g_strdup_printf("%d", puzzles);
    g_autofree char *limit = g_strdup_printf("%.0f", seconds);
    GStrv command = KF_WORDS(kf_worker_path("keyfit-loop"), build->plugins[KF_TIMED][0], entry,
                             kf_memory_file_path(file->file), calls, limit);
    for (guint i = 0; build->is_floor && i < commands->len; i++) {
        if (g_strv_equal((const char *const *)commands->pdata[i], (const char *const *)command)) {
            return i;
        }
    }
    g_ptr_array_add(commands, (void *)g_strdupv(command));
    return commands->len - 1;
}

bool kf_time_whole_processes(const kf_timer *timer, int floor, double timeout,
                             kf_whole_time *times) {
    const kf_build *builds = timer->builds->items;
    int in_file = kf_min(timed_puzzles(timer->workload), LARGEST_BATCH);
    kf_shared file = mix_streams(timer->workload, in_file);
    int most = any_gains_by_repeats(timer) ? in_file : LARGEST_BATCH; // a batch may go round it
    double seconds = timeout * (double)FEW_PUZZLES + kf_setup_seconds();

    g_autoptr(GPtrArray) commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint own[KF_MAX_BUILDS] = {0};
    guint of_floor[KF_MAX_BUILDS] = {0};
    for (int who = 0; who < timer->builds->count; who++) {
        if (kf_is_timed(timer, who)) {
            int puzzles = batch_for(&timer->entries[who], timer->workload, most);
            times[who].puzzles = puzzles;
            own[who] = add_command(commands, &builds[who], &file, puzzles, seconds);
            of_floor[who] = add_command(commands, &builds[floor], &file, puzzles, seconds);
        }
    }
    g_autofree kf_wall_time *taken = g_new0(kf_wall_time, commands->len);
    bool timed =
        kf_hyperfine_interleaved((GStrv *)commands->pdata, (int)commands->len, RUNS, taken);
    for (int who = 0; timed && who < timer->builds->count; who++) {
        times[who].time = taken[own[who]];
        times[who].floor = taken[of_floor[who]];
    }
    kf_unshare(&file);
    return timed;
}
