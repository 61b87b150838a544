// The cache of what compilers make. A file in it is named by its contents, so it never changes
// under a command that is using it.
#ifndef KF_CACHE_H
#define KF_CACHE_H

#include "plugin/compiler.h"

// One run of a compiler, which makes one file.
typedef struct {
    const kf_compiler *compiler;
    kf_argv arguments; // without "-o FILE"; they are freed
    const char *name;  // of the file that it makes
    bool compiles;     // a source, which may include other files
    bool always;       // it reads files that the cache cannot know of
} kf_step;

// From here on a step runs at most once, in this process and all its forks together.
void kf_begin_steps(void);

// Runs the step, unless it has run before on the very same input and its file is intact. Sets
// `made` to that file, and `messages` to what the step printed, to be freed.
bool kf_run_cached(kf_step step, kf_text *made, char **messages);

// A step's key is the digest of all that it reads. These two serve a key of the caller's own.
bool kf_recall(const char *key, kf_text *made);
void kf_remember(const char *key, const char *made);

// The digest of those files, by their paths and contents; to be freed.
char *kf_digest_of_files(const kf_argv *paths);

// False too if either file cannot be read.
bool kf_same_bytes(const char *one, const char *other);

// Copies files into the cache, where each keeps its place in relation to the others. Their paths
// are absolute. Returns the copy of the first.
kf_text kf_cache_files(const kf_argv *paths);

// Is it a file that a step has made, or such a copy?
bool kf_is_cached(const char *path);

// Call it once a step has failed: on a full disk, a compiler may say anything.
void kf_die_if_cache_is_full(void);

// Removes what no command has used for a week.
void kf_prune_cache(void);

#endif
