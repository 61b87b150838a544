#include "check/languages/runtime.h"

#include "base/spawn.h"
#include "check/languages/scan.h"
#include "plugin/fetch.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>

bool kf_runtime_missing(kf_solution *solution, const char *what) {
    const char *advice = "Install it";
    if (kf_may_fetch()) {
        advice = "It could not be fetched either";
    } else if (kf_run_would_fetch()) {
        advice = "Install it, or use ./run, which fetches it";
    }
    return kf_solution_fails(solution, "%s needs %s, which is not on PATH. %s",
                             solution->language->title, what, advice);
}

bool kf_runtime_on_path(const char *program, const char *flag, const char *script, kf_text *path) {
    if (!kf_find_program(program, path)) {
        return false;
    }
    kf_argv argv = {0};
    kf_argv_add(&argv, path->text);
    kf_argv_split(&argv, flag);
    kf_argv_add(&argv, script);
    const char *itself = kf_first_line(argv.words);
    kf_argv_free(&argv);
    return itself[0] == '/' && kf_find_program(itself, path);
}

bool kf_runtime_is_too_old(const kf_solution *solution, const char *version, const char *errors) {
    const char *number = strchr(version, ' ');
    if (!number || !solution->language || !solution->language->novelties) {
        return false;
    }
    char *code = kf_bare_code(solution->language, solution->source);
    bool catches = kf_match_end("\\b(catch|except)\\b", "", code);
    bool too_old = false;
    for (const kf_novelty *each = solution->language->novelties; each->since && !too_old; each++) {
        bool shows = kf_match_end(each->error, "", errors) ||
                     (catches && kf_match_end(each->error, "", code));
        too_old = shows && strverscmp(number + 1, each->since) < 0 &&
                  (!each->code || kf_match_end(each->code, "", code));
    }
    free(code);
    return too_old;
}

bool kf_renew_runtime(kf_solution *solution) {
    kf_text path;
    if (!kf_old_found(kf_fetch(solution->language->environment, solution->language->runtime),
                      &path) ||
        strcmp(path.text, solution->program.words[0]) == 0) {
        return false;
    }
    free(solution->program.words[0]);
    solution->program.words[0] = memcpy(kf_allocate(1, sizeof path), &path, sizeof path);
    return true;
}

void kf_add_driver(kf_solution *solution, const char *driver) {
    kf_argv_add(&solution->program, kf_source_path(driver));
    kf_argv_add(&solution->program, solution->language->copy);
    kf_argv_add(&solution->program, solution->home.text);
    kf_argv_add(&solution->program, solution->entry ? solution->entry : "");
}
