#include "bench/reports/provenance.h"

#include "base/array.h"
#include "base/json.h"
#include "bench/reports/timings.h"

#include <string.h>

// Loading alone takes some tenths of a millisecond.
static const double NOTICEABLE_SETUP_NS = 3e6;

static json_t *size_or_null(int size) {
    return size ? json_integer(size) : json_null();
}

json_t *kf_result_header(const char *format, const kf_timer *timer) {
    const kf_workload *workload = timer->workload;
    json_t *result = kf_new_result(format);
    json_object_update_new(result, json_pack("{s:o, s:o, s:i, s:i, s:b}", "size",
                                             size_or_null(workload->lock_size), "key_size",
                                             size_or_null(workload->key_size), "pool",
                                             kf_pool_shown(workload), "processes", timer->processes,
                                             "latency", timer->conditions->latency));
    if (*timer->kind_of_cores) {
        json_object_set_new(result, "cores", json_string(timer->kind_of_cores));
    }
    return result;
}

json_t *kf_json_of_build(const kf_timer *timer, int who) {
    const kf_build *build = &timer->builds->items[who];
    const kf_entry *entry = &timer->entries[who];
    json_t *object = kf_record_of(build);
    if (build->verdict) {
        return object;
    }
    int met = 0;
    for (int stream = 0; stream < timer->workload->count; stream++) {
        met += kf_puzzles_met(timer, who, stream);
    }
    json_object_set_new(object, "met", json_integer(met));
    if (entry->setup_ns >= NOTICEABLE_SETUP_NS) {
        json_object_set_new(object, "setup_seconds", json_real(entry->setup_ns / 1e9));
    }
    if (entry->unsettled) {
        json_object_set_new(object, "unsettled", json_true());
    }
    if (*entry->picked) {
        json_object_set_new(object, "runs", kf_json_text(entry->picked));
    }
    return object;
}

kf_text kf_sizes_of(const json_t *result) {
    double n = kf_number_at(result, "size");
    double m = kf_number_at(result, "key_size");
    if (m > 0 && m != n) {
        return kf_format("%g×%g keys on %g×%g locks", m, m, n, n);
    }
    return n > 0 ? kf_format("%g×%g", n, n) : kf_format("%s", "");
}

// The different values that the builds have in that field. Early releases recorded only one, in the
// result itself.
static kf_text values_of(const json_t *result, const char *field, const char *separator) {
    json_t *seen = json_object();
    kf_text list = {0};
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        const char *value = kf_string_at(json_object_get(row, "build"), field);
        if (*value && !json_object_get(seen, value) && !kf_is_floor(row)) {
            json_object_set_new(seen, value, json_true());
            kf_append(&list, "%s%s", list.text[0] ? separator : "", value);
        }
    }
    json_decref(seen);
    return list.text[0] ? list : kf_format("%s", kf_string_at(result, field));
}

kf_text kf_provenance_of(const json_t *result) {
    kf_text origin = {0};
    kf_append(&origin, "CPU: %s. Compiler: %s. Flags: %s. Commit: %s. Date: %s.",
              kf_string_at(result, "cpu"), values_of(result, "compiler", ", ").text,
              values_of(result, "flags", "; ").text, values_of(result, "commit", ", ").text,
              kf_string_at(result, "date"));
    return origin;
}

kf_text kf_commit_title(const json_t *build) {
    const char *commit = kf_string_at(build, "commit");
    if (json_object_get(build, "subject")) {
        return kf_format("%.7s %s", commit, kf_string_at(build, "subject"));
    }
    const char *changes = strchr(commit, ' ');
    return kf_format("%.7s%s, in the work tree", commit, changes ? changes : "");
}

void kf_print_opening(kf_document document, const json_t *result) {
    kf_text sizes = kf_sizes_of(result);
    kf_word pool = kf_commas((uint64_t)kf_number_at(result, "pool"));
    if (sizes.text[0]) {
        kf_paragraph(document, "Time per puzzle at %s, with a pool of %s puzzles.", sizes.text,
                     pool.text);
    } else {
        kf_paragraph(document, "Time per puzzle. Your puzzles: %s.", pool.text);
    }
    kf_paragraph(document, "CPU: %s. Date: %s.", kf_string_at(result, "cpu"),
                 kf_string_at(result, "date"));
    kf_paragraph(document, "Compiler: %s %s. Commit: %s.", values_of(result, "compiler", ", ").text,
                 kf_string_at(result, "flags"), kf_string_at(result, "commit"));
}

void kf_print_builds(kf_document document, const json_t *result) {
    static const char *const fields[] = {"label", "compiler", "flags", "commit"};
    kf_table table = {.alignment = "llll"};
    kf_cells(&table, "build|compiler|flags|commit");
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        for (int i = 0; i < KF_COUNT(fields); i++) {
            kf_cell(&table, "%s", kf_string_at(json_object_get(row, "build"), fields[i]));
        }
    }
    kf_put_table(document, &table);
}

