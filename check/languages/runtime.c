#include "check/languages/runtime.h"

#include "base/spawn.h"
#include "check/languages/scan.h"
#include "plugin/fetch.h"
#include "plugin/places.h"

#include <string.h>

void kf_runtime_missing(kf_solution *solution, const char *what) {
    const char *advice = "Install it";
    if (kf_may_fetch()) {
        advice = "It could not be fetched either";
    } else if (kf_run_would_fetch()) {
        advice = "Install it, or use ./run, which fetches it";
    }
    kf_solution_fails(solution, "%s needs %s, which is not on PATH. %s", solution->language->title,
                      what, advice);
}

// The script prints the runtime's own path, if that is recent enough. So we go round a version
// manager's shim, which is slow to start and may answer differently in another folder.
static const char *ask_own_path(const char *name, const char *flag, const char *script) {
    g_autofree char *program = g_find_program_in_path(name);
    const char *path = program ? kf_first_line(KF_WORDS(program, flag, script)) : "";
    return *path == '/' && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? path : NULL;
}

static const char *python_on_path(const char *condition) {
    // The current folder leaves the module path before anything in it can shadow a module.
    g_autofree char *script =
        g_strdup_printf("import sys; sys.path[:] = filter(None, sys.path); "
                        "from importlib.util import find_spec; "
                        "sys.version_info >= (3, 8) and %s and print(sys.executable)",
                        condition);
    const char *python = ask_own_path("python3", "-Bc", script);
    return python ? python : ask_own_path("python", "-Bc", script);
}

const char *kf_find_python(bool wants_numpy) {
    static const char *found[2];
    const char **python = &found[wants_numpy];
    *python = *python ? *python : python_on_path(wants_numpy ? "find_spec('numpy')" : "True");
    *python = *python ? *python : kf_fetch("python", "python3");
    // The last resort lacks numpy, and the driver says so if the solution really uses it.
    return *python ? *python : python_on_path("True");
}

const char *kf_find_node(void) {
    static const char script[] = "parseInt(process.versions.node) >= 14 && process.execPath";
    static const char *node;
    node = node ? node : ask_own_path("node", "-p", script);
    node = node ? node : ask_own_path("nodejs", "-p", script);
    node = node ? node : kf_fetch("node", "node");
    return node;
}

static void use_driver(kf_solution *solution, GStrv runtime, const char *driver) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)runtime);
    g_strv_builder_add_many(command, kf_source_path(driver), solution->language->copy,
                            solution->home, solution->entry ? solution->entry : "", NULL);
    solution->program = g_strv_builder_end(command);
}

void kf_build_python(kf_solution *solution) {
    const char *python = kf_find_python(strstr(solution->source, "numpy") != NULL);
    if (python) {
        use_driver(solution, KF_WORDS(python, "-B", "-W", "ignore"), "check/drivers/serve.py");
    } else {
        kf_runtime_missing(solution, "python3 (3.8 or later)");
    }
}

void kf_build_javascript(kf_solution *solution) {
    const char *node = kf_find_node();
    if (node) {
        use_driver(solution, KF_WORDS(node), "check/drivers/serve.cjs");
    } else {
        kf_runtime_missing(solution, "node (14 or later)");
    }
}

bool kf_runtime_is_too_old(const kf_solution *solution, const char *version, const char *errors) {
    const char *number = version ? strchr(version, ' ') : NULL;
    if (!number || !solution->language || !solution->language->novelties) {
        return false;
    }
    g_autofree char *code = kf_bare_code(solution->language, solution->source);
    bool catches = kf_match_end("\\b(catch|except)\\b", "", code);
    for (const kf_novelty *each = solution->language->novelties; each->since; each++) {
        if (strverscmp(number + 1, each->since) >= 0) {
            continue;
        }
        bool shows = kf_match_end(each->error, "", errors) ||
                     (catches && kf_match_end(each->error, "", code));
        if (shows && (!each->code || kf_match_end(each->code, "", code))) {
            return true;
        }
    }
    return false;
}

bool kf_renew_runtime(kf_solution *solution) {
    const char *path = kf_fetch(solution->language->environment, solution->language->runtime);
    return path && g_set_str(&solution->program[0], path);
}
