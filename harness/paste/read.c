#include "paste/read.h"

#include "paste/object.h"
#include "paste/prose.h"
#include "paste/stored.h"
#include "paste/tokens.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    kf_source source;
    kf_pairs pairs;
    kf_context context;

    // In a file that is JSON lines from its first line on, a line of other text is a damaged
    // puzzle. To skip it as a title would pair every later answer with the wrong line.
    bool has_title;
    long stray_line; // of such text, or 0
    kf_quotation stray;
} reader;

// Call it before an object that starts a line, and at the end.
static void refuse_stray(reader *r) {
    if (r->stray_line && !r->context.has_grids) {
        kf_refuse(&r->source, r->stray_line,
                  "%s is not a puzzle; the lines before it are JSON, so expected "
                  "{\"key\":[[…]],\"lock\":[[…]]}, or a comment after #",
                  r->stray.text);
    }
}

static void note_stray(reader *r, size_t start) {
    kf_source *source = &r->source;
    if (r->has_title || r->stray_line) {
        return;
    }
    size_t end = start + 1;
    while (end < start + sizeof r->stray.text && kf_peek(source, end) > '\n') {
        end++;
    }
    kf_span text = kf_text_ahead(source, start, end);
    if (!strpbrk(kf_letters_of((kf_span){text.text, kf_token_length(text)}).text, "atf")) {
        r->stray = kf_quotation_of(text);
        r->stray_line = source->line;
    }
}

static void read_line(reader *r) {
    kf_source *source = &r->source;
    size_t start = kf_past_any(source, 0, " \t,;");
    long grids_before = r->pairs.grids;
    if (kf_peek(source, start) == '{') {
        refuse_stray(r);
    } else if (kf_peek(source, start) > '\n' && !kf_among(kf_peek(source, start), "#/")) {
        r->has_title |= !grids_before;
        note_stray(r, start);
    }
    kf_read_line(&r->context);
    if (r->stray_line && r->pairs.grids > grids_before) { // so it was a title after all
        r->has_title = true;
        r->stray_line = 0;
    }
}

// Takes the line that comes next, unless it is not in the stored form.
static bool take_stored_line(kf_source *source, kf_record *record) {
    enum { LONGEST = 1 << 12 };
    for (;;) {
        const char *text = source->raw + source->raw_at;
        size_t left = source->raw_end - source->raw_at;
        size_t length = kf_read_stored((const uint8_t *)text, left, record);
        if (length) {
            source->raw_at += length;
            return true;
        }
        // The line may only be cut short by the end of a read. If so, read on and try it again.
        bool may_be_cut = left < LONGEST && (!left || text[0] == '{') &&
                          !memchr(text, '\n', left) && !memchr(text, '\r', left) &&
                          !memchr(text, '}', left);
        if (!may_be_cut || !kf_read_more(source)) {
            return false;
        }
    }
}

// The fast path. It leaves all as kf_read_line would.
static void read_stored_lines(reader *r) {
    kf_source *source = &r->source;
    kf_pairs *pairs = &r->pairs;
    kf_record records[2]; // in turn, since a line that proves not to be stored spoils one
    long count = 0;
    while (!source->stopped && take_stored_line(source, &records[count % 2])) {
        kf_record *record = &records[count % 2];
        record->line = source->line++;
        record->is_stored = true;
        record->has_call_fields = false;
        if (count++ == 0) {
            refuse_stray(r);
            kf_start_object(pairs);
        }
        kf_tell_listener(pairs, record);
    }
    if (count) {
        pairs->record = records[(count - 1) % 2];
        pairs->grids += 2 * count;
        pairs->last_line = pairs->record.line;
        r->context.label = (kf_sense){0};
        r->context.above = (kf_phrase){0};
        kf_forget(source);
    }
}

static void refuse_empty_text(reader *r) {
    kf_source *source = &r->source;
    if (r->context.commented_grid) {
        kf_refuse(source, r->context.commented_grid,
                  "no puzzle: the only grids are in comments, which are not read; take the comment "
                  "marks off");
    }
    bool is_empty = source->end == 1;
    kf_refuse(source, source->line - (!is_empty && kf_peek_before(source, 0) == '\n'),
              "%s; expected a key and a lock, as in {\"key\":[[…]],\"lock\":[[…]]}",
              is_empty ? "no puzzle: the input is empty" : "no puzzle in the text");
}

typedef struct {
    char *refusal;
    bool is_overturned;
} ending;

static ending read_text(int fd, const char *path, const kf_listener *listener) {
    reader *r = g_new0(reader, 1);
    kf_source *source = &r->source;
    kf_source_open(source, fd, path, listener->before_read);
    r->pairs = (kf_pairs){.source = source, .listener = listener};
    r->context.pairs = &r->pairs;
    for (;;) {
        if (source->at == source->end && !source->after_return) {
            read_stored_lines(r);
        }
        if (kf_peek(source, 0) == KF_END) {
            break;
        }
        read_line(r);
    }
    kf_end_context(&r->context);
    refuse_stray(r);
    if (!r->pairs.grids) {
        refuse_empty_text(r);
    }
    ending end = {source->error, r->pairs.is_overturned};
    kf_source_close(source);
    free(r);
    return end;
}

static bool skip_puzzle(const kf_record *record, void *context) {
    (void)record, (void)context;
    return true;
}

static void skip_answer(const kf_record *record, void *context) {
    (void)record, (void)context;
}

// A short file is read twice, so that no answer is given which its later text overturns.
char *kf_read_puzzles(int fd, const char *path, const kf_listener *listener) {
    struct stat file;
    if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_size <= KF_MOST_TEXT) {
        off_t start = lseek(fd, 0, SEEK_CUR);
        ending end = read_text(fd, path, &(kf_listener){skip_puzzle, .on_answer = skip_answer});
        if (end.is_overturned) {
            return end.refusal;
        }
        g_free(end.refusal);
        lseek(fd, start, SEEK_SET);
    }
    return read_text(fd, path, listener).refusal;
}
