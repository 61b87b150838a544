// A fixed piece of arithmetic, timed between turns, that shows the state of the machine.
//
// One chain of dependent additions takes a cycle a link, whatever else the core is doing. Six
// independent chains need every adder, and slow down as soon as another thread shares the core. A
// reading is their time over the one chain's, which the clock's speed cannot move: 1.5 with four
// adders to themselves, and up to 3 with a busy neighbour.
#ifndef KF_YARDSTICK_H
#define KF_YARDSTICK_H

#include <stdint.h>
#include <time.h>

static inline int64_t kf_clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

// Takes about 2 µs.
float kf_read_yardstick(void);

#endif
