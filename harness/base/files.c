#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

kf_text kf_short_path(const char *path) {
    kf_text here;
    size_t length = getcwd(here.text, sizeof here.text) ? strlen(here.text) : 0;
    bool below = length > 1 && strncmp(path, here.text, length) == 0 && path[length] == '/';
    return kf_format("%s", below ? path + length + 1 : path);
}

kf_text kf_absolute_path(const char *path) {
    kf_text here;
    bool is_relative = *path != '/' && getcwd(here.text, sizeof here.text);
    return is_relative ? kf_format("%s/%s", here.text, path) : kf_format("%s", path);
}

bool kf_can_write_in(const char *path) {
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

void kf_make_folder(const char *path) {
    if (!kf_can_write_in(path)) {
        kf_die("cannot write in the folder %s: %s", path, strerror(errno));
    }
}

bool kf_disk_is_full(const char *folder) {
    enum { ENOUGH = 8 << 20 };
    kf_text path = kf_format("%s/.room-XXXXXX", folder);
    int file = mkstemp(path.text);
    int error = errno;
    if (file >= 0) {
        unlink(path.text);
        error = posix_fallocate(file, 0, ENOUGH);
        close(file);
    }
    return error == ENOSPC || error == EDQUOT;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void kf_remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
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

static kf_draft open_draft(const char *path) {
    static unsigned drafts; // several may be open at once
    kf_text folder = kf_folder_of(path);
    kf_draft draft = {.path = kf_format("%s", path),
                      .temporary =
                          kf_format("%s/.draft-%d-%u", folder.text, (int)getpid(), drafts++)};
    draft.stream = kf_can_write_in(folder.text) ? fopen(draft.temporary.text, "we") : NULL;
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

bool kf_write_file(const char *path, const void *bytes, size_t length) {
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
