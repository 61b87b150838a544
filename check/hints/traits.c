#include "check/hints/traits.h"

#include "base/array.h"
#include "search/sketch.h"

#include <math.h>

typedef enum { SAYS_TRUE, SAYS_FALSE, NO_ANSWER, WAYS, ANY_WAY = WAYS } way;

static bool opens_with(const kf_observation *seen, kf_placement_test test, unsigned orientations) {
    return kf_model_opens(&(kf_model){.test = test, .orientations = orientations}, &seen->fits);
}

static bool needs_overhang(const kf_observation *seen, kf_overhang start, kf_overhang end) {
    kf_model model = KF_RIGHT_MODEL;
    model.overhang[KF_TOP] = model.overhang[KF_LEFT] = start;
    model.overhang[KF_BOTTOM] = model.overhang[KF_RIGHT] = end;
    return !kf_model_opens(&model, &seen->fits);
}

static bool smaller_key(const kf_observation *seen) {
    return seen->puzzle.key.size < seen->puzzle.lock.size;
}

static bool equal_sizes(const kf_observation *seen) {
    return !smaller_key(seen);
}

static bool odd_key(const kf_observation *seen) {
    return seen->puzzle.key.size % 2;
}

static bool even_key(const kf_observation *seen) {
    return !odd_key(seen);
}

static bool empty_key(const kf_observation *seen) {
    return kf_grid_count(&seen->puzzle.key, KF_BUMP) == 0;
}

static bool oblong_holes(const kf_observation *seen) {
    kf_area box = kf_box_of_holes(&seen->puzzle.lock);
    return box.bottom - box.top != box.right - box.left;
}

static bool holes_span_key(const kf_observation *seen) {
    kf_area box = kf_box_of_holes(&seen->puzzle.lock);
    return kf_min(box.bottom - box.top, box.right - box.left) == seen->puzzle.key.size;
}

static bool equal_counts(const kf_observation *seen) {
    return kf_grid_count(&seen->puzzle.key, KF_BUMP) == kf_grid_count(&seen->puzzle.lock, KF_HOLE);
}

static bool mirror_fits(const kf_observation *seen) {
    return opens_with(seen, KF_BY_THE_RULE, KF_ALL_MIRRORED);
}

static bool box_fits(const kf_observation *seen) {
    return opens_with(seen, KF_SEES_CLASHES_IN_BOX, KF_ALL_TURNS);
}

static bool holes_can_be_filled(const kf_observation *seen) {
    return opens_with(seen, KF_IGNORES_CLASHES, KF_ALL_TURNS);
}

static bool needs_turn(const kf_observation *seen) {
    return !opens_with(seen, KF_BY_THE_RULE, 1);
}

static bool needs_only(const kf_observation *seen, int turn) {
    return !opens_with(seen, KF_BY_THE_RULE, KF_ALL_TURNS & ~(1U << turn));
}

static bool needs_clockwise(const kf_observation *seen) {
    return needs_only(seen, 1);
}

static bool needs_half_turn(const kf_observation *seen) {
    return needs_only(seen, 2);
}

static bool needs_anticlockwise(const kf_observation *seen) {
    return needs_only(seen, 3);
}

static bool needs_top_left(const kf_observation *seen) {
    return needs_overhang(seen, KF_NOT_AT_ALL, KF_FULLY);
}

static bool needs_bottom_right(const kf_observation *seen) {
    return needs_overhang(seen, KF_FULLY, KF_NOT_AT_ALL);
}

static bool needs_any_overhang(const kf_observation *seen) {
    return needs_overhang(seen, KF_NOT_AT_ALL, KF_NOT_AT_ALL);
}

static bool stays_shut(const kf_observation *seen) {
    return !seen->opens;
}

