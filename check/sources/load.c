#include "check/sources/load.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/spawn.h"
#include "check/languages/languages.h"
#include "check/languages/program.h"
#include "check/languages/scan.h"
#include "check/sources/markdown.h"
#include "check/sources/notebook.h"
#include "check/sources/parts.h"
#include "plugin/adapter/source.h"
#include "plugin/places.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define POST_ENDINGS " .md .markdown .mdx "
#define NOTEBOOK_ENDINGS " .ipynb "

void kf_vet_entry(const char *entry) {
    if (entry && !kf_is_entry_name(entry)) {
        kf_die("--entry expects the name of a function, or CLASS.METHOD; got \"%.200s\"", entry);
    }
}

static bool has_ending(const char *path, const char *endings) {
    const char *ending = strrchr(basename(path), '.');
    g_autofree char *word = ending ? g_strconcat(" ", ending, " ", NULL) : NULL;
    return word && strcasestr(endings, word);
}

static const kf_language *language_of(const char *path) {
    const kf_language *const *language = kf_languages;
    while (*language && !has_ending(path, (*language)->endings)) {
        language++;
    }
    return *language;
}

static bool read_source(kf_solution *file) {
    const char *path = file->name;
    struct stat status;
    if (stat(path, &status) != 0) {
        return kf_solution_fails(file, "cannot read it: %s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return kf_solution_fails(file, "it is %s; expected a source file",
                                 S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    }
    if (!file->language && !has_ending(path, POST_ENDINGS NOTEBOOK_ENDINGS)) {
        return kf_solution_fails(
            file, "unknown language: expected a name that ends in .py, .java, .cpp, .js, "
                  ".kt, .c, .md or .ipynb. For others, use --command");
    }
    int most_megabytes = has_ending(path, NOTEBOOK_ENDINGS) ? 64 : 4; // a notebook holds its output
    if (status.st_size > most_megabytes << 20) {
        return kf_solution_fails(file, "it is larger than %d MB", most_megabytes);
    }
    size_t length = 0;
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &bytes, &length, &error)) {
        return kf_solution_fails(file, "cannot read it: %s", kf_cause(error));
    }
    file->source = kf_decode_text(bytes, length);
    if (!file->source) {
        return kf_solution_fails(file, "it is not text: it holds NUL bytes. %s",
                                 kf_how_to_mend_utf16(path, bytes[0] == '\0'));
    }
    kf_tidy(file->source);
    if (!g_utf8_validate(file->source, -1, NULL)) {
        g_autofree char *legacy = file->source;
        file->source = kf_spell_out_bytes(legacy, file->language && file->language->wide_chars);
        file->is_legacy = true;
    }
    return !kf_is_blank(file->source) ||
           kf_solution_fails(file, "no entry point: the file is empty");
}

// Absolute, but with each ".." left for the system to follow.
static const char *home_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *here = g_path_is_absolute(folder) ? NULL : getcwd(NULL, 0);
    return here ? kf_intern("%s/%s", here, folder) : g_intern_string(folder);
}

static void take_whole(kf_solution *file) {
    g_autofree char *code = kf_bare_code(file->language, file->source); // on the same lines
    if (kf_is_blank(code)) {
        kf_solution_fails(file, "no entry point: the whole file is commented out");
    }
    for (char *rest = code; strsep(&rest, "\n");) {
        kf_location location = {.line = (int)file->locations->len + 1};
        g_array_append_val(file->locations, location);
    }
}

static void take_parts(kf_solution *file, GPtrArray *parts) {
    bool is_post = has_ending(file->name, POST_ENDINGS);
    g_autoptr(GPtrArray) blocks =
        is_post ? kf_markdown_blocks(file->source) : kf_notebook_blocks(file);
    kf_add_parts(parts, file, blocks);
    if (parts->len == 0 && !file->error) {
        kf_solution_fails(file,
                          "no entry point: it has %u code %s%s, and none defines %s(key, lock)",
                          blocks->len, is_post ? "block" : "cell", kf_plural(blocks->len),
                          file->entry ? file->entry : "solution");
    }
    for (guint i = 0; i < parts->len; i++) {
        kf_solution *part = parts->pdata[i];
        part->part = parts->len > 1 ? (int)i + 1 : 0;
        if (!is_post && part->language == &kf_python) {
            g_autofree char *with_escapes = part->source;
            part->source = kf_without_escapes(with_escapes);
        }
    }
}

GPtrArray *kf_read_solutions(const char *path, const char *entry) {
    GPtrArray *solutions = g_ptr_array_new_with_free_func((GDestroyNotify)kf_solution_free);
    kf_solution *file = kf_solution_new(path, entry);
    file->language = language_of(path);
    file->home = home_of(path);
    if (read_source(file)) {
        if (file->language) {
            take_whole(file);
        } else {
            take_parts(file, solutions);
        }
    }
    if (solutions->len == 0) {
        g_ptr_array_add(solutions, file);
    } else {
        kf_solution_free(file);
    }
    return solutions;
}

kf_solution *kf_solution_from_command(const char *command) {
    kf_solution *solution = kf_solution_new(command, NULL);
    solution->is_command = true;
    solution->program = g_strdupv(KF_WORDS("/bin/sh", "-c", command));
    return solution;
}

// A verdict must not depend on how the user has tuned a runtime or a sanitizer. What says where
// libraries are stays, since the solution may need one.
static void set_environment(void) {
    g_autoptr(GRegex) tuning = g_regex_new(
        "^(PYTHON|NODE_|JAVA_TOOL_|_JAVA_|JDK_JAVA)|SAN_OPTIONS$", G_REGEX_RAW, 0, NULL);
    const char *const libraries[] = {"PYTHONPATH", "PYTHONUSERBASE", "NODE_PATH", NULL};
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++) {
        if (g_regex_match(tuning, *name, 0, NULL) && !g_strv_contains(libraries, *name)) {
            g_unsetenv(*name);
        }
    }
    g_setenv("PYTHONHASHSEED", "0", true); // a set's order must be the same in a fresh process
    g_setenv("PYTHONIOENCODING", "utf-8:replace", true);
    g_setenv("OPENBLAS_NUM_THREADS", "1", true);
}

void kf_build_solution(kf_solution *solution) {
    if (!solution->error && !solution->is_command) {
        set_environment();
        solution->folder = kf_scratch_folder();
        kf_write_source(solution->folder, solution->language->copy, solution->source);
        solution->language->build(solution);
    }
}
