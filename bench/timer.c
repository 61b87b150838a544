#include "timer.h"

#include "judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A turn is long enough to dwarf the clock, and short enough that most are not interrupted. Its
// puzzles fit in the L2 cache, so that refilling them pushes out none of the build's tables.
static const double NS_A_TURN = 60e3;
enum { MOST_A_TURN = 256 };

// The medians need this many rounds, which a block gets unless they take over PATIENCE times its
// share.
enum { ENOUGH_ROUNDS = 8 };
static const double PATIENCE = 4;

// Builds whose costs are within this factor are timed on the very same puzzles.
static const double ALIKE = 8;

int kf_timer_add_block(kf_timer *timer, const kf_series *series, int count) {
    int first = timer->series_count;
    timer->series = kf_reallocate(timer->series, (size_t)first + (size_t)count, sizeof *series);
    for (int i = 0; i < count; i++) {
        kf_series *added = &timer->series[timer->series_count++];
        *added = series[i];
        added->block = timer->block_count;
        added->first_record = timer->records_a_process + added->warm_up;
        timer->records_a_process += added->warm_up + added->rounds;
    }
    timer->block_count++;
    return first;
}

// A power of two, so that a second run makes the same choice.
static int puzzles_a_turn(const kf_timer *timer, const kf_stream *stream, double cost_ns) {
    int most = kf_min(MOST_A_TURN, timer->pool);
    most = stream->repeats ? most : kf_min(most, stream->count / (2 * ENOUGH_ROUNDS));
    int count = 1;
    while (2 * count <= most && 2 * count * cost_ns <= NS_A_TURN) {
        count *= 2;
    }
    return count;
}

int kf_timer_plan_block(kf_timer *timer, kf_series *series, int count, double seconds) {
    double longest_ns = 1;
    int most_rounds = KF_MOST_ROUNDS;
    for (kf_series *s = series; s < series + count; s++) {
        double cost_ns = s->cost_ns;
        for (const kf_series *other = series; other < series + count; other++) {
            cost_ns =
                other->cost_ns <= ALIKE * s->cost_ns ? fmax(cost_ns, other->cost_ns) : cost_ns;
        }
        s->per_turn = puzzles_a_turn(timer, s->stream, cost_ns);
        longest_ns = fmax(longest_ns, s->per_turn * s->cost_ns);
        // An eighth of a stream is kept for warming up. One that repeats is no use beyond its end
        // either, unless it is one puzzle.
        int length = s->stream->count > 1 ? s->stream->count : 2 * ENOUGH_ROUNDS * s->per_turn;
        most_rounds = kf_min(most_rounds, length / s->per_turn * 7 / 8);
    }
    double affordable = seconds * 1e9 / longest_ns;
    double wanted = fmax(affordable, fmin(ENOUGH_ROUNDS, PATIENCE * affordable));
    int rounds = (int)fmax(1, fmin(wanted, most_rounds));
    for (kf_series *s = series; s < series + count; s++) {
        s->rounds = rounds;
        s->warm_up = kf_clamp(rounds / 7, 1, 4);
    }
    return kf_timer_add_block(timer, series, count);
}

static void share_job(kf_timer *timer) {
    int turns = 0;
    int puzzles = 0;
    for (kf_series *s = timer->series; s < timer->series + timer->series_count; s++) {
        const kf_series *first = timer->series;
        while (first->stream != s->stream) {
            first++;
        }
        s->start = first == s ? puzzles : first->start;
        puzzles += first == s ? s->stream->count : 0;
        turns += s->warm_up + s->rounds;
    }
    timer->shared = kf_share(sizeof(kf_timer_job) + (size_t)turns * sizeof(kf_turn) +
                             (size_t)puzzles * sizeof(kf_packed));
    kf_timer_job *job = timer->shared.memory;
    job->pool = timer->pool;
    job->turn_count = turns;
    job->by_google_benchmark = timer->by_google_benchmark;
    for (const kf_series *s = timer->series; s < timer->series + timer->series_count; s++) {
        memcpy(kf_puzzles_in(job) + s->start, s->stream->puzzles,
               (size_t)s->stream->count * sizeof(kf_packed));
    }
}

// Each group goes on through the stream from where the one before it stopped, and warms up on the
// puzzles that follow its own.
static kf_turn turn_of(const kf_timer *timer, int series, int round) {
    const kf_series *s = &timer->series[series];
    int64_t turns_before = (int64_t)(timer->processes / KF_GROUP) * s->rounds +
                           (round < 0 ? s->rounds + s->warm_up + round : round);
    return (kf_turn){
        .who = s->who,
        .series = series,
        .round = round,
        .start = s->start,
        .length = s->stream->count,
        .offset = (int)(turns_before * s->per_turn % s->stream->count),
        .count = s->per_turn,
        .suspect_ns = (float)(1e6 + 20 * s->per_turn * s->cost_ns),
    };
}

// The numbers from `first` on, shuffled unless the timer is `in_order`; to be freed.
static int *order_of(const kf_timer *timer, int first, int count, kf_random *random) {
    int *order = kf_allocate((size_t)count, sizeof *order);
    for (int i = 0; i < count; i++) {
        int other = timer->in_order ? i : kf_below(random, i + 1);
        order[i] = order[other];
        order[other] = first + i;
    }
    return order;
}