static const struct {
    const char *name;
    way applies;
    bool (*holds)(const kf_observation *seen);
    double least_share; // of the puzzles with the trait that must fail, for it to be the cause
    const char *text;   // follows "only"
} traits[] = {
    {"smaller_key", ANY_WAY, smaller_key, 0.02,
     "when M < N. Is the key's size used for the lock's, or the lock's for the key's?"},
    {"equal_sizes", ANY_WAY, equal_sizes, 0.1, "when M = N."},
    {"odd_key", ANY_WAY, odd_key, 0.05, "when M is odd. Does a turn lose the key's middle?"},
    {"even_key", ANY_WAY, even_key, 0.05, "when M is even."},
    {"empty_key", ANY_WAY, empty_key, 0.5, "when the key has no bumps."},
    {"oblong_holes", ANY_WAY, oblong_holes, 0.2,
     "when the holes' bounding box is not square. Are a width and a height mixed up?"},
    {"holes_span_key", SAYS_FALSE, holes_span_key, 0.5,
     "when the holes' bounding box is as large as the key. Is a shortcut on sizes off by one?"},
    {"equal_counts", SAYS_FALSE, equal_counts, 0.5,
     "when the key has just as many bumps as the lock has holes. Is a shortcut on counts off by "
     "one?"},
    {"mirror", SAYS_TRUE, mirror_fits, 0.3,
     "when a mirrored key would fit. A transpose or a flip alone is not a turn."},
    {"some_clashes", SAYS_TRUE, box_fits, 0.05,
     "when the key fits but for a clash outside the holes' bounding box. Does a slide crop the "
     "key, or a comparison stop early?"},
    {"some_clashes", SAYS_TRUE, holes_can_be_filled, 0.25,
     "when every hole can be filled, at the cost of a bump that meets a bump."},
    {"one_turn", SAYS_FALSE, needs_clockwise, 0.3,
     "when the key must be turned a quarter clockwise. Is that turn right?"},
    {"one_turn", SAYS_FALSE, needs_half_turn, 0.3,
     "when the key must be given a half turn. Is that turn right?"},
    {"one_turn", SAYS_FALSE, needs_anticlockwise, 0.3,
     "when the key must be turned a quarter anticlockwise. Is that turn right?"},
    {"turns", SAYS_FALSE, needs_turn, 0.2, "when the key must be turned. Is the turned key right?"},
    {"top_left", SAYS_FALSE, needs_top_left, 0.3, "when the key must overhang the top or left."},
    {"bottom_right", SAYS_FALSE, needs_bottom_right, 0.3,
     "when the key must overhang the bottom or right."},
    {"overhang", SAYS_FALSE, needs_any_overhang, 0.3,
     "when the key must hang over the lock's edge."},
    {"never_false", NO_ANSWER, stays_shut, 0.9,
     "when the answer is false. What happens after the last placement has been tried?"},
};

static const char *const failing[WAYS] = {[SAYS_TRUE] = "wrongly says true",
                                          [SAYS_FALSE] = "wrongly says false",
                                          [NO_ANSWER] = "gives no answer"};

// The puzzles that could have shown that way of failing, and that the model does not account for.
static bool could_show(const kf_evidence *evidence, const kf_observation *seen, way how) {
    if (how == NO_ANSWER) {
        return true;
    }
    bool should_open = how == SAYS_FALSE;
    return kf_is_answer(seen->reply) && seen->opens == should_open &&
           kf_model_opens(&evidence->model, &seen->fits) == seen->opens;
}

static bool shows(const kf_observation *seen, way how) {
    return how == NO_ANSWER ? !kf_is_answer(seen->reply) : kf_observed_failing(seen);
}

typedef struct {
    int tried, failed;
} tally;

static void add_to(tally *counts, const kf_observation *seen, way how) {
    counts->tried++;
    counts->failed += shows(seen, how);
}

// The least sizes that failed. Smaller puzzles are left out of every comparison, or a fault that
// needs size would seem to need whatever large puzzles tend to have.
typedef struct {
    int key, lock;
} sizes;

static sizes least_failing(const kf_evidence *evidence, way how) {
    sizes least = {KF_MAX_SIZE + 1, KF_MAX_SIZE + 1};
    for (const kf_observation *seen = evidence->seen; seen < evidence->seen + evidence->count;
         seen++) {
        if (could_show(evidence, seen, how) && shows(seen, how)) {
            least = (sizes){kf_min(least.key, seen->puzzle.key.size),
                            kf_min(least.lock, seen->puzzle.lock.size)};
        }
    }
    return least;
}

