#include "measure.h"

#include "plugin.h"
#include "timer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The baseline's pass over a pool of 1,024 fits well within this.
static const double LONGEST_PASS = 1.5;
static const double LONGEST_PASS_OF_COPIES = 0.005;

// The timings whose quotient is one cell's ratio; -1 where there is none.
typedef struct {
    int over, under;
} quotient;

typedef struct {
    int own;
    quotient speed_up, over_floor;
} cell_plan;

typedef struct {
    kf_measurement *m;
    kf_timer timer;
    int floor, baseline;
    cell_plan (*plans)[KF_MAX_POOLS + 1]; // by row; the last is for the worst puzzle
} survey;

// The worst puzzles' pools follow the others, one for each implementation.
static void examine(const survey *s, kf_pool *pools) {
    const kf_measurement *m = s->m;
    for (int who = 0; who < m->builds.count; who++) {
        kf_build *build = &m->builds.items[who];
        kf_row *row = &m->rows[who];
        kf_progress(0.3 * who / m->builds.count, "checking the answers of %s", build->label);
        if (kf_verify_pools(build, m->pools, m->pool_count, m->timeout, row->paces) &&
            m->climb.seconds > 0 && who != s->floor && kf_climb(build, &m->climb, &row->summit)) {
            pools[m->pool_count + who] =
                kf_pool_of_copies("worst", &row->summit.puzzle, KF_POOL_SIZE);
        }
    }
}

static int prefix_of(const kf_row *row, int pool) {
    return (int)fmin(row->paces[pool].count, ceil(LONGEST_PASS / row->paces[pool].seconds_a_call));
}

static quotient plan_quotient(survey *s, int over, int under, int pool) {
    const kf_row *rows = s->m->rows;
    if (over < 0 || s->m->builds.items[over].verdict) {
        return (quotient){-1, -1};
    }
    int count = kf_min(prefix_of(&rows[over], pool), prefix_of(&rows[under], pool));
    quotient timings = {
        kf_timer_add(&s->timer, over, pool, count, rows[over].paces[pool].seconds_a_call), -1};
    timings.under =
        kf_timer_add(&s->timer, under, pool, count, rows[under].paces[pool].seconds_a_call);
    return timings;
}

static void plan_row(survey *s, int who, const kf_pool *worst) {
    kf_measurement *m = s->m;
    kf_row *row = &m->rows[who];
    for (int pool = 0; pool < m->pool_count; pool++) {
        cell_plan *plan = &s->plans[who][pool];
        row->pools[pool].puzzles = prefix_of(row, pool);
        plan->own = plan_quotient(s, who, who, pool).over;
        plan->speed_up = plan_quotient(s, s->baseline, who, pool);
        plan->over_floor = plan_quotient(s, who, s->floor, pool);
    }
    if (worst->count) {
        double cost = row->summit.cost;
        row->worst.puzzles = (int)fmin(worst->count, ceil(LONGEST_PASS_OF_COPIES / cost));
        int pool = m->pool_count + who;
        int own = kf_timer_add(&s->timer, who, pool, row->worst.puzzles, cost);
        int floor = kf_timer_add(&s->timer, s->floor, pool, worst->count,
                                 m->rows[s->floor].paces[0].seconds_a_call);
        s->plans[who][KF_MAX_POOLS] = (cell_plan){own, {-1, -1}, {own, floor}};
    }
}

static void add_quotient(const kf_timer_job *job, quotient timings, kf_tally *cell, kf_tally *row) {
    if (timings.over >= 0 && job->timings[timings.over].nanoseconds > 0) {
        double ratio =
            job->timings[timings.over].nanoseconds / job->timings[timings.under].nanoseconds;
        kf_tally_add(cell, ratio);
        kf_tally_add(row, ratio);
    }
}

static void record_cell(const kf_timer_job *job, const cell_plan *plan, kf_cell_tally *cell,
                        kf_cell_tally *row) {
    kf_tally_add(&cell->nanoseconds, job->timings[plan->own].nanoseconds);
    kf_tally_add(&row->nanoseconds, job->timings[plan->own].nanoseconds);
    add_quotient(job, plan->speed_up, &cell->speed_up, &row->speed_up);
    add_quotient(job, plan->over_floor, &cell->over_floor, &row->over_floor);
}

static void add_mean(kf_tally *to, const kf_tally *of) {
    if (of->count) {
        kf_tally_add(to, kf_estimate_of(of).value);
    }
}

// One process gives one sample of every figure.
static void record_row(const survey *s, int who) {
    kf_row *row = &s->m->rows[who];
    kf_cell_tally across = {0};
    for (int pool = 0; pool < s->m->pool_count; pool++) {
        record_cell(s->timer.job, &s->plans[who][pool], &row->pools[pool], &across);
    }
    add_mean(&row->geomean.nanoseconds, &across.nanoseconds);
    add_mean(&row->geomean.speed_up, &across.speed_up);
    add_mean(&row->geomean.over_floor, &across.over_floor);
    if (row->worst.puzzles) {
        record_cell(s->timer.job, &s->plans[who][KF_MAX_POOLS], &row->worst, &across);
    }
}

static void run_processes(survey *s) {
    kf_measurement *m = s->m;
    for (int process = 0; process < m->processes;) {
        kf_progress(0.3 + 0.6 * process / m->processes, "timing, process %d of %d", process + 1,
                    m->processes);
        if (!kf_timer_run(&s->timer, process)) {
            continue;
        }
        for (int who = 0; who < m->builds.count; who++) {
            if (!m->builds.items[who].verdict) {
                record_row(s, who);
            }
        }
        process++;
    }
}

bool kf_measure(kf_measurement *m) {
    kf_build floor = kf_build_named("read_floor");
    survey s = {.m = m, .floor = kf_builds_add(&m->builds, &floor), .baseline = -1};
    int count = m->builds.count;
    for (int who = 0; who < count; who++) {
        const kf_build *build = &m->builds.items[who];
        s.baseline = !build->by_path && strcmp(build->name, KF_BASELINE) == 0 ? who : s.baseline;
    }
    kf_make_plugins(&m->builds, KF_WANT_ALL_LAYOUTS);
    kf_catch_interrupts();
    m->rows = kf_allocate((size_t)count, sizeof *m->rows);
    s.plans = kf_allocate((size_t)count, sizeof *s.plans);
    kf_pool *pools = kf_allocate((size_t)m->pool_count + (size_t)count, sizeof *pools);
    memcpy(pools, m->pools, (size_t)m->pool_count * sizeof *pools);
    examine(&s, pools);

    s.timer = kf_timer_open(&m->builds, pools, m->pool_count + count, false, m->timeout);
    for (int who = 0; who < count; who++) {
        if (!m->builds.items[who].verdict) {
            plan_row(&s, who, &pools[m->pool_count + who]);
        }
        kf_pool_free(&pools[m->pool_count + who]);
    }
    run_processes(&s);
    kf_timer_close(&s.timer);
    free(pools);
    free(s.plans);
    bool all_right = true;
    for (int who = 0; who < count; who++) {
        all_right &= !m->builds.items[who].verdict;
    }
    return all_right;
}
