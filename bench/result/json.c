#include "bench/result/json.h"

#include "plugin/record.h"

const char *const kf_verdict_names[] = {
    [KF_UNSURE] = "unsure", [KF_TIE] = "tie", [KF_FASTER] = "faster", [KF_SLOWER] = "slower", NULL};
const char *const kf_kind_names[] = {
    [KF_RIGHT_ROW] = "right", [KF_FLOOR_ROW] = "floor", [KF_WRONG_ROW] = "wrong", NULL};
const char *const kf_stop_names[] = {[KF_DECIDED] = "decided",
                                     [KF_NOT_NARROWING] = "not_narrowing",
                                     [KF_OUT_OF_TIME] = "out_of_time",
                                     NULL};

// With a value of NULL, the field is left out.
static void set(json_t *object, const char *name, json_t *value) {
    if (value) {
        json_object_set_new(object, name, value);
    }
}

static json_t *any_text(const char *text) {
    return *text ? json_string(text) : NULL;
}

static json_t *any_count(int count) {
    return count ? json_integer(count) : NULL;
}

static json_t *any_number(double number) {
    return number > 0 ? json_real(number) : NULL;
}

static json_t *or_null(json_t *value) {
    return value ? value : json_null();
}

static json_t *json_of_ratio(kf_ratio ratio) {
    if (ratio.value == 0) {
        return NULL;
    }
    return json_pack("{s:f, s:f, s:f, s:s, s:b}", "ratio", ratio.value, "low", ratio.low, "high",
                     ratio.high, "verdict", kf_verdict_names[ratio.verdict], "disturbed",
                     ratio.disturbed);
}

static json_t *json_of_spread(const kf_spread *spread) {
    json_t *turns = json_array();
    for (int bin = 0; bin < spread->count; bin++) {
        json_array_append_new(turns, json_integer(spread->slices[bin]));
    }
    return json_pack("{s:f, s:f, s:o}", "from", spread->from, "step", spread->step, "turns", turns);
}

static json_t *json_of_grid(const kf_bit_grid *grid) {
    json_t *rows = json_array();
    for (int row = 0; row < grid->size; row++) {
        json_array_append_new(rows, json_integer(grid->row[row]));
    }
    return rows;
}

static json_t *json_of_build(const kf_row *row) {
    json_t *build =
        json_pack("{s:s, s:s, s:s, s:s, s:s}", "word", row->word, "label", row->label, "compiler",
                  row->compiler, "flags", row->flags, "commit", row->commit);
    set(build, "met", any_count(row->met));
    set(build, "setup_seconds", any_number(row->setup_seconds));
    set(build, "unsettled", row->unsettled ? json_true() : NULL);
    set(build, "runs", any_text(row->runs));
    set(build, "spread", row->spread.count ? json_of_spread(&row->spread) : NULL);
    if (row->worst_key.size) {
        set(build, "worst_puzzle",
            json_pack("{s:o, s:o}", "key", json_of_grid(&row->worst_key), "lock",
                      json_of_grid(&row->worst_lock)));
    }
    set(build, "subject", row->subject ? json_string(row->subject) : NULL);
    set(build, "order", any_count(row->order));
    set(build, "over_previous", json_of_ratio(row->over_previous));
    set(build, "first", kf_is_rival(row) ? json_boolean(row->first) : NULL);
    return build;
}

static void set_header(json_t *line, const kf_result *result) {
    set(line, "date", json_string(result->date));
    set(line, "cpu", json_string(result->cpu));
    set(line, "commit", json_string(result->commit));
    set(line, "size", or_null(any_count(result->size)));
    set(line, "key_size", or_null(any_count(result->key_size)));
    set(line, "pool", json_integer(result->pool));
    set(line, "processes", json_integer(result->processes));
    set(line, "latency", json_boolean(result->latency));
    set(line, "cores", any_text(result->cores));
    set(line, "margin", json_real(result->margin));
    set(line, "empty_solution_ns", any_number(result->empty_solution_ns));
}

static void set_met(json_t *figure, const kf_result *result, int met) {
    set(figure, "puzzles", any_count(kf_min(met, result->pool)));
    set(figure, "met", any_count(met));
}

static json_t *json_of_time(const kf_result *result, const kf_row *row, int scope) {
    const kf_time *time = &row->times[scope];
    if (time->ns.value == 0) {
        return NULL;
    }
    json_t *figure = json_pack("{s:f, s:f, s:f}", "ns", time->ns.value, "low", time->ns.low, "high",
                               time->ns.high);
    set(figure, "over_floor", any_number(time->over_floor));
    set(figure, "disturbed", time->disturbed ? json_true() : NULL);
    set(figure, "speed_up", result->is_usual_baseline ? any_number(time->speed_up) : NULL);
    set(figure, "puzzles", scope == KF_WORST ? json_integer(1) : NULL);
    set_met(figure, result, time->met);
    return figure;
}

static json_t *json_of_families(const kf_result *result, const kf_row *row,
                                json_t *(*json_of)(const kf_result *, const kf_row *, int scope)) {
    json_t *families = json_object();
    for (int i = 0; i < result->family_count; i++) {
        set(families, result->families[i], json_of(result, row, i));
    }
    return families;
}

