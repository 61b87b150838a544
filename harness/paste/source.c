#include "paste/source.h"

#include "paste/fold.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECTED_TEXT "expected text in UTF-8, UTF-16 or CP949"

void kf_source_open(kf_source *source, int fd) {
    source->fd = fd;
    source->line = 1;
    source->previous = '\n';
}

void kf_source_close(kf_source *source) {
    if (source->stage == KF_CHOSEN) {
        kf_decoder_close(&source->decoder);
    }
    free(source->text);
}

void kf_refuse(kf_source *source, long line, const char *format, ...) {
    if (source->failed) {
        return;
    }
    source->failed = true;
    source->end = source->at;
    size_t used = (size_t)snprintf(source->error, sizeof source->error, "line %ld: ", line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->error + used, sizeof source->error - used, format, arguments);
    va_end(arguments);
}

bool kf_read_more(kf_source *source) {
    source->raw_end -= source->raw_at;
    memmove(source->raw, source->raw + source->raw_at, source->raw_end);
    source->raw_at = 0;
    while (!source->ended) {
        if (source->before_read) {
            source->before_read();
        }
        ssize_t got =
            read(source->fd, source->raw + source->raw_end, KF_RAW_ROOM - source->raw_end);
        if (got > 0) {
            source->raw_end += (size_t)got;
            return true;
        }
        if (got < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
        } else if (got == 0) {
            source->ended = true;
        } else if (errno != EINTR) {
            source->ended = true;
            kf_refuse(source, source->line, "cannot read: %s", strerror(errno));
        }
    }
    return false;
}

// What is no text becomes a NUL, and is refused only when a parser reaches it. So the puzzles
// before it are still answered.
static void put_nul(kf_source *source, const char *meaning) {
    if (!source->nul_means) {
        source->nul_means = meaning;
    }
    source->text[source->end++] = '\0';
}

// A lone byte that cannot be decoded does no harm in a title. Beside other characters beyond ASCII
// it may be part of a Korean label, and to lose a label could swap the key and the lock.
static bool is_garbled_word(kf_source *source, uint32_t code, bool is_undecodable) {
    if (code < 0x80) {
        source->run_beyond_ascii = 0;
        source->run_is_damaged = false;
        return false;
    }
    if (source->run_beyond_ascii < 2) {
        source->run_beyond_ascii++;
    }
    source->run_is_damaged |= is_undecodable;
    return source->run_is_damaged && source->run_beyond_ascii == 2;
}

// Leaves out the LF of a CRLF, and a terminal's colour codes.
static void put(kf_source *source, uint32_t code) {
    bool after_return = source->after_return;
    source->after_return = code == '\r';
    if (code == '\033') {
        source->in_escape = true;
        return;
    }
    if (source->in_escape) {
        source->in_escape = code == '[' || code == ';' || (code >= '0' && code <= '9');
        if (source->in_escape || code == 'm' || code == 'K') {
            return;
        }
    }
    if (code == '\0') {
        put_nul(source, "a NUL byte; " EXPECTED_TEXT);
    } else if (code != '\n' || !after_return) {
        source->end += kf_fold_char(code == '\r' ? '\n' : code, source->text + source->end);
    }
}

static void put_text(kf_source *source, const char *text, size_t length) {
    for (size_t i = 0; i < length;) {
        uint32_t code = 0;
        int size = kf_utf8_character(text + i, length - i, &code);
        bool is_undecodable = size == 0;
        if (is_undecodable) {
            code = KF_REPLACEMENT;
            size = 1;
        }
        if (is_garbled_word(source, code, is_undecodable)) {
            put_nul(source,
                    "a word that cannot be decoded; " EXPECTED_TEXT ", and only one of them");
        } else {
            put(source, code);
        }
        i += (size_t)size;
    }
}

// For one batch, in which a byte may become the three of U+FFFD.
static bool make_room(kf_source *source) {
    if (source->at && source->at >= source->end - source->at) {
        source->end -= source->at;
        memmove(source->text, source->text + source->at, source->end);
        source->at = 0;
    }
    size_t needed = source->end + (size_t)4 * KF_BATCH;
    if (needed > source->room) {
        char *text = realloc(source->text, 2 * needed);
        if (!text) {
            return false;
        }
        source->text = text;
        source->room = 2 * needed;
    }
    return true;
}

static void choose(kf_source *source, kf_encoding encoding) {
    source->decoder = kf_decoder_open(encoding);
    source->stage = KF_CHOSEN;
}

// True if a byte below 0x80 that starts a character is that character.
static bool ascii_is_itself(const kf_source *source) {
    if (source->stage == KF_CHOSEN) {
        return source->decoder.encoding == KF_UTF8 || source->decoder.encoding == KF_CP949;
    }
    return source->stage == KF_ASCII_SO_FAR;
}

