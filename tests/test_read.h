// What the reader's tests share.
#ifndef KF_TEST_READ_H
#define KF_TEST_READ_H

#include "tests/support.h"

#include "paste/read.h"

#include <unistd.h>

// The problem's example.
#define KEY "[[0,0,0],[1,0,0],[0,1,1]]"
#define LOCK "[[1,1,1],[1,1,0],[1,0,1]]"
#define STORED "{\"key\":" KEY ",\"lock\":" LOCK "}\n"
#define KEY_ROWS "0 0 0\n1 0 0\n0 1 1\n"
#define LOCK_ROWS "1 1 1\n1 1 0\n1 0 1\n"

enum { MOST_RECORDS = 8 };

typedef struct {
    kf_record records[MOST_RECORDS + 1];
    int count;
    kf_text error; // empty if there is none
} reading;

// It closes the file.
static inline reading read_to_end(int file) {
    kf_reader *reader = kf_reader_open(file);
    reading result = {0};
    kf_read_status status = KF_READ_PUZZLE;
    while ((status = kf_reader_next(reader, &result.records[result.count])) == KF_READ_PUZZLE) {
        assert_true(++result.count <= MOST_RECORDS);
    }
    if (status == KF_READ_ERROR) {
        result.error = kf_format("%s", kf_reader_error(reader));
    }
    kf_reader_close(reader);
    close(file);
    return result;
}

static inline reading read_bytes(const void *bytes, size_t length) {
    int file = kf_memory_file();
    assert_int_equal(pwrite(file, bytes, length, 0), length);
    return read_to_end(file);
}

static inline reading read_text(const char *text) {
    return read_bytes(text, strlen(text));
}

#endif
