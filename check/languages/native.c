#include "check/languages/native.h"

#include "adapter/program.h"
#include "adapter/unit.h"
#include "check/languages/findings.h"
#include "plugin/places.h"

#include <string.h>

typedef struct {
    kf_solution *solution;
    const kf_program_compiler *compiler;
    const char *flags;
    kf_flavour flavour; // also names the program
} native_build;

static bool compile(const kf_unit *unit, void *context, char **output) {
    const native_build *build = context;
    const char *library = kf_prefix_path("lib/libkeyfit.a");
    g_autoptr(GStrvBuilder) command =
        kf_program_command(build->compiler, build->flavour, unit->lenient);
    kf_add_words(command, build->flags);
    g_strv_builder_add_many(command, "-o", kf_flavour_name(build->flavour), NULL);
    kf_add_unit(command, unit);
    g_strv_builder_add(command, kf_source_path("check/drivers/serve.c"));
    kf_add_words(command, "-x none -lm");
    if (g_file_test(library, G_FILE_TEST_EXISTS)) {
        g_strv_builder_add(command, library);
    }
    return kf_solution_tool(build->solution, command, output);
}

static GStrv program_of(const kf_solution *solution, kf_flavour flavour) {
    g_autofree char *path = g_build_filename(solution->folder, kf_flavour_name(flavour), NULL);
    return g_strdupv(KF_WORDS(path));
}

static void build_both(kf_solution *solution, kf_language_kind language, const char *flags,
                       const char *entry) {
    native_build build = {.solution = solution,
                          .compiler = kf_find_program_compiler(language),
                          .flags = flags,
                          .flavour = KF_SANITISED};
    if (!build.compiler) {
        kf_solution_fails(solution, "%s needs a compiler: none of %s is on PATH",
                          solution->language->title, kf_compiler_names(language));
        return;
    }
    solution->has_sanitizers = build.compiler->sanitises;
    kf_scan_globals(solution);
    g_auto(kf_unit) unit = {.language = language,
                            .folder = solution->folder,
                            .file = basename(solution->language->copy),
                            .home = solution->home,
                            .entry = entry};
    g_autofree char *error = kf_adapt_unit(&unit, compile, &build);
    if (!error) {
        solution->program = program_of(solution, KF_SANITISED);
        solution->optimised = program_of(solution, KF_TIMED);
        build.flavour = KF_TIMED;
        g_autofree char *output = NULL;
        error = compile(&unit, &build, &output) ? NULL : kf_unit_error(&unit, output);
    }
    if (error) {
        kf_solution_fails(solution, "%s", error);
    }
}

void kf_build_c(kf_solution *solution) {
    g_autofree char *entry = kf_find_entry(KF_C, solution->name, solution->source, solution->entry);
    kf_isa isa = kf_isa_of_entry(solution->name, solution->source, entry);
    if (isa.runs) {
        build_both(solution, KF_C, isa.flags, entry);
    } else {
        kf_solution_fails(solution, "it needs %s, which this CPU lacks", isa.title);
    }
}

void kf_build_cpp(kf_solution *solution) {
    g_autofree char *entry =
        kf_find_entry(KF_CXX, solution->name, solution->source, solution->entry);
    kf_scan_definitions(solution, entry);
    build_both(solution, KF_CXX, "", entry);
}
