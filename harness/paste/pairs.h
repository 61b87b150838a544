// Pairs grids into puzzles, decides which is the key, and attaches the stated answer.
//
// A pair is settled once its line or its brackets end, so that nothing more can spoil it. It is
// ready once no answer can follow.
#ifndef KF_READ_PAIRS_H
#define KF_READ_PAIRS_H

#include "paste/draft.h"
#include "paste/record.h"

typedef struct {
    kf_source *source;
    kf_label label;       // for the next grid
    bool lock_first;      // a header says so
    bool lock_first_once; // "lock, key =" says so
    int sizes[2];         // from a line "M N", or 0
    long sizes_line;
    bool prompt; // wait for no answer

    kf_grid_draft held[2];
    int count;
    long grids, last_line; // how many grids so far, and where the last one ends
    bool settled;
    bool answers_lead; // this text states each answer before its puzzle
    kf_record record;

    bool after_drawing, is_repeat; // a report gives its puzzle twice: drawn, then as literals
    kf_record ready[3];            // a step of the reader ends at most two
    int ready_count;
} kf_pairs;

// An empty grid that starts on this line, with the waiting label.
kf_grid_draft kf_start_grid(kf_pairs *pairs, kf_form form);
void kf_add_grid(kf_pairs *pairs, const kf_grid_draft *draft);

// These do nothing unless two grids are held. Releasing settles first.
void kf_settle_pair(kf_pairs *pairs);
void kf_release_pair(kf_pairs *pairs);

// No more grids can join those that are held: refuses one that is alone, or releases two.
void kf_end_pair(kf_pairs *pairs);

// The first answer stated for a puzzle stands.
void kf_state_answer(kf_pairs *pairs, bool opens);

#endif
