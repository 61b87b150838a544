// Version 1 has only ever gained fields, apart from `quiet` and `repeat_gain`. A missing one reads
// as 0 or "", unless it is worked out here from the others.
#include "bench/result/stored.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/json.h"
#include "bench/result/json.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *path;
    size_t number; // of the record, from 1
    kf_result *result;
} record_reader;

static void require(const record_reader *reader, bool holds, const char *expected) {
    if (!holds) {
        kf_die("%s: record %zu is damaged; expected %s", reader->path, reader->number, expected);
    }
}

static int count_of(const json_t *number) {
    return (int)CLAMP(json_number_value(number), 0, G_MAXINT);
}

static int count_at(const json_t *object, const char *name) {
    return count_of(json_object_get(object, name));
}

static bool flag_at(const json_t *object, const char *name) {
    return json_is_true(json_object_get(object, name));
}

static const char *text_at(const record_reader *reader, const json_t *object, const char *name) {
    return kf_keep_text(reader->result, kf_string_at(object, name));
}

// The place of that field's word in `names`, or 0.
static int choice_at(const json_t *object, const char *name, const char *const *names) {
    for (int i = 0; names[i]; i++) {
        if (strcmp(kf_string_at(object, name), names[i]) == 0) {
            return i;
        }
    }
    return 0;
}

static kf_ratio ratio_of(const json_t *ratio) {
    return (kf_ratio){.value = kf_number_at(ratio, "ratio"),
                      .low = kf_number_at(ratio, "low"),
                      .high = kf_number_at(ratio, "high"),
                      .disturbed = flag_at(ratio, "disturbed"),
                      .verdict = (kf_speed_verdict)choice_at(ratio, "verdict", kf_verdict_names)};
}

static kf_spread spread_of(const record_reader *reader, const json_t *object) {
    const json_t *turns = json_object_get(object, "turns");
    require(reader, json_array_size(turns) <= KF_MOST_BINS, "fewer bins in a spread");
    kf_spread spread = {.from = kf_number_at(object, "from"),
                        .step = kf_number_at(object, "step"),
                        .count = (int)json_array_size(turns)};
    for (int bin = 0; bin < spread.count; bin++) {
        spread.slices[bin] = count_of(json_array_get(turns, (size_t)bin));
    }
    return spread;
}

static kf_bit_grid grid_of(const record_reader *reader, const json_t *rows) {
    require(reader, json_array_size(rows) <= KF_MAX_SIZE, "a grid of at most 20 rows");
    kf_bit_grid grid = {.size = (int)json_array_size(rows)};
    for (int row = 0; row < grid.size; row++) {
        grid.row[row] = (uint32_t)count_of(json_array_get(rows, (size_t)row));
    }
    return grid;
}

// The first release has no builds: it gives a `name`, and one compiler and commit for the `record`.
static kf_row *add_build(const record_reader *reader, const json_t *build, const char *name,
                         const json_t *record) {
    require(reader, reader->result->count < KF_MAX_BUILDS, "fewer builds");
    kf_row *row = kf_add_row(reader->result);
    row->word = build ? text_at(reader, build, "word") : kf_keep_text(reader->result, name);
    row->label = build ? text_at(reader, build, "label") : row->word;
    row->compiler = text_at(reader, build ? build : record, "compiler");
    row->flags = text_at(reader, build ? build : record, "flags");
    row->commit = text_at(reader, build ? build : record, "commit");
    row->description = text_at(reader, build, "description");
    row->runs = text_at(reader, build, "runs");
    row->met = count_at(build, "met");
    row->setup_seconds = kf_number_at(build, "setup_seconds");
    row->unsettled = flag_at(build, "unsettled");
    row->spread = spread_of(reader, json_object_get(build, "spread"));
    row->worst_key =
        grid_of(reader, json_object_get(json_object_get(build, "worst_puzzle"), "key"));
    row->worst_lock =
        grid_of(reader, json_object_get(json_object_get(build, "worst_puzzle"), "lock"));
    row->first = flag_at(build, "first");
    row->over_fastest = ratio_of(json_object_get(build, "over_fastest"));
    row->order = count_at(build, "order");
    row->over_previous = ratio_of(json_object_get(build, "over_previous"));
    row->subject = json_object_get(build, "subject") ? text_at(reader, build, "subject") : NULL;
    double gain = kf_number_at(build, "repeat_gain");
    if (gain > 0) {
        g_ptr_array_add(
            reader->result->warnings,
            g_strdup_printf("%s keeps data between calls, and is %s as fast on a puzzle "
                            "that it has just seen. So it gains where puzzles repeat.",
                            row->label, kf_times(gain).text));
    }
    return row;
}

// The first release compared at 20×20 or on a file, and recorded neither.
static void fill_in_header(json_t *record) {
    const json_t *file = json_object_get(json_object_get(record, "families"), "puzzles");
    json_object_update_missing_new(
        record, json_pack("{s:s, s:s, s:i, s:i, s:f, s:f}", "date", "not recorded", "cpu",
                          "not recorded", "size", file ? 0 : KF_MAX_SIZE, "pool",
                          file ? count_at(file, "puzzles") : KF_USUAL_POOL, "margin",
                          KF_USUAL_MARGIN, "confidence", KF_CONFIDENCE));
    json_object_update_missing_new(record,
                                   json_pack("{s:i}", "key_size", count_at(record, "size")));
}

