#include "bench/timer/timer.h"

#include "bench/timer/seat.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// One process for each build that is still in the running.
typedef struct {
    kf_timer *timer;
    kf_shared shared;
    kf_timer_table *table;
    kf_seat seats[KF_MAX_BUILDS]; // by build
    int *in_job;                  // each series' index in its build's job
    int first_seat;
} set;

int kf_timer_add_block(kf_timer *timer, const kf_series *series, int count) {
    int first = timer->series_count;
    timer->series = kf_reallocate(timer->series, (size_t)first + (size_t)count, sizeof *series);
    for (int i = 0; i < count; i++) {
        kf_series *added = &timer->series[timer->series_count++];
        *added = series[i];
        added->block = timer->block_count;
        added->first_record = timer->records_a_set;
        timer->records_a_set += added->rounds;
    }
    timer->block_count++;
    return first;
}

int kf_group_of(const kf_timer *timer, int process) {
    return timer->groups ? kf_min(process / KF_GROUP, timer->groups - 1) : process / KF_GROUP;
}

int kf_calls_in(const kf_series *series, int group) {
    static const double GOLDEN = 0.6180339887; // its multiples spread evenly over 0 to 1
    return series->settles ? (int)(series->calls * (1 + fmod(group * GOLDEN, 1))) : series->calls;
}

// Each group goes on through the stream from where the one before it stopped.
static kf_job_series job_series_of(const kf_timer *timer, const kf_series *s) {
    int group = kf_group_of(timer, timer->processes);
    kf_job_series series = {.kind = s->kind,
                            .batch = s->batch,
                            .warm_calls = s->warm_calls,
                            .long_warm_calls = s->long_warm_calls,
                            .calls = kf_calls_in(s, group),
                            .turns = s->rounds};
    snprintf(series.name, sizeof series.name, "%s/%s/%d", timer->builds->items[s->who].label,
             s->stream->name, timer->size);
    int64_t calls = (int64_t)series.calls * s->rounds;
    int64_t offset = s->offset;
    if (!s->settles && !s->is_whole) {
        offset += group * calls;
    }
    series.timed = kf_cursor_in(s->stream, offset, calls);
    int64_t untimed = kf_untimed_calls(s->warm_calls, s->batch, series.calls) * s->rounds;
    series.warm_up = kf_cursor_in(s->warm_up, s->warm_offset, untimed);
    if (s->only) {
        series.timed.first = s->only - 1;
        series.timed.count = 1;
        series.timed.next = 0;
        series.warm_up = series.timed;
    }
    return series;
}

static void open_seat(set *s, int who) {
    const kf_timer *timer = s->timer;
    int count = 0;
    int turns = 0;
    for (int i = 0; i < timer->series_count; i++) {
        if (timer->series[i].who == who) {
            s->in_job[i] = count++;
            turns += timer->series[i].rounds;
        }
    }
    if (count == 0) {
        return;
    }
    kf_seat *seat = &s->seats[who];
    kf_plugin plugin = {&timer->builds->items[who], KF_TIMED, timer->processes % KF_LAYOUTS};
    *seat = kf_open_seat(plugin, timer->judge, &s->shared, timer->pool, count, turns);
    seat->job->takes_turns = true;
    seat->job->latency = timer->latency;
    seat->job->seat = who;
    turns = 0;
    for (int i = 0; i < timer->series_count; i++) {
        if (timer->series[i].who == who) {
            kf_job_series *series = &seat->job->series[s->in_job[i]];
            *series = job_series_of(timer, &timer->series[i]);
            series->first_turn = turns;
            turns += series->turns;
        }
    }
    sem_init(&s->table->tokens[who], 1, 0);
}

// NULL if its build has no seat.
static kf_turn *turn_of(const set *s, int series, int round) {
    kf_timer_job *job = s->seats[s->timer->series[series].who].job;
    return job ? &kf_turns_of(job)[job->series[s->in_job[series]].first_turn + round] : NULL;
}

