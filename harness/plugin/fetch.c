#include "fetch.h"

#include "places.h"
#include "process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool kf_may_fetch(void) {
    const char *through_run = getenv("KEYFIT_RUN");
    return through_run && *through_run && kf_in_checkout();
}

bool kf_fetch(const char *environment, const char *program, kf_text *path) {
    if (!kf_may_fetch()) {
        return false;
    }
    kf_text script = kf_source_path("harness/scripts/fetch-env");
    int progress = dup(STDERR_FILENO);
    int output = kf_memory_file();
    kf_progress_clear();
    pid_t child = kf_fork(output);
    if (child == 0) {
        dup2(progress < 0 ? STDERR_FILENO : progress, STDERR_FILENO);
        execl(script.text, script.text, environment, NULL);
        _exit(127);
    }
    bool installed = kf_wait(child) == 0;
    char *folder = kf_memory_file_text(output);
    kf_text candidate = kf_format("%.*s/%s", (int)strcspn(folder, "\n"), folder, program);
    free(folder);
    close(output);
    close(progress);
    return installed && kf_find_program(candidate.text, path);
}