static json_t *json_of_process(kf_whole_time whole) {
    return json_pack("{s:i, s:f, s:f, s:f, s:f}", "puzzles", whole.puzzles, "seconds",
                     whole.time.mean, "deviation", whole.time.deviation, "floor_seconds",
                     whole.floor.mean, "floor_deviation", whole.floor.deviation);
}

static json_t *json_of_implementation(const kf_result *result, const kf_row *row) {
    json_t *object = json_pack("{s:s, s:s, s:s, s:s, s:o}", "name", row->label, "description",
                               row->description, "flags", row->isa_flags, "verdict",
                               kf_kind_names[row->kind], "build", json_of_build(row));
    if (row->kind == KF_WRONG_ROW) {
        set(object, "failure", json_string(row->failure));
        return object;
    }
    set(object, "families", json_of_families(result, row, json_of_time));
    set(object, "geomean", json_of_time(result, row, KF_OVERALL));
    set(object, "searched", json_of_time(result, row, KF_SEARCHED));
    set(object, "worst", json_of_time(result, row, KF_WORST));
    set(object, "same_as", any_text(row->same_as));
    set(object, "over_fastest", json_of_ratio(row->over_fastest));
    set(object, "searched_over_fastest", json_of_ratio(row->searched_over_fastest));
    if (result->ran_hyperfine) {
        set(object, "process", row->whole.puzzles ? json_of_process(row->whole) : json_null());
    }
    return object;
}

static json_t *json_of_bench(const kf_result *result) {
    json_t *families = json_array();
    json_t *repeats = json_array();
    for (int i = 0; i < result->family_count; i++) {
        json_array_append_new(families, json_string(result->families[i]));
        if (kf_repeats(result, i)) {
            json_array_append_new(repeats, json_string(result->families[i]));
        }
    }
    json_t *rows = json_array();
    kf_row_list ladder = kf_rows_in(result, KF_LADDER);
    for (int i = 0; i < ladder.count; i++) {
        json_array_append_new(rows, json_of_implementation(result, ladder.at[i]));
    }
    json_t *line = json_pack("{s:s, s:i}", "format", "keyfit-bench", "version", 1);
    set_header(line, result);
    set(line, "compiler", json_string(result->compiler));
    set(line, "flags", json_string(result->flags));
    set(line, "families", families);
    set(line, "repeats", repeats);
    set(line, "implementations", rows);
    return line;
}

static json_t *json_against_a(const kf_result *result, const kf_row *row, int scope) {
    const kf_time *a = &result->rows[0].times[scope];
    const kf_time *b = &row->times[scope];
    json_t *ratio = json_of_ratio(b->over_a);
    if (!ratio) {
        return NULL;
    }
    set(ratio, "a_ns", json_real(a->ns.value));
    set(ratio, "b_ns", json_real(b->ns.value));
    set_met(ratio, result, kf_min(a->met, b->met));
    if (scope != KF_OVERALL && scope != KF_SEARCHED) {
        set(ratio, "repeats", json_boolean(scope == KF_WORST || a->repeats || b->repeats));
    }
    return ratio;
}

static json_t *json_of_side(const kf_result *result, const kf_row *row) {
    int rank = 1;
    for (int i = 0; i < result->count; i++) {
        rank += kf_ns(&result->rows[i], KF_OVERALL) < kf_ns(row, KF_OVERALL);
    }
    json_t *side = json_of_build(row);
    set(side, "description", json_string(row->description));
    set(side, "rank", json_integer(rank));
    set(side, "over_fastest", json_of_ratio(row->over_fastest));
    return side;
}

static json_t *json_of_comparison(const kf_result *result, const kf_row *b) {
    const kf_row *a = &result->rows[0];
    json_t *line = json_pack("{s:s, s:i, s:s, s:s}", "format", "keyfit-compare", "version", 1, "a",
                             a->word, "b", b->word);
    json_object_update_new(line, json_against_a(result, b, KF_OVERALL));
    set_header(line, result);
    set(line, "confidence", json_real(result->confidence));
    set(line, "seconds", json_real(result->seconds));
    set(line, "stopped", json_string(kf_stop_names[result->stopped]));
    set(line, "cut_short_at", any_count(result->cut_short_at));
    set(line, "a_build", json_of_side(result, a));
    set(line, "b_build", json_of_side(result, b));
    set(line, "families", json_of_families(result, b, json_against_a));
    set(line, "searched", or_null(json_against_a(result, b, KF_SEARCHED)));
    set(line, "worst", or_null(json_against_a(result, b, KF_WORST)));
    return line;
}

void kf_print_json(FILE *out, const kf_result *result) {
    enum { DIGITS = 6 };
    if (!result->is_comparison) {
        json_auto_t *line = json_of_bench(result);
        kf_print_json_line(out, line, DIGITS);
        return;
    }
    for (int side = 1; side < result->count; side++) {
        json_auto_t *line = json_of_comparison(result, &result->rows[side]);
        kf_print_json_line(out, line, DIGITS);
    }
}
