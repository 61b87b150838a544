#include "source.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

// Leaves out the LF of a CRLF, and a terminal's colour codes.
static void put(kf_source *source, uint32_t code) {
    bool after_return = source->after_return;
    source->after_return = code == '\r';
    if (code == '\033') {
        source->in_escape = true;
    } else if (source->in_escape && (code == '[' || code == ';' || code - '0' < 10)) {
        return;
    } else if (source->in_escape && (code == 'm' || code == 'K')) {
        source->in_escape = false;
    } else if (code != '\n' || !after_return) {
        source->in_escape = false;
        source->end += kf_fold_char(code == '\r' ? '\n' : code, source->text + source->end);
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

// Stops at a line's end, so that the next line can still be read raw. False if it needs input.
static bool decode_some(kf_source *source) {
    if (source->encoding == KF_UNDECIDED) {
        source->encoding = kf_detect_encoding(source->raw, source->raw_end, source->ended);
        return source->encoding != KF_UNDECIDED;
    }
    if (!make_room(source)) {
        kf_refuse(source, source->line, "out of memory");
        return true;
    }
    size_t start = source->raw_at;
    uint32_t code = 0;
    while (code != '\n' && code != '\r' && source->raw_at - start < KF_BATCH) {
        uint8_t byte = source->raw[source->raw_at];
        if (source->encoding == KF_BYTES && byte >= ' ' && byte <= '~' &&
            source->raw_at < source->raw_end && !source->in_escape && !source->after_return) {
            source->text[source->end++] = (char)source->raw[source->raw_at++];
            continue;
        }
        size_t used = kf_decode_char(source->encoding, source->raw + source->raw_at,
                                     source->raw_end - source->raw_at, source->ended, &code);
        if (!used) {
            break;
        }
        source->raw_at += used;
        put(source, code);
    }
    return source->raw_at > start;
}

static long line_ahead(const kf_source *source, size_t ahead) {
    long line = source->line;
    for (size_t i = 0; i < ahead; i++) {
        line += kf_ahead(source)[i] == '\n';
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
        kf_refuse(source, line_ahead(source, ahead),
                  "a NUL byte; expected text in UTF-8, UTF-16 or CP949");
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
    if (source->encoding != KF_BYTES || source->at < source->end || source->in_escape) {
        return false;
    }
    if (source->after_return && source->raw_at < source->raw_end) {
        source->raw_at += source->raw[source->raw_at] == '\n';
        source->after_return = false;
    }
    return !source->after_return;
}
