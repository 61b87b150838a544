#include "bench/worker/turns.h"

#include "bench/timer/cores.h"
#include "bench/timer/yardstick.h"
#include "runner/worker.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

static kf_timer_table *table;
static int turns_taken;
static struct rusage usage_before;
static long most_pages;

// Passes the token to that seat, if any, and sleeps. All wake on the set's core. They are then free
// to use the others, as a build with threads needs to, but the scheduler has no reason to move
// them.
static void pass_and_wait(int seat, sem_t *semaphore) {
    kf_pin(0, table->core);
    if (seat != KF_NOBODY) {
        sem_post(&table->tokens[seat]);
    }
    kf_await(semaphore);
    sched_setaffinity(0, sizeof table->cores, &table->cores);
}

void kf_await_token(kf_timer_job *job) {
    table = kf_map(job->table_file, sizeof *table);
    pass_and_wait(KF_NOBODY, &table->tokens[job->seat]);
}

static int next_seat(kf_timer_job *job) {
    return turns_taken ? kf_turns_of(job)[turns_taken - 1].next_seat : job->seat;
}

kf_turn *kf_begin_turn(kf_timer_job *job) {
    if (next_seat(job) != job->seat) {
        pass_and_wait(next_seat(job), &table->tokens[job->seat]);
    }
    getrusage(RUSAGE_SELF, &usage_before);
    return &kf_turns_of(job)[turns_taken++];
}

void kf_end_turn(kf_turn *turn) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    turn->was_preempted = usage.ru_nivcsw > usage_before.ru_nivcsw;
    turn->waited = usage.ru_nvcsw > usage_before.ru_nvcsw;
    turn->faults =
        (int)(usage.ru_minflt + usage.ru_majflt - usage_before.ru_minflt - usage_before.ru_majflt);
    if (turn->faults) {
        long pages = kf_resident_pages(getpid());
        if (pages > most_pages) {
            turn->new_pages = (int)(pages - most_pages);
            most_pages = pages;
        }
    }
    float reading = kf_read_yardstick();
    turn->crowding = fmaxf(table->last_reading, reading);
    table->last_reading = reading;
}

void kf_leave_table(kf_timer_job *job) {
    if (next_seat(job) != KF_NOBODY) {
        pass_and_wait(next_seat(job), &table->finished);
    }
    sem_post(&table->finished); // for the next that waits
}
