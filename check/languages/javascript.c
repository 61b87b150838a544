#include "check/languages/javascript.h"

#include "check/languages/runtime.h"
#include "plugin/fetch.h"

static bool build_javascript(kf_solution *solution) {
    static const char script[] = "parseInt(process.versions.node) >= 14 && process.execPath";
    kf_text node;
    if (!kf_runtime_on_path("node", "-p", script, &node) &&
        !kf_runtime_on_path("nodejs", "-p", script, &node) &&
        !kf_old_found(kf_fetch("node", "node"), &node)) {
        return kf_runtime_missing(solution, "node (14 or later)");
    }
    kf_argv_add(&solution->program, node.text);
    kf_add_driver(solution, "check/drivers/serve.cjs");
    return true;
}

#define METHOD(names) "\\.(" names ")(\\(| is not a function)"

static const kf_novelty novelties[] = {
    {"17", METHOD("at|hasOwn|replaceAll") "|structuredClone", NULL},
    {"18", METHOD("findLast|findLastIndex"), NULL},
    {"20", METHOD("toReversed|toSorted|toSpliced|with|(is|to)WellFormed") "|SyntaxError", NULL},
    {"21", METHOD("groupBy"), "(Object|Map)\\.groupBy"},
    {"22",
     METHOD("union|intersection|difference|symmetricDifference|is(Sub|Super)setOf|isDisjointFrom|"
            "fromAsync|withResolvers") "|\\bIterator\\b",
     NULL},
    {"22",
     "\\.(map|filter|flatMap|reduce|some|every|find|forEach|take|drop|toArray) is not a function",
     "\\byield\\b|\\.(keys|values|entries)\\(\\)|\\.matchAll|Symbol\\.iterator"},
    {"26", METHOD("getOrInsert|getOrInsertComputed|sumPrecise"), NULL},
    {0},
};

#define DEFINITION "\\bfunction +@ *\\(|\\b(const|let|var|class) +@\\b"

const kf_language kf_javascript = {
    .title = "JavaScript",
    .endings = " .js .mjs .cjs ",
    .copy = "./solution.js",
    .brackets = "[]",
    .entry = "(\\bfunction +@|\\b(const|let|var) +@ *= *(function)?) *\\(",
    .definition = "^(" DEFINITION ")",
    .binding = DEFINITION "|\\bfunction[^(]*\\([^)]*\\b@\\b|\\b@\\b[^()]*\\) *=>",
    .novelties = novelties,
    .environment = "node",
    .runtime = "node",
    .build = build_javascript,
};