// The sample stops at the first line that could end a puzzle, since a pipe may bring no more until
// that is answered. False if it needs input.
static bool look_for_utf16(kf_source *source) {
    enum { SHORTEST_PUZZLE = 24 };
    size_t length = 0;
    bool is_enough = false;
    while (length < source->raw_end && !is_enough) {
        bool ends_line = source->raw[length++] == '\n';
        is_enough = length == KF_UTF16_SAMPLE || (length >= SHORTEST_PUZZLE && ends_line);
    }
    if (!is_enough && !source->ended) {
        return false;
    }
    source->stage = KF_ASCII_SO_FAR;
    kf_encoding encoding;
    if (kf_is_utf16(source->raw, length, &encoding)) {
        choose(source, encoding);
    }
    return true;
}

static bool is_ascii(char byte) {
    return (unsigned char)byte < 0x80;
}

// The next byte is the first beyond ASCII. All that has been read from there on decides, once that
// holds the whole of the first word. False if it needs input.
static bool choose_utf8_or_cp949(kf_source *source) {
    const char *block = source->raw + source->raw_at;
    size_t length = source->raw_end - source->raw_at;
    size_t word = 0;
    while (word < length && !is_ascii(block[word])) {
        word++;
    }
    if (word == length && length < KF_BATCH && !source->ended) {
        return false;
    }
    choose(source, kf_utf8_or_cp949(block, length));
    return true;
}

// How many raw bytes to decode next. It stops after a line's end, so that the next line can still
// be read raw, and before a byte whose encoding is not yet chosen.
static size_t batch_length(const kf_source *source) {
    const char *bytes = source->raw + source->raw_at;
    size_t left = source->raw_end - source->raw_at;
    size_t most = left < KF_BATCH ? left : KF_BATCH;
    if (!ascii_is_itself(source)) {
        return most;
    }
    for (size_t i = 0; i < most; i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r') {
            return i + 1;
        }
        if (!is_ascii(bytes[i]) && source->stage != KF_CHOSEN) {
            return i;
        }
    }
    return most;
}

// Most text is printable ASCII, which needs neither decoding nor folding. False if none comes next.
static bool copy_plain_ascii(kf_source *source) {
    if (!ascii_is_itself(source) || source->in_escape || source->after_return ||
        source->run_beyond_ascii) {
        return false;
    }
    const char *bytes = source->raw + source->raw_at;
    size_t left = source->raw_end - source->raw_at;
    size_t length = 0;
    while (length < left && length < KF_BATCH && bytes[length] >= ' ' && bytes[length] <= '~') {
        length++;
    }
    memcpy(source->text + source->end, bytes, length);
    source->end += length;
    source->raw_at += length;
    return length > 0;
}

// False if it needs input.
static bool decode_some(kf_source *source) {
    if (source->stage == KF_NOTHING_SEEN) {
        return look_for_utf16(source);
    }
    if (source->raw_at == source->raw_end) {
        return false;
    }
    if (!make_room(source)) {
        kf_refuse(source, source->line, "out of memory");
        return true;
    }
    if (copy_plain_ascii(source)) {
        return true;
    }
    const char *bytes = source->raw + source->raw_at;
    size_t length = batch_length(source);
    if (length == 0) {
        return choose_utf8_or_cp949(source);
    }
    size_t left = 0;
    if (source->stage == KF_CHOSEN) {
        char decoded[KF_MOST_GROWTH * KF_BATCH];
        bool is_last = source->ended && source->raw_at + length == source->raw_end;
        left = length;
        put_text(source, decoded,
                 kf_decode_block(&source->decoder, bytes, &left, is_last, decoded));
    } else {
        put_text(source, bytes, length);
    }
    source->raw_at += length - left;
    return left < length;
}

static long line_ahead(const kf_source *source, size_t ahead) {
    long line = source->line;
    for (size_t i = 0; i < ahead; i++) {
        if (kf_ahead(source)[i] == '\n') {
            line++;
        }
    }
    return line;
}

int kf_peek_further(kf_source *source, size_t ahead) {
    while (!source->failed && source->at + ahead >= source->end) {
        if (!decode_some(source)) {
            if (source->ended) {
                return KF_END;
            }
            kf_read_more(source);
        }
    }
    if (source->failed) {
        return KF_END;
    }
    if (source->spent + ahead >= KF_MOST_TEXT) {
        kf_refuse(source, line_ahead(source, ahead),
                  "no puzzle ends within 1 MiB (1,048,576 bytes), the limit on one puzzle's text");
    } else if (!kf_ahead(source)[ahead]) {
        kf_refuse(source, line_ahead(source, ahead), "%s", source->nul_means);
    }
    return source->failed ? KF_END : (unsigned char)kf_ahead(source)[ahead];
}

void kf_take(kf_source *source, size_t count) {
    if (count && !source->failed) {
        source->line = line_ahead(source, count);
        source->previous = (unsigned char)kf_ahead(source)[count - 1];
        source->at += count;
        source->spent += count;
    }
}

bool kf_is_raw(kf_source *source) {
    if (!ascii_is_itself(source) || source->at < source->end || source->in_escape) {
        return false;
    }
    if (source->after_return && source->raw_at < source->raw_end) {
        if (source->raw[source->raw_at] == '\n') {
            source->raw_at++;
        }
        source->after_return = false;
    }
    return !source->after_return;
}
