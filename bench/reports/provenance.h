// What a result records of where it came from, and the lines of a report that show it.
#ifndef KF_PROVENANCE_H
#define KF_PROVENANCE_H

#include "base/table.h"
#include "bench/timer/measure.h"
#include "plugin/record.h"

#include <jansson.h>

// The start of a result: its format and version; the date, CPU and commit; the sizes, the pool, and
// the number of processes.
json_t *kf_result_header(const char *format, const kf_timer *timer);

// A build's word, compiler, flags and commit; the puzzles that it met; and its set-up, if
// noticeable.
json_t *kf_json_of_build(const kf_timer *timer, int who);

// The rest read such objects. "20×20", "5×5 keys on 20×20 locks", or empty for a file's puzzles.
kf_text kf_sizes_of(const json_t *result);

// The CPU, each compiler, flag and commit among the rows, and the date.
kf_text kf_provenance_of(const json_t *result);

// A build's commit, cut short, and its subject.
kf_text kf_commit_title(const json_t *build);

// The first lines of bench's text.
void kf_print_opening(kf_document document, const json_t *result);

// A table of each row's compiler, flags and commit.
void kf_print_builds(kf_document document, const json_t *result);

#define KF_SEARCHED_MEANS                                                                          \
    "searched is the mean of the four families that no count of cells decides."

void kf_print_puzzles_met(kf_document document, const json_t *rows);

// Says that the build has set-up, and what else is unusual in it.
void kf_print_build_notes(kf_document document, const char *label, const json_t *build);

// Whether any figure of this result is marked as disturbed.
bool kf_was_disturbed(const json_t *result);

// All that is unusual in the timings: puzzles that repeat, the notes on each build, how the calls
// were made, on which cores, and how steady the figures were.
void kf_print_caveats(kf_document document, const json_t *result);

#endif
