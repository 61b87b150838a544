#include "check/languages/languages.h"

#include "base/files.h"
#include "check/languages/jvm.h"
#include "check/languages/native.h"
#include "check/languages/runtime.h"
#include "check/languages/scan.h"
#include "plugin/places.h"

static const kf_novelty python_novelties[] = {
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
    .novelties = python_novelties,
    .environment = "python",
    .runtime = "python3",
    .hash_comments = true,
    .redefines = true,
    .profiles = true,
    .build = kf_build_python,
};

#define METHOD(names) "\\.(" names ")(\\(| is not a function)"

static const kf_novelty javascript_novelties[] = {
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

#define JS_DEFINITION "\\bfunction +@ *\\(|\\b(const|let|var|class) +@\\b"

const kf_language kf_javascript = {
    .title = "JavaScript",
    .endings = " .js .mjs .cjs ",
    .copy = "./solution.js",
    .brackets = "[]",
    .entry = "(\\bfunction +@|\\b(const|let|var) +@ *= *(function)?) *\\(",
    .definition = "^(" JS_DEFINITION ")",
    .binding = JS_DEFINITION "|\\bfunction[^(]*\\([^)]*\\b@\\b|\\b@\\b[^()]*\\) *=>",
    .novelties = javascript_novelties,
    .environment = "node",
    .runtime = "node",
    .build = kf_build_javascript,
};

const kf_language kf_c = {
    .title = "C",
    .endings = " .c ",
    .copy = "./solution.c",
    .brackets = "{}",
    .entry = "\\b(bool|int) +@ *\\([^)]*kf_grid",
    .definition = KF_C_LIKE_DEFINITION,
    .binding = KF_C_LIKE_DEFINITION,
    .compiled = true,
    .build = kf_build_c,
};

const kf_language kf_cpp = {
    .title = "C++",
    .endings = " .cpp .cc .cxx .c++ ",
    .copy = "./solution.cpp",
    .brackets = "{}",
    .entry = "\\b(bool|int)[[:space:]]+@ *\\(",
    .definition = KF_C_LIKE_DEFINITION,
    .binding = KF_C_LIKE_DEFINITION,
    .compiled = true,
    .build = kf_build_cpp,
};

const kf_language kf_java = {
    .title = "Java",
    .endings = " .java ",
    .copy = "./solution.java",
    .brackets = "{}",
    .entry = "\\b[Bb]oolean +@ *\\(",
    .definition = KF_C_LIKE_DEFINITION,
    .binding = KF_C_LIKE_DEFINITION,
    .wide_chars = true,
    .build = kf_build_java,
};

#define KOTLIN_DEFINITION "\\b(fun|class) +([^ (]*\\.)?@ *\\("

const kf_language kf_kotlin = {
    .title = "Kotlin",
    .endings = " .kt ",
    .copy = "./solution.kt",
    .brackets = "[]",
    .entry = "\\bfun +@ *\\(",
    .definition = KOTLIN_DEFINITION,
    .binding = KOTLIN_DEFINITION,
    .wide_chars = true,
    .build = kf_build_kotlin,
};

// There is no Swift compiler to fetch, so the user is told how to go through --command.
static void refuse_swift(kf_solution *solution) {
    const char *driver = kf_short_path(kf_source_path("check/drivers/serve.swift"));
    bool is_part = solution->start.line > 0; // of a post or a notebook
    kf_solution_fails(solution,
                      "Swift is checked through --command. With swiftc on PATH%s, run:\n"
                      "  cat %s %s | swiftc -O -o keyfit-swift -\n"
                      "  %s check --command ./keyfit-swift",
                      is_part ? ", and the code saved as solution.swift" : "",
                      is_part ? "solution.swift" : kf_word_to_paste(solution->name),
                      kf_word_to_paste(driver), kf_command_word());
}

#define SWIFT_DEFINITION "\\bfunc +@ *\\("

const kf_language kf_swift = {
    .title = "Swift",
    .endings = " .swift ",
    .copy = "./solution.swift",
    .brackets = "[]",
    .entry = SWIFT_DEFINITION "[^)]*\\[\\[Int",
    .definition = SWIFT_DEFINITION,
    .binding = SWIFT_DEFINITION,
    .build = refuse_swift,
};

// C comes before C++, and JavaScript last, since their entry points are told apart in this order.
const kf_language *const kf_languages[] = {&kf_python, &kf_kotlin, &kf_swift,      &kf_java,
                                           &kf_c,      &kf_cpp,    &kf_javascript, NULL};
