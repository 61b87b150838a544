// What every JSON result records of where it came from.
#ifndef KF_RECORD_H
#define KF_RECORD_H

#include "plugin/build.h"

#include <jansson.h>

typedef struct {
    kf_word date;
    const char *cpu, *commit; // keyfit's own
} kf_origin;

kf_origin kf_origin_of_this_run(void);

// `root` is the folder that holds proc/ and sys/: "/" for this machine.
const char *kf_cpu_name(const char *root);

// Its format and version, and that origin.
json_t *kf_new_result(const char *format);

// Empty for a build that came compiled.
const char *kf_compiler_shown(const kf_build *build);

// A build's word, label, compiler, flags and commit.
json_t *kf_record_of(const kf_build *build);

json_t *kf_json_text(const char *text);

// With 0 `digits`, numbers keep all of theirs.
void kf_print_json_line(FILE *out, const json_t *result, int digits);

#endif
