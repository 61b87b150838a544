#include "bench/profile/profile.h"

#include "base/files.h"
#include "bench/profile/callgrind.h"
#include "bench/profile/lines.h"
#include "bench/profile/print.h"
#include "bench/profile/trace.h"
#include "paste/puzzles.h"
#include "plugin/places.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "runner/judge.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// In a second or two, callgrind counts about this many instructions, or writes this many bytes.
static const double MOST_INSTRUCTIONS = 1e8;
static const double MOST_BYTES = 1e7;

// Single steps never get as far as the calls of this many seconds at full speed.
static const double SECONDS_TO_CHECK_FOR_STEPS = 2;

enum { FULL_FAMILY = 1024, PILOT = 4 };

typedef struct {
    const kf_profile_options *options;
    kf_puzzle *own; // those of the user's file
    int own_count;
    kf_profiled_calls calls; // a warm-up, and then the script of `profiles`
    kf_profiles profiles;
} job;

// The first `each` of every family, as `gen` writes them; or of the user's file.
static void choose_puzzles(job *j, int each) {
    const kf_profile_options *options = j->options;
    kf_profiles *p = &j->profiles;
    p->script.count = 0;
    p->each = options->file ? kf_min(each, j->own_count) : each;
    p->family_count = options->file ? 1 : options->families.count;
    kf_random streams[KF_FAMILIES];
    for (int family = 0; family < KF_FAMILIES; family++) {
        streams[family] = kf_seed_family(family, KF_USUAL_SEED);
    }
    for (int index = 0; index < p->each * p->family_count; index++) {
        int i = kf_family_of_call(p, index);
        int family = options->families.at[i];
        p->families[i] = options->file ? "puzzles" : kf_families[family].name;
        kf_puzzle puzzle =
            options->file ? j->own[index]
                          : kf_draw_grids(&streams[family], family, options->size, options->size);
        kf_script_add(&p->script, kf_call_of(&puzzle));
    }
}

// A puzzle of each size that is counted, and in no family's stream, has a build set up its tables.
static kf_script warm_up_for(const kf_script *script) {
    bool met[KF_MAX_SIZE + 1][KF_MAX_SIZE + 1] = {0};
    kf_script calls = {0};
    kf_random random = {0};
    for (const kf_call *call = script->calls; call < script->calls + script->count; call++) {
        int m = call->puzzle.key.size;
        int n = call->puzzle.lock.size;
        if (!met[m][n]) {
            kf_puzzle puzzle = kf_draw_grids(&random, kf_family_named("one_hole"), m, n);
            kf_script_add(&calls, kf_call_of(&puzzle));
        }
        met[m][n] = true;
    }
    return calls;
}

// Nothing is counted before its answers have been checked. False if a build is wrong.
static bool prepare_calls(job *j, int each) {
    kf_profiles *p = &j->profiles;
    kf_script *script = &j->calls.script;
    choose_puzzles(j, each);
    free(script->calls);
    *script = warm_up_for(&p->script);
    j->calls.warm_up = script->count;
    for (int i = 0; i < p->script.count; i++) {
        kf_script_add(script, p->script.calls[i]);
    }
    bool right = true;
    for (const kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        right &= kf_verify((kf_plugin){side->build, KF_TIMED, 0}, script,
                           side->why_stepped ? SECONDS_TO_CHECK_FOR_STEPS : INFINITY,
                           &(kf_judge){j->options->timeout, KF_SHRINK_SECONDS, stderr}, NULL);
    }
    return right;
}

static int stepped_sides(const kf_profiles *p) {
    return (p->sides[0].why_stepped != NULL) + (p->sides[1].why_stepped != NULL);
}

// Each side gets its counts, or the reason why it must be stepped.
static void count_by_callgrind(job *j) {
    kf_profiles *p = &j->profiles;
    for (kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        if (!side->why_stepped) {
            kf_progress(p->each > PILOT ? 0.5 : 0, "counting %s", side->build->label);
            kf_counts_free(side);
            *side = kf_count_by_callgrind(side->build, &j->calls);
        }
    }
}

// Keeps the whole rounds that the trace got through; or if there is none, its families.
static void cut_calls_to(job *j, const kf_trace *trace, const kf_counts *side) {
    kf_profiles *p = &j->profiles;
    if (trace->calls == 0) {
        kf_die("%s must be counted by single steps, since %s. Its first puzzle takes over %s of "
               "them: raise --steps, or try smaller puzzles",
               side->build->label, side->why_stepped, kf_commas((uint64_t)trace->count).text);
    }
    if (trace->calls < p->family_count) {
        kf_note("%s takes too many steps, so the families from %s on are left out: raise --steps, "
                "or pick one with --family",
                side->build->label, p->families[trace->calls]);
        p->family_count = trace->calls;
    }
    p->each = trace->calls / p->family_count;
    p->script.count = p->each * p->family_count;
    j->calls.script.count = j->calls.warm_up + p->script.count;
}

