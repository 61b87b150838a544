// keyfit's side of one process of keyfit-timer.
#ifndef KF_SEAT_H
#define KF_SEAT_H

#include "bench/timer/job.h"
#include "bench/timer/stream.h"
#include "runner/pool.h"

#define KF_TIMER_PROGRAM "keyfit-timer"

typedef struct {
    kf_worker *worker;
    kf_shared shared;
    kf_timer_job *job;
} kf_seat;

// Its job has room for that many series and turns.
kf_seat kf_open_seat(kf_plugin plugin, const kf_judge *judge, const kf_shared *table, int pool,
                     int series, int turns);
void kf_start_seat(kf_seat *seat);
void kf_close_seat(kf_seat *seat);

// Finds out why its process failed, as kf_investigate does.
void kf_investigate_seat(kf_seat *seat);

// Where `calls` calls begin, `offset` puzzles into the stream, which is extended to hold them.
kf_cursor kf_cursor_in(kf_stream *stream, int64_t offset, int64_t calls);

#endif
