#include "plugin/adapter/unit.h"

#include "base/pattern.h"
#include "plugin/adapter/source.h"
#include "plugin/cache.h"
#include "plugin/places.h"

#include <limits.h>
#include <string.h>

#define UNIT "keyfit-unit"
#define NOT_IN_AN_INCLUDE "\"\r\n"

static const struct {
    const char *flags, *newest_flags;
    const char *prelude; // for a file that does not compile as it stands
    const char *caller;  // defines kf_call_solution
    const char *signature;
} dialects[] = {
    [KF_C] = {.flags = "-x c -std=gnu17",
              .newest_flags = "-x c -std=gnu17",
              .prelude = "#include <assert.h>\n#include <limits.h>\n#include <stdio.h>\n"
                         "#include <stdlib.h>\n#include <string.h>\n#include \"keyfit.h\"\n",
              .caller = "entry_c.inc",
              .signature = "bool solution(const kf_grid *key, const kf_grid *lock)"},
    [KF_CXX] = {.flags = "-x c++ -std=gnu++17", // the judge's
                .newest_flags = "-x c++ -std=gnu++2a",
                .prelude =
                    "#include <bits/stdc++.h>\n#include \"keyfit.h\"\nusing namespace std;\n",
                .caller = "entry_cpp.inc",
                .signature = "bool solution(vector<vector<int>> key, vector<vector<int>> lock)"},
};

const char *kf_signature_of_solution(kf_language_kind language) {
    return dialects[language].signature;
}

const char *kf_dialect_of(const kf_unit *unit) {
    return unit->call && !unit->lenient ? dialects[unit->language].flags
                                        : dialects[unit->language].newest_flags;
}

static GStrv missing_headers(const kf_unit *unit) {
    g_autofree char *lines = g_strdup(unit->missing ? unit->missing : "");
    return g_strsplit(g_strchomp(lines), "\n", -1);
}

const char *kf_tell_of_missing_headers(const kf_unit *unit) {
    g_auto(GStrv) headers = missing_headers(unit);
    const char *text = "";
    for (char **header = headers; *header; header++) {
        text = kf_intern("%s%s was not found, and was taken to be empty.\n", text, *header);
    }
    return text;
}

// The file for the compiler: the user's own, if that needs nothing round it.
static const char *write_unit(const kf_unit *unit) {
    const char *file = unit->copy ? unit->copy : unit->file;
    const char *prelude = unit->lenient ? dialects[unit->language].prelude : "";
    if (!unit->call) {
        return *prelude ? kf_cache_text(UNIT, kf_intern("%s#include \"%s\"\n", prelude, file))
                        : file;
    }
    g_autoptr(GString) call = g_string_new(unit->call);
    const char *dot = strrchr(unit->call, '.');
    if (dot && unit->language == KF_CXX) { // CLASS.METHOD is called as CLASS().METHOD
        g_string_insert(call, dot - unit->call, "()");
    }
    return kf_cache_text(UNIT,
                         kf_intern("%s"
                                   "#define main kf_unused_main\n"
                                   "#define scanf_s scanf\n"
                                   "#include \"%s\"\n"
                                   "#define KF_SOLUTION %s\n"
                                   "#include <%s>\n",
                                   prelude, file, call->str, dialects[unit->language].caller));
}

void kf_add_unit(GStrvBuilder *command, const kf_unit *unit) {
    g_auto(GStrv) headers = missing_headers(unit);
    for (char **header = headers; *header; header++) {
        const char *stand_in = kf_cache_text(*header, "");
        g_strv_builder_add(command, "-idirafter");
        g_strv_builder_take(command, g_strndup(stand_in, strlen(stand_in) - strlen(*header)));
    }
    if (unit->call) { // the judge shows no warnings
        g_strv_builder_add_many(command, "-w", "-idirafter",
                                kf_source_path("harness/plugin/adapter"), NULL);
    }
    if (!g_path_is_absolute(unit->file)) {
        g_strv_builder_add_many(command, "-iquote", ".", "-iquote", unit->home, NULL);
    } else if (unit->copy) {
        g_strv_builder_add_many(command, "-iquote", unit->home,
                                kf_intern("-fdebug-prefix-map=%s=%s", unit->copy, unit->file),
                                NULL);
    }
    g_strv_builder_add(command, write_unit(unit));
}

