// The reader's libFuzzer target. Whatever the text, every puzzle must be valid and every message
// printable, and neither the fast path nor the way that reads are split may change the result.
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

// What the reader has said about a text.
typedef struct {
    uint64_t hash;
    long line; // of the last puzzle
    bool is_answered;
} reading;

static bool on_puzzle(const kf_record *record, void *context) {
    reading *said = context;
    require(!kf_invalid(&record->puzzle.key, &record->puzzle.lock), "every puzzle is valid");
    require(record->line >= 1 && record->line >= said->line, "puzzles come in order");
    *said =
        (reading){mixed(said->hash, &record->puzzle, sizeof record->puzzle), record->line, false};
    said->hash = mixed(said->hash, &record->line, sizeof record->line);
    for (int i = 0; record->has_call_fields && i < KF_CALL_FIELDS; i++) {
        const char *value = record->call_fields[i].text;
        said->hash = mixed(said->hash, value, strlen(value) + 1);
    }
    return true;
}

static void on_answer(const kf_record *record, void *context) {
    reading *said = context;
    require(record->line == said->line && !said->is_answered, "an answer is of the last puzzle");
    said->is_answered = true;
    said->hash = mixed(said->hash, &record->opens, sizeof record->opens);
}

static uint64_t reading_of(const uint8_t *bytes, size_t length, size_t most) {
    text.bytes = bytes;
    text.left = length;
    text.most = most;
    reading said = {.hash = 1};
    g_autofree char *error =
        kf_read_puzzles(TEXT_FD, NULL, &(kf_listener){on_puzzle, on_answer, .context = &said});
    if (error) {
        check_message(error);
    } else {
        require(said.line > 0, "a text without a puzzle is refused");
    }
    return error ? mixed(said.hash, error, strlen(error)) : said.hash;
}

// The general path cannot see a zero-width space, and the fast path gives up on one.
static uint64_t general_reading_of(const uint8_t *bytes, size_t length) {
    static const uint8_t invisible[] = {0xe2, 0x80, 0x8b};
    uint8_t *marked = malloc((1 + sizeof invisible) * length + 1);
    size_t used = 0;
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '{' && (i == 0 || bytes[i - 1] == '\n' || bytes[i - 1] == '\r')) {
            memcpy(marked + used, invisible, sizeof invisible);
            used += sizeof invisible;
        }
        marked[used++] = bytes[i];
    }
    uint64_t hash = reading_of(marked, used, SIZE_MAX);
    free(marked);
    return hash;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static bool started;
    started = started || setlocale(LC_CTYPE, "C.UTF-8");
    require(started, "the C.UTF-8 locale exists");
    uint64_t whole = reading_of(bytes, length, SIZE_MAX);
    require(whole == reading_of(bytes, length, length % 2 ? 1 : 2 + length % 61),
            "splitting the reads changes nothing");
    bool may_be_utf16 = length && bytes[0] >= 0xfe;
    require(may_be_utf16 || whole == general_reading_of(bytes, length),
            "the fast and general paths agree");
    return 0;
}
