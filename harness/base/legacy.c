#include "base/console.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void *kf_reallocate(void *memory, size_t count, size_t size) {
    void *moved = count <= SIZE_MAX / size ? realloc(memory, (count ? count : 1) * size) : NULL;
    if (!moved) {
        kf_die("out of memory");
    }
    return moved;
}

kf_text kf_format(const char *format, ...) {
    kf_text result;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    if (length < 0 || (size_t)length >= sizeof result.text) {
        kf_die("longer than %zu bytes: %.60s…", sizeof result.text - 1, result.text);
    }
    return result;
}

void kf_append(kf_text *to, const char *format, ...) {
    size_t length = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + length, sizeof to->text - length, format, arguments);
    va_end(arguments);
}

void kf_add_to_list(kf_text *list, const char *item) {
    kf_append(list, "%s%s", list->text[0] ? ", " : "", item);
}

kf_text kf_shell_word(const char *text) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                "_-./,:+@=";
    if (*text && !text[strspn(text, plain)]) {
        return kf_format("%s", text);
    }
    kf_text quoted = {0};
    for (; *text; text++) {
        if (*text == '\'') {
            kf_append(&quoted, "'\\''"); // close the quotes, escape it, and open them again
        } else {
            kf_append(&quoted, "%c", *text);
        }
    }
    return kf_format("'%s'", quoted.text);
}

bool kf_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool kf_ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    size_t tail = strlen(ending);
    return length >= tail && strcmp(text + length - tail, ending) == 0;
}

uint64_t kf_hash(uint64_t hash, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

bool kf_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool kf_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *kf_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

kf_text kf_folder_of(const char *path) {
    int length = (int)(kf_base_name(path) - path);
    if (length == 0) {
        return kf_format(".");
    }
    return length == 1 ? kf_format("/") : kf_format("%.*s", length - 1, path);
}

kf_text kf_absolute_path(const char *path) {
    kf_text here;
    bool is_relative = *path != '/' && getcwd(here.text, sizeof here.text);
    return is_relative ? kf_format("%s/%s", here.text, path) : kf_format("%s", path);
}

char *kf_read_file(const char *path, size_t *length) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return NULL;
    }
    char *bytes = NULL;
    size_t used = 0;
    for (size_t room = 16384; !feof(file) && !ferror(file); room *= 2) {
        bytes = kf_reallocate(bytes, room + 1, 1);
        used += fread(bytes + used, 1, room - used, file);
        bytes[used] = '\0';
    }
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error) {
        free(bytes);
        errno = error;
        return NULL;
    }
    if (length) {
        *length = used;
    }
    return bytes;
}

static int by_text(const void *a, const void *b) {
    return strcmp(((const kf_text *)a)->text, ((const kf_text *)b)->text);
}

kf_text *kf_list_files(const char *folder, const char *ending, int *count) {
    kf_text *paths = kf_allocate(1, sizeof *paths);
    *count = 0;
    DIR *entries = opendir(folder);
    if (!entries) {
        return paths;
    }
    for (struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        kf_text path = kf_format("%s/%s", folder, entry->d_name);
        if (entry->d_name[0] != '.' && kf_ends_with(path.text, ending) && kf_is_file(path.text)) {
            paths = kf_reallocate(paths, (size_t)*count + 1, sizeof *paths);
            paths[(*count)++] = path;
        }
    }
    closedir(entries);
    qsort(paths, (size_t)*count, sizeof *paths, by_text);
    return paths;
}

static bool can_write_in(const char *path) {
    kf_text partial = kf_format("%s/", path);
    for (char *slash = strchr(partial.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(partial.text, 0777) != 0 && errno != EEXIST) {
            return false;
        }
        *slash = '/';
    }
    return access(partial.text, W_OK | X_OK) == 0;
}

static kf_draft open_draft(const char *path) {
    static unsigned drafts; // several may be open at once
    kf_text folder = kf_folder_of(path);
    kf_draft draft = {.path = kf_format("%s", path),
                      .temporary =
                          kf_format("%s/.draft-%d-%u", folder.text, (int)getpid(), drafts++)};
    draft.stream = can_write_in(folder.text) ? fopen(draft.temporary.text, "we") : NULL;
    return draft;
}