static bool claim_best_trait(kf_evidence *evidence, way how, sizes least) {
    int best = -1;
    double least_chance = log(1e-5);
    tally best_with = {0};
    tally best_others = {0};
    for (int i = 0; i < KF_COUNT(traits); i++) {
        if (traits[i].applies != how && traits[i].applies != ANY_WAY) {
            continue;
        }
        tally with = {0};
        tally others = {0};
        for (const kf_observation *seen = evidence->seen; seen < evidence->seen + evidence->count;
             seen++) {
            if (could_show(evidence, seen, how) && seen->puzzle.key.size >= least.key &&
                seen->puzzle.lock.size >= least.lock) {
                add_to(traits[i].holds(seen) ? &with : &others, seen, how);
            }
        }
        if (others.failed > 0 || with.failed < 6 ||
            with.failed < traits[i].least_share * with.tried) {
            continue;
        }
        // The logarithm of the chance that every failure has the trait by accident.
        double chance = with.failed * log((double)with.tried / (with.tried + others.tried));
        if (chance < least_chance) {
            best = i;
            least_chance = chance;
            best_with = with;
            best_others = others;
        }
    }
    if (best >= 0) {
        bool beside_slips = evidence->claim_count > 0 && how != NO_ANSWER;
        kf_claim *claim =
            kf_add_claim(evidence, traits[best].name,
                         "%sit %s only %s It fails %d of %d such puzzles, and none of %d others",
                         beside_slips ? "apart from that, " : "", failing[how], traits[best].text,
                         best_with.failed, best_with.tried, best_others.tried);
        claim->trait = traits[best].holds;
    }
    return best >= 0;
}

static bool any_puzzle(const kf_observation *seen) {
    return seen != NULL;
}

// Either it fails so often from that size up that smaller locks should have failed too; or many
// attempts to shrink a large failure have come to nothing.
static bool needs_size(const kf_evidence *evidence, way how, int size) {
    enum { LARGE = 7, NEARBY = 3 };
    tally above = {0};
    int just_below = 0;
    for (const kf_observation *seen = evidence->seen; seen < evidence->seen + evidence->count;
         seen++) {
        int distance = seen->puzzle.lock.size - size;
        if (!could_show(evidence, seen, how) || distance < -NEARBY || distance >= NEARBY) {
            continue;
        }
        if (distance < 0) {
            just_below++;
        } else {
            add_to(&above, seen, how);
        }
    }
    bool resisted_shrinking = false;
    for (int i = 0; i < evidence->checker->fault_count; i++) {
        const kf_fault *fault = &evidence->checker->faults[i];
        resisted_shrinking |= fault->shrunk && fault->symptom.has_holes &&
                              fault->example.puzzle.lock.size == size &&
                              evidence->checker->right_answers[size - 1] >= 30;
    }
    bool smaller_should_fail =
        above.failed >= 6 && (double)just_below * above.failed / above.tried >= 12;
    return smaller_should_fail || (size >= LARGE && resisted_shrinking);
}

void kf_claim_traits(kf_evidence *evidence) {
    // At 4×4 the key can first be smaller than the lock, which is the likelier cause.
    enum { LEAST_TELLING_SIZE = 5 };
    bool claimed_size = false;
    for (way how = 0; how < WAYS; how++) {
        sizes least = least_failing(evidence, how);
        if (least.lock > KF_MAX_SIZE || (evidence->gives_one_answer && how != NO_ANSWER)) {
            continue;
        }
        bool has_trait = claim_best_trait(evidence, how, least);
        if (!has_trait && !claimed_size && least.lock >= LEAST_TELLING_SIZE &&
            needs_size(evidence, how, least.lock)) {
            claimed_size = true;
            kf_claim *claim = kf_add_claim(
                evidence, "large_only",
                "%sit %s on a lock of %d×%d, and on no smaller one that was tried. What changes at "
                "that size: a fixed length, the width of a word, or an index with two digits?",
                evidence->claim_count ? "apart from that, " : "", failing[how], least.lock,
                least.lock);
            claim->trait = any_puzzle;
        }
    }
}
