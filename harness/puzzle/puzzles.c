#include "puzzles.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

kf_input kf_input_open(const char *path) {
    kf_input input = {.name = "standard input", .fd = STDIN_FILENO};
    if (path && strcmp(path, "-") != 0) {
        input = (kf_input){.name = path, .fd = open(path, O_RDONLY | O_CLOEXEC)};
    }
    if (input.fd < 0) {
        kf_die("cannot read %s: %s", input.name, strerror(errno));
    }
    input.reader = kf_reader_open(input.fd);
    if (!input.reader) {
        kf_die("out of memory");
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

kf_puzzle *kf_load_puzzles(const char *path, int most, int *count) {
    kf_input input = kf_input_open(path);
    kf_puzzle *puzzles = NULL;
    kf_record record;
    int room = 0;
    for (*count = 0; kf_input_next(&input, &record); ++*count) {
        if (*count == most) {
            kf_die("%s: line %ld: this command takes at most %s puzzles", input.name, record.line,
                   kf_commas((uint64_t)most).text);
        }
        if (*count == room) {
            room = 2 * room + 16;
            puzzles = kf_reallocate(puzzles, (size_t)room, sizeof *puzzles);
        }
        puzzles[*count] = record.puzzle;
    }
    kf_input_close(&input);
    return puzzles;
}
