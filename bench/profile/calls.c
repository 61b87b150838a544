#include "bench/profile/calls.h"

#include <glib.h>

// To be freed.
static kf_puzzle *draw_puzzles(const kf_profile_source *source, const kf_profile_calls *calls) {
    kf_random streams[KF_FAMILIES];
    for (int family = 0; family < KF_FAMILIES; family++) {
        streams[family] = kf_seed_family(family, KF_USUAL_SEED);
    }
    kf_puzzle *puzzles = g_new(kf_puzzle, (size_t)calls->count);
    for (int i = 0; i < calls->count; i++) {
        int family = source->families.at[kf_family_of_call(calls, i)];
        puzzles[i] = kf_sample_puzzle(&streams[family], family, source->size, source->size);
    }
    return puzzles;
}

// A puzzle of each size that is counted, and in no family's stream, has a build set up its tables.
static kf_script warm_up_for(const kf_puzzle *puzzles, int count) {
    bool met[KF_MAX_SIZE + 1][KF_MAX_SIZE + 1] = {0};
    kf_script script = {0};
    kf_random random = {0};
    for (int i = 0; i < count; i++) {
        int m = puzzles[i].key.size;
        int n = puzzles[i].lock.size;
        if (!met[m][n]) {
            kf_puzzle puzzle = kf_sample_puzzle(&random, kf_family_named("one_hole"), m, n);
            kf_script_add(&script, kf_call_of(&puzzle));
        }
        met[m][n] = true;
    }
    return script;
}

kf_profile_calls kf_choose_calls(const kf_profile_source *source, int each, bool in_rounds) {
    kf_profile_calls calls = {.family_count = source->own ? 1 : source->families.count,
                              .each = source->own ? kf_min(each, source->own_count) : each,
                              .in_rounds = in_rounds};
    calls.count = calls.each * calls.family_count;
    for (int i = 0; i < calls.family_count; i++) {
        calls.families[i] = source->own ? "puzzles" : kf_families[source->families.at[i]].name;
    }
    g_autofree kf_puzzle *drawn = source->own ? NULL : draw_puzzles(source, &calls);
    const kf_puzzle *puzzles = source->own ? source->own : drawn;
    calls.script = warm_up_for(puzzles, calls.count);
    calls.warm_up = calls.script.count;
    for (int i = 0; i < calls.count; i++) {
        kf_script_add(&calls.script, kf_call_of(&puzzles[i]));
    }
    return calls;
}

void kf_cut_rounds(kf_profile_calls *calls, int most) {
    calls->family_count = kf_min(calls->family_count, most);
    calls->each = most / calls->family_count;
    calls->count = calls->each * calls->family_count;
    calls->script.count = calls->warm_up + calls->count;
}
