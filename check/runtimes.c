// Python, JavaScript and Java: finding the runtime, and starting its driver.
#include "fetch.h"
#include "files.h"
#include "languages.h"
#include "places.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool missing(kf_solution *solution, const char *what) {
    const char *advice =
        kf_in_checkout() ? "Install it, or use ./run, which fetches it" : "Install it";
    return kf_solution_fails(solution, "%s needs %s, which is not on PATH. %s",
                             solution->language->title, what,
                             kf_may_fetch() ? "It could not be fetched either" : advice);
}

// Asks the runtime to print its own path. That shows that it is recent enough, and goes round a
// version manager's shim, which is slow to start and may answer differently in another folder.
static bool on_path(const char *program, const char *flag, const char *script, kf_text *path) {
    if (!kf_find_program(program, path)) {
        return false;
    }
    kf_argv argv = {0};
    kf_argv_add(&argv, path->text);
    kf_argv_split(&argv, flag);
    kf_argv_add(&argv, script);
    kf_text itself = kf_first_line(&argv);
    kf_argv_free(&argv);
    return itself.text[0] == '/' && kf_find_program(itself.text, path);
}

static bool python_on_path(const char *condition, kf_text *path) {
    // The current folder leaves the module path before anything in it can shadow a module.
    kf_text script = kf_format("import sys; sys.path[:] = filter(None, sys.path); "
                               "from importlib.util import find_spec; "
                               "sys.version_info >= (3, 8) and %s and print(sys.executable)",
                               condition);
    return on_path("python3", "-B -c", script.text, path) ||
           on_path("python", "-B -c", script.text, path);
}

static void add_driver(kf_solution *solution, const char *driver) {
    kf_argv_add(&solution->program, kf_source_path(driver).text);
    kf_argv_add(&solution->program, solution->language->copy);
    kf_argv_add(&solution->program, solution->home.text);
}

bool kf_build_python(kf_solution *solution, bool timed) {
    (void)timed;
    kf_text python;
    bool wants_numpy = strstr(solution->source, "numpy") != NULL;
    // The last resort lacks numpy, and the driver says so if the solution really uses it.
    if (!python_on_path(wants_numpy ? "find_spec('numpy')" : "True", &python) &&
        !kf_fetch("python", "python3", &python) && !python_on_path("True", &python)) {
        return missing(solution, "python3 (3.8 or later)");
    }
    setenv("PYTHONHASHSEED", "0", 1); // a set's order must be the same in a fresh process
    setenv("PYTHONIOENCODING", "utf-8:replace", 1);
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    unsetenv("PYTHONUNBUFFERED");
    kf_argv_add(&solution->program, python.text);
    kf_argv_split(&solution->program, "-B -W ignore");
    add_driver(solution, "check/drivers/serve.py");
    return true;
}

bool kf_build_javascript(kf_solution *solution, bool timed) {
    (void)timed;
    static const char script[] = "parseInt(process.versions.node) >= 14 && process.execPath";
    kf_text node;
    if (!on_path("node", "-p", script, &node) && !on_path("nodejs", "-p", script, &node) &&
        !kf_fetch("node", "node", &node)) {
        return missing(solution, "node (14 or later)");
    }
    kf_argv_add(&solution->program, node.text);
    add_driver(solution, "check/drivers/serve.cjs");
    return true;
}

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

bool kf_build_java(kf_solution *solution, bool timed) {
    (void)timed;
    static const char flags[] = "-XX:+UseSerialGC -XX:-UsePerfData -Xmx512m -cp .";
    kf_text java;
    if (!jdk_on_path(&java) && !kf_fetch("java", "java", &java)) {
        return missing(solution, "javac (JDK 11 or later)");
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
