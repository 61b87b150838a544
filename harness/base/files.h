// Files and folders.
#ifndef KF_FILES_H
#define KF_FILES_H

#include "base/text.h"

bool kf_exists(const char *path);
bool kf_is_file(const char *path);
const char *kf_base_name(const char *path);
kf_text kf_folder_of(const char *path);
kf_text kf_absolute_path(const char *path);

// The path as the user would type it: relative, if it lies under the current folder.
kf_text kf_short_path(const char *path);

// Both make the folder, with its parents. The first sets errno where the second dies.
bool kf_can_write_in(const char *path);
void kf_make_folder(const char *path);

// Is there too little room in the folder, or in the quota, for a compiler to work?
bool kf_disk_is_full(const char *folder);

void kf_remove_tree(const char *path);

// The whole file with a NUL after it, to be freed; or NULL, with errno set. `length` may be NULL.
char *kf_read_file(const char *path, size_t *length);

// The paths of the folder's visible files with that ending, sorted; to be freed. A missing folder
// has none.
kf_text *kf_list_files(const char *folder, const char *ending, int *count);

// A file that appears whole or not at all: write to `stream`, then commit.
typedef struct {
    FILE *stream;
    kf_text path, temporary;
} kf_draft;

kf_draft kf_draft_open(const char *path);
void kf_draft_commit(kf_draft *draft);

// The same in one step. False, with errno set, if it cannot be written.
bool kf_write_file(const char *path, const void *bytes, size_t length);

// Files that appear in one folder together. If any cannot be written, none is, and keyfit dies.
typedef struct {
    const char *folder; // set by the caller, with all else zero
    kf_draft *items;
    int count;
} kf_drafts;

FILE *kf_drafts_add(kf_drafts *drafts, const char *name);
void kf_drafts_commit(kf_drafts *drafts);

#endif
