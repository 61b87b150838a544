#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *kf_short_path(const char *path) {
    g_autofree char *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    bool below = length > 1 && g_str_has_prefix(path, here) && path[length] == '/';
    return g_intern_string(below ? path + length + 1 : path);
}

bool kf_can_write_in(const char *path) {
    return g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK | X_OK) == 0;
}

void kf_make_folder(const char *path) {
    if (!kf_can_write_in(path)) {
        kf_die("cannot write in the folder %s: %s", path, strerror(errno));
    }
}

bool kf_disk_is_full(const char *folder) {
    enum { ENOUGH = 8 << 20 };
    g_autofree char *path = g_build_filename(folder, ".room-XXXXXX", NULL);
    int file = mkstemp(path);
    int error = errno;
    if (file >= 0) {
        unlink(path);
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

GStrv kf_files_in(const char *folder, const char *ending) {
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && g_str_has_suffix(name, ending) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(paths, g_strdup(path));
        }
    }
    g_ptr_array_sort_values(paths, (GCompareFunc)g_strcmp0);
    g_ptr_array_add(paths, NULL);
    return (GStrv)g_ptr_array_free(paths, false);
}

bool kf_write_file(const char *path, const void *bytes, size_t length, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!kf_can_write_in(folder)) {
        int number = errno;
        g_set_error_literal(error, G_FILE_ERROR, (int)g_file_error_from_errno(number),
                            strerror(number));
        return false;
    }
    return g_file_set_contents(path, length ? bytes : "", (gssize)length, error);
}

void kf_write_or_die(const char *path, const char *text) {
    g_autoptr(GError) error = NULL;
    if (!kf_write_file(path, text, strlen(text), &error)) {
        kf_die("cannot write %s: %s", path, kf_cause(error));
    }
}

const char *kf_cause(const GError *error) {
    const char *colon = g_strrstr(error->message, ": ");
    return colon ? colon + strlen(": ") : error->message;
}
