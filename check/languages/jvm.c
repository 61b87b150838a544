#include "check/languages/jvm.h"

#include "base/array.h"
#include "base/files.h"
#include "base/spawn.h"
#include "check/languages/findings.h"
#include "check/languages/runtime.h"
#include "check/languages/scan.h"
#include "plugin/cache.h"
#include "plugin/fetch.h"
#include "plugin/places.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Where a scratch folder has the classes of check/drivers/. It is a link, since the path of the
// cache may hold a colon, and a class path may not.
#define DRIVERS "drivers"

typedef struct {
    const char *java;
    const char *builder;           // its class
    const char *compiler, *stdlib; // Kotlin's jars; empty for Java
} jvm_tools;

// The folder that a program really lies in, to be freed; NULL if there is no such program.
static char *real_folder_of(const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    g_autofree char *real = path ? realpath(path, NULL) : NULL;
    return real ? g_path_get_dirname(real) : NULL;
}

// The java that belongs to the javac on PATH: another one may be a JRE, which cannot compile.
static const char *jdk_on_path(void) {
    g_autofree char *folder = real_folder_of("javac");
    if (!folder) {
        return NULL;
    }
    g_autofree char *release_path = g_build_filename(folder, "../release", NULL);
    g_autofree char *release = NULL;
    g_file_get_contents(release_path, &release, NULL, NULL);
    g_autofree char *version = release ? kf_captured("JAVA_VERSION=\"([0-9]*)", release) : NULL;
    if (version && strtol(version, NULL, 10) < 11) {
        return NULL;
    }
    const char *own = kf_intern("%s/java", folder);
    g_autofree char *other = g_find_program_in_path("java");
    return g_file_test(own, G_FILE_TEST_IS_EXECUTABLE) ? own : g_intern_string(other);
}

static GStrvBuilder *java_command(const char *java, const char *jar) {
    g_autofree char *class_path = g_strconcat(DRIVERS, *jar ? ":" : "", jar, NULL);
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add_many(command, java, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx512m",
                            "-cp", class_path, NULL);
    return command;
}

// Runs a class that ends soon, and so is not worth optimising. NULL if it fails, or else what it
// printed, to be freed.
static char *run_tool(kf_solution *solution, const jvm_tools *tools, GStrv arguments) {
    g_autoptr(GStrvBuilder) command = java_command(tools->java, tools->compiler);
    kf_add_words(command, "-XX:TieredStopAtLevel=1 -Xss8m");
    g_strv_builder_addv(command, (const char **)arguments);
    char *output = NULL;
    if (!kf_solution_tool(solution, command, &output)) {
        kf_solution_fails(solution, "%.4000s", *output ? output : "the compiler did not finish");
        g_free(output);
        return NULL;
    }
    return output;
}

// The folder in the cache for what is made from these files, to be freed.
static char *cached_folder_for(GStrv paths) {
    g_autoptr(GChecksum) key = kf_new_key();
    for (; *paths; paths++) {
        struct stat file = {0};
        stat(*paths, &file);
        kf_key_text(key,
                    kf_intern("%s %ld.%ld", *paths, file.st_ctim.tv_sec, file.st_ctim.tv_nsec));
    }
    return g_strdup_printf("%s/classes/%s", kf_cache_folder(), g_checksum_get_string(key));
}

static bool holds_class(const char *folder, const char *name) {
    g_autofree char *path = g_strdup_printf("%s/%s.class", folder, name);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

// Compiling our own classes takes longer than compiling a solution, so it is done once. They
// are for the oldest JDK that we take, since a version manager may put another behind the same
// path.
static bool provide_drivers(kf_solution *solution, const jvm_tools *tools) {
    const char *builder = kf_intern("%s/%s.java", kf_source_path("check/drivers"), tools->builder);
    const char *server = kf_source_path("check/drivers/Serve.java");
    g_autofree char *cached =
        cached_folder_for(KF_WORDS(tools->java, tools->compiler, builder, server));
    g_autofree char *own = g_build_filename(solution->folder, DRIVERS, NULL);
    if (!holds_class(cached, tools->builder) || !holds_class(cached, "Serve")) {
        kf_remove_tree(cached);
        g_autofree char *output =
            run_tool(solution, tools,
                     KF_WORDS("com.sun.tools.javac.Main", "-proc:none", "--release=11", "-d",
                              DRIVERS, builder, server));
        g_autofree char *parent = g_path_get_dirname(cached);
        // If they cannot be moved, as when another process was quicker, they serve where they are.
        if (!output || !kf_can_write_in(parent) || rename(own, cached) != 0) {
            return output != NULL;
        }
    }
    kf_mark_as_used(cached);
    if (symlink(cached, own) != 0) {
        kf_die("cannot write %s: %s", own, strerror(errno));
    }
    return true;
}

static void build(kf_solution *solution, const jvm_tools *tools) {
    // In the C locale, Java cannot work in a folder with a Korean name.
    setenv("LC_ALL", "C.UTF-8", 1);
    if (!provide_drivers(solution, tools)) {
        return;
    }
    const char *named = solution->entry ? solution->entry : "";
    g_autofree char *output =
        run_tool(solution, tools, KF_WORDS(tools->builder, named, tools->stdlib));
    if (!output) {
        return;
    }
    g_autofree char *remark = kf_captured("^remark (.*)$", output);
    g_autofree char *entry = kf_captured("^entry (.*)$", output);
    solution->remark = remark ? kf_keep_message(solution, "%s", remark) : NULL;
    kf_scan_globals(solution);
    kf_scan_definitions(solution, entry ? entry : "");
    g_autoptr(GStrvBuilder) command = java_command(tools->java, tools->stdlib);
    kf_add_words(command, "-Xss16m -XX:-OmitStackTraceInFastThrow Serve");
    solution->program = g_strv_builder_end(command);
}

void kf_build_java(kf_solution *solution) {
    const char *java = jdk_on_path();
    java = java ? java : kf_fetch("java", "java");
    if (java) {
        build(solution,
              &(jvm_tools){.java = java, .builder = "Build", .compiler = "", .stdlib = ""});
    } else {
        kf_runtime_missing(solution, "javac (JDK 11 or later)");
    }
}

// The jars lie beside kotlinc's own folder, or where conda-forge keeps them.
static bool find_jars(const char *kotlinc, jvm_tools *tools) {
    static const char *const places[] = {"../lib", "../libexec/kotlin/lib", "../libexec/lib"};
    g_autofree char *folder = real_folder_of(kotlinc);
    for (int i = 0; folder && i < KF_COUNT(places); i++) {
        tools->compiler = kf_intern("%s/%s/kotlin-compiler.jar", folder, places[i]);
        tools->stdlib = kf_intern("%s/%s/kotlin-stdlib.jar", folder, places[i]);
        if (g_file_test(tools->compiler, G_FILE_TEST_EXISTS)) {
            return true;
        }
    }
    return false;
}

void kf_build_kotlin(kf_solution *solution) {
    jvm_tools tools = {.java = jdk_on_path(), .builder = "BuildKotlin"};
    bool found = tools.java && find_jars("kotlinc", &tools);
    if (!found) {
        tools.java = kf_fetch("kotlin", "java");
        g_autofree char *folder = tools.java ? g_path_get_dirname(tools.java) : NULL;
        found = folder && find_jars(kf_intern("%s/kotlinc", folder), &tools);
    }
    if (found) {
        build(solution, &tools);
    } else {
        kf_runtime_missing(solution, "kotlinc (with JDK 11 or later)");
    }
}
