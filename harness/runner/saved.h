// Scripts in files: saved failures, worst puzzles and profiles.
#ifndef KF_SAVED_H
#define KF_SAVED_H

#include "base/text.h"
#include "runner/script.h"

// Loads any file of at most `most` puzzles, with the fields of a saved failure where it has them,
// and the reference's answers. kf_load_puzzles is far quicker, where the puzzles are enough.
// False, with an empty script and the reason in `error`, to be freed, if it cannot be read whole.
bool kf_load_script(const char *path, int most, kf_script *script, char **error);

typedef struct {
    const char *path;
    kf_script script;
} kf_saved;

// The files in a folder of saved scripts, to be freed. A damaged one is named and passed over.
kf_saved *kf_load_saved(const char *folder, int *count);

// Saves it as NAME-HASH.json in that folder under the save folder, and returns the path. If it
// cannot, it warns and returns NULL.
const char *kf_save_script(const char *folder, const char *name, const kf_script *script);

#define KF_FAILURES_FOLDER "fuzz/failures"
#define KF_WORST_FOLDER "bench/worst"

#endif
