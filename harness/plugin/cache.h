// The cache of what compilers make. A file in it is named by its contents, so it never changes
// under a command that is using it.
#ifndef KF_CACHE_H
#define KF_CACHE_H

#include "base/process.h"

typedef struct {
    kf_argv command;         // without "-o FILE"; it is freed
    const char *name;        // of the file that it makes
    const kf_argv *searched; // for a compilation, the folders searched for headers; else NULL
    bool always;             // it reads files that the cache cannot know of
} kf_step;

// Runs the step, unless it has run before on the very same inputs and its file is intact. Sets
// `made` to that file, and `messages` to what the step printed, to be freed.
bool kf_run_cached(kf_step step, kf_text *made, char **messages);

// Puts a copy of the file in the cache, with `padding` zeros after it, and returns its path.
kf_text kf_cache_copy(const char *path, const char *name, size_t padding);

// Call it once a step has failed: on a full disk, a compiler may say anything.
void kf_die_if_cache_is_full(void);

// Removes what no command has used for a week.
void kf_prune_cache(void);

#endif
