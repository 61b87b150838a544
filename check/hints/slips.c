#include "check/hints/slips.h"

#include <string.h>

typedef enum { TEST, MIRROR, TURNS, OVERHANG_START, OVERHANG_END, SLIPS } slip;

static kf_model without(kf_model model, slip which) {
    if (which == TEST) {
        model.test = KF_BY_THE_RULE;
    } else if (which == MIRROR) {
        model.orientations &= KF_ALL_TURNS;
    } else if (which == TURNS) {
        model.orientations |= KF_ALL_TURNS;
    } else if (which == OVERHANG_START) {
        model.overhang[KF_TOP] = model.overhang[KF_LEFT] = KF_FULLY;
    } else {
        model.overhang[KF_BOTTOM] = model.overhang[KF_RIGHT] = KF_FULLY;
    }
    return model;
}

static bool crops(kf_placement_test test) {
    return test == KF_CROPS_TOP_LEFT || test == KF_CROPS_TOP_RIGHT ||
           test == KF_CROPS_BOTTOM_LEFT || test == KF_CROPS_BOTTOM_RIGHT;
}

// A crop goes deeper than the model's, and may then hide any clash outside the holes' box.
static kf_model widest(kf_model model) {
    if (crops(model.test)) {
        model.test = KF_SEES_CLASHES_IN_BOX;
    }
    return model;
}

typedef struct {
    int decided, failed;       // puzzles on which the slip makes the model wrong
    int others, others_failed; // with the same right answer, which the model gets right
} tally;

static tally count_for(const kf_evidence *evidence, const kf_model *model, const kf_model *mended,
                       bool opens) {
    tally counts = {0};
    kf_model wide = widest(*model);
    for (const kf_observation *seen = evidence->seen; seen < evidence->seen + evidence->count;
         seen++) {
        if (!kf_is_answer(seen->reply) || seen->opens != opens) {
            continue;
        }
        bool is_right = kf_model_opens(model, &seen->fits) == opens;
        if (is_right && kf_model_opens(&wide, &seen->fits) == opens) {
            counts.others++;
            counts.others_failed += kf_observed_failing(seen);
        } else if (!is_right && kf_model_opens(mended, &seen->fits) == opens) {
            counts.decided++;
            counts.failed += kf_observed_failing(seen);
        }
    }
    return counts;
}

// A perfect match needs few puzzles. One with exceptions may be a likeness, and needs more.
static bool bears_out(tally counts) {
    if (counts.failed == counts.decided && counts.others_failed == 0) {
        return counts.failed >= 5 && counts.others >= 10;
    }
    return counts.failed >= 15 && counts.failed >= 0.97 * counts.decided && counts.others >= 15 &&
           counts.others_failed <= 0.2 * counts.others;
}

static tally tally_of(const kf_evidence *evidence, const kf_model *model, slip which) {
    kf_model mended = without(*model, which);
    bool misses_fits = which != TEST && which != MIRROR; // those two accept what does not fit
    return count_for(evidence, model, &mended, misses_fits);
}

#define CROPPED                                                                                    \
    {"cropped_key", "it accepts a key whose bumps along an edge would clash. Does sliding push "   \
                    "them out of the array for good?"}

