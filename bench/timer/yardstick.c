#include "bench/timer/yardstick.h"

#include "base/console.h"

#include <math.h>

// The empty assembly keeps the compiler from merging the additions.
#define ADD(sum)                                                                                   \
    (sum) += step;                                                                                 \
    __asm__ volatile("" : "+r"(sum));
#define A_LOOP_OF(links) links links links links links links links links

__attribute__((noinline, aligned(64))) static void one_chain(uint64_t step, int loops) {
    uint64_t sum = 0;
    for (int i = 0; i < loops; i++) {
        A_LOOP_OF(ADD(sum))
    }
}

__attribute__((noinline, aligned(64))) static void six_chains(uint64_t step, int loops) {
    uint64_t sums[6] = {0};
    for (int i = 0; i < loops; i++) {
        A_LOOP_OF(ADD(sums[0]) ADD(sums[1]) ADD(sums[2]) ADD(sums[3]) ADD(sums[4]) ADD(sums[5]))
    }
}

// A loop takes about 2 ns, and a chain should span some hundreds of the clock's steps. Every
// process must make the same choice, so there are only two.
static int loops_for_this_clock(void) {
    enum { TRIES = 32, FOR_A_FINE_CLOCK = 2048, FOR_A_COARSE_CLOCK = 16384 };
#ifdef __aarch64__
    // Many Arm clocks step by 40 ns, which the test below cannot tell from the cost of a reading.
    return FOR_A_COARSE_CLOCK;
#endif
    double least_step = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double before = kf_now();
        double after = kf_now();
        if (after > before) {
            least_step = fmin(least_step, after - before);
        }
    }
    return least_step < 80e-9 ? FOR_A_FINE_CLOCK : FOR_A_COARSE_CLOCK;
}

float kf_read_yardstick(void) {
    static int loops;
    if (!loops) {
        loops = loops_for_this_clock();
    }
    // A step that is known beforehand could be added at no cost, by the compiler or the CPU.
    uint64_t step = (uintptr_t)&loops;
    __asm__("" : "+r"(step));
    six_chains(step, 1); // brings the code into the cache
    one_chain(step, 1);
    kf_now();
    double start = kf_now();
    one_chain(step, loops);
    double middle = kf_now();
    six_chains(step, loops);
    return (float)((kf_now() - middle) / fmax(middle - start, 1e-9));
}
