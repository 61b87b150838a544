#include "check/languages/java.h"

#include "check/languages/jvm.h"
#include "check/languages/runtime.h"
#include "check/languages/scan.h"
#include "plugin/fetch.h"

static bool build_java(kf_solution *solution) {
    kf_text java;
    if (!kf_jdk_on_path(&java) && !kf_old_found(kf_fetch("java", "java"), &java)) {
        return kf_runtime_missing(solution, "javac (JDK 11 or later)");
    }
    return kf_build_for_jvm(solution, java.text, "check/drivers/Build.java", "", "");
}

const kf_language kf_java = {
    .title = "Java",
    .endings = " .java ",
    .copy = "./solution.java",
    .brackets = "{}",
    .entry = "\\b[Bb]oolean +@ *\\(",
    .definition = KF_C_LIKE_DEFINITION,
    .binding = KF_C_LIKE_DEFINITION,
    .wide_chars = true,
    .build = build_java,
};
