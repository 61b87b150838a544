#include "measure.h"

#include "plugin.h"
#include "verify.h"

#include <math.h>
#include <stdlib.h>

// The clock would drown a turn of fewer of the user's puzzles.
enum { SMALLEST_POOL_FOR_A_FILE = 32 };
static const double SECONDS_A_FINALIST = 0.0003;

enum { FEWEST_PROCESSES = 8, USUAL_PROCESSES = 32, MOST_PROCESSES = 96 };
static const double SECONDS_A_SIZE = 20;
static const double MOST_SECONDS_OF_SETUP = 4;

bool kf_any_failed(const kf_builds *builds) {
    bool failed = false;
    for (int who = 0; who < builds->count; who++) {
        failed |= builds->items[who].verdict != NULL;
    }
    return failed;
}

// A branch predictor alone can halve the time of a repeat.
bool kf_remembers_answers(const kf_session *session, int who) {
    return session->repeat_gain[who] >= 3;
}

static kf_timer new_timer(kf_session *session, const kf_workload *workload) {
    return (kf_timer){
        .builds = session->builds,
        .judge = &session->judge,
        .pool =
            workload->lock_size ? workload->pool : kf_max(workload->pool, SMALLEST_POOL_FOR_A_FILE),
    };
}

static double median_turn(const kf_timer *timer, int series) {
    double times[KF_MOST_ROUNDS];
    for (int round = 0; round < timer->series[series].rounds; round++) {
        times[round] = kf_timer_records(timer, series, 0)[round].ns;
    }
    return kf_median(times, timer->series[series].rounds);
}

// One short process calls each build on single puzzles, each twice running. The first calls give
// its rough costs, and the second show whether it remembers answers. The `probe` is a stream that
// shows this even where the workload is all repeats.
static void run_pilot(kf_session *session, kf_measurement *m, const kf_stream *probe,
                      const double *cost_ns) {
    static const double CLOCK_NOISE_NS = 30;
    int streams = m->workload->count + 1;
    kf_timer timer = new_timer(session, m->workload);
    timer.in_order = true;
    timer.pool = 1;
    for (int i = 0; i < session->builds->count * streams; i++) {
        int who = i / streams;
        kf_series series = {
            .who = who,
            .stream = i % streams < streams - 1 ? &m->workload->streams[i % streams] : probe,
            .cost_ns = cost_ns[who],
            .per_turn = 1,
            .warm_up = 1,
            .rounds = (int)fmax(3, fmin(1e6 / cost_ns[who], 63)),
        };
        kf_timer_add_block(&timer, (kf_series[]){series, series}, 2);
    }
    kf_timer_run(&timer);
    for (int i = 0; i < session->builds->count * streams; i++) {
        int who = i / streams;
        double first = median_turn(&timer, 2 * i);
        double gain = (first + CLOCK_NOISE_NS) / (median_turn(&timer, 2 * i + 1) + CLOCK_NOISE_NS);
        session->repeat_gain[who] = fmax(session->repeat_gain[who], gain);
        if (i % streams < streams - 1) {
            m->entries[who].cost_ns[i % streams] = first;
        }
    }
    kf_timer_free(&timer);
}

static void find_finalists(kf_session *session, kf_measurement *m, const kf_known_puzzles *known,
                           kf_climb_options options) {
    options.key_size = m->workload->key_size;
    options.lock_size = m->workload->lock_size;
    for (int who = 0; who < session->builds->count; who++) {
        kf_build *build = &session->builds->items[who];
        kf_entry *entry = &m->entries[who];
        if (!build->verdict && !build->is_floor) {
            kf_progress((double)who / session->builds->count, "seeking the worst puzzle for %s",
                        build->label);
            entry->finalists = kf_climb(build, known, &options, &session->judge);
        }
        for (int i = 0; i < entry->finalists.count; i++) {
            entry->finalist_streams[i] = kf_stream_of("worst", &entry->finalists.puzzles[i], 1);
        }
    }
}

// Series that are waiting to become a block, and where the index of each is to go.
typedef struct {
    kf_series series[KF_MAX_BUILDS];
    int *indexes[KF_MAX_BUILDS];
    int count;
} waiting_series;

static void add_series(waiting_series *waiting, int who, const kf_stream *stream, double cost_ns,
                       int *index) {
    waiting->series[waiting->count] = (kf_series){.who = who, .stream = stream, .cost_ns = cost_ns};
    waiting->indexes[waiting->count++] = index;
}

static void add_blocks(kf_timer *timer, waiting_series *waiting, bool together, double seconds) {
    int size = together ? waiting->count : 1;
    for (int first = 0; first < waiting->count; first += size) {
        int index = kf_timer_plan_block(timer, waiting->series + first, size, seconds);
        for (int i = 0; i < size; i++) {
            *waiting->indexes[first + i] = index + i;
        }
    }
    waiting->count = 0;
}

