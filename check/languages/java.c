#include "files.h"
#include "languages.h"
#include "places.h"

#include <stdlib.h>
#include <string.h>

// The java that belongs to the javac on PATH: another one may be a JRE, which cannot compile.
static bool jdk_on_path(kf_text *java) {
    kf_text javac;
    kf_text real;
    if (!kf_find_program("javac", &javac) || !realpath(javac.text, real.text)) {
        return false;
    }
    kf_text home = kf_folder_of(real.text);
    char *release = kf_read_file(kf_format("%s/../release", home.text).text, NULL);
    const char *version = release ? strstr(release, "JAVA_VERSION=\"") : NULL;
    bool too_old = version && strtol(version + strlen("JAVA_VERSION=\""), NULL, 10) < 11;
    free(release);
    return !too_old && (kf_find_program(kf_format("%s/java", home.text).text, java) ||
                        kf_find_program("java", java));
}

static bool build_java(kf_solution *solution) {
    static const char flags[] = "-XX:+UseSerialGC -XX:-UsePerfData -Xmx512m -cp .";
    kf_text java;
    if (!jdk_on_path(&java) && !kf_fetch("java", "java", &java)) {
        return kf_runtime_missing(solution, "javac (JDK 11 or later)");
    }
    java = kf_absolute_path(java.text);
    setenv("LC_ALL", "C.UTF-8",
           1); // in the C locale, Java cannot work in a folder with a Korean name
    kf_argv argv = {0};
    kf_argv_add(&argv, java.text);
    kf_argv_split(&argv, flags);
    kf_argv_add(&argv, "-XX:TieredStopAtLevel=1");
    kf_argv_add(&argv, kf_source_path("check/drivers/Build.java").text);
    kf_argv_add(&argv, kf_source_path("check/drivers/Serve.java").text);
    char *output = NULL;
    bool built = kf_solution_tool(solution, &argv, &output);
    const char *renamed = strstr(output, "entry point: ");
    if (!built) {
        kf_solution_fails(solution, "%s", *output ? output : "the Java compiler did not finish");
    } else if (renamed) {
        kf_note("no method is named solution, so this is the %.200s", renamed);
    }
    free(output);
    kf_argv_add(&solution->program, java.text);
    kf_argv_split(&solution->program, flags);
    kf_argv_split(&solution->program, "-Xss16m -XX:-OmitStackTraceInFastThrow Serve");
    return built;
}

const kf_language kf_java = {"Java", " .java ", "./solution.java", "{}", false, build_java};
