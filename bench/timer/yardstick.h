// A fixed piece of arithmetic, timed between turns, that shows the state of the machine.
//
// One chain of dependent additions takes a cycle a link, whatever else the core is doing. Six
// independent chains need every adder, and slow down as soon as another thread shares the core. A
// reading is their time over the one chain's, which the clock's speed cannot move.
#ifndef KF_YARDSTICK_H
#define KF_YARDSTICK_H

// Takes about 15 µs, or longer where the clock has long steps.
float kf_read_yardstick(void);

#endif
