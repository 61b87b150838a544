#include "plugin/record.h"

#include "base/encoding.h"
#include "plugin/cpu_name.h"
#include "plugin/places.h"
#include "plugin/revision.h"

#include <time.h>

json_t *kf_json_text(const char *text) {
    return json_string(kf_as_utf8(text).text);
}

json_t *kf_new_result(const char *format) {
    char date[16];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%d", gmtime(&now));
    kf_text commit = kf_build_commit(&(kf_build){.source = kf_source_path("include/keyfit.h")});
    return json_pack("{s:s, s:i, s:s, s:o, s:s}", "format", format, "version", 1, "date", date,
                     "cpu", kf_json_text(kf_cpu_name("/").text), "commit",
                     commit.text[0] ? commit.text : "keyfit " KF_VERSION);
}

json_t *kf_record_of(const kf_build *build) {
    const char *compiler = kf_is_source(build->language) ? build->compiler.version : "";
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "word", kf_json_text(build->word.text), "label",
                     kf_json_text(build->label), "compiler", kf_json_text(compiler), "flags",
                     kf_json_text(kf_build_flags(build).text), "commit",
                     kf_json_text(kf_build_commit(build).text));
}

void kf_print_json_line(const json_t *result, int digits) {
    json_dumpf(result, stdout, (size_t)JSON_REAL_PRECISION(digits));
    putchar('\n');
}
