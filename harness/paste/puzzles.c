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

char *kf_read_file_of_puzzles(const char *path, const kf_listener *listener) {
    bool is_piped = is_standard_input(path);
    int fd = is_piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || (is_piped && kf_input_is_closed())) {
        return g_strdup_printf("cannot read %s: %s", name_of(path),
                               is_piped ? "it is closed" : strerror(errno));
    }
    g_autofree char *refusal = kf_read_puzzles(fd, is_piped ? NULL : path, listener);
    if (!is_piped) {
        close(fd);
    }
    return refusal ? g_strdup_printf("%s: %s", name_of(path), refusal) : NULL;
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
    char *refusal;
} loader;

static bool load_record(const kf_record *record, void *context) {
    loader *load = context;
    if (load->count++ == load->most) {
        load->refusal = g_strdup_printf("line %ld: this command takes at most %s puzzles",
                                        record->line, kf_commas((uint64_t)load->most).text);
    } else {
        load->keep(record, load->loaded, &load->refusal);
    }
    return !load->refusal;
}

static void check_answer(const kf_record *record, void *context) {
    kf_check_stated_answer(((loader *)context)->path, record);
}

bool kf_load_records(const char *path, int most, kf_keep_fn *keep, void *loaded, char **error) {
    loader load = {path, .most = most, .keep = keep, .loaded = loaded};
    *error =
        kf_read_file_of_puzzles(path, &(kf_listener){load_record, check_answer, .context = &load});
    if (load.refusal) {
        g_free(*error);
        *error = g_strdup_printf("%s: %s", name_of(path), load.refusal);
        g_free(load.refusal);
    }
    return !*error;
}

static void keep_puzzle(const kf_record *record, void *puzzles, char **error) {
    (void)error;
    g_array_append_vals(puzzles, &record->puzzle, 1);
}

kf_puzzle *kf_load_puzzles(const char *path, int most, int *count) {
    GArray *puzzles = g_array_new(false, false, sizeof(kf_puzzle));
    char *error = NULL;
    if (!kf_load_records(path, most, keep_puzzle, puzzles, &error)) {
        kf_die("%s", error);
    }
    *count = (int)puzzles->len;
    return (kf_puzzle *)g_array_free(puzzles, false);
}
