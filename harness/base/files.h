// What keyfit needs of files and folders, beyond GLib's own calls.
#ifndef KF_FILES_H
#define KF_FILES_H

#include "base/text.h"

// The path as the user would type it: relative, if it lies under the current folder. It is
// interned.
const char *kf_short_path(const char *path);

// Both make the folder, with its parents. The first sets errno where the second dies.
bool kf_can_write_in(const char *path);
void kf_make_folder(const char *path);

// Is there too little room in the folder, or in the quota, for a compiler to work?
bool kf_disk_is_full(const char *folder);

void kf_remove_tree(const char *path);

// The paths of the folder's visible files with that ending, sorted. A missing folder has none.
GStrv kf_files_in(const char *folder, const char *ending);

// Makes its folder too. The file appears whole or not at all.
bool kf_write_file(const char *path, const void *bytes, size_t length, GError **error);
void kf_write_or_die(const char *path, const char *text);

// The system's own words at the end of GLib's message: "Permission denied".
const char *kf_cause(const GError *error);

#endif
