// The one reader of puzzles. It streams: memory does not grow with the input.
#ifndef KF_READ_H
#define KF_READ_H

#include "paste/record.h"

typedef struct kf_reader kf_reader;

typedef enum { KF_READ_PUZZLE, KF_READ_END, KF_READ_ERROR } kf_read_status;

// Reads from `fd`, which stays the caller's to close. NULL if memory runs out.
kf_reader *kf_reader_open(int fd);
void kf_reader_close(kf_reader *reader);

// For a caller that replies to each puzzle: a puzzle is returned as soon as it is whole, without an
// answer stated on a later line, and `before_read`, unless NULL, is called before any wait for
// input.
void kf_reader_converse(kf_reader *reader, void (*before_read)(void));

// Input that holds no puzzle at all is an error. After an error, call nothing but
// kf_reader_error and kf_reader_close.
kf_read_status kf_reader_next(kf_reader *reader, kf_record *record);

// "line 3: …", with the offending value and the limit that it breaks.
const char *kf_reader_error(const kf_reader *reader);

#endif
