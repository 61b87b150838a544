// The cache of what compilers make. A file in it is named by its contents, so it never changes
// under a command that is using it. Its paths are interned.
#ifndef KF_CACHE_H
#define KF_CACHE_H

#include "base/text.h"

// A key is the digest of all that some work reads. A missing file counts as an empty one.
GChecksum *kf_new_key(void);
void kf_key_text(GChecksum *key, const char *text);
void kf_key_file(GChecksum *key, const char *path);

// A stamp is a small file that records the product of some work. Both parts are interned.
typedef struct {
    const char *file; // in the cache; NULL if the work made none
    const char *text; // what it printed
} kf_product;

const char *kf_stamp_path(GChecksum *key);

void kf_write_stamp(const char *stamp, kf_product product);

// False if the stamp is missing, or its file is not intact.
bool kf_read_stamp(const char *stamp, kf_product *product);

// Moves a fresh file into the cache, where "idea.timed.so" becomes idea.DIGEST.timed.so.
const char *kf_cache_product(const char *fresh, const char *name);

// Copies files into the cache, where each keeps its place in relation to the others. Their paths
// are absolute. Returns the copy of the first.
const char *kf_cache_copies(GStrv paths);

// A file of that name and text, in a folder of its own.
const char *kf_cache_text(const char *name, const char *text);

// Is it such a product, copy or text?
bool kf_is_cached(const char *path);

// False too if either file cannot be read.
bool kf_same_bytes(const char *one, const char *other);

// Dies if it cannot.
void kf_copy_file(const char *from, const char *to);

// Waits for the lock on that file, which is made if need be. Any process may hold it.
// Closing the file that is returned releases it.
int kf_lock_file(const char *path);

// Call it once a compiler has failed: on a full disk, it may say anything.
void kf_die_if_cache_is_full(void);

// So that it is not pruned.
void kf_mark_as_used(const char *path);

// Removes what no command has used for a week. That takes a look at every file, so it is done at
// most once an hour.
void kf_prune_cache(void);

#endif
