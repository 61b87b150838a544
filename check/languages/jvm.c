#include "check/languages/jvm.h"

#include "base/files.h"
#include "check/languages/findings.h"
#include "check/languages/scan.h"
#include "plugin/places.h"

#include <stdlib.h>
#include <string.h>

// The java that belongs to the javac on PATH: another one may be a JRE, which cannot compile.
bool kf_jdk_on_path(kf_text *java) {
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

static void start_jvm(kf_argv *argv, const char *java, const char *library) {
    kf_argv_add(argv, kf_absolute_path(java).text);
    kf_argv_split(argv, "-XX:+UseSerialGC -XX:-UsePerfData -Xmx512m -cp");
    kf_argv_add(argv, kf_format(".%s%s", *library ? ":" : "", library).text);
}

bool kf_build_for_jvm(kf_solution *solution, const char *java, const char *builder,
                      const char *builder_library, const char *library) {
    // In the C locale, Java cannot work in a folder with a Korean name.
    setenv("LC_ALL", "C.UTF-8", 1);
    kf_argv argv = {0};
    start_jvm(&argv, java, builder_library);
    kf_argv_split(&argv, "-XX:TieredStopAtLevel=1 -Xss8m");
    kf_argv_add(&argv, kf_source_path(builder));
    kf_argv_add(&argv, kf_source_path("check/drivers/Serve.java"));
    kf_argv_add(&argv, solution->entry ? solution->entry : "");
    kf_argv_add(&argv, library);
    char *output = NULL;
    bool built = kf_solution_tool(solution, &argv, &output);
    if (!built) {
        kf_solution_fails(solution, "%s", *output ? output : "the compiler did not finish");
    }
    solution->remark = kf_captured("^remark (.*)$", output);
    kf_scan_globals(solution);
    if (built) {
        kf_scan_definitions(solution, kf_captured("^entry (.*)$", output).text);
    }
    free(output);
    start_jvm(&solution->program, java, library);
    kf_argv_split(&solution->program, "-Xss16m -XX:-OmitStackTraceInFastThrow Serve");
    return built;
}
