#include "check/languages/cpp.h"

#include "check/languages/findings.h"
#include "check/languages/native.h"
#include "check/languages/scan.h"

#include <string.h>

static const kf_dialect dialect = {
    .is_cpp = true,
    .prelude = "#include <bits/stdc++.h>\nusing namespace std;\n",
    .adapter = "entry_cpp.inc",
    .signature = "bool solution(vector<vector<int>> key, vector<vector<int>> lock)",
};

static bool build_cpp(kf_solution *solution) {
    const char *name = solution->entry ? solution->entry : "solution";
    const char *dot = strrchr(name, '.');
    bool in_class = kf_match_end("^(class|struct) +Solution\\b", "", solution->source);
    kf_text function;
    if (dot) { // CLASS.METHOD is called as CLASS().METHOD
        function = kf_format("%.*s()%s", (int)(dot - name), name, dot);
    } else {
        function = kf_format("%s%s", in_class ? "Solution()." : "", name);
    }
    kf_scan_definitions(solution, in_class && !dot ? kf_format("Solution.%s", name).text : name);
    return kf_build_native(solution, &dialect, "", function.text);
}

const kf_language kf_cpp = {
    .title = "C++",
    .endings = " .cpp .cc .cxx .c++ ",
    .copy = "./solution.cpp",
    .brackets = "{}",
    .entry = "\\b(bool|int)[[:space:]]+@ *\\(",
    .definition = KF_C_LIKE_DEFINITION,
    .binding = KF_C_LIKE_DEFINITION,
    .compiled = true,
    .build = build_cpp,
};
