// The reader's libFuzzer target. Whatever the text, every puzzle must be valid and every message
// printable, and neither the fast path nor the way that reads are split may change the result.
#include "base/encoding.h"
#include "paste/read.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

enum { TEXT_FD = -2 };

static struct {
    const uint8_t *bytes;
    size_t left, most; // `most` is for one read
} text;

// The linker's --wrap sends every read here, so that a text costs no system call.
ssize_t real_read(int fd, void *to, size_t room) __asm__("__real_read");
ssize_t wrapped_read(int fd, void *to, size_t room) __asm__("__wrap_read");

ssize_t wrapped_read(int fd, void *to, size_t room) {
    if (fd != TEXT_FD) {
        return real_read(fd, to, room);
    }
    size_t count = room < text.left ? room : text.left;
    count = count < text.most ? count : text.most;
    memcpy(to, text.bytes, count);
    text.bytes += count;
    text.left -= count;
    return (ssize_t)count;
}

static void require(bool holds, const char *property) {
    if (!holds) {
        fprintf(stderr, "broken: %s\n", property);
        abort();
    }
}

static uint64_t mixed(uint64_t hash, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

static void check_message(const char *message) {
    require(strncmp(message, "line ", strlen("line ")) == 0, "a message names its line");
    require(mbstowcs(NULL, message, 0) != (size_t)-1, "a message is UTF-8");
    for (const unsigned char *at = (const unsigned char *)message; *at; at++) {
        require(*at >= ' ' && *at != 0x7f && !(*at == 0xc2 && at[1] < 0xa0),
                "a message holds no control character");
    }
}

// Hashes of what the reader says about a text.
typedef struct {
    uint64_t puzzles, answers;
} reading;

static bool same(reading a, reading b) {
    return a.puzzles == b.puzzles && a.answers == b.answers;
}

static reading reading_of(const uint8_t *bytes, size_t length, size_t most, bool converse) {
    text.bytes = bytes;
    text.left = length;
    text.most = most;
    kf_reader *reader = kf_reader_open(TEXT_FD);
    if (converse) {
        kf_reader_converse(reader, NULL);
    }
    reading hash = {1, 1};
    long line = 0;
    kf_record record;
    kf_read_status status = KF_READ_PUZZLE;
    while ((status = kf_reader_next(reader, &record)) == KF_READ_PUZZLE) {
        require(!kf_invalid(&record.puzzle.key, &record.puzzle.lock), "every puzzle is valid");
        require(record.line >= kf_max(1, (int)line), "puzzles come in the order of their lines");
        line = record.line;
        const bool answer[] = {record.has_opens, record.opens};
        hash.puzzles = mixed(hash.puzzles, &record.puzzle, sizeof record.puzzle);
        hash.puzzles = mixed(hash.puzzles, &line, sizeof line);
        hash.answers = mixed(hash.answers, answer, sizeof answer);
        for (int i = 0; record.has_call_fields && i < KF_CALL_FIELDS; i++) {
            const char *value = record.call_fields[i].text;
            hash.puzzles = mixed(hash.puzzles, value, strlen(value) + 1);
        }
    }
    if (status == KF_READ_ERROR) {
        const char *message = kf_reader_error(reader);
        check_message(message);
        hash.puzzles = mixed(hash.puzzles, message, strlen(message));
    } else {
        require(line > 0, "a text without a puzzle is refused");
    }
    kf_reader_close(reader);
    return hash;
}

// The general path cannot see a zero-width space, and the fast path gives up on one.
static reading general_reading_of(const uint8_t *bytes, size_t length) {
    static const uint8_t invisible[] = {0xe2, 0x80, 0x8b};
    uint8_t *marked = malloc((1 + sizeof invisible) * length + 1);
    size_t used = 0;
    for (size_t i = 0; i < length; i++) {
        if (i && bytes[i] == '{') {
            memcpy(marked + used, invisible, sizeof invisible);
            used += sizeof invisible;
        }
        marked[used++] = bytes[i];
    }
    reading hash = reading_of(marked, used, SIZE_MAX, false);
    free(marked);
    return hash;
}

static bool is_plain_ascii(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == 0 || bytes[i] == '\033' || bytes[i] >= 0x80) {
            return false;
        }
    }
    return true;
}

// UTF-8 is told from CP949 by as much as has been read, so the reads matter to a text that is
// partly in each. They cannot matter to UTF-16, nor to UTF-8 without the one letter that is taken
// for CP949.
static bool has_one_encoding(const char *bytes, size_t length) {
    if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))) {
        return true;
    }
    for (size_t i = 0; i < length;) {
        uint32_t code = 0;
        int size = kf_utf8_character(bytes + i, length - i, &code);
        if (size == 0 || code == u'Ű') {
            return false;
        }
        i += (size_t)size;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static bool started;
    started = started || setlocale(LC_CTYPE, "C.UTF-8");
    require(started, "the C.UTF-8 locale exists");
    reading whole = reading_of(bytes, length, SIZE_MAX, false);
    reading split = reading_of(bytes, length, length % 2 ? 1 : 2 + length % 61, false);
    if (has_one_encoding((const char *)bytes, length)) {
        require(same(whole, split), "splitting the reads changes nothing");
    }
    require(whole.puzzles == reading_of(bytes, length, SIZE_MAX, true).puzzles,
            "answering promptly changes no puzzle and no refusal");
    if (is_plain_ascii(bytes, length)) {
        require(same(whole, general_reading_of(bytes, length)), "the fast and general paths agree");
    }
    return 0;
}
