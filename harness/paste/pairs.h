// Pairs grids into puzzles, and tells the listener. The order of a pair comes from the first of:
//
//   1. the labels of both grids;
//   2. a list of names that leads to them, or else the header above them;
//   3. the usual order, unless some unclear text may put the lock first. Then it is refused.
//
// One label alone must agree with that order.
#ifndef KF_READ_PAIRS_H
#define KF_READ_PAIRS_H

#include "paste/draft.h"
#include "paste/record.h"

typedef struct {
    kf_source *source;
    const kf_listener *listener;
    long grids, last_line; // how many grids so far, and where the last one ends

    kf_draft_grid held[2];
    int count;
    bool is_whole;    // the held pair is in `record`, and the listener has yet to hear of it
    bool is_repeat;   // a report gives its puzzle twice: drawn, and then as literals
    bool was_drawn;   // the pair before
    kf_record record; // of the last pair

    char early_answer; // for the next pair: t, f or 0
    bool answers_lead; // some pair has had one

    kf_sense heading;   // a header, or unclear text
    long heading_grids; // how many grids came before it
    kf_lead first_row;  // of the second grid under the header
    long assumed_line;  // of the last pair whose first grid is the key for want of any word
    long keys_line;     // of a label "key" that no "lock" has followed, so that it may head a list
    int sizes[2];       // from a line "M N", or 0
    long sizes_line;
    bool is_overturned; // the refusal casts doubt on pairs that the listener has had
} kf_pairs;

void kf_set_heading(kf_pairs *pairs, kf_sense heading);

// What follows is in another form, so it has no header.
void kf_end_table(kf_pairs *pairs);

// An empty grid that starts on this line.
kf_draft_grid kf_start_grid(kf_pairs *pairs, kf_lead lead);
void kf_add_grid(kf_pairs *pairs, const kf_draft_grid *draft);

// For text that follows the last grid, as in "[[…]] // lock".
void kf_label_last_grid(kf_pairs *pairs, kf_sense label);

// If two grids are held, makes a record of them and hands it over.
void kf_release_pair(kf_pairs *pairs);

// Tells the listener of a puzzle, unless the reading has stopped.
void kf_tell_listener(kf_pairs *pairs, const kf_record *record);

// No more grids can join those that are held: releases two, or refuses one that is alone.
void kf_end_pair(kf_pairs *pairs);

// Settles a pair that the bracket held. It may also refuse a grid that is left alone.
void kf_end_bracket(kf_pairs *pairs, long grids_before, bool holds_whole_puzzles);

// For the last pair, held or not. The first answer stands.
void kf_state_answer(kf_pairs *pairs, bool opens);

// Refuses a text for its `line`, which may overturn the order that was assumed at `pair_line`.
void kf_refuse_late_order(kf_pairs *pairs, long line, long pair_line);

#endif
