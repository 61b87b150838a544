#include "stamp.h"

#include "files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Copies the next path without its escapes, and returns what follows it.
static const char *next_path(const char *at, kf_text *path) {
    size_t length = 0;
    while (*at == ' ' || *at == '\n' || (at[0] == '\\' && at[1] == '\n')) {
        at++;
    }
    for (; *at && *at != ' ' && *at != '\n' && length + 1 < sizeof path->text; at++) {
        at += (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
        path->text[length++] = *at;
    }
    path->text[length] = '\0';
    return at;
}

// The paths in STEM.d, to be freed. None if it cannot be read.
static kf_text *inputs_of(const char *stem, int *count) {
    char *list = kf_read_file(kf_format("%s.d", stem).text, NULL);
    const char *colon = list ? strchr(list, ':') : NULL;
    kf_text *paths = NULL;
    kf_text path;
    *count = 0;
    for (const char *at = next_path(colon ? colon + 1 : "", &path); path.text[0];
         at = next_path(at, &path)) {
        paths = kf_reallocate(paths, (size_t)*count + 1, sizeof *paths);
        paths[(*count)++] = path;
    }
    free(list);
    return paths;
}

struct timespec kf_stamp_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now); // the clock that dates files
    return now;
}

static bool changed_since(const char *path, const struct timespec *time) {
    struct stat status;
    return stat(path, &status) != 0 || status.st_ctim.tv_sec > time->tv_sec ||
           (status.st_ctim.tv_sec == time->tv_sec && status.st_ctim.tv_nsec >= time->tv_nsec);
}

// Empty if the list or an input cannot be read, or an input has changed `since`, unless that is
// NULL.
static kf_word digest(const char *stem, const struct timespec *since) {
    int count = 0;
    kf_text *paths = inputs_of(stem, &count);
    uint64_t hash = KF_HASH_START;
    bool settled = count > 0;
    for (int i = 0; settled && i < count; i++) {
        size_t length = 0;
        char *bytes = kf_read_file(paths[i].text, &length);
        settled = bytes && !(since && changed_since(paths[i].text, since));
        hash = settled ? kf_hash(hash, bytes, length + 1) : 0;
        free(bytes);
    }
    free(paths);
    kf_word word = {0};
    if (settled) {
        snprintf(word.text, sizeof word.text, "%016" PRIx64, hash);
    }
    return word;
}

void kf_stamp_write(const char *stem, struct timespec began) {
    kf_draft draft = kf_draft_open(kf_format("%s.stamp", stem).text);
    fputs(digest(stem, &began).text, draft.stream);
    kf_draft_commit(&draft);
}

bool kf_stamp_holds(const char *stem) {
    char *stamp = kf_read_file(kf_format("%s.stamp", stem).text, NULL);
    bool holds = stamp && *stamp && strcmp(stamp, digest(stem, NULL).text) == 0;
    free(stamp);
    return holds;
}

void kf_stamp_depend(const char *stem, const char *path) {
    FILE *list = fopen(kf_format("%s.d", stem).text, "ae");
    if (!list) {
        kf_die("cannot write %s.d", stem);
    }
    for (fputc(' ', list); *path; path++) {
        fprintf(list, *path == ' ' || *path == '#' ? "\\%c" : *path == '$' ? "$%c" : "%c", *path);
    }
    fclose(list);
}

void kf_stamp_inherit(const char *stem, const char *other_stem) {
    int count = 0;
    kf_text *paths = inputs_of(other_stem, &count);
    for (int i = 0; i < count; i++) {
        kf_stamp_depend(stem, paths[i].text);
    }
    free(paths);
}