static const struct {
    const char *name, *text;
} tests[KF_PLACEMENT_TESTS] = {
    [KF_IGNORES_CLASHES] = {"clash_ignored", "it says true once every hole is filled, even if a "
                                             "bump of the key meets a bump of the lock."},
    [KF_SEES_CLASHES_IN_BOX] =
        {"clash_outside_box",
         "it sees a bump meet a bump only inside the holes' bounding box. Compare the whole lock, "
         "and take care that no slide or cut drops a part of the key."},
    [KF_CROPS_TOP_LEFT] = CROPPED,
    [KF_CROPS_TOP_RIGHT] = CROPPED,
    [KF_CROPS_BOTTOM_LEFT] = CROPPED,
    [KF_CROPS_BOTTOM_RIGHT] = CROPPED,
    [KF_COUNTS_ONLY] = {"counts_only",
                        "it says true if as many bumps lie on the lock as it has holes, so a clash "
                        "makes up for an empty hole. Compare each cell, not a sum."},
    [KF_IGNORES_HOLES] = {"hole_unfilled",
                          "it says true once no bumps meet, even if holes are left empty."},
    [KF_IGNORES_HOLES_OFF_KEY] = {"hole_unfilled", "it looks only at the cells under the key, and "
                                                   "misses holes that are left empty elsewhere."},
    [KF_NEEDS_ONE_HOLE] = {"hole_unfilled",
                           "it says true once some hole is filled, even if others are left empty."},
    [KF_NEEDS_ONE_HOLE_AND_THOSE_UNDER_KEY] = {"hole_unfilled",
                                               "it looks only at the cells under the key, and "
                                               "misses holes that are left empty elsewhere."},
    [KF_SKIPS_FIRST_ROW] = {"edge_unchecked", "it does not look at the lock's first row."},
    [KF_SKIPS_FIRST_COLUMN] = {"edge_unchecked", "it does not look at the lock's first column."},
    [KF_SKIPS_FIRST_LINES] = {"edge_unchecked",
                              "it does not look at the lock's first row or first column."},
    [KF_SKIPS_LAST_ROW] = {"edge_unchecked", "it does not look at the lock's last row."},
    [KF_SKIPS_LAST_COLUMN] = {"edge_unchecked", "it does not look at the lock's last column."},
    [KF_SKIPS_LAST_LINES] = {"edge_unchecked",
                             "it does not look at the lock's last row or last column."},
    [KF_SEES_KEY_SIZED_CORNER] = {"smaller_key",
                                  "it looks only at the first M rows and columns of the lock. Is "
                                  "the key's size used for the lock's?"},
};

static const char *describe_turns(unsigned orientations, GString *text) {
    static const char *const turns[] = {"the key as given", "a quarter clockwise", "the half turn",
                                        "a quarter anticlockwise"};
    unsigned missed = ~orientations & KF_ALL_TURNS;
    bool one = __builtin_popcount(missed) == 1;
    g_string_append_printf(text, "it misses %s", one ? "one turn" : "these turns");
    const char *joint = ": ";
    for (int turn = 0; turn < 4; turn++) {
        if (missed >> turn & 1) {
            g_string_append_printf(text, "%s%s", joint, turns[turn]);
            joint = ", ";
        }
    }
    g_string_append(text,
                    one ? "." : ". Is the turned key right, and is it kept for the next turn?");
    return one ? "one_turn" : "turns";
}

static void describe_overhang(const kf_model *model, kf_side first, kf_side second, GString *text) {
    static const char *const sides[] = {
        [KF_TOP] = "top", [KF_LEFT] = "left", [KF_BOTTOM] = "bottom", [KF_RIGHT] = "right"};
    kf_overhang a = model->overhang[first];
    kf_overhang b = model->overhang[second];
    g_string_append(text, "it misses fits that overhang the ");
    if (a != KF_FULLY && b != KF_FULLY) {
        g_string_append_printf(text, "%s or %s", sides[first], sides[second]);
    } else {
        g_string_append(text, sides[a != KF_FULLY ? first : second]);
    }
    g_string_append(text,
                    a == KF_NOT_AT_ALL || b == KF_NOT_AT_ALL
                        ? "."
                        : " by all but one row or column. Does the slide stop one step short?");
}

// The right model, with just the slips that `mended` has been rid of.
static kf_model only_difference(const kf_model *model, const kf_model *mended) {
    kf_model alone = {.test = model->test == mended->test ? KF_BY_THE_RULE : model->test,
                      .orientations = KF_ALL_TURNS ^ model->orientations ^ mended->orientations};
    for (kf_side side = 0; side < KF_SIDES; side++) {
        alone.overhang[side] =
            model->overhang[side] == mended->overhang[side] ? KF_FULLY : model->overhang[side];
    }
    return alone;
}

static void claim(kf_evidence *evidence, const char *name, const char *text, kf_model mended,
                  tally counts) {
    kf_claim *added =
        kf_add_claim(evidence, name, "%s It fails %d of %d such puzzles, and %s of %d others", text,
                     counts.failed, counts.decided,
                     counts.others_failed ? kf_commas((uint64_t)counts.others_failed).text : "none",
                     counts.others);
    added->alone = only_difference(&evidence->model, &mended);
}

