// Files of puzzles, in any form that the reader takes. A path of NULL or "-" is standard input.
#ifndef KF_PUZZLES_H
#define KF_PUZZLES_H

#include "paste/read.h"

// NULL, or else the file's name and why it cannot be read, to be freed.
char *kf_read_file_of_puzzles(const char *path, const kf_listener *listener);

// Warns if the rule contradicts the record's stated answer, which is the best sign of a misreading.
void kf_check_stated_answer(const char *path, const kf_record *record);

// Adds a record to what has been loaded, or refuses it by setting `error` to "line 3: …".
typedef void kf_keep_fn(const kf_record *record, void *loaded, char **error);

// The one loader. It hands each record to `keep`, and checks stated answers. False, with the file's
// name and the reason in `error`, unless the file is read whole and holds at most `most` puzzles.
bool kf_load_records(const char *path, int most, kf_keep_fn *keep, void *loaded, char **error);

// Loads the puzzles alone, to be freed. It dies on any error.
kf_puzzle *kf_load_puzzles(const char *path, int most, int *count);

#endif
