// What the sanitizers' run-time asks of the program, and tells it.
#include "base/files.h"
#include "runner/call.h"

#include <sanitizer/asan_interface.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names.
const char *__asan_default_options(void) {
    return "allow_addr2line=1:quarantine_size_mb=16:max_malloc_fill_size=1048576"; // KF_MOST_FILLED
}

void __asan_on_error(void) {
    if (!kf_own_pulse) {
        return;
    }
    const char *what = __asan_get_report_description();
    kf_failure stray = kf_stray_access(__asan_get_report_address(), false);
    if (stray.kind != KF_NO_FAILURE) {
        kf_fail(stray.kind, stray.detail);
    } else if (strcmp(what, "allocation-size-too-big") == 0) {
        kf_fail(KF_HOARDS, "");
    } else if (strcmp(what, "stack-overflow") == 0) {
        kf_fail(KF_OVERFLOWS, "");
    } else if (strcmp(what, "signal") == 0) {
        kf_fail(KF_CRASHES, "a fatal signal, as from abort or a failed assert");
    } else {
        kf_fail(KF_CRASHES, kf_format("AddressSanitizer: %s", what).text);
    }
}

void __ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                     unsigned *line, unsigned *column, char **address);

void __ubsan_on_report(void) {
    const char *kind = NULL;
    const char *message = NULL;
    const char *file = NULL;
    unsigned line = 0;
    unsigned column = 0;
    char *address = NULL;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    kf_fail(KF_CRASHES,
            kf_format("undefined behaviour: %s at %s:%u", kind, kf_base_name(file), line).text);
}
// NOLINTEND(bugprone-reserved-identifier)