void kf_print_puzzles_met(kf_document document, const json_t *rows) {
    kf_text list = {0};
    size_t index;
    const json_t *row;
    json_array_foreach(rows, index, row) {
        uint64_t met = (uint64_t)kf_number_at(json_object_get(row, "build"), "met");
        if (met && !kf_is_floor(row)) {
            kf_add_to_list(&list,
                           kf_format("%s %s", kf_string_at(row, "name"), kf_commas(met).text).text);
        }
    }
    if (list.text[0]) {
        kf_paragraph(document, "Different puzzles met: %s.", list.text);
    }
}

void kf_print_build_notes(kf_document document, const char *label, const json_t *build) {
    double setup = kf_number_at(build, "setup_seconds");
    double gain = kf_number_at(build, "repeat_gain");
    if (setup > 0) {
        kf_paragraph(document,
                     "%s takes %s of set-up, once in each process. That is not in its time per "
                     "puzzle.",
                     label, kf_duration(setup * 1e9).text);
    }
    if (json_is_true(json_object_get(build, "unsettled"))) {
        kf_paragraph(document,
                     "%s goes on touching new memory, so its time includes those page faults.",
                     label);
    }
    if (gain > 0) { // only in a stored result
        kf_paragraph(
            document,
            "Warning: %s keeps data between calls, and is %s as fast on a puzzle that it has "
            "just seen. Where puzzles repeat, its time is not that of a new puzzle.",
            label, kf_times(gain).text);
    }
}

static void print_share_of_set_up(kf_document document, const json_t *row) {
    double whole = kf_number_at(json_object_get(row, "process"), "seconds");
    double setup = kf_number_at(json_object_get(row, "build"), "setup_seconds");
    if (whole > 0 && setup > 0) {
        kf_paragraph(document, "That set-up is %s of hyperfine's figure for it.",
                     2 * setup > whole ? "most" : kf_format("%.0f%%", 100 * setup / whole).text);
    }
}

static void print_conditions(kf_document document, const json_t *result, bool disturbed) {
    if (json_is_true(json_object_get(result, "latency"))) {
        kf_paragraph(document, "Each call waited for the answer of the last (--latency).");
    }
    if (*kf_string_at(result, "cores")) {
        kf_paragraph(document, "All was timed on the CPU's %s cores.",
                     kf_string_at(result, "cores"));
    }
    if (disturbed) {
        kf_paragraph(document,
                     "Some figures are unsteady, so their intervals are wide. The machine may have "
                     "been busy, or a build may do rare, long work.");
    }
    const json_t *quiet = json_object_get(result, "quiet"); // only in a stored result
    if (quiet && json_number_value(quiet) < 0.5) {
        kf_paragraph(document, "Only %.0f%% of the turns had the core to themselves.",
                     100 * json_number_value(quiet));
    }
}

static bool is_disturbed(const json_t *result, const json_t *row) {
    static const char *const summaries[] = {"geomean", "searched", "worst"};
    bool disturbed = false;
    for (int i = 0; i < KF_COUNT(summaries); i++) {
        disturbed |= json_is_true(json_object_get(kf_row_cell(row, summaries[i]), "disturbed"));
    }
    for (size_t i = 0; kf_family_at(result, i); i++) {
        const json_t *cell = kf_row_cell(row, kf_family_at(result, i));
        disturbed |= json_is_true(json_object_get(cell, "disturbed"));
    }
    return disturbed;
}

bool kf_was_disturbed(const json_t *result) {
    bool disturbed = json_is_true(json_object_get(result, "disturbed"));
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        disturbed |= is_disturbed(result, row);
    }
    return disturbed;
}

void kf_print_caveats(kf_document document, const json_t *result) {
    kf_text repeated = {0};
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(result, "repeats"), index, item) {
        kf_add_to_list(&repeated, json_is_string(item) ? json_string_value(item) : "");
    }
    if (repeated.text[0]) {
        kf_paragraph(document, "Too few different puzzles for a long run in: %s.", repeated.text);
    }
    json_array_foreach(json_object_get(result, "implementations"), index, item) {
        const char *name = kf_string_at(item, "name");
        const json_t *build = json_object_get(item, "build");
        if (*kf_string_at(build, "runs") && !json_object_get(item, "same_as")) {
            kf_paragraph(document, "%s runs %s on this CPU.", name, kf_string_at(build, "runs"));
        }
        kf_print_build_notes(document, name, build);
        print_share_of_set_up(document, item);
    }
    print_conditions(document, result, kf_was_disturbed(result));
}
