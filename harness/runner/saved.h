// Scripts in files: saved failures, worst puzzles and profiles.
#ifndef KF_SAVED_H
#define KF_SAVED_H

#include "base/text.h"
#include "runner/worker/script.h"

// Loads any file of at most `most` puzzles, with the fields of a saved failure where it has them,
// and the reference's answers. kf_load_puzzles is far quicker, where the puzzles are enough.
// False, with an empty script and the reason in `error`, to be freed, if it cannot be read whole.
bool kf_load_script(const char *path, int most, kf_script *script, char **error);

typedef struct {
    const char *path;
    kf_script script;
} kf_saved;

// The kf_saved of each file in a folder; the array owns their scripts. A damaged file is named and
// passed over.
GArray *kf_load_saved(const char *folder);

// Saves it as NAME-HASH.json in that folder under the save folder, unless a copy is there already,
// and returns the path. If it cannot, it warns and returns NULL.
const char *kf_save_script(const char *folder, const char *name, const kf_script *script);

#define KF_FAILURES_FOLDER "fuzz/failures"
#define KF_WORST_FOLDER "bench/worst"

typedef struct {
    kf_puzzle *puzzles; // to be freed
    int count;
} kf_known_puzzles;

// The worst puzzles known, from which the timer's search and the fuzzer both climb: those in the
// file `from`, if it is not NULL, in results/worst/ and, if asked for, in the user's own folder.
kf_known_puzzles kf_known_worst(const char *from, bool with_users);

#endif
