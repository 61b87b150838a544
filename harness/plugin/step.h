// One run of a compiler, which makes one file, unless the cache has that already.
#ifndef KF_STEP_H
#define KF_STEP_H

#include "plugin/cache.h"
#include "plugin/compiler.h"

typedef struct {
    const kf_compiler *compiler;
    GStrv arguments;  // without "-o FILE"
    const char *name; // of the file that it makes
    bool has_headers; // it compiles a source that may include other files
    bool always;      // it reads files that the cache cannot know of
} kf_step;

// From here on a step runs at most once, in this process and all its forks together. So a command
// has one object for each file, even if that is edited meanwhile.
void kf_begin_steps(void);

// If it fails, the product has its messages and no file.
kf_product kf_run_step(const kf_step *step);

#endif
