// What the text so far says of the grids to come: labels, headers, parameters and stated answers.
#ifndef KF_READ_CONTEXT_H
#define KF_READ_CONTEXT_H

#include "paste/pairs.h"

typedef struct {
    kf_pairs *pairs;
    kf_sense label;      // from the lines above, for the next grid
    kf_phrase above;     // the line that gave it
    kf_sense solution;   // the order in which `solution` takes its grids, if the text has given it
    long solution_line;  // of a call that came before that, or 0
    uint64_t lock_first; // a hash of the name of the last function that takes the lock first
    long commented_grid; // the line of the first comment that seems to hold a grid, or 0
    bool has_grids;      // outside objects
} kf_context;

// An array starts with another bracket. One from KF_ASIDE on may be a title's, and never close.
typedef enum { KF_OUTSIDE, KF_BLOCK, KF_ARRAY, KF_ASIDE, KF_CALL, KF_SOLUTION } kf_scope_kind;

// The inside of a bracket, or the text outside any.
typedef struct {
    kf_scope_kind kind;
    uint64_t function; // a hash of its name, in a call
    int closer, depth;
    long grids_before;
    kf_lead lead;      // what the text before the bracket says of the grids in it
    kf_phrase phrase;  // since the last grid or the line's start
    bool follows_grid; // that phrase does
    kf_sense reach;    // that grid's label, which reaches over a comma: "key: [[…]], [[…]]"
} kf_scope;

static inline bool kf_holds_grids(const kf_context *context, const kf_scope *in) {
    return context->pairs->grids > in->grids_before;
}

// What is said of a grid that starts here.
kf_lead kf_lead_of(const kf_context *context, const kf_scope *in);

// Each ends the scope's phrase: at grids that had this lead, or where no grid follows it.
void kf_pass_grids(kf_context *context, kf_scope *in, kf_lead lead);
void kf_end_phrase(kf_context *context, kf_scope *in);

// For a bracket that has held no grid.
void kf_pass_bracket(kf_context *context, kf_scope *out, const kf_scope *in);

void kf_note_truth(kf_context *context, kf_scope *in, char truth);

void kf_read_comment(kf_context *context, kf_scope *in, kf_span text);
void kf_end_context(kf_context *context);

#endif
