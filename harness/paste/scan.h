// Looking ahead in code. Each function takes a distance ahead, and returns the distance to the end
// of what it names: the same distance if that is not there.
#ifndef KF_READ_SCAN_H
#define KF_READ_SCAN_H

#include "paste/source.h"
#include "paste/words.h"

size_t kf_past_any(kf_source *source, size_t at, const char *set);
size_t kf_past_word(kf_source *source, size_t at);

// A string that closes on its line, within `most` bytes.
size_t kf_past_string(kf_source *source, size_t at, size_t most);

// From // or # to the end of the line, or from /* to its end.
size_t kf_past_comment(kf_source *source, size_t at);

// Spaces, line ends and comments.
size_t kf_past_blanks(kf_source *source, size_t at);

// Text that has been peeked at. The next peek may move it.
static inline kf_span kf_span_ahead(const kf_source *source, size_t from, size_t to) {
    return (kf_span){kf_ahead(source) + from, to - from};
}

static inline bool kf_is_opener(int byte) {
    return byte == '[' || byte == '{' || byte == '(';
}

static inline int kf_closer_of(int opener) {
    if (opener == '(') {
        return ')';
    }
    return opener == '[' ? ']' : '}';
}

#endif
