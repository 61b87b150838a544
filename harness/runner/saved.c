#include "runner/saved.h"

#include "base/files.h"
#include "paste/puzzles.h"
#include "plugin/adapter/entry.h"
#include "plugin/places.h"
#include "puzzle/write.h"
#include "reference/reference.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

// The first refusal stands.
static void refuse_value(const kf_value *value, const char *expected, char **error) {
    if (!*error) {
        g_autofree char *shown = g_utf8_make_valid(*value->text ? value->text : "empty", -1);
        *error = g_strdup_printf("line %ld: \"%s\" is %s; expected %s", value->line, value->name,
                                 shown, expected);
    }
}

static bool flag_in(const kf_value *value, char **error) {
    if (!value->name || strcasecmp(value->text, "false") == 0) {
        return false;
    }
    if (strcasecmp(value->text, "true") != 0) {
        refuse_value(value, "true or false", error);
    }
    return true;
}

// `low` if the field is absent. A tool that holds numbers as floats may write 256.0 or 1e+06.
static uint64_t number_in(const kf_value *value, uint64_t low, uint64_t high, char **error) {
    if (!value->name) {
        return low;
    }
    char *end = NULL;
    long double number = strtold(value->text, &end);
    bool is_whole = end != value->text && !*end && number == floorl(number);
    if (!is_whole || number < low || number > high) {
        g_autofree char *range =
            g_strdup_printf("a whole number from %" PRIu64 " to %" PRIu64, low, high);
        refuse_value(value, range, error);
        return low;
    }
    return (uint64_t)number;
}

static uint8_t address_in(const kf_value *value, char **error) {
    uint64_t address = number_in(value, 0, KF_LAST_ADDRESS, error);
    if (address % 4 != 0) {
        refuse_value(value, "a multiple of 4", error);
    }
    return (uint8_t)address;
}

static void read_call_fields(const kf_value *fields, kf_call *call, char **error) {
    for (int i = 0; i < KF_CALL_FIELDS; i++) {
        if (fields[i].repeated) {
            *error = g_strdup_printf("line %ld: a second \"%s\" in one object; expected one",
                                     fields[i].line, fields[i].name);
            return;
        }
    }
    call->times = number_in(&fields[KF_FIELD_TIMES], 1, INT64_MAX, error);
    call->varied = flag_in(&fields[KF_FIELD_VARIED], error);
    call->at.key = address_in(&fields[KF_FIELD_KEY_ADDRESS], error);
    call->at.lock = address_in(&fields[KF_FIELD_LOCK_ADDRESS], error);
    call->at.filling = (uint8_t)number_in(&fields[KF_FIELD_STACK], 0, KF_FILLINGS - 1, error);
    call->at.same = flag_in(&fields[KF_FIELD_SAME_GRID], error);
    if (call->at.same && memcmp(&call->puzzle.key, &call->puzzle.lock, sizeof(kf_grid)) != 0) {
        refuse_value(&fields[KF_FIELD_SAME_GRID], "false, since the key and the lock differ",
                     error);
    }
}

static void keep_call(const kf_record *record, void *script, char **error) {
    kf_call call = {.puzzle = record->puzzle, .times = 1};
    if (record->has_call_fields) {
        read_call_fields(record->call_fields, &call, error);
    }
    kf_script_add(script, call);
}

bool kf_load_script(const char *path, int most, kf_script *script, char **error) {
    *script = (kf_script){0};
    if (!kf_load_records(path, most, keep_call, script, error)) {
        free(script->calls);
        *script = (kf_script){0};
        return false;
    }
    for (int i = 0; i < script->count; i++) {
        kf_call *call = &script->calls[i];
        call->opens = kf_reference(&call->puzzle.key, &call->puzzle.lock);
    }
    return true;
}

static void clear_saved(void *file) {
    free(((kf_saved *)file)->script.calls);
}

