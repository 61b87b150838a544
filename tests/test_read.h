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
    kf_record records[MOST_RECORDS];
    int count;
    const char *error; // empty if there is none
} reading;

static inline bool keep_record(const kf_record *record, void *context) {
    reading *result = context;
    assert_true(result->count < MOST_RECORDS);
    result->records[result->count++] = *record;
    return true;
}

static inline void keep_answer(const kf_record *record, void *context) {
    reading *result = context;
    result->records[result->count - 1] = *record;
}

// It closes the file.
static inline reading read_to_end(int file) {
    reading result = {0};
    kf_listener listener = {keep_record, keep_answer, .context = &result};
    const char *refusal = kf_read_puzzles(file, NULL, &listener);
    result.error = refusal ? refusal : "";
    close(file);
    return result;
}

// True if it holds no other puzzle, whether or not a refusal follows.
static inline bool holds_only(const reading *result, const kf_puzzle *puzzle) {
    for (int i = 0; i < result->count; i++) {
        if (!kf_puzzle_equal(&result->records[i].puzzle, puzzle)) {
            return false;
        }
    }
    return true;
}

static inline bool holds_only_the_example(const reading *result) {
    return holds_only(result, &(kf_puzzle){grid_of("... #.. .##"), grid_of("### ##. #.#")});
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
