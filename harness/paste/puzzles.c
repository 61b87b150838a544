#include "paste/puzzles.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool open_input(const char *path, kf_input *input, kf_text *error) {
    *input = (kf_input){.name = "standard input", .fd = STDIN_FILENO};
    if (path && strcmp(path, "-") != 0) {
        *input = (kf_input){.name = path, .fd = open(path, O_RDONLY | O_CLOEXEC)};
    }
    if (input->fd == STDIN_FILENO && kf_input_is_closed()) {
        kf_append(error, "cannot read standard input: it is closed");
        return false;
    }
    if (input->fd < 0) {
        kf_append(error, "cannot read %s: %s", input->name, strerror(errno));
        return false;
    }
    input->reader = kf_reader_open(input->fd);
    if (!input->reader) {
        kf_die("out of memory");
    }
    return true;
}

kf_input kf_input_open(const char *path) {
    kf_input input;
    kf_text error = {0};
    if (!open_input(path, &input, &error)) {
        kf_die("%s", error.text);
    }
    return input;
}

bool kf_input_next(kf_input *input, kf_record *record) {
    kf_read_status status = kf_reader_next(input->reader, record);
    if (status == KF_READ_ERROR) {
        kf_die("%s: %s", input->name, kf_reader_error(input->reader));
    }
    return status == KF_READ_PUZZLE;
}

void kf_input_close(kf_input *input) {
    kf_reader_close(input->reader);
    if (input->fd != STDIN_FILENO) {
        close(input->fd);
    }
}

bool kf_load_records(const char *path, int most, kf_keep_fn *keep, void *loaded, kf_text *error) {
    *error = (kf_text){0};
    kf_input input;
    if (!open_input(path, &input, error)) {
        return false;
    }
    kf_text reason = {0};
    for (int count = 0; !reason.text[0]; count++) {
        kf_record record;
        kf_read_status status = kf_reader_next(input.reader, &record);
        if (status == KF_READ_END) {
            break;
        }
        if (status == KF_READ_ERROR) {
            kf_append(&reason, "%s", kf_reader_error(input.reader));
        } else if (count == most) {
            kf_append(&reason, "line %ld: this command takes at most %s puzzles", record.line,
                      kf_commas((uint64_t)most).text);
        } else {
            keep(&record, loaded, &reason);
        }
    }
    kf_input_close(&input);
    if (reason.text[0]) {
        kf_append(error, "%s: %s", input.name, reason.text);
        return false;
    }
    return true;
}

typedef struct {
    kf_puzzle *puzzles;
    int count, room;
} puzzle_list;

static void keep_puzzle(const kf_record *record, void *loaded, kf_text *error) {
    (void)error;
    puzzle_list *list = loaded;
    if (list->count == list->room) {
        list->room = 2 * list->room + 16;
        list->puzzles = kf_reallocate(list->puzzles, (size_t)list->room, sizeof *list->puzzles);
    }
    list->puzzles[list->count++] = record->puzzle;
}

kf_puzzle *kf_load_puzzles(const char *path, int most, int *count) {
    puzzle_list list = {0};
    kf_text error;
    if (!kf_load_records(path, most, keep_puzzle, &list, &error)) {
        kf_die("%s", error.text);
    }
    *count = list.count;
    return list.puzzles;
}
