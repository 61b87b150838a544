// The input as plain text, with "\n" line ends and no look-alike characters; and the first refusal.
// Bytes that are not UTF-8 stay as they are, since they may spell a label in CP949.
#ifndef KF_READ_SOURCE_H
#define KF_READ_SOURCE_H

#include "base/encoding.h"

#include <string.h>

enum {
    KF_END = -1,
    KF_MOST_TEXT = 1 << 20, // from the end of one puzzle to the end of the next
    KF_READ_SIZE = 1 << 16,
};

// Curly quotes close only their own kind, since a JSON string may hold them.
enum { KF_CURLY_DOUBLE = 1, KF_CURLY_SINGLE = 2 };

typedef struct {
    int fd;
    const char *path; // NULL for standard input
    void (*before_read)(void);
    bool ended, stopped;
    char *error; // NULL, or the refusal, which the caller frees

    GIConv converter; // NULL unless the input is UTF-16
    char *wide;       // what it has yet to convert
    size_t wide_length;

    char *raw; // UTF-8 as it came, from `raw_at` to `raw_end`, with 64 bytes or more to spare
    size_t raw_at, raw_end;
    bool after_return;

    char *text; // made plain, since the last puzzle. It is taken up to `at`, and seen up to `end`.
    size_t at, end;
    long line;     // of the next byte
    size_t quoted; // how much of the text ahead is inside a string
} kf_source;

// The file stays the caller's to close.
void kf_source_open(kf_source *source, int fd, const char *path, void (*before_read)(void));
void kf_source_close(kf_source *source);

// Keeps the first refusal only. From then on the text seems to have ended, so every loop stops.
KF_PRINTF(3) void kf_refuse(kf_source *source, long line, const char *format, ...);

// Reads once more into `raw`, where under KF_READ_SIZE bytes may be left. False at the end.
bool kf_read_more(kf_source *source);

// The byte that far ahead, or KF_END. It waits for no more input than that byte needs.
int kf_peek_further(kf_source *source, size_t ahead);
static inline int kf_peek(kf_source *source, size_t ahead) {
    bool is_seen = source->at + ahead < source->end && !source->stopped;
    return is_seen ? (unsigned char)source->text[source->at + ahead]
                   : kf_peek_further(source, ahead);
}

static inline bool kf_among(int byte, const char *set) {
    return byte > 0 && strchr(set, byte);
}

// The byte before the one that far ahead. A text starts after a line's end.
static inline int kf_peek_before(const kf_source *source, size_t ahead) {
    return (unsigned char)source->text[source->at + ahead - 1];
}

// Takes bytes that have been peeked at.
void kf_take(kf_source *source, size_t count);

// Drops the text that has been taken, so that the next puzzle has all the room.
void kf_forget(kf_source *source);

#endif
