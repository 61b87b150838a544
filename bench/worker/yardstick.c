#include "yardstick.h"

enum { LOOPS = 256 };

// The empty assembly keeps the compiler from merging the additions.
#define ADD(sum)                                                                                   \
    (sum) += step;                                                                                 \
    __asm__ volatile("" : "+r"(sum));
#define A_LOOP_OF(links) links links links links links links links links

__attribute__((noinline, aligned(64))) static void one_chain(uint64_t step) {
    uint64_t sum = 0;
    for (int i = 0; i < LOOPS; i++) {
        A_LOOP_OF(ADD(sum))
    }
}

__attribute__((noinline, aligned(64))) static void six_chains(uint64_t step) {
    uint64_t sums[6] = {0};
    for (int i = 0; i < LOOPS; i++) {
        A_LOOP_OF(ADD(sums[0]) ADD(sums[1]) ADD(sums[2]) ADD(sums[3]) ADD(sums[4]) ADD(sums[5]))
    }
}

float kf_read_yardstick(void) {
    // A step that is known beforehand could be added at no cost, by the compiler or the CPU.
    int64_t start = kf_clock_ns();
    one_chain((uint64_t)start);
    int64_t middle = kf_clock_ns();
    six_chains((uint64_t)start);
    int64_t end = kf_clock_ns();
    return (float)(end - middle) / (float)(middle > start ? middle - start : 1);
}
