#include "runner/failure.h"

#include <stdlib.h>

kf_text kf_describe(const kf_failure *failure, double timeout) {
    switch (failure->kind) {
    case KF_SAYS_TRUE:
        return kf_format("says true; the rule says false");
    case KF_SAYS_FALSE:
        return kf_format("says false; the rule says true");
    case KF_WRITES:
        return kf_format("writes to the %s, which it may only read", failure->detail);
    case KF_READS_OUTSIDE:
        return kf_format("reads or writes outside the %s's grid", failure->detail);
    case KF_BREAKS_CONVENTION:
        return kf_format("breaks the calling convention: it %s", failure->detail);
    case KF_HANGS:
        return kf_format("hangs: no answer after %g s (--timeout)", timeout);
    case KF_OVERFLOWS:
        return kf_format("crashes: it overflows the stack");
    case KF_LEAKS:
        return kf_format("leaks: LeakSanitizer finds a memory leak");
    case KF_HOARDS:
        return kf_format("passes the memory limit of %d GB", KF_MEMORY_LIMIT_MB / 1024);
    case KF_BREAKS_LAW:
        return kf_format("%s", failure->detail);
    default:
        return kf_format("crashes: %s", failure->detail);
    }
}

void kf_failure_free(kf_failure *failure) {
    free(failure->script.calls);
    free(failure->output);
    failure->script = (kf_script){0};
    failure->output = NULL;
}
