#include "profile.h"

#include "files.h"
#include "judge.h"
#include "lines.h"
#include "places.h"
#include "plugin.h"
#include "print.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// callgrind counts about this many in a second or two.
static const double MOST_INSTRUCTIONS = 1e8;
enum { FULL_FAMILY = 1024, PILOT = 4 };

// The first `each` of every family, as `gen` writes them; or of the user's file.
static void choose_puzzles(kf_profiles *p, const kf_profile_options *options, const kf_script *own,
                           int each) {
    p->script.count = 0;
    p->each = options->file ? kf_min(each, own->count) : each;
    p->family_count = options->file || options->family >= 0 ? 1 : KF_HEADLINE_FAMILIES;
    for (int i = 0; i < p->family_count; i++) {
        const kf_family *family = &kf_families[kf_max(options->family, i)];
        p->families[i] = options->file ? "puzzles" : family->name;
        kf_random random = {1};
        for (int j = 0; j < p->each; j++) {
            kf_puzzle puzzle = options->file ? own->calls[j].puzzle
                                             : family->draw(&random, options->size, options->size);
            kf_script_add(&p->script, kf_call_of(&puzzle));
        }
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
            kf_puzzle puzzle = kf_families[kf_family_named("one_hole")].draw(&random, m, n);
            kf_script_add(&calls, kf_call_of(&puzzle));
        }
        met[m][n] = true;
    }
    return calls;
}

// Nothing is counted before its answers have been checked. False if a build is wrong.
static bool count_sides(kf_profiles *p, const kf_builds *builds, double timeout) {
    kf_script calls = warm_up_for(&p->script);
    int warm_up = calls.count;
    for (int i = 0; i < p->script.count; i++) {
        kf_script_add(&calls, p->script.calls[i]);
    }
    bool right = true;
    for (int i = 0; i < builds->count; i++) {
        right &= kf_verify((kf_plugin){&builds->items[i], KF_TIMED, 0}, false, &calls, INFINITY,
                           &(kf_judge){timeout, KF_SHRINK_SECONDS, stderr}, NULL);
    }
    for (int i = 0; right && i < builds->count; i++) {
        kf_progress(p->each > PILOT ? 0.5 : 0, "counting %s", builds->items[i].label);
        kf_counts_free(&p->sides[i]);
        p->sides[i] = kf_count(&builds->items[i], &calls, warm_up);
    }
    free(calls.calls);
    kf_progress_clear();
    return right;
}

// A slow build gets fewer puzzles. Their number follows from counts and not from the clock, so that
// it is the same in every run.
static int affordable(const kf_profiles *pilot, int wanted) {
    double instructions = fmax(pilot->sides[0].total, pilot->sides[1].total) / pilot->each;
    int each = wanted;
    while (each > PILOT && each * instructions > MOST_INSTRUCTIONS) {
        each /= 2;
    }
    return each;
}

static kf_text save_record(const kf_counts *side) {
    kf_text name = kf_format("%.200s", side->build->label);
    for (char *at = name.text; *at; at++) {
        *at = isalnum((unsigned char)*at) || strchr("@=+-.", *at) ? *at : '_';
    }
    kf_text path = kf_save_path(kf_format(KF_PROFILES_FOLDER "/callgrind.out.%s", name.text).text);
    if (!kf_write_file(path.text, side->record, strlen(side->record))) {
        kf_note("warning: not saved: cannot write %s: %s", path.text, strerror(errno));
        return (kf_text){0};
    }
    return kf_short_path(path.text);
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
                   kf_word_to_paste(record.text).text);
        }
    }
}

int kf_profile(const kf_profile_options *options) {
    static kf_build sides[2];
    static kf_profiles p;
    kf_script own = {0};
    kf_text error;
    if (options->file && !kf_load_script(options->file, &own, &error)) {
        kf_die("%s", error.text);
    }
    kf_builds builds = {sides, p.side_count = options->count};
    for (int i = 0; i < builds.count; i++) {
        if (strstr(options->words[i], "_avx512") && !kf_isa_of("_avx512").runs) {
            kf_note(KF_NO_AVX512);
        }
        sides[i] = kf_build_named(options->words[i]);
    }
    kf_label_builds(&builds);
    kf_make_plugins(&builds, KF_WANT_TIMED);
    kf_catch_interrupts();
    choose_puzzles(&p, options, &own, PILOT);
    bool right = count_sides(&p, &builds, options->timeout);
    int each =
        right ? affordable(&p, options->file ? kf_min(own.count, KF_MOST_PROFILED) : FULL_FAMILY)
              : 0;
    if (each > p.each) {
        choose_puzzles(&p, options, &own, each);
        right = count_sides(&p, &builds, options->timeout);
    }
    if (right && p.each < own.count) {
        kf_note("only the first %s of your %s puzzles are counted",
                kf_commas((uint64_t)p.each).text, kf_commas((uint64_t)own.count).text);
    }
    if (right) {
        report(&p, options);
    }
    free(own.calls);
    return kf_exit_status(!right);
}
