#include "check/languages/native.h"

#include "check/languages/findings.h"
#include "check/languages/program.h"
#include "plugin/adapter/entry.h"
#include "plugin/adapter/unit.h"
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
    g_autoptr(GStrvBuilder) command = kf_program_command(build->compiler, build->flavour);
    kf_add_words(command, kf_dialect_of(unit));
    kf_add_words(command, build->flags);
    g_strv_builder_add_many(command, "-o", kf_flavour_name(build->flavour), NULL);
    kf_add_unit(command, unit);
    g_strv_builder_add_many(command, "-idirafter", kf_source_path("include"), "-idirafter",
                            kf_source_path("impl"), kf_source_path("check/drivers/serve.c"), NULL);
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

static void fail_to_compile(kf_solution *solution, const kf_unit *unit, const char *output) {
    if (kf_blames_entry(unit, output)) {
        kf_solution_fails(solution,
                          "no entry point: expected %s%s\n"
                          "If it has another name, give that with --entry NAME.",
                          kf_signature_of_solution(unit->language),
                          unit->language == KF_C ? ", or the same named kf_NAME" : "");
    } else {
        kf_solution_fails(solution, "does not compile\n%s%.1500s", kf_tell_of_missing_headers(unit),
                          kf_from_first_error(output));
    }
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
    kf_unit unit = {.language = language,
                    .file = basename(solution->language->copy),
                    .home = solution->home,
                    .call = entry};
    g_autofree char *output = NULL;
    bool built = kf_adapt_unit(&unit, compile, &build, &output);
    if (built) {
        solution->program = program_of(solution, KF_SANITISED);
        solution->optimised = program_of(solution, KF_TIMED);
        build.flavour = KF_TIMED;
        g_free(output);
        built = compile(&unit, &build, &output);
    }
    if (!built) {
        fail_to_compile(solution, &unit, output);
    }
}

static const char *entry_in_c(const kf_solution *solution) {
    g_autoptr(GPtrArray) checks = kf_checks_in(solution->source, solution->name);
    if (checks->len) {
        return checks->pdata[0];
    }
    // A macro may define it.
    return kf_mentions(solution->source, KF_SOLUTION) ? KF_SOLUTION
                                                      : kf_entry_named_after(solution->name);
}

void kf_build_c(kf_solution *solution) {
    const char *entry = solution->entry ? solution->entry : entry_in_c(solution);
    kf_isa isa = kf_isa_of_file(solution->name, solution->source, entry);
    if (isa.runs) {
        build_both(solution, KF_C, isa.flags, entry);
    } else {
        kf_solution_fails(solution, "it needs %s, which this CPU lacks", isa.title);
    }
}

void kf_build_cpp(kf_solution *solution) {
    const char *entry =
        kf_with_its_class(solution->entry ? solution->entry : KF_SOLUTION, solution->source);
    kf_scan_definitions(solution, entry);
    build_both(solution, KF_CXX, "", entry);
}