static void plan_timer(kf_session *session, kf_measurement *m, const kf_plan *plan) {
    const kf_builds *builds = session->builds;
    m->timer = new_timer(session, m->workload);
    m->timer.by_google_benchmark = !plan->side_by_side;
    waiting_series waiting = {.count = 0};
    for (int stream = 0; stream < m->workload->count; stream++) {
        for (int who = 0; who < builds->count; who++) {
            kf_entry *entry = &m->entries[who];
            if (!builds->items[who].verdict) {
                add_series(&waiting, who, &m->workload->streams[stream], entry->cost_ns[stream],
                           &entry->series[stream]);
            }
        }
        add_blocks(&m->timer, &waiting, plan->side_by_side, plan->seconds_a_series);
    }
    for (int rank = 0; rank < KF_MOST_FINALISTS; rank++) {
        for (int who = 0; who < builds->count; who++) {
            kf_entry *entry = &m->entries[who];
            if (rank < entry->finalists.count) {
                add_series(&waiting, who, &entry->finalist_streams[rank],
                           entry->finalists.cost_ns[rank], &entry->finalist_series[rank]);
            }
        }
        add_blocks(&m->timer, &waiting, plan->side_by_side, SECONDS_A_FINALIST);
    }
}

kf_session *kf_session_open(kf_builds *builds, const kf_plan *plan) {
    kf_session *session = kf_allocate(1, sizeof *session);
    session->builds = builds;
    session->judge = (kf_judge){.timeout = plan->timeout, .shrink_seconds = 5, .out = stderr};
    session->workloads = kf_make_workloads(&plan->workload, &session->size_count);
    session->sizes = kf_allocate((size_t)session->size_count, sizeof *session->sizes);
    kf_make_plugins(builds, KF_WANT_TIMED | KF_WANT_ALL_LAYOUTS);
    kf_catch_interrupts();

    double cost_ns[KF_MAX_BUILDS] = {0};
    kf_verify_builds(builds, session->workloads, session->size_count, &session->judge, cost_ns);
    kf_known_puzzles known = plan->climb.most_known ? kf_known_worst() : (kf_known_puzzles){0};
    kf_stream probe = kf_probe_stream();
    for (int size = 0; size < session->size_count; size++) {
        kf_measurement *m = &session->sizes[size];
        m->workload = &session->workloads[size];
        m->entries = kf_allocate((size_t)builds->count, sizeof *m->entries);
        run_pilot(session, m, &probe, cost_ns);
        if (plan->climb.most_known) {
            find_finalists(session, m, &known, plan->climb);
        }
        plan_timer(session, m, plan);
    }
    free(probe.puzzles);
    free(known.puzzles);
    return session;
}

void kf_session_close(kf_session *session) {
    for (kf_measurement *m = session->sizes; m < session->sizes + session->size_count; m++) {
        for (int who = 0; who < session->builds->count; who++) {
            for (int i = 0; i < m->entries[who].finalists.count; i++) {
                free(m->entries[who].finalist_streams[i].puzzles);
            }
        }
        kf_timer_free(&m->timer);
        free(m->entries);
    }
    kf_free_workloads(session->workloads, session->size_count);
    free(session->sizes);
    free(session);
}

static bool is_disturbed(const kf_timer *timer) {
    for (int series = 0; series < timer->series_count; series++) {
        if (!timer->builds->items[timer->series[series].who].verdict &&
            kf_time_of(timer, &series, 1).disturbed) {
            return true;
        }
    }
    return false;
}

static bool needs_another_process(const kf_timer *timer, double seconds_so_far) {
    if (timer->processes < FEWEST_PROCESSES || timer->processes % KF_GROUP) {
        return true;
    }
    double setup_ns = 0;
    for (int who = 0; who < timer->builds->count; who++) {
        setup_ns += kf_timer_setup_ns(timer, who);
    }
    return seconds_so_far < SECONDS_A_SIZE &&
           timer->processes * setup_ns < MOST_SECONDS_OF_SETUP * 1e9 &&
           (timer->processes < USUAL_PROCESSES ||
            (timer->processes < MOST_PROCESSES && is_disturbed(timer)));
}

// The sizes take turns too, so that no spell of noise falls on one alone.
void kf_session_run(kf_session *session, int processes) {
    double seconds[KF_SIZES] = {0};
    bool going = true;
    for (int process = 0; going; process++) {
        going = false;
        for (int size = 0; size < session->size_count; size++) {
            kf_timer *timer = &session->sizes[size].timer;
            if (processes
                    ? process < processes
                    : timer->processes == process && needs_another_process(timer, seconds[size])) {
                kf_progress(fmin(1, (double)process / (processes ? processes : USUAL_PROCESSES)),
                            "timing in process %d", process + 1);
                double before = kf_now();
                kf_timer_run(timer);
                seconds[size] += kf_now() - before;
                going = true;
            }
        }
    }
    kf_progress_clear();
}

int kf_slowest_finalist(const kf_measurement *measurement, int who) {
    const kf_entry *entry = &measurement->entries[who];
    int slowest = -1;
    double longest = 0;
    for (int i = 0; i < entry->finalists.count; i++) {
        kf_figure time = kf_time_of(&measurement->timer, &entry->finalist_series[i], 1);
        if (time.estimate.value > longest) {
            slowest = i;
            longest = time.estimate.value;
        }
    }
    return slowest;
}
