#include "check/languages/kotlin.h"

#include "base/array.h"
#include "base/files.h"
#include "check/languages/jvm.h"
#include "check/languages/runtime.h"
#include "plugin/fetch.h"

#include <stdlib.h>

// The folder of the compiler's jars: beside kotlinc's own, or where conda-forge keeps it.
static bool find_jars(const char *kotlinc, kf_text *jars) {
    static const char *const places[] = {"../lib", "../libexec/kotlin/lib", "../libexec/lib"};
    kf_text real;
    if (!realpath(kotlinc, real.text)) {
        return false;
    }
    for (int i = 0; i < KF_COUNT(places); i++) {
        *jars = kf_format("%s/%s", kf_folder_of(real.text).text, places[i]);
        if (kf_exists(kf_format("%s/kotlin-compiler.jar", jars->text).text)) {
            return true;
        }
    }
    return false;
}

static bool build_kotlin(kf_solution *solution) {
    kf_text kotlinc;
    kf_text jars;
    kf_text java;
    bool on_path = kf_find_program("kotlinc", &kotlinc) && find_jars(kotlinc.text, &jars) &&
                   kf_jdk_on_path(&java);
    bool fetched = !on_path && kf_old_found(kf_fetch("kotlin", "java"), &java) &&
                   find_jars(kf_format("%s/kotlinc", kf_folder_of(java.text).text).text, &jars);
    if (!on_path && !fetched) {
        return kf_runtime_missing(solution, "kotlinc (with JDK 11 or later)");
    }
    return kf_build_for_jvm(solution, java.text, "check/drivers/BuildKotlin.java",
                            kf_format("%s/kotlin-compiler.jar", jars.text).text,
                            kf_format("%s/kotlin-stdlib.jar", jars.text).text);
}

#define DEFINITION "\\b(fun|class) +([^ (]*\\.)?@ *\\("

const kf_language kf_kotlin = {
    .title = "Kotlin",
    .endings = " .kt ",
    .copy = "./solution.kt",
    .brackets = "[]",
    .entry = "\\bfun +@ *\\(",
    .definition = DEFINITION,
    .binding = DEFINITION,
    .wide_chars = true,
    .build = build_kotlin,
};