static bool close_draft(kf_draft *draft) {
    bool failed = ferror(draft->stream);
    failed |= fclose(draft->stream) != 0;
    return !failed;
}

static bool publish_draft(const kf_draft *draft) {
    return rename(draft->temporary.text, draft->path.text) == 0;
}

static void discard_draft(const kf_draft *draft) {
    int error = errno;
    unlink(draft->temporary.text);
    errno = error;
}

static bool commit_draft(kf_draft *draft) {
    if (!close_draft(draft) || !publish_draft(draft)) {
        discard_draft(draft);
        return false;
    }
    return true;
}

kf_draft kf_draft_open(const char *path) {
    kf_draft draft = open_draft(path);
    if (!draft.stream) {
        kf_die("cannot write %s: %s", path, strerror(errno));
    }
    return draft;
}

void kf_draft_commit(kf_draft *draft) {
    if (!commit_draft(draft)) {
        kf_die("cannot write %s: %s", draft->path.text, strerror(errno));
    }
}

bool kf_old_write_file(const char *path, const void *bytes, size_t length) {
    kf_draft draft = open_draft(path);
    if (draft.stream) {
        fwrite(bytes, 1, length, draft.stream);
    }
    return draft.stream && commit_draft(&draft);
}

static _Noreturn void abandon(const kf_drafts *drafts, const kf_draft *failed) {
    for (int i = 0; i < drafts->count; i++) {
        discard_draft(&drafts->items[i]);
    }
    kf_die("cannot write %s: %s", failed->path.text, strerror(errno));
}

FILE *kf_drafts_add(kf_drafts *drafts, const char *name) {
    drafts->items = kf_reallocate(drafts->items, (size_t)drafts->count + 1, sizeof(kf_draft));
    kf_draft *draft = &drafts->items[drafts->count++];
    *draft = open_draft(kf_format("%s/%s", drafts->folder, name).text);
    if (!draft->stream) {
        abandon(drafts, draft);
    }
    return draft->stream;
}

void kf_drafts_commit(kf_drafts *drafts) {
    kf_draft *end = drafts->items + drafts->count;
    for (kf_draft *draft = drafts->items; draft < end; draft++) {
        if (!close_draft(draft)) {
            abandon(drafts, draft);
        }
    }
    for (const kf_draft *draft = drafts->items; draft < end; draft++) {
        if (!publish_draft(draft)) {
            abandon(drafts, draft);
        }
    }
    free(drafts->items);
}

void kf_argv_add(kf_argv *argv, const char *word) {
    size_t size = strlen(word) + 1;
    argv->words =
        (char **)kf_reallocate((void *)argv->words, (size_t)argv->count + 2, sizeof(char *));
    argv->words[argv->count++] = memcpy(kf_allocate(size, 1), word, size);
    argv->words[argv->count] = NULL;
}

bool kf_argv_has(const kf_argv *argv, const char *word) {
    for (int i = 0; i < argv->count; i++) {
        if (strcmp(argv->words[i], word) == 0) {
            return true;
        }
    }
    return false;
}

void kf_argv_extend(kf_argv *argv, const kf_argv *more) {
    for (int i = 0; i < more->count; i++) {
        kf_argv_add(argv, more->words[i]);
    }
}

void kf_argv_split(kf_argv *argv, const char *flags) {
    kf_text copy = kf_format("%s", flags);
    char *rest = NULL;
    for (char *word = strtok_r(copy.text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        kf_argv_add(argv, word);
    }
}

void kf_argv_free(kf_argv *argv) {
    for (int i = 0; i < argv->count; i++) {
        free(argv->words[i]);
    }
    free((void *)argv->words);
    *argv = (kf_argv){0};
}

static bool can_run(const char *path) {
    return kf_is_file(path) && access(path, X_OK) == 0;
}

bool kf_find_program(const char *name, kf_text *path) {
    if (strchr(name, '/')) {
        *path = kf_format("%s", name);
        return can_run(name);
    }
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin"; *at; at += *at == ':') {
        int length = (int)strcspn(at, ":");
        *path = kf_format("%.*s/%s", length, at, name);
        if (length > 0 && can_run(path->text)) {
            return true;
        }
        at += length;
    }
    return false;
}

bool kf_old_found(const char *found, kf_text *path) {
    if (found) {
        *path = kf_format("%s", found);
    }
    return found;
}
