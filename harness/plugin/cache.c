// Under the cache folder:
//
//   plugins/NAME.DIGEST.ENDING   what a compiler made, by the digest of its contents
//   copies/DIGEST/PATH           files that were compiled already, and what the adapter writes
//   stamps/KEY                   stamps
//   revisions/COMMIT/            see revision.c
//   classes/                     check's drivers for the JVM
//   pruned                       an empty file, as old as the latest pruning
#include "plugin/cache.h"

#include "base/array.h"
#include "base/files.h"
#include "plugin/places.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { HOUR = 60 * 60, WEEK = 7 * 24 * HOUR };

static const char *in_cache(const char *part, const char *name) {
    return kf_intern("%s/%s/%s", kf_cache_folder(), part, name);
}

bool kf_is_cached(const char *path) {
    return g_str_has_prefix(path, in_cache("plugins", "")) ||
           g_str_has_prefix(path, in_cache("copies", ""));
}

GChecksum *kf_new_key(void) {
    return g_checksum_new(G_CHECKSUM_MD5);
}

void kf_key_text(GChecksum *key, const char *text) {
    g_checksum_update(key, (const guchar *)text, (gssize)strlen(text) + 1);
}

void kf_key_file(GChecksum *key, const char *path) {
    g_autofree char *bytes = NULL;
    size_t length = 0;
    g_file_get_contents(path, &bytes, &length, NULL);
    g_checksum_update(key, (const guchar *)&length, sizeof length);
    g_checksum_update(key, (const guchar *)bytes, (gssize)length);
}

static char *digest_of_contents(const char *path) {
    enum { DIGITS = 16 };
    g_autoptr(GChecksum) digest = kf_new_key();
    kf_key_file(digest, path);
    return g_strndup(g_checksum_get_string(digest), DIGITS);
}

static bool is_intact(const char *product) {
    g_autofree char *digest = digest_of_contents(product);
    return strstr(basename(product), digest);
}

void kf_mark_as_used(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

static _Noreturn void die_writing(const char *path, const char *cause) {
    kf_die_if_cache_is_full();
    kf_die("cannot write %s: %s", path, cause);
}

static void write_or_die(const char *path, const void *bytes, size_t length) {
    g_autoptr(GError) error = NULL;
    if (!kf_write_file(path, bytes, length, &error)) {
        die_writing(path, kf_cause(error));
    }
}

const char *kf_stamp_path(GChecksum *key) {
    return in_cache("stamps", g_checksum_get_string(key));
}

// Its first line is the name of the product's file, and the rest is the product's text.
void kf_write_stamp(const char *stamp, kf_product product) {
    g_autofree char *text =
        g_strconcat(product.file ? basename(product.file) : "", "\n", product.text, NULL);
    write_or_die(stamp, text, strlen(text));
}

bool kf_read_stamp(const char *stamp, kf_product *product) {
    g_autofree char *contents = NULL;
    g_file_get_contents(stamp, &contents, NULL, NULL);
    char *text = contents;
    const char *name = strsep(&text, "\n");
    const char *file = text && *name ? in_cache("plugins", name) : NULL;
    if (!text || (file && !is_intact(file))) {
        return false;
    }
    if (file) {
        kf_mark_as_used(file);
    }
    kf_mark_as_used(stamp);
    *product = (kf_product){file, g_intern_string(text)};
    return true;
}

const char *kf_cache_product(const char *fresh, const char *name) {
    g_autofree char *digest = digest_of_contents(fresh);
    int stem = (int)strcspn(name, ".");
    const char *path = in_cache("plugins", kf_intern("%.*s.%s%s", stem, name, digest, name + stem));
    kf_make_folder(in_cache("plugins", ""));
    if (!is_intact(path) && rename(fresh, path) != 0) {
        die_writing(path, strerror(errno));
    }
    kf_mark_as_used(path);
    unlink(fresh);
    return path;
}

bool kf_same_bytes(const char *one, const char *other) {
    g_autofree char *first = NULL;
    g_autofree char *second = NULL;
    size_t lengths[2];
    return g_file_get_contents(one, &first, &lengths[0], NULL) &&
           g_file_get_contents(other, &second, &lengths[1], NULL) && lengths[0] == lengths[1] &&
           memcmp(first, second, lengths[0]) == 0;
}

void kf_copy_file(const char *from, const char *to) {
    g_autofree char *bytes = NULL;
    size_t length = 0;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(from, &bytes, &length, &error)) {
        kf_die("cannot read %s: %s", from, kf_cause(error));
    }
    write_or_die(to, bytes, length);
}

const char *kf_cache_copies(GStrv paths) {
    g_autoptr(GChecksum) key = kf_new_key();
    for (char **path = paths; *path; path++) {
        kf_key_text(key, *path);
        kf_key_file(key, *path);
    }
    const char *folder = in_cache("copies", g_checksum_get_string(key));
    for (char **path = paths; *path; path++) {
        g_autofree char *copy = g_strconcat(folder, *path, NULL);
        if (!kf_same_bytes(copy, *path)) {
            kf_copy_file(*path, copy);
        }
    }
    kf_mark_as_used(folder);
    return kf_intern("%s%s", folder, paths[0]);
}

const char *kf_cache_text(const char *name, const char *text) {
    g_autoptr(GChecksum) key = kf_new_key();
    kf_key_text(key, name);
    kf_key_text(key, text);
    const char *folder = in_cache("copies", g_checksum_get_string(key));
    const char *path = kf_intern("%s/%s", folder, name);
    g_autofree char *there = NULL;
    if (!g_file_get_contents(path, &there, NULL, NULL) || !g_str_equal(there, text)) {
        write_or_die(path, text, strlen(text));
    }
    kf_mark_as_used(folder);
    return path;
}

int kf_lock_file(const char *path) {
    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    flock(file, LOCK_EX);
    return file;
}

void kf_die_if_cache_is_full(void) {
    if (kf_disk_is_full(kf_cache_folder())) {
        kf_die("the disk that holds keyfit's cache, %s, is full", kf_cache_folder());
    }
}

static bool is_newer_than(const char *path, time_t seconds) {
    struct stat file;
    return lstat(path, &file) == 0 && file.st_mtime >= time(NULL) - seconds;
}

void kf_prune_cache(void) {
    static const char *const parts[] = {"plugins", "copies", "stamps", "revisions", "classes"};
    g_autofree char *marker = g_build_filename(kf_cache_folder(), "pruned", NULL);
    bool is_due = !is_newer_than(marker, HOUR);
    g_autofd int lock = kf_lock_file(marker);
    for (int i = 0; is_due && i < KF_COUNT(parts); i++) {
        const char *folder = in_cache(parts[i], "");
        g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
        for (const char *name; entries && (name = g_dir_read_name(entries));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            if (!is_newer_than(path, WEEK)) {
                kf_remove_tree(path);
            }
        }
    }
    if (is_due) {
        futimens(lock, NULL);
    }
}