// Within a round the order is random, so that no build always follows the same other.
static void shuffle_round(const kf_timer *timer, kf_random *random, int *order, int count) {
    for (int i = 0; i < count; i++) {
        int other = timer->in_order ? i : kf_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

// Tells each turn of a block who comes next. `next` is where the seat of the block's first turn is
// to go, and the result is the same for the block after it.
static int *schedule_block(const set *s, int first, int count, kf_random *random, int *next) {
    const kf_series *block = &s->timer->series[first];
    int in_a_row = block->long_warm_calls ? 2 : 1;
    int order[KF_MAX_BUILDS] = {0};
    for (int round = 0; round < block->rounds; round += in_a_row) {
        shuffle_round(s->timer, random, order, count);
        for (int i = 0; i < count * in_a_row; i++) {
            int member = order[i / in_a_row];
            kf_turn *turn = turn_of(s, first + member, round + i % in_a_row);
            if (turn) {
                *next = block[member].who;
                next = &turn->next_seat;
            }
        }
    }
    return next;
}

static void schedule(set *s) {
    const kf_timer *timer = s->timer;
    kf_random random = {(uint64_t)timer->processes};
    int *next = &s->first_seat;
    int first = 0;
    for (int end = 1; end <= timer->series_count; end++) {
        if (end == timer->series_count || timer->series[end].block != timer->series[first].block) {
            next = schedule_block(s, first, end - first, &random, next);
            first = end;
        }
    }
    *next = KF_NOBODY;
}

// The token sets out once every process has started, so that none starts during a turn. Returns the
// seat that failed, or NULL.
static kf_seat *watch(set *s) {
    bool token_is_out = false;
    for (bool running = true; running; kf_sleep(token_is_out ? 0.004 : 0.001)) {
        if (kf_interrupted()) {
            kf_exit_interrupted();
        }
        running = false;
        bool all_ready = true;
        for (kf_seat *seat = s->seats; seat < s->seats + s->timer->builds->count; seat++) {
            if (!seat->worker || !seat->worker->pid) {
                continue;
            }
            kf_worker_state state = kf_worker_poll(seat->worker);
            if (state == KF_FAILED) {
                return seat;
            }
            running |= state == KF_RUNNING;
            all_ready &= seat->worker->pulse->seen.waiting;
        }
        if (running && all_ready && !token_is_out) {
            sem_post(&s->table->tokens[s->first_seat]);
            token_is_out = true;
        }
    }
    return NULL;
}

// What one pause of the clock adds to a turn, by the build's series that makes no calls.
static double cost_of_a_pause(const set *s, int who) {
    double least = INFINITY;
    for (int i = 0; i < s->timer->series_count; i++) {
        const kf_series *series = &s->timer->series[i];
        for (int round = 0;
             series->who == who && series->kind == KF_NO_CALLS && round < series->rounds; round++) {
            least = fmin(least, turn_of(s, i, round)->ns / series->calls);
        }
    }
    return isfinite(least) ? least : 0;
}

static void keep_series(const set *s, int index, kf_turn_record *records) {
    static const double LEAST_NS = 0.1;
    const kf_series *series = &s->timer->series[index];
    int calls = kf_calls_in(series, kf_group_of(s->timer, s->timer->processes));
    int batches = (calls + series->batch - 1) / series->batch;
    double pauses_ns = batches * cost_of_a_pause(s, series->who);
    for (int round = 0; round < series->rounds; round++) {
        const kf_turn *turn = turn_of(s, index, round);
        records[round] = (kf_turn_record){
            .ns = (float)fmax((turn->ns - pauses_ns) / calls, LEAST_NS),
            .crowding = turn->was_preempted ? INFINITY : turn->crowding,
            .faults = turn->faults,
            .new_pages = turn->new_pages,
        };
        if (!series->settles) {
            kf_add_reading(&s->timer->crowding, records[round].crowding);
        }
    }
}

static void keep_records(const set *s) {
    kf_timer *timer = s->timer;
    size_t before = (size_t)timer->processes * (size_t)timer->records_a_set;
    timer->records = kf_reallocate(timer->records, before + (size_t)timer->records_a_set,
                                   sizeof *timer->records);
    memset(timer->records + before, 0, (size_t)timer->records_a_set * sizeof *timer->records);
    for (int i = 0; i < timer->series_count; i++) {
        if (s->seats[timer->series[i].who].job) {
            keep_series(s, i, timer->records + before + timer->series[i].first_record);
        }
    }
    for (int who = 0; who < timer->builds->count; who++) {
        const kf_seat *seat = &s->seats[who];
        if (!seat->worker) {
            continue;
        }
        double load_ns = 1e9 * seat->worker->pulse->seen.seconds_to_load;
        if (timer->processes == 0 || load_ns < timer->load_ns[who]) {
            timer->load_ns[who] = load_ns;
            memcpy(timer->picked[who], seat->job->picked, sizeof seat->job->picked);
        }
    }
    timer->processes++;
}

// False if a process failed.
static bool run_set(kf_timer *timer) {
    set s = {timer, .shared = kf_share_with_children(kf_table_size(timer->pool))};
    s.table = s.shared.memory;
    s.in_job = kf_allocate((size_t)timer->series_count, sizeof *s.in_job);
    int count = timer->builds->count;
    for (int who = 0; who < count; who++) {
        if (!timer->builds->items[who].verdict) {
            open_seat(&s, who);
        }
    }
    schedule(&s);
    sem_init(&s.table->finished, 1, 0);
    s.table->cores = timer->cores->set;
    s.table->core = kf_quietest_core(&timer->cores->set);
    for (int who = 0; who < count; who++) {
        if (s.seats[who].worker) {
            kf_start_seat(&s.seats[who]);
        }
    }
    kf_seat *failed = watch(&s);
    if (failed) {
        kf_investigate_seat(failed);
    } else {
        keep_records(&s);
    }
    for (int who = 0; who < count; who++) {
        kf_close_seat(&s.seats[who]);
    }
    kf_unshare(&s.shared);
    free(s.in_job);
    return !failed;
}

void kf_timer_run(kf_timer *timer) {
    while (!run_set(timer)) {
    }
}

const kf_turn_record *kf_timer_records(const kf_timer *timer, int series, int process) {
    return timer->records + (size_t)process * (size_t)timer->records_a_set +
           timer->series[series].first_record;
}

void kf_timer_clear(kf_timer *timer) {
    free(timer->series);
    free(timer->records);
    timer->series = NULL;
    timer->records = NULL;
    timer->series_count = timer->block_count = 0;
    timer->processes = timer->records_a_set = 0;
}
