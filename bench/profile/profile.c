// A pilot of a few puzzles shows whether callgrind can count each build, and how many puzzles it
// can afford. Then it counts those; or, if a build must be stepped, as many as the steps reach.
#include "bench/profile/profile.h"

#include "bench/profile/callgrind.h"
#include "bench/profile/driver.h"
#include "bench/profile/print.h"
#include "bench/profile/steps.h"
#include "plugin/plugin.h"
#include "plugin/select.h"
#include "runner/judge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// In a second or two, callgrind counts about this many instructions, or writes this many bytes.
static const double MOST_INSTRUCTIONS = 1e8;
static const double MOST_BYTES = 1e7;

// Single steps never get as far as the calls of this many seconds at full speed.
static const double SECONDS_TO_CHECK_FOR_STEPS = 2;

enum { FULL_FAMILY = 1024, PILOT = 4 }; // puzzles a family

// Nothing is counted before its answers have been checked. False if a build is wrong.
static bool prepare_calls(kf_profiles *p, const kf_profile_options *options, int each) {
    free(p->calls.script.calls);
    p->calls = kf_choose_calls(&options->source, each, kf_stepped_sides(p) > 0);
    kf_judge_options judge = {
        .timeout = options->timeout, .shrink_seconds = KF_SHRINK_SECONDS, .out = stderr};
    bool right = true;
    for (const kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        right &= kf_verify((kf_plugin){.build = side->build, .flavour = KF_TIMED}, &p->calls.script,
                           side->why_stepped ? SECONDS_TO_CHECK_FOR_STEPS : INFINITY, &judge, NULL);
    }
    return right;
}

// Each side gets its counts, or the reason why it must be stepped.
static void count_by_callgrind(kf_profiles *p) {
    for (kf_counts *side = p->sides; side < p->sides + p->side_count; side++) {
        if (!side->why_stepped) {
            kf_progress(p->calls.each > PILOT ? 0.5 : 0, "counting %s", side->build->label);
            kf_count_by_callgrind(side, &p->calls);
        }
    }
}

// The calls are cut down to those that the steps reach. B may reach fewer than A, so neither is
// counted until both have run.
static void count_by_steps(kf_profiles *p, int budget) {
    kf_trace traces[2] = {0};
    for (int i = 0; i < p->side_count; i++) {
        const kf_counts *side = &p->sides[i];
        if (!side->why_stepped) {
            continue;
        }
        traces[i] = kf_step_through(side->build, &p->calls, budget);
        if (traces[i].calls == 0) {
            kf_die("%s must be counted by single steps, since %s. Its first puzzle takes over %s "
                   "of them: raise --steps, or try smaller puzzles",
                   side->build->label, side->why_stepped,
                   kf_commas((uint64_t)traces[i].count).text);
        }
        if (traces[i].calls < p->calls.family_count) {
            kf_note("%s takes too many steps, so the families from %s on are left out: raise "
                    "--steps, or pick one with --family",
                    side->build->label, p->calls.families[traces[i].calls]);
        }
        kf_cut_rounds(&p->calls, traces[i].calls);
    }
    for (int i = 0; i < p->side_count; i++) {
        if (p->sides[i].why_stepped) {
            kf_count_trace(&p->sides[i], traces[i], p->calls.count);
        }
    }
}

// The two ways of counting agree on a build's own code, but the C library picks its memset and the
// like by cpuid. So where both sides call it, both are stepped, unless a round would not fit.
static void match_libraries(kf_profiles *p, int steps) {
    kf_counts *other = p->sides[0].why_stepped ? &p->sides[1] : &p->sides[0];
    bool round_fits = other->total / p->calls.each <= steps / 2.0;
    bool both_call_it = p->sides[0].calls_a_library && p->sides[1].calls_a_library;
    if (kf_stepped_sides(p) == 1 && both_call_it && round_fits) {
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
    while (each > PILOT && each * share > pilot->calls.each) {
        each /= 2;
    }
    return each;
}

// False if a build is wrong.
static bool count_sides(kf_profiles *p, const kf_profile_options *options) {
    if (!prepare_calls(p, options, PILOT)) {
        return false;
    }
    count_by_callgrind(p);
    int own = options->source.own_count;
    int each = affordable(p, own ? kf_min(own, KF_MOST_PROFILED) : FULL_FAMILY);
    // A pass is needed for more puzzles, and again whenever one more side must be stepped.
    for (int stepped = each > p->calls.each ? -1 : 0; stepped < kf_stepped_sides(p);) {
        stepped = kf_stepped_sides(p);
        if (!prepare_calls(p, options, each)) {
            return false;
        }
        count_by_steps(p, options->steps / kf_max(stepped, 1));
        count_by_callgrind(p);
        match_libraries(p, options->steps);
    }
    return true;
}

int kf_profile(const kf_profile_options *options) {
    static kf_build named[2];
    static kf_profiles profiles;
    profiles.side_count = options->count;
    for (int i = 0; i < options->count; i++) {
        named[i] = kf_build_named(options->words[i]);
        profiles.sides[i].build = &named[i];
    }
    kf_builds builds = {.items = named, .count = options->count};
    kf_label_builds(&builds);
    kf_make_plugins(&builds, 0);

    kf_catch_interrupts();
    bool right = count_sides(&profiles, options);
    kf_progress_clear();
    if (!right) {
        return KF_EXIT_WRONG;
    }
    if (profiles.calls.each < options->source.own_count) {
        kf_note("only the first %s of your %s puzzles are counted",
                kf_commas((uint64_t)profiles.calls.each).text,
                kf_commas((uint64_t)options->source.own_count).text);
    }
    for (int i = 0; i < options->count; i++) {
        if (!profiles.sides[i].has_lines) {
            kf_note("%s has no line numbers, so only its functions are named. Build it with "
                    "-gdwarf-4, or use --asm",
                    named[i].label);
        }
    }
    if (options->json) {
        kf_print_profiles_as_json(&profiles);
    } else {
        kf_print_profiles(&profiles, options->assembly);
    }
    return kf_exit_status(false);
}
