// keyfit-sanitised: target.c, with libFuzzer and the sanitizers' run-time. Here is what those two
// call. The program plays in a job of `fuzz` (rounds.c), serves trials, or runs unwatched under
// `fuzz --libfuzzer` (unwatched.c).
#include "fuzz/sanitised/leaks.h"
#include "fuzz/sanitised/rounds.h"
#include "fuzz/sanitised/unwatched.h"
#include "runner/worker/call.h"

#include <sanitizer/asan_interface.h>
#include <string.h>
#include <unistd.h>

static bool is_unwatched;

static void start(int argc, char **argv, char **environment) {
    is_unwatched = kf_start_if_unwatched(argv, environment);
    if (!is_unwatched) {
        kf_start_worker(argc, argv, environment);
    }
    kf_begin_watching_for_leaks(!is_unwatched);
}
KF_BEFORE_LOADING(start);

static bool make_call(const kf_call *call) {
    return kf_call_watching_for_leaks(0, call);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    if (is_unwatched) {
        kf_ready_unwatched(*argv);
        return 0;
    }
    void *job = kf_ready();
    if (strcmp(kf_own_pulse->task, KF_TRIAL_TASK) == 0) {
        kf_serve_trials(job, &(kf_trial_hooks){make_call, kf_look_for_leaks});
        _exit(KF_EXIT_OK);
    }
    kf_begin_rounds(job, argc, argv);
    return 0;
}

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
        char detail[sizeof stray.detail];
        snprintf(detail, sizeof detail, "AddressSanitizer: %s", what);
        kf_fail(KF_CRASHES, detail);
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
    kf_failure failure;
    snprintf(failure.detail, sizeof failure.detail, "undefined behaviour: %s at %s:%u", kind,
             basename(file), line);
    kf_fail(KF_CRASHES, failure.detail);
}
// NOLINTEND(bugprone-reserved-identifier)