static void read_header(const record_reader *reader, json_t *record) {
    kf_result *result = reader->result;
    fill_in_header(record);
    result->date = text_at(reader, record, "date");
    result->cpu = text_at(reader, record, "cpu");
    result->cores = text_at(reader, record, "cores");
    result->commit = text_at(reader, record, "commit");
    result->compiler = text_at(reader, record, "compiler");
    result->flags = text_at(reader, record, "flags");
    result->size = count_at(record, "size");
    result->key_size = count_at(record, "key_size");
    result->pool = count_at(record, "pool");
    result->processes = count_at(record, "processes");
    result->latency = flag_at(record, "latency");
    result->margin = kf_number_at(record, "margin");
    result->empty_solution_ns = kf_number_at(record, "empty_solution_ns");
    result->confidence = kf_number_at(record, "confidence");
    result->seconds = kf_number_at(record, "seconds");
    result->stopped = (kf_reason_to_stop)choice_at(record, "stopped", kf_stop_names);
    result->cut_short_at = count_at(record, "cut_short_at");
    result->beside = text_at(reader, record, "beside");
    result->plain_ratio = kf_number_at(record, "plain_ratio");
    if (json_is_number(json_object_get(record, "quiet")) && kf_number_at(record, "quiet") < 0.5) {
        g_ptr_array_add(result->warnings,
                        g_strdup_printf("Other work shared the CPU's core for %.0f%% of this run.",
                                        100 * (1 - kf_number_at(record, "quiet"))));
    }
}

static void add_family(const record_reader *reader, const char *name) {
    require(reader, name && reader->result->family_count < KF_FAMILIES,
            "the names of up to 8 families");
    reader->result->families[reader->result->family_count++] = kf_keep_text(reader->result, name);
}

// Where the `holder` of one build's figures has that for the scope.
static const json_t *figure_in(const kf_result *result, const json_t *holder, int scope) {
    if (scope == KF_OVERALL) {
        return result->is_comparison ? holder : json_object_get(holder, "geomean");
    }
    if (scope >= KF_FAMILIES) {
        return json_object_get(holder, kf_scope_name(result, scope));
    }
    return scope < result->family_count
               ? json_object_get(json_object_get(holder, "families"), result->families[scope])
               : NULL;
}

static int met_in(const json_t *figure, int scope) {
    const char *name = json_object_get(figure, "met") ? "met" : "puzzles";
    return scope < KF_FAMILIES ? count_at(figure, name) : 0;
}

static bool is_listed(const json_t *names, const char *name) {
    bool listed = false;
    for (size_t i = 0; i < json_array_size(names); i++) {
        listed |= g_strcmp0(json_string_value(json_array_get(names, i)), name) == 0;
    }
    return listed;
}

static void read_implementation(const record_reader *reader, const json_t *object,
                                const json_t *record) {
    kf_result *result = reader->result;
    kf_row *row =
        add_build(reader, json_object_get(object, "build"), kf_string_at(object, "name"), record);
    row->kind = (kf_row_kind)choice_at(object, "verdict", kf_kind_names);
    row->description = text_at(reader, object, "description");
    row->isa_flags = text_at(reader, object, "flags");
    row->failure = text_at(reader, object, "failure");
    row->same_as = text_at(reader, object, "same_as");
    row->over_fastest = ratio_of(json_object_get(object, "over_fastest"));
    row->searched_over_fastest = ratio_of(json_object_get(object, "searched_over_fastest"));
    for (int scope = 0; scope < KF_SCOPES; scope++) {
        const json_t *time = figure_in(result, object, scope);
        row->times[scope] = (kf_time){
            .ns = {kf_number_at(time, "ns"), kf_number_at(time, "low"), kf_number_at(time, "high")},
            .disturbed = flag_at(time, "disturbed"),
            .speed_up = kf_number_at(time, "speed_up"),
            .over_floor = kf_number_at(time, "over_floor"),
            .met = met_in(time, scope),
            .repeats = scope < result->family_count &&
                       is_listed(json_object_get(record, "repeats"), result->families[scope])};
    }
    require(reader, row->kind == KF_WRONG_ROW || kf_ns(row, KF_OVERALL) > 0,
            "a time for each build");
    const json_t *process = json_object_get(object, "process");
    result->ran_hyperfine |= process != NULL;
    row->whole.puzzles = count_at(process, "puzzles");
    row->whole.time.mean = kf_number_at(process, "seconds");
    row->whole.time.deviation = kf_number_at(process, "deviation");
    row->whole.floor.mean = kf_number_at(process, "floor_seconds");
    row->whole.floor.deviation = kf_number_at(process, "floor_deviation");
}

