// A clock for the processes that time builds, to be preloaded. It moves only when it is read, and
// when a build says what its call has cost, so no figure depends on the machine or its load.
#include <stdint.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NS_A_READING = 50 };

static int64_t now_ns, idle_ns;

void spend(int64_t ns) {
    now_ns += ns;
}

// Time passes, but the caller uses no CPU.
void wait_for(int64_t ns) {
    now_ns += ns;
    idle_ns += ns;
}

// keyfit itself keeps the real clock, to watch the others by. A worker reads it before the C
// library knows the program's name.
static int is_simulated(void) {
    static int known = -1;
    if (known < 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives a path's address so
        const char *path = (const char *)getauxval(AT_EXECFN);
        known = strstr(path, "/keyfit-timer") || strstr(path, "/keyfit-plain");
    }
    return known;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
int clock_gettime(clockid_t clock, struct timespec *time) {
    if ((clock != CLOCK_MONOTONIC && clock != CLOCK_THREAD_CPUTIME_ID) || !is_simulated()) {
        return (int)syscall(SYS_clock_gettime, clock, time);
    }
    if (clock == CLOCK_MONOTONIC) {
        now_ns += NS_A_READING;
    }
    int64_t ns = clock == CLOCK_MONOTONIC ? now_ns : now_ns - idle_ns;
    *time = (struct timespec){ns / 1000000000, ns % 1000000000};
    return 0;
}
