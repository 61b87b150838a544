#include "read.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct kf_reader {
    FILE *stream;
    char *text;
    size_t room;
    long line, puzzles;
    char error[256];
};

kf_reader *kf_reader_open(int fd) {
    kf_reader *reader = calloc(1, sizeof *reader);
    if (reader) {
        reader->stream = fdopen(dup(fd), "r");
    }
    return reader;
}

void kf_reader_close(kf_reader *reader) {
    fclose(reader->stream);
    free(reader->text);
    free(reader);
}

const char *kf_reader_error(const kf_reader *reader) {
    return reader->error;
}

static bool fail(kf_reader *reader, const char *cause) {
    snprintf(reader->error, sizeof reader->error, "line %ld: %s", reader->line, cause);
    return false;
}

static bool read_grid(kf_reader *reader, const json_t *rows, kf_grid *grid) {
    size_t size = json_array_size(rows);
    if (size < KF_MIN_SIZE || size > KF_MAX_SIZE) {
        return fail(reader, "a key and a lock are needed, each of 3 to 20 rows");
    }
    grid->size = (int)size;
    for (size_t row = 0; row < size; row++) {
        if (json_array_size(json_array_get(rows, row)) != size) {
            return fail(reader, "a grid is not square");
        }
        for (size_t column = 0; column < size; column++) {
            const json_t *cell = json_array_get(json_array_get(rows, row), column);
            if (!json_is_integer(cell) || (json_integer_value(cell) | 1) != 1) {
                return fail(reader, "a cell is neither 0 nor 1");
            }
            grid->cell[row][column] = (uint8_t)json_integer_value(cell);
        }
    }
    return true;
}

kf_read_status kf_reader_next(kf_reader *reader, kf_record *record) {
    do {
        reader->line++;
        if (getline(&reader->text, &reader->room, reader->stream) < 0) {
            return reader->puzzles || fail(reader, "no puzzle") ? KF_READ_END : KF_READ_ERROR;
        }
    } while (!reader->text[strspn(reader->text, " \t\r\n")]);
    json_error_t error;
    json_t *object = json_loads(reader->text, 0, &error);
    const json_t *opens = json_object_get(object, "opens");
    *record = (kf_record){
        .has_opens = json_is_boolean(opens), .opens = json_is_true(opens), .line = reader->line};
    kf_puzzle *puzzle = &record->puzzle;
    bool good =
        (object || fail(reader, error.text)) &&
        read_grid(reader, json_object_get(object, "key"), &puzzle->key) &&
        read_grid(reader, json_object_get(object, "lock"), &puzzle->lock) &&
        (puzzle->key.size <= puzzle->lock.size || fail(reader, "the key is larger than the lock"));
    json_decref(object);
    reader->puzzles++;
    return good ? KF_READ_PUZZLE : KF_READ_ERROR;
}
