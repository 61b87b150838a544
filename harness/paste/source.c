#include "paste/source.h"

#include "base/array.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_CHARACTER = 4 };

void kf_refuse(kf_source *source, long line, const char *format, ...) {
    if (source->stopped) {
        return;
    }
    GString *error = g_string_new(NULL);
    g_string_printf(error, "line %ld: ", line);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(error, format, arguments);
    va_end(arguments);
    if (!g_utf8_validate_len(source->text, source->end, NULL) && !strstr(error->str, "iconv")) {
        g_string_append_printf(error, ". The text is not UTF-8. %s",
                               kf_how_to_mend_cp949(source->path));
    }
    source->error = g_string_free_and_steal(error);
    source->stopped = true;
}

// `added` more bytes have come into `wide`.
static void convert(kf_source *source, size_t added) {
    size_t length = source->wide_length += added;
    source->raw_end += kf_utf16_convert(source->converter, source->wide, &source->wide_length,
                                        source->raw + source->raw_end);
    memmove(source->wide, source->wide + length - source->wide_length, source->wide_length);
}

bool kf_read_more(kf_source *source) {
    source->raw_end -= source->raw_at;
    memmove(source->raw, source->raw + source->raw_at, source->raw_end);
    source->raw_at = 0;
    char *to =
        source->converter ? source->wide + source->wide_length : source->raw + source->raw_end;
    while (!source->ended) {
        if (source->before_read) {
            source->before_read();
        }
        ssize_t got = read(source->fd, to, KF_READ_SIZE);
        if (got > 0 && source->converter) {
            convert(source, (size_t)got);
            return true;
        }
        if (got > 0) {
            source->raw_end += (size_t)got;
            return true;
        }
        source->ended = got == 0 || (errno != EAGAIN && errno != EINTR);
        if (!source->ended) {
            poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
        } else if (got < 0) {
            kf_refuse(source, source->line, "cannot read: %s", strerror(errno));
        }
    }
    return false;
}

static int raw_byte(kf_source *source, size_t ahead) {
    while (source->raw_at + ahead >= source->raw_end) {
        if (!kf_read_more(source)) {
            return KF_END;
        }
    }
    return (unsigned char)source->raw[source->raw_at + ahead];
}

void kf_source_open(kf_source *source, int fd, const char *path, void (*before_read)(void)) {
    *source = (kf_source){.fd = fd, .path = path, .before_read = before_read, .line = 1};
    source->wide = g_malloc_n(2, KF_READ_SIZE);
    source->raw = g_malloc0_n(3, KF_READ_SIZE);
    source->text = g_malloc(1 + KF_MOST_TEXT + LONGEST_CHARACTER);
    source->text[0] = '\n';
    source->at = source->end = 1;
    raw_byte(source, KF_MARK_LENGTH - 1);
    source->converter = kf_utf16_open(source->raw, source->raw_end);
    if (source->converter) {
        size_t length = source->raw_end;
        memcpy(source->wide, source->raw, length);
        source->raw_end = 0;
        convert(source, length);
    }
}

void kf_source_close(kf_source *source) {
    kf_utf16_close(source->converter);
    free(source->wide);
    free(source->raw);
    free(source->text);
}

// For the characters of web pages and word processors. 0 for one that cannot be seen.
static gunichar plain(gunichar code) {
    static const gunichar look_alikes[][2] = {{u'“', KF_CURLY_DOUBLE},
                                              {u'”', KF_CURLY_DOUBLE},
                                              {u'＂', KF_CURLY_DOUBLE},
                                              {u'‘', KF_CURLY_SINGLE},
                                              {u'’', KF_CURLY_SINGLE},
                                              {u'＇', KF_CURLY_SINGLE},
                                              {u'〉', '>'},
                                              {0x232a, '>'},
                                              {u'→', '>'},
                                              {u'←', '<'},
                                              {u'×', 'x'},
                                              {u'·', '-'},
                                              {u'＼', '?'},
                                              {'\r', '\n'},
                                              {'\n', '\n'},
                                              {'\t', '\t'},
                                              {'\f', ' '},
                                              {'\v', ' '},
                                              {0x1a, 0}};
    for (int i = 0; i < KF_COUNT(look_alikes); i++) {
        if (code == look_alikes[i][0]) {
            return look_alikes[i][1];
        }
    }
    switch (g_unichar_type(code)) {
    case G_UNICODE_SPACE_SEPARATOR:
    case G_UNICODE_LINE_SEPARATOR:
    case G_UNICODE_PARAGRAPH_SEPARATOR:
        return ' ';
    case G_UNICODE_FORMAT:
        return 0;
    case G_UNICODE_CONTROL:
        return '?';
    default:
        if (code >= u'─' && code <= u'╿') { // the lines of a table
            return '|';
        }
        return code >= u'！' && code <= u'～' ? code - u'！' + '!' : code;
    }
}

