#include "languages.h"

#include <stdlib.h>
#include <string.h>

static bool python_on_path(const char *condition, kf_text *path) {
    // The current folder leaves the module path before anything in it can shadow a module.
    kf_text script = kf_format("import sys; sys.path[:] = filter(None, sys.path); "
                               "from importlib.util import find_spec; "
                               "sys.version_info >= (3, 8) and %s and print(sys.executable)",
                               condition);
    return kf_runtime_on_path("python3", "-B -c", script.text, path) ||
           kf_runtime_on_path("python", "-B -c", script.text, path);
}

static bool build_python(kf_solution *solution) {
    kf_text python;
    bool wants_numpy = strstr(solution->source, "numpy") != NULL;
    // The last resort lacks numpy, and the driver says so if the solution really uses it.
    if (!python_on_path(wants_numpy ? "find_spec('numpy')" : "True", &python) &&
        !kf_fetch("python", "python3", &python) && !python_on_path("True", &python)) {
        return kf_runtime_missing(solution, "python3 (3.8 or later)");
    }
    setenv("PYTHONHASHSEED", "0", 1); // a set's order must be the same in a fresh process
    setenv("PYTHONIOENCODING", "utf-8:replace", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    kf_argv_add(&solution->program, python.text);
    kf_argv_split(&solution->program, "-B -W ignore");
    kf_add_driver(solution, "harness/solutions/drivers/serve.py");
    return true;
}

const kf_language kf_python = {
    .title = "Python",
    .endings = " .py .py3 ",
    .copy = "./solution.py",
    .brackets = "[]",
    .entry = "\\bdef +@ *\\(",
    .definition = "^(def|class) +@ *[(:]|^(import|from) .*\\b@\\b|^([[:alnum:]_]+, *)*@(, "
                  "*[[:alnum:]_]+)* *=[^=]",
    .binding = "^[ \t]*((def|class) [^)]*|(import|from) .*)\\b@\\b|\\bfor [[:alnum:]_, "
               "()]*\\b@\\b[[:alnum:]_, ()]* in\\b|^[[:alnum:]_, \t]*\\b@\\b[[:alnum:]_, ]*=[^=]",
    .hash_comments = true,
    .redefines = true,
    .profiles = true,
    .build = build_python,
};
