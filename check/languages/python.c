#include "check/languages/python.h"

#include "check/languages/runtime.h"
#include "plugin/fetch.h"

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
        !kf_old_found(kf_fetch("python", "python3"), &python) && !python_on_path("True", &python)) {
        return kf_runtime_missing(solution, "python3 (3.8 or later)");
    }
    kf_argv_add(&solution->program, python.text);
    kf_argv_split(&solution->program, "-B -W ignore");
    kf_add_driver(solution, "check/drivers/serve.py");
    return true;
}

static const kf_novelty novelties[] = {
    {"3.9", "['.](removeprefix|removesuffix|lcm|graphlib|zoneinfo)\\b", NULL},
    {"3.9", "'(type|ABCMeta)' object is not subscriptable", NULL},
    {"3.9", "for \\|=?: '[a-zA-Z.]*[dD]ict' and", NULL},
    {"3.9", "gcd.*(expected|exactly) 2", NULL},
    {"3.9", "name 'cache' is not", "functools import \\*"},
    {"3.10", "['.](bit_count|pairwise)\\b", NULL},
    {"3.10", "for \\|: '(type|NoneType|[a-zA-Z._]*Alias)' and", NULL},
    {"3.10", "zip.*no keyword|argument '(slots|kw_only)'", NULL},
    {"3.10", "instances of 'Counter' and|'Counter' .* 'total'", NULL},
    {"3.10", "'key' is an invalid keyword|takes at most 4 .*arguments", "bisect"},
    {"3.10", "SyntaxError", NULL},
    {"3.11", "SyntaxError", "(except|[[,]|:) *\\*"},
    {"3.11", "_bytes\\(\\) missing required|'(tomllib|ExceptionGroup)'", NULL},
    {"3.12", "['.](batched|sumprod)\\b|'int' .* 'is_integer'", NULL},
    {"3.12", "SyntaxError", "\\b[rR]?[fF][rR]?[\"' ]|\\btype +\\w|\\b(def|class) +\\w+ *\\["},
    // Any version before the one that is fetched may lack some name in its library.
    {"3.13", "module '[a-z.]+' has no attribute|cannot import name|batched\\(\\) takes", NULL},
    {0},
};

const kf_language kf_python = {
    .title = "Python",
    .endings = " .py .py3 ",
    .copy = "./solution.py",
    .brackets = "[]",
    .entry = "\\bdef +@ *\\(",
    .definition = "^(def|class) +@ *[(:]|^(import|from) .*\\b@\\b|"
                  "^(%time +)?([[:alnum:]_]+, *)*@(, *[[:alnum:]_]+)* *=[^=]",
    .binding = "^[ \t]*((def|class) [^)]*|(import|from) .*)\\b@\\b|\\bfor [[:alnum:]_, "
               "()]*\\b@\\b[[:alnum:]_, ()]* in\\b|^[[:alnum:]_, \t]*\\b@\\b[[:alnum:]_, ]*=[^=]",
    .novelties = novelties,
    .environment = "python",
    .runtime = "python3",
    .hash_comments = true,
    .redefines = true,
    .profiles = true,
    .build = build_python,
};
