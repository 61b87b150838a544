#include "plugin/fetch.h"

#include "base/spawn.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <unistd.h>

bool kf_run_would_fetch(void) {
#ifdef __x86_64__
    return kf_in_checkout();
#else
    return false;
#endif
}

bool kf_may_fetch(void) {
    const char *through_run = getenv("KEYFIT_RUN");
    return through_run && *through_run && kf_run_would_fetch();
}

const char *kf_fetch(const char *environment, const char *program) {
    if (!kf_may_fetch()) {
        return NULL;
    }
    int output = kf_memory_file();
    int progress = dup(STDERR_FILENO);
    kf_progress_clear();
    int status =
        kf_run(&(kf_launch){KF_WORDS(kf_source_path("harness/scripts/fetch-env"), environment),
                            output, .files = {{progress, STDERR_FILENO}}, .file_count = 1});
    g_autofree char *folder = kf_memory_file_text(output);
    close(output);
    close(progress);
    const char *path = kf_intern("%s/%s", g_strchomp(folder), program);
    return status == 0 && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? path : NULL;
}
