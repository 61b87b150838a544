#include "languages.h"

static bool build_javascript(kf_solution *solution) {
    static const char script[] = "parseInt(process.versions.node) >= 14 && process.execPath";
    kf_text node;
    if (!kf_runtime_on_path("node", "-p", script, &node) &&
        !kf_runtime_on_path("nodejs", "-p", script, &node) && !kf_fetch("node", "node", &node)) {
        return kf_runtime_missing(solution, "node (14 or later)");
    }
    kf_argv_add(&solution->program, node.text);
    kf_add_driver(solution, "harness/solutions/drivers/serve.cjs");
    return true;
}

#define DEFINITION "\\bfunction +@ *\\(|\\b(const|let|var|class) +@\\b"

const kf_language kf_javascript = {
    .title = "JavaScript",
    .endings = " .js .mjs .cjs ",
    .copy = "./solution.js",
    .brackets = "[]",
    .entry = "(\\bfunction +@|\\b(const|let|var) +@ *= *(function)?) *\\(",
    .definition = "^(" DEFINITION ")",
    .binding = DEFINITION "|\\bfunction[^(]*\\([^)]*\\b@\\b|\\b@\\b[^()]*\\) *=>",
    .build = build_javascript,
};
