#include "paste/puzzles.h"

#include "reference/reference.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static bool is_standard_input(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

static const char *name_of(const char *path) {
    return is_standard_input(path) ? "standard input" : path;
}

kf_text kf_read_file_of_puzzles(const char *path, const kf_listener *listener) {
    kf_text error = {0};
    bool is_piped = is_standard_input(path);
    int fd = is_piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || (is_piped && kf_input_is_closed())) {
        kf_append(&error, "cannot read %s: %s", name_of(path),
                  is_piped ? "it is closed" : strerror(errno));
        return error;
    }
    kf_text refusal = kf_read_puzzles(fd, is_piped ? NULL : path, listener);
    if (refusal.text[0]) {
        kf_append(&error, "%s: %s", name_of(path), refusal.text);
    }
    if (!is_piped) {
        close(fd);
    }
    return error;
}

void kf_check_stated_answer(const char *path, const kf_record *record) {
    const kf_grid *key = &record->puzzle.key;
    const kf_grid *lock = &record->puzzle.lock;
    if (kf_reference(key, lock) == record->opens) {
        return;
    }
    bool may_be_swapped = key->size == lock->size && kf_reference(lock, key) == record->opens;
    kf_note("warning: %s: line %ld: the text states %s for this puzzle, but the rule says %s%s",
            name_of(path), record->line, record->opens ? "true" : "false",
            record->opens ? "false" : "true",
            may_be_swapped ? ". It would agree if the key and the lock changed places" : "");
}

typedef struct {
    const char *path;
    int count, most;
    kf_keep_fn *keep;
    void *loaded;
    kf_text refusal;
} loader;

static bool load_record(const kf_record *record, void *context) {
    loader *load = context;
    if (load->count++ == load->most) {
        kf_append(&load->refusal, "line %ld: this command takes at most %s puzzles", record->line,
                  kf_commas((uint64_t)load->most).text);
    } else {
        load->keep(record, load->loaded, &load->refusal);
    }
    return !load->refusal.text[0];
}

static void check_answer(const kf_record *record, void *context) {
    kf_check_stated_answer(((loader *)context)->path, record);
}

bool kf_load_records(const char *path, int most, kf_keep_fn *keep, void *loaded, kf_text *error) {
    loader load = {path, .most = most, .keep = keep, .loaded = loaded};
    *error =
        kf_read_file_of_puzzles(path, &(kf_listener){load_record, check_answer, .context = &load});
    if (load.refusal.text[0]) {
        *error = (kf_text){0};
        kf_append(error, "%s: %s", name_of(path), load.refusal.text);
    }
    return !error->text[0];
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