// The processes of a group take the blocks in one order, so that a build gets the very same calls
// in each. Work that it does on every so many calls is then not mistaken for an interruption.
static void schedule(const kf_timer *timer, kf_timer_job *job) {
    kf_random of_the_group = {(uint64_t)(timer->processes / KF_GROUP)};
    kf_random random = {(uint64_t)timer->processes};
    kf_turn *turn = job->turns;
    int *blocks = order_of(timer, 0, timer->block_count, &of_the_group);
    for (int i = 0; i < timer->block_count; i++) {
        int first = 0;
        int count = 0;
        for (int series = timer->series_count - 1; series >= 0; series--) {
            first = timer->series[series].block == blocks[i] ? series : first;
            count += timer->series[series].block == blocks[i];
        }
        const kf_series *s = &timer->series[first];
        kf_turn *opening = turn;
        for (int round = -s->warm_up; round < s->rounds; round++) {
            int *order = order_of(timer, first, count, &random);
            for (int place = 0; place < count; place++) {
                *turn++ = turn_of(timer, order[place], round);
            }
            free(order);
        }
        opening->opens_block = true;
    }
    free(blocks);
    job->process = timer->processes;
    job->quiet_limit = kf_quiet_limit(&timer->crowding);
}

static kf_script history_of(void *context, int who) {
    kf_timer_job *job = context;
    kf_script script = {0};
    int64_t slot = 0;
    for (const kf_turn *turn = job->turns; turn < job->turns + job->turn_count; turn++) {
        int calls = turn->who == who && turn->begun ? turn->count * (1 + turn->taken_twice) : 0;
        for (int i = 0; i < calls; i++) {
            const kf_packed *packed = kf_puzzle_of_turn(job, turn, i % turn->count);
            size_t address = (size_t)((slot + i % turn->count) % job->pool) * sizeof(kf_puzzle);
            kf_call call = {.at = {.key = address % 64, .lock = (address + sizeof(kf_grid)) % 64},
                            .opens = packed->opens,
                            .times = 1};
            kf_unpack(packed, &call.puzzle);
            kf_script_add(&script, call);
        }
        slot += turn->count;
    }
    return script;
}

static void prepare_worker(kf_timer *timer) {
    timer->worker = kf_worker_new(timer->judge);
    for (int who = 0; who < timer->builds->count; who++) {
        kf_worker_add(timer->worker, (kf_plugin){&timer->builds->items[who], KF_TIMED, 0});
    }
    timer->worker->slack = timer->judge->timeout; // a turn holds many calls, of which few are slow
}

static bool run_worker(const kf_timer *timer, kf_timer_job *job) {
    kf_worker *worker = timer->worker;
    // Over a group each build has every layout, and over four groups two builds meet in every pair.
    for (int who = 0; who < timer->builds->count; who++) {
        worker->plugins[who].layout = (job->process + who * (job->process / KF_GROUP)) % KF_LAYOUTS;
    }
    kf_worker_start(worker, "keyfit-timer", &timer->shared, false);
    if (kf_worker_await(worker) == KF_FINISHED) {
        return true;
    }
    kf_investigate(worker, history_of, job);
    return false;
}

static void keep_records(kf_timer *timer, const kf_timer_job *job) {
    size_t before = (size_t)timer->processes * (size_t)timer->records_a_process;
    timer->records = kf_reallocate(timer->records, before + (size_t)timer->records_a_process + 1,
                                   sizeof *timer->records);
    for (const kf_turn *turn = job->turns; turn < job->turns + job->turn_count; turn++) {
        int index = timer->series[turn->series].first_record + turn->round;
        timer->records[before + (size_t)index] =
            (kf_turn_record){turn->ns, turn->crowding, turn->setup_ns};
        if (turn->begun) {
            kf_add_reading(&timer->crowding, turn->crowding);
        }
    }
    for (int who = 0; who < timer->builds->count; who++) {
        timer->load_ns[who] =
            timer->processes ? fmin(timer->load_ns[who], job->load_ns[who]) : job->load_ns[who];
    }
    timer->processes++;
}

void kf_timer_run(kf_timer *timer) {
    if (!timer->worker) {
        share_job(timer);
        prepare_worker(timer);
    }
    kf_timer_job *job = timer->shared.memory;
    do {
        if (kf_interrupted()) {
            kf_progress_clear();
            exit(KF_EXIT_INTERRUPTED);
        }
        schedule(timer, job);
    } while (!run_worker(timer, job));
    keep_records(timer, job);
}

const kf_turn_record *kf_timer_records(const kf_timer *timer, int series, int process) {
    return timer->records + (size_t)process * (size_t)timer->records_a_process +
           timer->series[series].first_record;
}

// Set-up falls in the same turn in every process of a group, and a long interruption does not.
double kf_timer_setup_ns(const kf_timer *timer, int who) {
    double total = timer->load_ns[who];
    for (int series = 0; series < timer->series_count; series++) {
        const kf_series *s = &timer->series[series];
        for (int round = -s->warm_up; s->who == who && round < s->rounds; round++) {
            double least = kf_timer_records(timer, series, 0)[round].setup_ns;
            for (int process = 1; process < kf_min(timer->processes, KF_GROUP); process++) {
                least = fmin(least, kf_timer_records(timer, series, process)[round].setup_ns);
            }
            total += least;
        }
    }
    return total;
}

const char *kf_timer_picked(const kf_timer *timer, int who) {
    return ((const kf_timer_job *)timer->shared.memory)->picked[who];
}

void kf_timer_free(kf_timer *timer) {
    if (timer->worker) {
        kf_worker_free(timer->worker);
        kf_unshare(&timer->shared);
    }
    free(timer->series);
    free(timer->records);
}
