#include "runner/limits.h"

#include "base/console.h"

#include <stdlib.h>
#include <sys/resource.h>

size_t kf_make_room_in_stack(void) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) != 0 || stack.rlim_cur == RLIM_INFINITY) {
        return 0;
    }
    rlim_t usual = stack.rlim_cur;
    stack.rlim_cur =
        usual < stack.rlim_max / KF_ROOM_IN_STACK ? usual * KF_ROOM_IN_STACK : stack.rlim_max;
    return setrlimit(RLIMIT_STACK, &stack) == 0 ? stack.rlim_cur - usual : 0;
}

double kf_setup_seconds(void) {
    const char *text = getenv("KEYFIT_SETUP_SECONDS");
    char *end = NULL;
    double seconds = text && *text ? strtod(text, &end) : 10;
    if ((end && *end) || !(seconds >= 0)) {
        kf_die("KEYFIT_SETUP_SECONDS expects a number of seconds, not \"%s\"", text);
    }
    return seconds;
}
