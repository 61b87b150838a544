#include "bench/reports/timings.h"

#include "base/array.h"
#include "base/json.h"

#include <math.h>
#include <string.h>

static json_t *cell_of_ratio(json_t *ratio, bool is_a) {
    double a_ns = kf_number_at(ratio, "a_ns");
    if (!json_is_object(ratio)) {
        return json_null();
    }
    if (is_a) {
        return json_pack("{s:f}", "ns", a_ns);
    }
    return json_pack("{s:f, s:f, s:f, s:O}", "ns", kf_number_at(ratio, "b_ns"), "low",
                     a_ns * kf_number_at(ratio, "low"), "high", a_ns * kf_number_at(ratio, "high"),
                     "over_a", ratio);
}

static json_t *row_of_side(json_t *result, bool is_a) {
    json_t *build = json_object_get(result, is_a ? "a_build" : "b_build");
    json_t *families = json_object();
    const char *name;
    json_t *family;
    json_object_foreach(json_object_get(result, "families"), name, family) {
        json_object_set_new(families, name, cell_of_ratio(family, is_a));
    }
    return json_pack("{s:s, s:s, s:O, s:o, s:o, s:o, s:o}", "name", kf_string_at(build, "label"),
                     "verdict", "right", "build", build, "families", families, "geomean",
                     cell_of_ratio(result, is_a), "searched",
                     cell_of_ratio(json_object_get(result, "searched"), is_a), "worst",
                     cell_of_ratio(json_object_get(result, "worst"), is_a));
}

// Of equal rows, the one that came first counts as the faster.
static void insert_by_time(json_t *rows, json_t *row) {
    size_t place = 0;
    while (kf_row_time(json_array_get(rows, place), "geomean") > kf_row_time(row, "geomean")) {
        place++;
    }
    json_array_insert_new(rows, place, row);
}

static bool repeats_in_any(const json_t *results, const char *family) {
    size_t index;
    const json_t *result;
    json_array_foreach(results, index, result) {
        if (json_is_true(json_object_get(kf_row_cell(result, family), "repeats"))) {
            return true;
        }
    }
    return false;
}

json_t *kf_timings_of_comparison(json_t *results) {
    static const char *const shared[] = {"date", "cpu",       "commit", "size",    "key_size",
                                         "pool", "processes", "margin", "latency", "cores"};
    json_t *first = json_array_get(results, 0);
    json_t *rows = json_array();
    insert_by_time(rows, row_of_side(first, true));
    bool disturbed = false;
    size_t index;
    json_t *result;
    json_array_foreach(results, index, result) {
        insert_by_time(rows, row_of_side(result, false));
        disturbed |= json_is_true(json_object_get(result, "disturbed"));
    }
    json_t *families = json_array();
    json_t *repeats = json_array();
    const char *name;
    const json_t *family;
    json_object_foreach(json_object_get(first, "families"), name, family) {
        json_array_append_new(families, json_string(name));
        if (repeats_in_any(results, name)) {
            json_array_append_new(repeats, json_string(name));
        }
    }
    json_t *timings =
        json_pack("{s:O, s:o, s:o, s:b, s:o}", "comparison", results, "families", families,
                  "repeats", repeats, "disturbed", disturbed, "implementations", rows);
    for (int i = 0; i < KF_COUNT(shared); i++) {
        json_object_set(timings, shared[i], json_object_get(first, shared[i]));
    }
    return timings;
}

bool kf_is_comparison(const json_t *result) {
    return json_object_get(result, "comparison");
}

static const json_t *row_where(const json_t *result, const char *field, const char *value) {
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (strcmp(kf_string_at(row, field), value) == 0) {
            return row;
        }
    }
    return NULL;
}

const json_t *kf_row_named(const json_t *result, const char *name) {
    return row_where(result, "name", name);
}