static bool never_overhangs(const kf_model *model) {
    for (kf_side side = 0; side < KF_SIDES; side++) {
        if (model->overhang[side] != KF_NOT_AT_ALL) {
            return false;
        }
    }
    return true;
}

static void claim_slip(kf_evidence *evidence, slip which) {
    const kf_model *model = &evidence->model;
    kf_model mended = without(*model, which);
    tally counts = tally_of(evidence, model, which);
    g_autoptr(GString) text = g_string_new(NULL);
    if (which == TEST) {
        claim(evidence, tests[model->test].name, tests[model->test].text, mended, counts);
    } else if (which == MIRROR) {
        claim(evidence, "mirror",
              "it accepts a mirrored key. A transpose or a flip alone is not a turn.", mended,
              counts);
    } else if (which == TURNS) {
        const char *name = describe_turns(model->orientations, text);
        claim(evidence, name, text->str, mended, counts);
    } else if (!never_overhangs(model)) {
        bool start = which == OVERHANG_START;
        describe_overhang(model, start ? KF_TOP : KF_BOTTOM, start ? KF_LEFT : KF_RIGHT, text);
        claim(evidence, start ? "top_left" : "bottom_right", text->str, mended, counts);
    } else if (which == OVERHANG_START) {
        mended = without(mended, OVERHANG_END);
        claim(evidence, "no_overhang",
              "it misses every fit in which the key hangs over the lock's edge.", mended,
              count_for(evidence, model, &mended, true));
    }
}

static bool has(const kf_model *model, slip which) {
    kf_model mended = without(*model, which);
    return memcmp(model, &mended, sizeof mended) != 0;
}

// It gives that answer to nearly everything, right or wrong.
static void claim_one_answer(kf_evidence *evidence, bool answer) {
    int tried[2] = {0}; // both by the right answer
    int given[2] = {0};
    for (const kf_observation *seen = evidence->seen; seen < evidence->seen + evidence->count;
         seen++) {
        if (kf_is_answer(seen->reply)) {
            tried[seen->opens]++;
        }
        if (seen->reply == (answer ? KF_SAID_TRUE : KF_SAID_FALSE)) {
            given[seen->opens]++;
        }
    }
    if (tried[!answer] < 20 || given[true] < 0.9 * tried[true] ||
        given[false] < 0.9 * tried[false]) {
        return;
    }
    g_autofree char *counts =
        g_strdup_printf("%d of %d puzzles that it answered, of which %d",
                        given[true] + given[false], tried[true] + tried[false], tried[!answer]);
    if (answer) {
        kf_add_claim(evidence, "always_true",
                     "it said true on %s do not open. Can it accept a placement that leaves a hole "
                     "empty, such as one off the lock?",
                     counts);
    } else {
        kf_add_claim(evidence, "always_false", "it said false on %s open.", counts);
    }
    evidence->gives_one_answer = true;
}

void kf_claim_slips(kf_evidence *evidence) {
    const kf_fits **fits = g_new(const kf_fits *, (size_t)evidence->count);
    bool *answers = g_new(bool, (size_t)evidence->count);
    int count = 0;
    for (int i = 0; i < evidence->count; i++) {
        if (kf_is_answer(evidence->seen[i].reply)) {
            fits[count] = &evidence->seen[i].fits;
            answers[count++] = evidence->seen[i].reply == KF_SAID_TRUE;
        }
    }
    kf_model model = kf_closest_model(fits, answers, count);
    g_free((void *)fits);
    g_free(answers);
    // Each slip that goes changes what the others decide.
    for (int round = 0; round < SLIPS; round++) {
        for (slip which = 0; which < SLIPS; which++) {
            if (has(&model, which) && !bears_out(tally_of(evidence, &model, which))) {
                model = without(model, which);
            }
        }
    }
    evidence->model = model;
    for (slip which = 0; which < SLIPS; which++) {
        if (has(&model, which)) {
            claim_slip(evidence, which);
        }
    }
    if (evidence->claim_count == 0) {
        claim_one_answer(evidence, true);
        claim_one_answer(evidence, false);
    }
    evidence->model = widest(model);
}
