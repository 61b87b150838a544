// What the sanitizers' run-time tells the runner. Every sanitised worker links this.
#include "base/files.h"
#include "runner/call.h"

#include <sanitizer/allocator_interface.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names.
const char *__asan_default_options(void) {
    return "leak_check_at_exit=0:max_allocation_size_mb=2048:handle_abort=1:handle_sigill=1:"
           "handle_sigtrap=1:allow_addr2line=1:print_legend=0:quarantine_size_mb=16";
}

void __asan_on_error(void) {
    if (!kf_own_pulse) {
        return;
    }
    kf_notice_address(__asan_get_report_address(), false);
    const char *what = __asan_get_report_description();
    if (strcmp(what, "allocation-size-too-big") == 0) {
        kf_record_failure(KF_HOARDS, "%s", "");
    } else if (strcmp(what, "signal") == 0) {
        kf_record_failure(KF_CRASHES, "a fatal signal, as from abort or a failed assert");
    } else {
        kf_record_failure(KF_CRASHES, "AddressSanitizer: %s", what);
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
    kf_record_failure(KF_CRASHES, "undefined behaviour: %s at %s:%u", kind, kf_base_name(file),
                      line);
}
// NOLINTEND(bugprone-reserved-identifier)

static void on_allocate(const volatile void *block, size_t size) {
    (void)block, (void)size;
    kf_sanitizers.blocks++;
    kf_sanitizers.allocations++;
}

static void on_free(const volatile void *block) {
    (void)block;
    kf_sanitizers.blocks--;
}

__attribute__((constructor)) static void install_hooks(void) {
    kf_sanitizers.poison = __asan_poison_memory_region;
    kf_sanitizers.unpoison = __asan_unpoison_memory_region;
    kf_sanitizers.find_leaks = __lsan_do_recoverable_leak_check;
    __sanitizer_install_malloc_and_free_hooks(on_allocate, on_free);
}
