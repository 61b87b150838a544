// Files of puzzles, in any form that the reader takes. A path of NULL or "-" is standard input.
#ifndef KF_PUZZLES_H
#define KF_PUZZLES_H

#include "base/text.h"
#include "paste/read.h"

// Adds a record to what has been loaded, or refuses it by writing "line 3: …" into `error`.
typedef void kf_keep_fn(const kf_record *record, void *loaded, kf_text *error);

// The one loader. It reads the file once, and hands each record to `keep`. False, with the file's
// name and the reason in `error`, unless the file is read whole and holds at most `most` puzzles.
bool kf_load_records(const char *path, int most, kf_keep_fn *keep, void *loaded, kf_text *error);

// Loads the puzzles alone, to be freed, and works out no answer. It dies on any error.
kf_puzzle *kf_load_puzzles(const char *path, int most, int *count);

// For a command that takes one puzzle at a time. These die, naming the file, on any error.
typedef struct {
    kf_reader *reader;
    const char *name;
    int fd;
} kf_input;

kf_input kf_input_open(const char *path);
bool kf_input_next(kf_input *input, kf_record *record);
void kf_input_close(kf_input *input);

#endif
