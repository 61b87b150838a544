#include "plugin/fetch.h"

#include "base/process.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>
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

bool kf_fetch(const char *environment, const char *program, kf_text *path) {
    if (!kf_may_fetch()) {
        return false;
    }
    kf_argv argv = {0};
    kf_argv_add(&argv, kf_source_path("harness/scripts/fetch-env").text);
    kf_argv_add(&argv, environment);
    int progress = dup(STDERR_FILENO);
    int output = kf_memory_file();
    kf_launch launch = {&argv, .output = output};
    if (progress >= 0) {
        launch.files[launch.file_count++] = (kf_passed_file){progress, STDERR_FILENO};
    }
    kf_progress_clear();
    bool installed = kf_wait(kf_spawn(&launch)) == 0;
    kf_argv_free(&argv);
    char *folder = kf_memory_file_text(output);
    kf_text candidate = kf_format("%.*s/%s", (int)strcspn(folder, "\n"), folder, program);
    free(folder);
    close(output);
    close(progress);
    return installed && kf_find_program(candidate.text, path);
}