// For a solution, an empty file stands in for a header that is not here, such as an IDE's "pch.h".
// If it really needs that, the next error says what for.
static bool supply_header(kf_unit *unit, const char *output) {
    const char *name = kf_first_group("fatal error: '?(\\w[\\w/+-]{0,199}(\\.[A-Za-z]{1,50})?)"
                                      "(' file not found|: No such file)",
                                      output);
    g_auto(GStrv) headers = missing_headers(unit);
    if (!unit->call || !*name || g_strv_contains((const char *const *)headers, name)) {
        return false;
    }
    unit->missing = kf_intern("%s%s\n", unit->missing ? unit->missing : "", name);
    return true;
}

// False if a copy would be no tidier than the file, in its text or its name.
static bool supply_copy(kf_unit *unit) {
    g_autofree char *bytes = NULL;
    if (unit->copy || !g_path_is_absolute(unit->file) ||
        !g_file_get_contents(unit->file, &bytes, NULL, NULL)) {
        return false;
    }
    g_autofree char *tidy = kf_read_source(unit->file);
    g_autofree char *text =
        g_utf8_validate(tidy, -1, NULL) ? g_strdup(tidy) : kf_spell_out_bytes(tidy, false);
    if ((!*text || g_str_equal(text, bytes)) && !strpbrk(unit->file, NOT_IN_AN_INCLUDE)) {
        return false;
    }
    g_autofree char *name = g_strdelimit(g_path_get_basename(unit->file), NOT_IN_AN_INCLUDE, '_');
    unit->copy = kf_cache_text(name, text);
    return true;
}

static const char *first_error(const char *output) {
    return kf_first_group("^(.*(error:|undefined reference).*)$", output);
}

const char *kf_from_first_error(const char *output) {
    return strstr(output, first_error(output));
}

bool kf_blames_entry(const kf_unit *unit, const char *output) {
    const char *first = first_error(output);
    return unit->call &&
           (strstr(first, dialects[unit->language].caller) || strstr(first, UNIT ":"));
}

static int count_errors(const char *output) {
    int count = 0;
    for (const char *at = strstr(output, "error:"); at; at = strstr(at + 1, "error:")) {
        count++;
    }
    return count;
}

// With the file's own path in place of its copy's, and without a line to say that the unit has
// included it. To be freed.
static char *messages_for_user(const kf_unit *unit, const char *output) {
    GString *text =
        g_string_new_take(kf_replaced("^(In file included| +) from .*/" UNIT ":.*\n", output, ""));
    if (unit->copy) {
        g_string_replace(text, unit->copy, unit->file, 0);
    }
    return g_string_free_and_steal(text);
}

bool kf_adapt_unit(kf_unit *unit, kf_compile_fn *compile, void *context, char **output) {
    *output = NULL;
    if (strpbrk(unit->file, NOT_IN_AN_INCLUDE)) {
        supply_copy(unit);
    }
    for (int fewest_errors = INT_MAX;;) {
        g_autofree char *said = NULL;
        bool compiled = compile(unit, context, &said);
        if (!compiled && (supply_header(unit, said) || supply_copy(unit))) {
            continue;
        }
        if (compiled || count_errors(said) < fewest_errors) { // the prelude may add errors
            fewest_errors = count_errors(said);
            g_free(*output);
            *output = messages_for_user(unit, said);
        }
        // The prelude cannot supply an entry point, and in C++ it is slow to compile.
        if (compiled || unit->lenient ||
            (unit->language == KF_CXX && kf_blames_entry(unit, said))) {
            return compiled;
        }
        unit->lenient = true;
    }
}