static void count_by_steps(job *j, int budget) {
    kf_profiles *p = &j->profiles;
    kf_trace traces[2] = {0};
    for (int i = 0; i < p->side_count; i++) {
        if (p->sides[i].why_stepped) {
            traces[i] = kf_step_through(p->sides[i].build, &j->calls, p->family_count, budget);
            cut_calls_to(j, &traces[i], &p->sides[i]);
        }
    }
    for (int i = 0; i < p->side_count; i++) {
        kf_counts *side = &p->sides[i];
        const char *why = side->why_stepped;
        if (why) {
            kf_counts_free(side);
            *side = kf_counts_of_trace(side->build, &traces[i], p->script.count);
            side->why_stepped = why;
        }
        kf_trace_free(&traces[i]);
    }
}

static bool calls_a_library(const kf_counts *side) {
    for (int i = 0; i < side->code_count; i++) {
        if (!side->code[i].in_plugin) {
            return true;
        }
    }
    return false;
}

// The two ways of counting agree on a build's own code, but the C library picks its memset and the
// like by cpuid. So where both sides call it, both are stepped, unless a round would not fit.
static void match_libraries(job *j) {
    kf_profiles *p = &j->profiles;
    kf_counts *other = &p->sides[p->sides[0].why_stepped != NULL];
    if (!other->why_stepped && calls_a_library(&p->sides[0]) && calls_a_library(&p->sides[1]) &&
        2 * other->total / p->each <= j->options->steps) {
        other->why_stepped = KF_TO_MATCH;
    }
}

// A slow build gets fewer puzzles. Their number follows from counts and not from the clock, so that
// it is the same in every run.
static int affordable(const kf_profiles *pilot, int wanted) {
    double share = 0; // of what can be afforded, that the pilot took
    for (const kf_counts *side = pilot->sides; side < pilot->sides + pilot->side_count; side++) {
        share = fmax(share, side->total / MOST_INSTRUCTIONS);
        if (side->threaded) {
            share = fmax(share, (double)strlen(side->record) / MOST_BYTES);
        }
    }
    int each = wanted;
    while (each > PILOT && each * share > pilot->each) {
        each /= 2;
    }
    return each;
}

// False if a build is wrong.
static bool count_sides(job *j) {
    kf_profiles *p = &j->profiles;
    if (!prepare_calls(j, PILOT)) {
        return false;
    }
    count_by_callgrind(j);
    int each = affordable(p, j->own ? kf_min(j->own_count, KF_MOST_PROFILED) : FULL_FAMILY);
    if (!kf_any_stepped(p) && each > p->each) {
        if (!prepare_calls(j, each)) {
            return false;
        }
        count_by_callgrind(j);
    }
    // Any pass may show that one more side must be stepped.
    for (int stepped = 0; stepped < stepped_sides(p);) {
        stepped = stepped_sides(p);
        p->in_rounds = true;
        if (!prepare_calls(j, each)) {
            return false;
        }
        count_by_steps(j, j->options->steps / stepped);
        count_by_callgrind(j);
        match_libraries(j);
    }
    return true;
}

static kf_text save_record(const kf_counts *side) {
    kf_text name = kf_format("%.200s", side->build->label);
    for (char *at = name.text; *at; at++) {
        *at = isalnum((unsigned char)*at) || strchr("@=+-.", *at) ? *at : '_';
    }
    const char *path =
        kf_save_path(kf_format(KF_PROFILES_FOLDER "/callgrind.out.%s", name.text).text);
    if (!kf_old_write_file(path, side->record, strlen(side->record))) {
        kf_note("warning: not saved: cannot write %s: %s", path, strerror(errno));
        return (kf_text){0};
    }
    return kf_format("%s", kf_short_path(path));
}

static void note_missing_lines(const kf_counts *side) {
    for (int i = 0; i < side->code_count; i++) {
        if (side->code[i].in_plugin && side->code[i].file) {
            return;
        }
    }
    kf_note("%s has no line numbers, so only its functions are named. Build it with -gdwarf-4, or "
            "use --asm",
            side->build->label);
}

static void report(const kf_profiles *p, const kf_profile_options *options) {
    if (!options->json) {
        kf_print_profiles(p);
    }
    for (const kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        note_missing_lines(side);
        kf_text record = save_record(side);
        if (options->json) {
            kf_print_profile_json(p, side, record.text);
            continue;
        }
        if (options->assembly) {
            kf_print_assembly(side, p->script.count);
        }
        if (record.text[0]) {
            printf("\nTo explore %s: kcachegrind %s\n", side->build->label,
                   kf_word_to_paste(record.text));
        }
    }
}

int kf_profile(const kf_profile_options *options) {
    static kf_build sides[2];
    static job j;
    kf_profiles *p = &j.profiles;
    j.options = options;
    j.own = options->file ? kf_load_puzzles(options->file, KF_MOST_LOADED, &j.own_count) : NULL;
    kf_builds builds = {sides, p->side_count = options->count};
    for (int i = 0; i < builds.count; i++) {
        sides[i] = kf_build_named(options->words[i]);
        p->sides[i].build = &sides[i];
    }
    kf_label_builds(&builds);
    kf_make_plugins(&builds, 0);
    kf_catch_interrupts();
    bool right = count_sides(&j);
    kf_progress_clear();
    if (right && p->each < j.own_count) {
        kf_note("only the first %s of your %s puzzles are counted",
                kf_commas((uint64_t)p->each).text, kf_commas((uint64_t)j.own_count).text);
    }
    if (right) {
        report(p, options);
    }
    free(j.own);
    return kf_exit_status(!right);
}