// The length of a terminal's colour code, which starts with the next raw byte.
static size_t colour_code_length(kf_source *source) {
    enum { LONGEST = 64 };
    size_t length = 1;
    while (length < LONGEST && kf_among(raw_byte(source, length), "[;0123456789")) {
        length++;
    }
    return kf_among(raw_byte(source, length), "mK") ? length + 1 : length;
}

// Moves one character from `raw` to `text`, which may drop it.
static void see_character(kf_source *source, int first) {
    size_t length = 1;
    while (first >= 0xc0 && length < LONGEST_CHARACTER && raw_byte(source, length) >> 6 == 2) {
        length++;
    }
    gunichar code = g_utf8_get_char_validated(source->raw + source->raw_at, (gssize)length);
    bool is_valid = g_unichar_validate(code);
    gunichar shown = is_valid ? plain(code) : 0;
    length = is_valid ? (size_t)g_unichar_to_utf8(code, NULL) : 1;
    if (!is_valid) {
        source->text[source->end++] = (char)first;
    } else if (first == '\033') {
        length = colour_code_length(source);
    } else if (shown && !(first == '\n' && source->after_return)) {
        source->end += (size_t)g_unichar_to_utf8(shown, source->text + source->end);
    }
    source->after_return = first == '\r';
    source->raw_at += length;
}

// Most text needs no change. It stops at a line's end, so that the next line is still raw.
static void see_ascii(kf_source *source) {
    const char *from = source->raw + source->raw_at;
    size_t length = 0;
    while (source->raw_at + length < source->raw_end && source->end + length <= KF_MOST_TEXT &&
           from[length] >= ' ' && from[length] <= '~') {
        length++;
    }
    memcpy(source->text + source->end, from, length);
    source->end += length;
    source->raw_at += length;
    source->after_return = false;
}

static long line_at(const kf_source *source, size_t end) {
    long line = source->line;
    for (size_t at = source->at; at < end; at++) {
        line += source->text[at] == '\n';
    }
    return line;
}

int kf_peek_further(kf_source *source, size_t ahead) {
    while (source->at + ahead >= source->end && !source->stopped) {
        int byte = raw_byte(source, 0);
        if (byte == KF_END) {
            return KF_END;
        }
        if (source->end > KF_MOST_TEXT) {
            kf_refuse(source, line_at(source, source->end),
                      "no puzzle ends within 1 MiB (1,048,576 bytes), the limit on one puzzle's "
                      "text");
        } else if (byte == '\0') {
            kf_refuse(source, line_at(source, source->end), "a NUL byte; expected text. %s",
                      kf_how_to_mend_utf16(source->path, source->line == 1 && source->end == 1));
        } else if (byte >= ' ' && byte <= '~') {
            see_ascii(source);
        } else {
            see_character(source, byte);
        }
    }
    return source->stopped ? KF_END : (unsigned char)source->text[source->at + ahead];
}

void kf_take(kf_source *source, size_t count) {
    source->line = line_at(source, source->at + count);
    source->at += count;
    source->quoted -= count < source->quoted ? count : source->quoted;
}

void kf_forget(kf_source *source) {
    size_t dropped = source->at - 1;
    source->at -= dropped;
    source->end -= dropped;
    memmove(source->text, source->text + dropped, source->end);
}
