#include "provenance.h"

#include "json.h"

// Loading alone takes some tenths of a millisecond.
static const double NOTICEABLE_SETUP_NS = 3e6;

static json_t *size_or_null(int size) {
    return size ? json_integer(size) : json_null();
}

json_t *kf_result_header(const char *format, const kf_measurement *measurement) {
    const kf_workload *workload = measurement->workload;
    json_t *result = kf_new_result(format);
    json_object_update_new(
        result, json_pack("{s:o, s:o, s:i, s:i, s:f}", "size", size_or_null(workload->lock_size),
                          "key_size", size_or_null(workload->key_size), "pool", workload->pool,
                          "processes", measurement->timer.processes, "quiet",
                          kf_quiet_share(&measurement->timer.crowding)));
    return result;
}

json_t *kf_json_of_build(const kf_session *session, const kf_measurement *measurement, int who) {
    const kf_build *build = &session->builds->items[who];
    json_t *object = kf_record_of(build);
    if (build->verdict) {
        return object;
    }
    const kf_timer *timer = &measurement->timer;
    double setup_ns = kf_timer_setup_ns(timer, who);
    if (setup_ns >= NOTICEABLE_SETUP_NS) {
        json_object_set_new(object, "setup_seconds", json_real(setup_ns / 1e9));
    }
    if (kf_remembers_answers(session, who)) {
        json_object_set_new(object, "repeat_gain", json_real(session->repeat_gain[who]));
    }
    if (*kf_timer_picked(timer, who)) {
        json_object_set_new(object, "runs", kf_json_text(kf_timer_picked(timer, who)));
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

void kf_add_build_cells(kf_table *table, const json_t *build) {
    static const char *const fields[] = {"label", "compiler", "flags", "commit"};
    for (int i = 0; i < KF_COUNT(fields); i++) {
        kf_cell(table, "%s", kf_string_at(build, fields[i]));
    }
}

void kf_print_build_notes(FILE *out, bool markdown, const char *label, const json_t *build,
                          const char *repeated) {
    double setup = kf_number_at(build, "setup_seconds");
    double gain = kf_number_at(build, "repeat_gain");
    if (setup > 0) {
        kf_paragraph(out, markdown,
                     "%s takes %s of set-up, once in each process. That is not in its time per "
                     "puzzle.",
                     label, kf_duration(setup * 1e9).text);
    }
    if (gain > 0 && *repeated) {
        kf_paragraph(out, markdown,
                     "Warning: %s is %s as fast on a puzzle that it has just seen, so it remembers "
                     "answers. Where puzzles repeat (%s), its time is not that of a new puzzle.",
                     label, kf_times(gain).text, repeated);
    }
}

void kf_print_repeats(FILE *out, bool markdown, const char *repeated) {
    kf_paragraph(out, markdown,
                 "Too few different puzzles to time each only once, so they repeat in: %s.",
                 repeated);
}

void kf_print_disturbance(FILE *out, bool markdown, const json_t *result) {
    kf_paragraph(out, markdown,
                 "The machine was too disturbed: only %.0f%% of the turns had the core to "
                 "themselves. Intervals are widened for that; run it again when it is quieter.",
                 100 * kf_number_at(result, "quiet"));
}
