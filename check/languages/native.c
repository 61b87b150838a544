#include "check/languages/native.h"

#include "adapter/program.h"
#include "base/array.h"
#include "base/files.h"
#include "check/languages/findings.h"
#include "check/languages/scan.h"
#include "plugin/places.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static kf_language_kind kind_of(const kf_dialect *d) {
    return d->is_cpp ? KF_CXX : KF_C;
}

// A lenient compilation adds the dialect's prelude, and takes the newest standard.
static bool compile(kf_solution *solution, const kf_dialect *d, bool lenient, kf_flavour flavour,
                    const char *flags, const char *entry, char **output) {
    kf_solution_write(solution, "unit",
                      kf_format("%s#define main kf_unused_main\n#define scanf_s scanf\n"
                                "#include \"%s\"\n#define KF_SOLUTION %s\n#include \"%s\"\n",
                                lenient ? d->prelude : "", kf_base_name(solution->language->copy),
                                entry, d->adapter)
                          .text);
    kf_argv argv = kf_program_command(kf_find_program_compiler(kind_of(d)), flavour, lenient);
    kf_argv_split(&argv,
                  kf_format("%s -o %s -idirafter absent", flags, kf_flavour_name(flavour)).text);
    kf_argv_add(&argv, "-iquote");
    kf_argv_add(&argv, solution->home.text);
    static const char *const folders[] = {"include", "impl", "harness/adapter"};
    for (int i = 0; i < KF_COUNT(folders); i++) {
        kf_argv_add(&argv, "-idirafter");
        kf_argv_add(&argv, kf_source_path(folders[i]));
    }
    kf_argv_add(&argv, "./unit");
    kf_argv_add(&argv, kf_source_path("check/drivers/serve.c"));
    kf_argv_split(&argv, "-x none -lm");
    if (kf_exists(kf_prefix_path("lib/libkeyfit.a"))) {
        kf_argv_add(&argv, kf_prefix_path("lib/libkeyfit.a"));
    }
    return kf_solution_tool(solution, &argv, output);
}

// An empty file stands in for a header that is not here, such as an IDE's "pch.h". If the solution
// really needs it, the next error says what for.
static bool supply_header(const kf_solution *solution, const char *output, kf_text *supplied) {
    kf_text name = kf_captured("fatal error: '?([[:alnum:]_][[:alnum:]_/+-]*(\\.[[:alpha:]]+)?)"
                               "(' file not found|: No such file)",
                               output);
    kf_text path = kf_format("absent/%.200s", name.text);
    if (!name.text[0] || kf_exists(kf_format("%s/%s", solution->folder.text, path.text).text)) {
        return false;
    }
    kf_solution_write(solution, path.text, "");
    kf_append(supplied, "\n%s was not found, and was taken to be empty.", name.text);
    return true;
}

static kf_text first_error(const char *output) {
    return kf_captured("^(.*(error:|undefined reference).*)$", output);
}

static bool blames_entry(const kf_dialect *d, const char *output) {
    kf_text first = first_error(output);
    return strstr(first.text, d->adapter) || strstr(first.text, "./unit:");
}

static void explain(kf_solution *solution, const kf_dialect *d, const char *output,
                    const char *supplied) {
    if (blames_entry(d, output)) {
        kf_solution_fails(
            solution,
            "no entry point: expected %s\nIf it has another name, give that with --entry NAME.",
            d->signature);
    } else {
        const char *from = strstr(output, first_error(output).text);
        kf_solution_fails(solution, "does not compile%s\n%.1500s", supplied, from ? from : output);
    }
}

static int errors_in(const char *output) {
    int count = 0;
    for (const char *at = strstr(output, "error:"); at; at = strstr(at + 1, "error:")) {
        count++;
    }
    return count;
}

// Tries the file as it stands, and then leniently. Sets `lenient` to the way that worked.
static bool build_sanitised(kf_solution *solution, const kf_dialect *d, const char *flags,
                            const char *entry, bool *lenient, kf_text *supplied) {
    int fewest_errors = INT_MAX;
    bool gave_up = false;
    while (!gave_up) {
        char *output = NULL;
        if (compile(solution, d, *lenient, KF_SANITISED, flags, entry, &output)) {
            free(output);
            solution->error = (kf_text){0};
            return true;
        }
        if (!supply_header(solution, output, supplied)) {
            if (errors_in(output) < fewest_errors) { // the prelude may add errors of its own
                fewest_errors = errors_in(output);
                explain(solution, d, output, supplied->text);
            }
            // The prelude cannot supply an entry point, and in C++ it is slow to compile.
            gave_up = *lenient || (d->is_cpp && blames_entry(d, output));
            *lenient = true;
        }
        free(output);
    }
    return false;
}

bool kf_build_native(kf_solution *solution, const kf_dialect *d, const char *flags,
                     const char *entry) {
    const kf_program_compiler *compiler = kf_find_program_compiler(kind_of(d));
    if (!compiler) {
        return kf_solution_fails(solution, "%s needs a compiler: none of %s is on PATH",
                                 solution->language->title, kf_compiler_names(kind_of(d)).text);
    }
    solution->has_sanitizers = compiler->sanitises;
    kf_scan_globals(solution);
    kf_text supplied = {0};
    bool lenient = false;
    if (!build_sanitised(solution, d, flags, entry, &lenient, &supplied)) {
        return false;
    }
    kf_argv_add(&solution->program, kf_format("%s/sanitised", solution->folder.text).text);
    kf_argv_add(&solution->optimised, kf_format("%s/timed", solution->folder.text).text);
    char *output = NULL;
    bool built = compile(solution, d, lenient, KF_TIMED, flags, entry, &output);
    if (!built) {
        explain(solution, d, output, supplied.text);
    }
    free(output);
    return built;
}
