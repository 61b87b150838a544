#include "adapter/unit.h"

#include "adapter/program.h"
#include "base/array.h"
#include "plugin/places.h"

#include <limits.h>
#include <string.h>

#define UNIT "./unit"
#define STAND_INS "absent"

static const struct {
    const char *prelude;   // for a file that does not compile as it stands
    const char *caller;    // defines kf_call_solution
    const char *signature; // for messages
} dialects[] = {
    [KF_C] = {.prelude = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
                         "#include \"keyfit.h\"\n",
              .caller = "entry_c.inc",
              .signature = "bool solution(const kf_grid *key, const kf_grid *lock), or the same "
                           "named kf_NAME"},
    [KF_CXX] = {.prelude = "#include <bits/stdc++.h>\nusing namespace std;\n",
                .caller = "entry_cpp.inc",
                .signature = "bool solution(vector<vector<int>> key, vector<vector<int>> lock)"},
};

// The first group of the first match, to be freed; empty if there is none. The text may be any
// bytes, so only a line feed may end a line.
static char *first_group(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup("");
}

// NAME, for a file NAME.c that could be an implementation.
static char *stem_of(const char *path) {
    return first_group("^([A-Za-z0-9_]+)\\.[cC]$", basename(path));
}

static char *entry_in_c(const char *path, const char *source) {
#define GRID_PARAMETER "[^(){};]*kf_grid[^(){};]*"
    g_autofree char *stem = stem_of(path);
    g_autofree char *own = g_strconcat("kf_", stem, NULL);
    const char *const names[] = {own, "solution", "kf_[A-Za-z0-9_]+"};
    for (int i = 0; i < KF_COUNT(names); i++) {
        g_autofree char *definition = g_strdup_printf(
            "\\b(%s)\\s*\\(" GRID_PARAMETER "," GRID_PARAMETER "\\)\\s*\\{", names[i]);
        g_autofree char *name = first_group(definition, source);
        if (*name) {
            return g_strdup(name);
        }
    }
    return g_strdup(strstr(source, "solution") ? "solution" : own); // a macro may define it
}

char *kf_find_entry(kf_language_kind language, const char *path, const char *source,
                    const char *named) {
    if (language == KF_C) {
        return named ? g_strdup(named) : entry_in_c(path, source);
    }
    const char *name = named ? named : "solution";
    g_autofree char *owner = first_group("^(?:class|struct) +(Solution)\\b", source);
    return *owner && !strchr(name, '.') ? g_strconcat(owner, ".", name, NULL) : g_strdup(name);
}

kf_isa kf_isa_of_entry(const char *path, const char *source, const char *entry) {
    g_autofree char *stem = stem_of(path);
    kf_isa isa = kf_isa_of(stem, source);
    return *isa.flags ? isa : kf_isa_of(entry, "");
}

void kf_unit_clear(kf_unit *unit) {
    if (unit->stand_ins) {
        g_string_free(unit->stand_ins, true);
    }
}

static void write_unit(const kf_unit *unit) {
    g_autoptr(GString) call = g_string_new(unit->entry);
    const char *dot = strrchr(unit->entry, '.');
    if (dot && unit->language == KF_CXX) { // CLASS.METHOD is called as CLASS().METHOD
        g_string_insert(call, dot - unit->entry, "()");
    }
    g_autofree char *text = g_strdup_printf("%s"
                                            "#define main kf_unused_main\n"
                                            "#define scanf_s scanf\n"
                                            "#include \"%s\"\n"
                                            "#define KF_SOLUTION %s\n"
                                            "#include \"%s\"\n",
                                            unit->lenient ? dialects[unit->language].prelude : "",
                                            unit->file, call->str, dialects[unit->language].caller);
    kf_write_source(unit->folder, UNIT, text);
}

void kf_add_unit(GStrvBuilder *command, const kf_unit *unit) {
    static const char *const folders[] = {"include", "impl", "harness/adapter"};
    g_strv_builder_add_many(command, "-idirafter", STAND_INS, "-iquote", unit->home, NULL);
    for (int i = 0; i < KF_COUNT(folders); i++) {
        g_strv_builder_add_many(command, "-idirafter", kf_source_path(folders[i]), NULL);
    }
    g_strv_builder_add(command, UNIT);
}

// An empty file stands in for a header that is not here, such as an IDE's "pch.h". If the solution
// really needs it, the next error says what for.
static bool supply_header(kf_unit *unit, const char *output) {
    g_autofree char *name = first_group("fatal error: '?(\\w[\\w/+-]{0,199}(\\.[A-Za-z]{1,50})?)"
                                        "(' file not found|: No such file)",
                                        output);
    g_autofree char *folder = g_build_filename(unit->folder, STAND_INS, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!*name || g_file_test(path, G_FILE_TEST_EXISTS)) {
        return false;
    }
    kf_write_source(folder, name, "");
    g_string_append_printf(unit->stand_ins, "\n%s was not found, and was taken to be empty.", name);
    return true;
}

static char *first_error(const char *output) {
    return first_group("^(.*(error:|undefined reference).*)$", output);
}

static bool blames_entry(const kf_unit *unit, const char *output) {
    g_autofree char *first = first_error(output);
    return strstr(first, dialects[unit->language].caller) || strstr(first, UNIT ":");
}

char *kf_unit_error(const kf_unit *unit, const char *output) {
    if (blames_entry(unit, output)) {
        return g_strdup_printf(
            "no entry point: expected %s\nIf it has another name, give that with --entry NAME.",
            dialects[unit->language].signature);
    }
    g_autofree char *first = first_error(output);
    return g_strdup_printf("does not compile%s\n%.1500s", unit->stand_ins->str,
                           strstr(output, first));
}

static int count_errors(const char *output) {
    int count = 0;
    for (const char *at = strstr(output, "error:"); at; at = strstr(at + 1, "error:")) {
        count++;
    }
    return count;
}

char *kf_adapt_unit(kf_unit *unit, kf_compile_fn *compile, void *context) {
    g_autofree char *error = NULL;
    int fewest_errors = INT_MAX;
    unit->stand_ins = g_string_new(NULL);
    write_unit(unit);
    for (;;) {
        g_autofree char *output = NULL;
        if (compile(unit, context, &output)) {
            return NULL;
        }
        if (supply_header(unit, output)) {
            continue;
        }
        if (count_errors(output) < fewest_errors) { // the prelude may add errors of its own
            fewest_errors = count_errors(output);
            g_free(error);
            error = kf_unit_error(unit, output);
        }
        // The prelude cannot supply an entry point, and in C++ it is slow to compile.
        if (unit->lenient || (unit->language == KF_CXX && blames_entry(unit, output))) {
            return g_strdup(error);
        }
        unit->lenient = true;
        write_unit(unit);
    }
}
