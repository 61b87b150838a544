#include "runner/known.h"

#include "paste/puzzles.h"
#include "plugin/places.h"
#include "runner/saved.h"
#include "runner/script.h"

#include <stdlib.h>

static void add_saved(kf_known_puzzles *known, const char *folder) {
    int count = 0;
    kf_saved *saved = kf_load_saved(folder, &count);
    for (const kf_saved *file = saved; file < saved + count; file++) {
        const kf_script *script = &file->script;
        for (const kf_call *call = script->calls; call < script->calls + script->count; call++) {
            bool is_new = true;
            for (int i = 0; i < known->count; i++) {
                is_new &= !kf_puzzle_equal(&known->puzzles[i], &call->puzzle);
            }
            if (is_new) {
                known->puzzles =
                    kf_reallocate(known->puzzles, (size_t)known->count + 1, sizeof(kf_puzzle));
                known->puzzles[known->count++] = call->puzzle;
            }
        }
        free(script->calls);
    }
    free(saved);
}

kf_known_puzzles kf_known_worst(const char *from, bool with_users) {
    kf_known_puzzles known = {0};
    if (from) {
        known.puzzles = kf_load_puzzles(from, KF_LONGEST_SCRIPT, &known.count);
    }
    add_saved(&known, kf_source_path("results/worst"));
    if (with_users) {
        add_saved(&known, kf_save_path(KF_WORST_FOLDER));
    }
    return known;
}