GArray *kf_load_saved(const char *folder) {
    if (access(folder, R_OK | X_OK) != 0 && errno == EACCES) {
        kf_note("warning: passed over %s: %s", folder, strerror(errno));
    }
    GArray *saved = g_array_new(false, false, sizeof(kf_saved));
    g_array_set_clear_func(saved, clear_saved);
    g_auto(GStrv) paths = kf_files_in(folder, ".json");
    for (char **path = paths; *path; path++) {
        g_autofree char *error = NULL;
        kf_saved file = {.path = kf_short_path(*path)};
        if (kf_load_script(file.path, KF_MOST_LOADED, &file.script, &error)) {
            g_array_append_val(saved, file);
        } else {
            kf_note("passed over a damaged file, and left it in place. %s", error);
        }
    }
    return saved;
}

static void add_once(GArray *puzzles, const kf_puzzle *puzzle) {
    for (guint i = 0; i < puzzles->len; i++) {
        if (kf_puzzle_equal(&g_array_index(puzzles, kf_puzzle, i), puzzle)) {
            return;
        }
    }
    g_array_append_vals(puzzles, puzzle, 1);
}

static void add_saved(GArray *puzzles, const char *folder) {
    g_autoptr(GArray) saved = kf_load_saved(folder);
    for (guint file = 0; file < saved->len; file++) {
        const kf_script *script = &g_array_index(saved, kf_saved, file).script;
        for (int i = 0; i < script->count; i++) {
            add_once(puzzles, &script->calls[i].puzzle);
        }
    }
}

kf_known_puzzles kf_known_worst(const char *from, bool with_users) {
    int count = 0;
    kf_puzzle *given = from ? kf_load_puzzles(from, KF_LONGEST_SCRIPT, &count) : NULL;
    g_autoptr(GArray) puzzles = g_array_new_take(given, (size_t)count, false, sizeof(kf_puzzle));
    add_saved(puzzles, kf_source_path("results/worst"));
    if (with_users) {
        add_saved(puzzles, kf_save_path(KF_WORST_FOLDER));
    }
    kf_known_puzzles known = {.count = (int)puzzles->len};
    known.puzzles = g_array_steal(puzzles, NULL);
    return known;
}

static void write_call(FILE *out, const kf_call *call) {
    fputc('{', out);
    kf_write_fields(out, &call->puzzle, &call->opens);
    bool placed = call->at.key || call->at.lock || call->at.same || call->at.filling;
    if (placed) {
        fprintf(out, ",\"key_address\":%d,\"lock_address\":%d,\"same_grid\":%s,\"stack\":%d",
                call->at.key, call->at.lock, call->at.same ? "true" : "false", call->at.filling);
    }
    if (placed || call->times > 1) {
        fprintf(out, ",\"times\":%" PRIu64, call->times);
        if (call->varied) {
            fputs(",\"varied\":true", out);
        }
    }
    fputs("}\n", out);
}

// Earlier releases named a file by another hash, so a copy is known by its contents.
static const char *earlier_copy(const char *folder, const char *name, const char *text) {
    g_autofree char *start = g_strconcat(name, "-", NULL);
    g_auto(GStrv) paths = kf_files_in(folder, ".json");
    for (char **path = paths; *path; path++) {
        g_autofree char *contents = NULL;
        if (g_str_has_prefix(basename(*path), start) &&
            g_file_get_contents(*path, &contents, NULL, NULL) && strcmp(contents, text) == 0) {
            return g_intern_string(*path);
        }
    }
    return NULL;
}

const char *kf_save_script(const char *folder, const char *name, const kf_script *script) {
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (int i = 0; out && i < script->count; i++) {
        write_call(out, &script->calls[i]);
    }
    if (!out || fclose(out) != 0) {
        kf_die("out of memory");
    }
    name = kf_identifier_of(name); // a file that starts with a dot would never be replayed
    const char *path = earlier_copy(kf_save_path(folder), name, text);
    if (path) {
        return path;
    }
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
    path = kf_intern("%s/%s-%.8s.json", kf_save_path(folder), name, hash);
    g_autoptr(GError) error = NULL;
    if (!kf_write_file(path, text, length, &error)) {
        kf_note("warning: not saved: cannot write %s: %s", path, kf_cause(error));
        return NULL;
    }
    return path;
}
