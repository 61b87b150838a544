// What a result records of where it came from, and the lines of a report that show it.
#ifndef KF_PROVENANCE_H
#define KF_PROVENANCE_H

#include "measure.h"
#include "record.h"
#include "table.h"

#include <jansson.h>

// The start of a result: its format and version; the date, CPU and commit; the sizes, the pool, the
// number of processes, and how quiet the machine was.
json_t *kf_result_header(const char *format, const kf_measurement *measurement);

// A build's word, compiler, flags and commit; and its set-up and gain on repeats, if noticeable.
json_t *kf_json_of_build(const kf_session *session, const kf_measurement *measurement, int who);

// The rest read such objects. "20×20", "5×5 keys on 20×20 locks", or empty for a file's puzzles.
kf_text kf_sizes_of(const json_t *result);

// Four cells: its label, compiler, flags and commit.
void kf_add_build_cells(kf_table *table, const json_t *build);

// Says that the build has set-up, and warns if it remembers answers while `repeated`, the names of
// the figures whose puzzles repeat, is not empty.
void kf_print_build_notes(FILE *out, bool markdown, const char *label, const json_t *build,
                          const char *repeated);

void kf_print_repeats(FILE *out, bool markdown, const char *repeated);
void kf_print_disturbance(FILE *out, bool markdown, const json_t *result);

#endif
