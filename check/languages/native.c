// C and C++: building the solution with the driver.
#include "files.h"
#include "languages.h"
#include "places.h"
#include "program.h"

#include <limits.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    kf_language_kind kind;
    const char *prelude; // for a file that does not compile as it stands
    const char *entry, *signature;
} dialect;

static const dialect c_dialect = {
    .kind = KF_C,
    .prelude =
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include \"keyfit.h\"\n",
    .entry = "entry_c.inc",
    .signature =
        "bool solution(const kf_grid *key, const kf_grid *lock), or the same named kf_NAME",
};

static const dialect cpp_dialect = {
    .kind = KF_CXX,
    .prelude = "#include <bits/stdc++.h>\nusing namespace std;\n",
    .entry = "entry_cpp.inc",
    .signature = "bool solution(vector<vector<int>> key, vector<vector<int>> lock)",
};

// The first group of the pattern's first match; empty if there is none.
static kf_text captured(const char *pattern, const char *text) {
    regex_t regex;
    regmatch_t groups[2];
    kf_text found = {0};
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NEWLINE) != 0) {
        kf_die("cannot compile the pattern %s", pattern);
    }
    if (regexec(&regex, text, 2, groups, 0) == 0) {
        kf_append(&found, "%.*s", (int)(groups[1].rm_eo - groups[1].rm_so), text + groups[1].rm_so);
    }
    regfree(&regex);
    return found;
}

static bool compile(kf_solution *solution, const dialect *d, int attempt, kf_flavour flavour,
                    const char *flags, const char *entry, char **output) {
    kf_solution_write(solution, "unit",
                      kf_format("%s#define main kf_unused_main\n#define scanf_s scanf\n"
                                "#include \"%s\"\n#define KF_SOLUTION %s\n#include \"%s\"\n",
                                attempt ? d->prelude : "", kf_base_name(solution->language->copy),
                                entry, d->entry)
                          .text);
    kf_argv argv = kf_program_command(kf_find_program_compiler(d->kind), flavour, attempt > 0);
    kf_argv_split(&argv,
                  kf_format("%s -o %s -idirafter absent", flags, kf_flavour_name(flavour)).text);
    kf_argv_add(&argv, "-iquote");
    kf_argv_add(&argv, solution->home.text);
    static const char *const folders[] = {"puzzle", "impl", "check/drivers"};
    for (size_t i = 0; i < sizeof folders / sizeof folders[0]; i++) {
        kf_argv_add(&argv, "-idirafter");
        kf_argv_add(&argv, kf_source_path(folders[i]).text);
    }
    kf_argv_add(&argv, "./unit");
    kf_argv_add(&argv, kf_source_path("check/drivers/serve.c").text);
    kf_argv_split(&argv, "-x none -lm");
    if (kf_exists(kf_prefix_path("lib/libkeyfit.a").text)) {
        kf_argv_add(&argv, kf_prefix_path("lib/libkeyfit.a").text);
    }
    return kf_solution_tool(solution, &argv, output);
}

// An empty file stands in for a header that is not here, such as an IDE's "pch.h". If the solution
// really needs it, the next error says what for.
static bool supply_header(const kf_solution *solution, const char *output, kf_text *supplied) {
    kf_text name = captured("fatal error: '?([[:alnum:]_][[:alnum:]_/+-]*(\\.[[:alpha:]]+)?)"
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
    return captured("^(.*(error:|undefined reference).*)$", output);
}

static bool blames_entry(const dialect *d, const char *output) {
    kf_text first = first_error(output);
    return strstr(first.text, d->entry) || strstr(first.text, "./unit:");
}

static void explain(kf_solution *solution, const dialect *d, const char *output,
                    const char *supplied) {
    if (blames_entry(d, output)) {
        kf_solution_fails(solution, "no entry point: expected %s", d->signature);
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

static bool build(kf_solution *solution, const dialect *d, const char *flags, const char *entry) {
    if (!kf_find_program_compiler(d->kind)) {
        return kf_solution_fails(solution, "%s needs a compiler: none of %s is on PATH",
                                 solution->language->title, kf_compiler_names(d->kind).text);
    }
    kf_text supplied = {0};
    for (int attempt = 0, errors = INT_MAX; attempt < 2;) {
        char *output = NULL;
        bool built = compile(solution, d, attempt, KF_SANITISED, flags, entry, &output);
        if (!built && !supply_header(solution, output, &supplied)) {
            if (errors_in(output) < errors) { // the prelude may add errors of its own
                errors = errors_in(output);
                explain(solution, d, output, supplied.text);
            }
            // The prelude cannot supply an entry point, and in C++ it is slow to compile.
            attempt += d == &cpp_dialect && blames_entry(d, output) ? 2 : 1;
        }
        free(output);
        if (built) {
            solution->error = (kf_text){0};
            kf_argv_add(&solution->program, kf_format("%s/sanitised", solution->folder.text).text);
            kf_argv_add(&solution->optimised, kf_format("%s/timed", solution->folder.text).text);
            built = compile(solution, d, attempt, KF_TIMED, flags, entry, &output);
            if (!built) {
                explain(solution, d, output, supplied.text);
            }
            free(output);
            return built;
        }
    }
    return false;
}

static kf_text c_function(const char *source, const char *name) {
    return captured(kf_format("\\b(%s)[[:space:]]*\\(([^(){};]|\n)*kf_grid([^(){};]|\n)*,([^(){};]|"
                              "\n)*kf_grid([^(){};]|\n)*\\)[[:space:]]*\\{",
                              name)
                        .text,
                    source);
}

static bool build_c(kf_solution *solution) {
    kf_text stem = captured("^([A-Za-z0-9_]+)\\.[cC]$", kf_base_name(solution->name));
    kf_text own = kf_format("kf_%s", stem.text);
    const char *const names[] = {own.text, "solution", "kf_[A-Za-z0-9_]+"};
    kf_text entry = {0};
    for (size_t i = 0; !entry.text[0] && i < sizeof names / sizeof names[0]; i++) {
        entry = c_function(solution->source, names[i]);
    }
    if (!entry.text[0]) { // a macro may define it
        entry = strstr(solution->source, "solution") ? kf_format("solution") : own;
    }
    kf_isa isa = kf_isa_of(*kf_isa_of(stem.text).flags ? stem.text : entry.text);
    if (!isa.runs) {
        return kf_solution_fails(solution, "it needs %s, which this CPU lacks", isa.title);
    }
    return build(solution, &c_dialect, isa.flags, entry.text);
}

static bool build_cpp(kf_solution *solution) {
    bool in_class = captured("^(class|struct) +Solution\\b", solution->source).text[0];
    return build(solution, &cpp_dialect, "", in_class ? "Solution().solution" : "solution");
}

const kf_language kf_c = {"C", " .c ", "./solution.c", "{}", true, build_c};
const kf_language kf_cpp = {"C++", " .cpp .cc .cxx .c++ ", "./solution.cpp", "{}", true, build_cpp};
