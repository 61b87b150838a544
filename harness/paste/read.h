// The one reader of puzzles. It streams: memory does not grow with the input.
//
//   source → tokens → prose ── context ← phrase ← words    labels, headers and answers
//                       ├───── literal ┐
//                       ├───── object  ├→ pairs → the listener
//                       └───── rows    ┘
#ifndef KF_READ_H
#define KF_READ_H

#include "base/text.h"
#include "paste/record.h"

// Reads `fd` to its end, or until the listener has had enough. `path` is for messages, and is NULL
// for standard input. The result is NULL, or else the first refusal, to be freed: "line 3: …". A
// text that holds no puzzle is refused.
char *kf_read_puzzles(int fd, const char *path, const kf_listener *listener);

#endif
