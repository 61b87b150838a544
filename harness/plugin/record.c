#include "plugin/record.h"

#include "base/encoding.h"
#include "plugin/cpu_name.h"
#include "plugin/places.h"
#include "plugin/revision.h"

#include <time.h>

json_t *kf_json_text(const char *text) {
    return json_string(kf_as_utf8(text).text);
}

kf_origin kf_origin_of_this_run(void) {
    const char *commit = kf_build_commit(&(kf_build){.source = kf_source_path("include/keyfit.h")});
    kf_origin origin = {.cpu = kf_cpu_name("/"), .commit = *commit ? commit : "keyfit " KF_VERSION};
    time_t now = time(NULL);
    strftime(origin.date.text, sizeof origin.date.text, "%Y-%m-%d", gmtime(&now));
    return origin;
}

json_t *kf_new_result(const char *format) {
    kf_origin origin = kf_origin_of_this_run();
    return json_pack("{s:s, s:i, s:s, s:o, s:s}", "format", format, "version", 1, "date",
                     origin.date.text, "cpu", kf_json_text(origin.cpu), "commit", origin.commit);
}

const char *kf_compiler_shown(const kf_build *build) {
    return kf_is_source(build->language) ? build->compiler.version : "";
}

json_t *kf_record_of(const kf_build *build) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "word", kf_json_text(build->word), "label",
                     kf_json_text(build->label), "compiler", kf_json_text(kf_compiler_shown(build)),
                     "flags", kf_json_text(kf_build_flags(build)), "commit",
                     kf_json_text(kf_build_commit(build)));
}

void kf_print_json_line(FILE *out, const json_t *result, int digits) {
    json_dumpf(result, out, (size_t)JSON_REAL_PRECISION(digits));
    fputc('\n', out);
}
