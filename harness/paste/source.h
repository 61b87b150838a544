// The input as plain UTF-8 with "\n" line ends, in buffers of bounded size; and the first error.
#ifndef KF_READ_SOURCE_H
#define KF_READ_SOURCE_H

#include "base/encoding.h"

enum {
    KF_END = -1,
    KF_MOST_TEXT = 1 << 20, // from the end of one puzzle to the end of the next
    KF_RAW_ROOM = 1 << 16,
    KF_RAW_PADDING = 64, // may be loaded, past the last raw byte
    KF_BATCH = 1 << 12,  // bytes decoded in one go, at most
};

// How much is known of the encoding.
typedef enum {
    KF_NOTHING_SEEN,
    KF_ASCII_SO_FAR, // it is not UTF-16, and nothing yet tells UTF-8 from CP949
    KF_CHOSEN,       // `decoder` is open
} kf_encoding_stage;

typedef struct {
    int fd;
    void (*before_read)(void);
    bool ended, failed;
    char error[320];

    kf_encoding_stage stage;
    kf_decoder decoder;
    bool after_return, in_escape;
    int run_beyond_ascii;  // how many such characters have come in a row, up to 2
    bool run_is_damaged;   // one of them could not be decoded
    const char *nul_means; // what the first NUL in `text` stands for

    long line;           // of the next byte of text
    long commented_grid; // the line of the first comment that seems to hold a grid, or 0
    size_t spent;        // text taken since the last puzzle
    int previous;        // the last byte taken

    char *text; // decoded, from `at` to `end`; it grows with the longest look ahead
    size_t at, end, room;
    size_t raw_at, raw_end;
    char raw[KF_RAW_ROOM + KF_RAW_PADDING];
} kf_source;

// `source` must be zeroed. The file stays the caller's to close.
void kf_source_open(kf_source *source, int fd);
void kf_source_close(kf_source *source);

// Keeps the first error only. From then on the text seems to have ended, so every loop stops.
__attribute__((format(printf, 3, 4))) void kf_refuse(kf_source *source, long line,
                                                     const char *format, ...);

int kf_peek_further(kf_source *source, size_t ahead);

// The byte that far ahead, or KF_END. It waits for no more input than that byte needs.
static inline int kf_peek(kf_source *source, size_t ahead) {
    if (source->at + ahead < source->end && source->spent + ahead < KF_MOST_TEXT &&
        source->text[source->at + ahead]) {
        return (unsigned char)source->text[source->at + ahead];
    }
    return kf_peek_further(source, ahead);
}

// The text that has been peeked at. The next peek may move it.
static inline const char *kf_ahead(const kf_source *source) {
    return source->text + source->at;
}

// Takes bytes that have been peeked at.
void kf_take(kf_source *source, size_t count);

// Reads once more into `raw`. False if the input has ended.
bool kf_read_more(kf_source *source);

// True if the next text is still in `raw`, from raw_at, where ASCII stands for itself.
bool kf_is_raw(kf_source *source);

#endif
