// A model is the usual solution with some of the usual slips. If one gives the same answers as a
// solution, right and wrong, then its slips describe that solution's faults.
#ifndef KF_MODEL_H
#define KF_MODEL_H

#include "puzzle/grid.h"

// How a model judges one placement.
typedef enum {
    KF_BY_THE_RULE,
    KF_IGNORES_CLASHES,
    KF_SEES_CLASHES_IN_BOX, // the bounding box of the holes
    // It also accepts the key without the row and the column at one of its corners.
    KF_CROPS_TOP_LEFT,
    KF_CROPS_TOP_RIGHT,
    KF_CROPS_BOTTOM_LEFT,
    KF_CROPS_BOTTOM_RIGHT,
    KF_COUNTS_ONLY, // as many bumps lie on the lock as it has holes
    KF_IGNORES_HOLES,
    KF_IGNORES_HOLES_OFF_KEY,
    KF_NEEDS_ONE_HOLE,
    KF_NEEDS_ONE_HOLE_AND_THOSE_UNDER_KEY,
    KF_SKIPS_FIRST_ROW,
    KF_SKIPS_FIRST_COLUMN,
    KF_SKIPS_FIRST_LINES,
    KF_SKIPS_LAST_ROW,
    KF_SKIPS_LAST_COLUMN,
    KF_SKIPS_LAST_LINES,
    KF_SEES_KEY_SIZED_CORNER,
    KF_PLACEMENT_TESTS,
} kf_placement_test;

typedef enum { KF_TOP, KF_LEFT, KF_BOTTOM, KF_RIGHT, KF_SIDES } kf_side;

// How far the key may hang over one side of the lock.
typedef enum { KF_FULLY, KF_ONE_SHORT, KF_NOT_AT_ALL, KF_OVERHANGS } kf_overhang;

// A set of orientations has bit t for t clockwise turns, and bit 4 + t for the mirror image's.
enum { KF_ORIENTATIONS = 8, KF_ALL_TURNS = 0x0f, KF_ALL_MIRRORED = 0xf0 };

typedef struct {
    kf_placement_test test;
    unsigned orientations;
    kf_overhang overhang[KF_SIDES];
} kf_model;

#define KF_RIGHT_MODEL ((kf_model){.test = KF_BY_THE_RULE, .orientations = KF_ALL_TURNS})

// All that any model's answer to a puzzle depends on: a set of the zones in which some placement is
// accepted. The zones are 5 by 5: the furthest slide up, the other overhangs at the top, no
// overhang, and the same two at the bottom; and likewise across.
typedef struct {
    uint32_t zones[KF_PLACEMENT_TESTS][KF_ORIENTATIONS];
} kf_fits;

void kf_find_fits(const kf_puzzle *puzzle, kf_fits *fits);
bool kf_model_opens(const kf_model *model, const kf_fits *fits);

// The simplest model that comes closest to these answers.
kf_model kf_closest_model(const kf_fits *const *fits, const bool *answers, int count);

#endif