json_t *kf_ranked_rows(const json_t *result) {
    json_t *rows = json_array();
    size_t index;
    json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (kf_row_time(row, "geomean") > 0 && !json_object_get(row, "same_as")) {
            json_array_insert(rows, kf_is_floor(row) ? json_array_size(rows) : 0, row);
        }
    }
    return rows;
}

json_t *kf_rows_by_commit(const json_t *result) {
    const json_t *all = json_object_get(result, "implementations");
    json_t *rows = json_array();
    for (size_t order = 1; order <= json_array_size(all); order++) {
        size_t index;
        json_t *row;
        json_array_foreach(all, index, row) {
            if (kf_number_at(json_object_get(row, "build"), "order") == (double)order) {
                json_array_append(rows, row);
            }
        }
    }
    if (json_array_size(rows) < 3) {
        json_array_clear(rows);
    }
    return rows;
}

kf_text kf_row_title(const json_t *result, const json_t *row) {
    kf_text title = kf_format("%s", kf_string_at(row, "name"));
    const json_t *twin = row_where(result, "same_as", title.text);
    if (twin) {
        kf_append(&title, " = %s", kf_string_at(twin, "name"));
    }
    return title;
}

bool kf_has_verdict(const json_t *object, const char *verdict) {
    return strcmp(kf_string_at(object, "verdict"), verdict) == 0;
}

bool kf_is_floor(const json_t *row) {
    return kf_has_verdict(row, "floor");
}

const char *kf_family_at(const json_t *result, size_t index) {
    return json_string_value(json_array_get(json_object_get(result, "families"), index));
}

const json_t *kf_row_cell(const json_t *row, const char *column) {
    const json_t *cell = json_object_get(json_object_get(row, "families"), column);
    if (!cell) {
        cell = json_object_get(row, column);
    }
    return json_is_object(cell) ? cell : NULL;
}

double kf_row_time(const json_t *row, const char *column) {
    return kf_number_at(kf_row_cell(row, column), "ns");
}

bool kf_has_column(const json_t *result, const char *column) {
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (kf_row_time(row, column) > 0) {
            return true;
        }
    }
    return false;
}

double kf_reach_of(const json_t *cell) {
    double ns = kf_number_at(cell, "ns");
    if (!json_object_get(cell, "high")) {
        return 0;
    }
    return fmax(kf_number_at(cell, "high") - ns, ns - kf_number_at(cell, "low")) / ns;
}

kf_word kf_time_text(const json_t *cell) {
    return cell ? kf_duration(kf_number_at(cell, "ns")) : (kf_word){""};
}

kf_text kf_time_with_interval(const json_t *cell) {
    kf_text text = kf_format("%s", kf_time_text(cell).text);
    double percent = ceil(100 * kf_reach_of(cell));
    if (percent > 999) {
        kf_append(&text, " ±>999%%");
    } else if (json_object_get(cell, "high")) {
        kf_append(&text, " ±%.0f%%", percent);
    }
    return text;
}

const json_t *kf_row_to_beat(const json_t *result) {
    const json_t *baseline = kf_row_named(result, KF_BASELINE);
    if (json_object_get(kf_row_cell(baseline, "geomean"), "speed_up")) {
        return baseline;
    }
    size_t index;
    const json_t *row;
    json_array_foreach(json_object_get(result, "implementations"), index, row) {
        if (kf_has_verdict(row, "right") && !json_object_get(row, "same_as")) {
            return row;
        }
    }
    return NULL;
}

// A saved result has rounded its times, and so its own figure is the closer one.
double kf_speed_up(const json_t *to_beat, const json_t *row, const char *column) {
    double recorded = kf_number_at(kf_row_cell(row, column), "speed_up");
    return recorded > 0 ? recorded : kf_row_time(to_beat, column) / kf_row_time(row, column);
}

double kf_process_ns(const json_t *row) {
    const json_t *process = json_object_get(row, "process");
    double puzzles = kf_number_at(process, "puzzles");
    return puzzles > 0 ? 1e9 * kf_number_at(process, "seconds") / puzzles : 0;
}