// Only speed-ups over naive_padding are stored. Others are worked out from the times.
static void find_baseline(kf_result *result) {
    for (int i = 0; i < result->count; i++) {
        if (result->rows[i].times[KF_OVERALL].speed_up == 1) {
            result->baseline = result->rows[i].label;
            result->is_usual_baseline = true;
        }
    }
    kf_row_list rivals = kf_rows_in(result, KF_RIVALS);
    if (result->is_usual_baseline || rivals.count < 2) {
        return;
    }
    const kf_row *slowest = rivals.at[rivals.count - 1];
    result->baseline = slowest->label;
    for (kf_row *row = result->rows; row < result->rows + result->count; row++) {
        for (int scope = 0; scope < KF_WORST; scope++) {
            if (kf_ns(row, scope) > 0) {
                row->times[scope].speed_up = kf_ns(slowest, scope) / kf_ns(row, scope);
            }
        }
    }
}

static void read_bench(const record_reader *reader, const json_t *record) {
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(record, "families"), index, item) {
        add_family(reader, json_string_value(item));
    }
    json_array_foreach(json_object_get(record, "implementations"), index, item) {
        read_implementation(reader, item, record);
    }
    require(reader, kf_has_scope(reader->result, KF_OVERALL), "some implementations");
    find_baseline(reader->result);
}

// The first release gives A's time only by family.
static double overall_time_of_a(const kf_result *result) {
    double logarithm = 0;
    for (int family = 0; family < result->family_count; family++) {
        logarithm += log(kf_ns(&result->rows[0], family)) / result->family_count;
    }
    return exp(logarithm);
}

// A line of a comparison holds A and one other build.
static void read_comparison(const record_reader *reader, json_t *record) {
    kf_result *result = reader->result;
    if (result->count == 0) {
        const char *name;
        const json_t *family;
        json_object_foreach(json_object_get(record, "families"), name, family) {
            add_family(reader, name);
        }
        add_build(reader, json_object_get(record, "a_build"), kf_string_at(record, "a"), record);
    }
    kf_row *b =
        add_build(reader, json_object_get(record, "b_build"), kf_string_at(record, "b"), record);
    for (int scope = 0; scope < KF_SCOPES; scope++) {
        const json_t *ratio = figure_in(result, record, scope);
        kf_time *of_a = &result->rows[0].times[scope];
        of_a->ns.value = kf_number_at(ratio, "a_ns");
        if (scope == KF_OVERALL && of_a->ns.value == 0) {
            of_a->ns.value = overall_time_of_a(result);
        }
        b->times[scope] = kf_time_against_a(of_a->ns.value, ratio_of(ratio));
        b->times[scope].met = met_in(ratio, scope);
        b->times[scope].repeats = flag_at(ratio, "repeats");
        of_a->met = kf_max(of_a->met, b->times[scope].met);
    }
    require(reader, result->family_count > 0 && kf_ns(b, KF_OVERALL) > 0,
            "a ratio, and its families");
}

// The lines of one comparison say the very same of A, and of how long it took.
static bool continues(const json_t *record, const json_t *previous) {
    return json_equal(json_object_get(record, "a_build"), json_object_get(previous, "a_build")) &&
           json_equal(json_object_get(record, "seconds"), json_object_get(previous, "seconds"));
}

GPtrArray *kf_read_results(const char *path, const char *format) {
    GPtrArray *results = kf_results_new();
    json_auto_t *records = kf_read_records(path, format);
    record_reader reader = {.path = path};
    const json_t *previous = NULL;
    for (reader.number = 1; reader.number <= json_array_size(records); reader.number++) {
        json_t *record = json_array_get(records, reader.number - 1);
        if (!reader.result || !continues(record, previous)) {
            reader.result = kf_result_new(strcmp(format, "keyfit-compare") == 0);
            g_ptr_array_add(results, reader.result);
            read_header(&reader, record);
        }
        if (reader.result->is_comparison) {
            read_comparison(&reader, record);
        } else {
            read_bench(&reader, record);
        }
        previous = record;
    }
    return results;
}

json_t *kf_read_records(const char *path, const char *format) {
    json_t *records = json_array();
    size_t length = 0;
    g_autofree char *bytes = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(path, &bytes, &length, &failure) &&
        failure->code == G_FILE_ERROR_NOENT) {
        return records;
    }
    g_autofree char *text = failure ? NULL : kf_decode_text(bytes, length);
    if (!text) {
        kf_die("cannot read %s: %s", path, failure ? kf_cause(failure) : "it is not text");
    }
    const char *rest = g_str_has_prefix(text, "\uFEFF") ? g_utf8_next_char(text) : text;
    while (rest[strspn(rest, " \t\r\n")]) {
        json_error_t error;
        json_t *record = json_loads(rest, JSON_DISABLE_EOF_CHECK, &error);
        size_t number = json_array_size(records) + 1;
        if (!record) {
            kf_die("%s: record %zu is not JSON: %s", path, number, error.text);
        }
        if (strcmp(kf_string_at(record, "format"), format) != 0 ||
            kf_number_at(record, "version") != 1) {
            kf_die("%s: record %zu is not version 1 of %s", path, number, format);
        }
        json_array_append_new(records, record);
        rest += error.position;
    }
    return records;
}
