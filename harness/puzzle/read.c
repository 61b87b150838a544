// A line in the stored form takes the fast path. Any other is decoded, and then goes to the parser
// of rows or, failing that, of prose. Both hand their grids to read/pairs.c.
#include "read.h"

#include "read/prose.h"
#include "read/rows.h"
#include "read/stored.h"
#include "read/stray.h"

#include <stdlib.h>

struct kf_reader {
    bool in_line;
    bool after_object; // the last line ended an object, so no earlier text bears on the next
    bool any_puzzle;
    kf_stray stray;
    kf_prose prose;
    kf_nest nest;
    kf_pairs pairs;
    kf_rows rows;
    kf_source source;
};

kf_reader *kf_reader_open(int fd) {
    kf_reader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->source.fd = fd;
        reader->source.line = 1;
        reader->source.previous = '\n';
        reader->pairs.source = &reader->source;
        reader->nest.pairs = reader->rows.pairs = &reader->pairs;
    }
    return reader;
}

void kf_reader_close(kf_reader *reader) {
    free(reader->source.text);
    free(reader);
}

void kf_reader_converse(kf_reader *reader, void (*before_read)(void)) {
    reader->source.before_read = before_read;
    reader->pairs.prompt = true;
}

const char *kf_reader_error(const kf_reader *reader) {
    return reader->source.error;
}

static bool read_stored_line(kf_source *source, kf_record *record) {
    while (kf_is_raw(source)) {
        const uint8_t *text = source->raw + source->raw_at;
        size_t left = source->raw_end - source->raw_at;
        size_t length = kf_read_stored(text, left, record);
        if (length) {
            source->raw_at += length;
            record->line = source->line++;
            return true;
        }
        if (left > KF_BATCH || memchr(text, '\n', left) || memchr(text, '\r', left) ||
            !kf_read_more(source)) {
            break;
        }
    }
    return false;
}

static void end_text(kf_reader *reader) {
    kf_source *source = &reader->source;
    kf_end_rows(&reader->rows);
    kf_end_nest(&reader->nest);
    kf_end_pair(&reader->pairs);
    kf_watch_for_stray(&reader->stray, &reader->pairs);
    bool none = !reader->any_puzzle && !reader->pairs.ready_count;
    if (none && source->commented_grid) {
        kf_refuse(source, source->commented_grid,
                  "no puzzle: the only grids are in comments, which are not read; take the comment "
                  "marks off");
    } else if (none) {
        kf_refuse(source, source->line - (source->line > 1 && source->previous == '\n'),
                  "%s; expected a key and a lock, as in {\"key\":[[…]],\"lock\":[[…]]}",
                  source->spent ? "no puzzle in the text" : "no puzzle: the input is empty");
    }
}

// Takes a row, a word, a grid or a mark. False once the text has ended.
static bool step(kf_reader *reader) {
    kf_source *source = &reader->source;
    kf_nest *nest = &reader->nest;
    int byte = kf_peek(source, 0);
    bool after_object = reader->after_object && reader->in_line;
    reader->after_object = false;
    if (byte == KF_END) {
        end_text(reader);
        return false;
    }
    if (nest->objects) {
        kf_step_in_object(nest);
        reader->after_object = nest->depth == 0;
    } else if (!reader->in_line) {
        reader->in_line = true;
        if (nest->depth == 0) {
            kf_watch_for_stray(&reader->stray, &reader->pairs);
        }
        kf_read_row_line(&reader->rows);
    } else if (byte == '\n') {
        kf_end_prose_line(&reader->prose, nest);
        kf_take(source, 1);
        reader->in_line = false;
        reader->after_object = after_object;
    } else {
        kf_step_in_prose(&reader->prose, nest);
    }
    return true;
}

kf_read_status kf_reader_next(kf_reader *reader, kf_record *record) {
    kf_pairs *pairs = &reader->pairs;
    bool more = true;
    while (more && !pairs->ready_count) {
        if (reader->after_object && !reader->in_line && !reader->source.failed &&
            read_stored_line(&reader->source, record)) {
            return KF_READ_PUZZLE;
        }
        more = step(reader);
        if (pairs->prompt && pairs->settled && !reader->nest.objects) {
            kf_release_pair(pairs);
        }
    }
    if (!pairs->ready_count) {
        return reader->source.failed ? KF_READ_ERROR : KF_READ_END;
    }
    *record = pairs->ready[0];
    memmove(pairs->ready, pairs->ready + 1, (size_t)--pairs->ready_count * sizeof *record);
    reader->any_puzzle = true;
    return KF_READ_PUZZLE;
}
