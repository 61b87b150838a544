// A line in the stored form takes the fast path. Any other is decoded, and then goes to the parser
// of rows or, failing that, of prose. Both hand their grids to pairs.c.
#include "paste/read.h"

#include "paste/prose.h"
#include "paste/rows.h"
#include "paste/stored.h"
#include "paste/stray.h"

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
        kf_source_open(&reader->source, fd);
        reader->pairs.source = &reader->source;
        reader->nest.pairs = &reader->pairs;
        reader->rows.pairs = &reader->pairs;
    }
    return reader;
}

void kf_reader_close(kf_reader *reader) {
    kf_source_close(&reader->source);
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
        const uint8_t *text = (const uint8_t *)source->raw + source->raw_at;
        size_t left = source->raw_end - source->raw_at;
        size_t length = kf_read_stored(text, left, record);
        if (length) {
            source->raw_at += length;
            record->line = source->line++;
            record->has_call_fields = false;
            return true;
        }
        // The line may only be cut short by the end of a read. If so, read on and try it again.
        bool is_whole = left > KF_BATCH || memchr(text, '\n', left) || memchr(text, '\r', left);
        if (is_whole || !kf_read_more(source)) {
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
    if (reader->any_puzzle || reader->pairs.ready_count) {
        return;
    }
    if (source->commented_grid) {
        kf_refuse(source, source->commented_grid,
                  "no puzzle: the only grids are in comments, which are not read; take the comment "
                  "marks off");
        return;
    }
    long last_line = source->line;
    if (last_line > 1 && source->previous == '\n') {
        last_line--;
    }
    kf_refuse(source, last_line,
              "%s; expected a key and a lock, as in {\"key\":[[…]],\"lock\":[[…]]}",
              source->spent ? "no puzzle in the text" : "no puzzle: the input is empty");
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
    pairs->ready_count--;
    memmove(pairs->ready, pairs->ready + 1, (size_t)pairs->ready_count * sizeof *record);
    reader->any_puzzle = true;
    return KF_READ_PUZZLE;
}
