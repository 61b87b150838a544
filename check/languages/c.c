#include "check/languages/c.h"

#include "base/array.h"
#include "base/files.h"
#include "check/languages/native.h"
#include "check/languages/scan.h"
#include "plugin/compiler.h"

#include <string.h>

static const kf_dialect dialect = {
    .prelude =
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include \"keyfit.h\"\n",
    .adapter = "entry_c.inc",
    .signature =
        "bool solution(const kf_grid *key, const kf_grid *lock), or the same named kf_NAME",
};

#define WORDS "([^(){};]|\n)*"

static kf_text function_named(const char *source, const char *name) {
    return kf_captured(kf_format("\\b(%s)[[:space:]]*\\(" WORDS "kf_grid" WORDS "," WORDS
                                 "kf_grid" WORDS "\\)[[:space:]]*\\{",
                                 name)
                           .text,
                       source);
}

static bool build_c(kf_solution *solution) {
    kf_text stem = kf_captured("^([A-Za-z0-9_]+)\\.[cC]$", kf_base_name(solution->name));
    kf_text own = kf_format("kf_%s", stem.text);
    const char *const names[] = {own.text, "solution", "kf_[A-Za-z0-9_]+"};
    kf_text entry = kf_format("%s", solution->entry ? solution->entry : "");
    for (int i = 0; !entry.text[0] && i < KF_COUNT(names); i++) {
        entry = function_named(solution->source, names[i]);
    }
    if (!entry.text[0]) { // a macro may define it
        entry = strstr(solution->source, "solution") ? kf_format("solution") : own;
    }
    kf_isa isa = kf_isa_of(stem.text, solution->source);
    if (!*isa.flags) {
        isa = kf_isa_of(entry.text, "");
    }
    if (!isa.runs) {
        return kf_solution_fails(solution, "it needs %s, which this CPU lacks", isa.title);
    }
    return kf_build_native(solution, &dialect, isa.flags, entry.text);
}

const kf_language kf_c = {
    .title = "C",
    .endings = " .c ",
    .copy = "./solution.c",
    .brackets = "{}",
    .entry = "\\b(bool|int) +@ *\\([^)]*kf_grid",
    .definition = KF_C_LIKE_DEFINITION,
    .binding = KF_C_LIKE_DEFINITION,
    .compiled = true,
    .build = build_c,
};
