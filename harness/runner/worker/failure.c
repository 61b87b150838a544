#include "runner/worker/failure.h"

#include <stdarg.h>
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

KF_PRINTF(1) static kf_description words(const char *format, ...) {
    kf_description description;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description.text, sizeof description.text, format, arguments);
    va_end(arguments);
    return description;
}

kf_description kf_describe(const kf_failure *failure, double timeout) {
    switch (failure->kind) {
    case KF_SAYS_TRUE:
        return words("says true; the rule says false");
    case KF_SAYS_FALSE:
        return words("says false; the rule says true");
    case KF_WRITES:
        return words("writes to the %s, which it may only read", failure->detail);
    case KF_READS_OUTSIDE:
        return words("reads or writes outside the %s's grid", failure->detail);
    case KF_BREAKS_CONVENTION:
        return words("breaks the calling convention: it %s", failure->detail);
    case KF_HANGS:
        return words("hangs: no answer after %g s (--timeout)", timeout);
    case KF_OVERFLOWS:
        return words("crashes: it overflows the stack");
    case KF_LEAKS:
        return words("leaks: LeakSanitizer finds a memory leak");
    case KF_HOARDS:
        return words("passes the memory limit of %d GB", KF_MEMORY_LIMIT_MB / 1024);
    case KF_BREAKS_LAW:
        return words("%s", failure->detail);
    default:
        return words("crashes: %s", failure->detail);
    }
}

void kf_failure_free(kf_failure *failure) {
    free(failure->script.calls);
    free(failure->output);
    failure->script = (kf_script){0};
    failure->output = NULL;
}
