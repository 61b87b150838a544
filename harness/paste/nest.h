// The brackets around grids: calls, lists, and the objects of JSON, JavaScript and Python.
#ifndef KF_READ_NEST_H
#define KF_READ_NEST_H

#include "paste/pairs.h"

enum { KF_MOST_DEPTH = 64 };

// A remark is a bracket that may be a title's, and so may never close.
typedef enum { KF_REMARK, KF_BLOCK, KF_CALL, KF_LIST, KF_JSON_OBJECT } kf_frame_kind;

typedef struct {
    kf_frame_kind kind;
    int opener;
    long line, grids_before;
    bool must_close;
    bool ignored; // inside a field of no interest
    bool has_opens, opens;
    bool named[3]; // by role: has it such a field?
    bool has_call_fields;
    kf_value call_fields[KF_CALL_FIELDS];
} kf_frame;

typedef struct {
    kf_pairs *pairs;
    kf_frame frames[KF_MOST_DEPTH];
    int depth, objects;
} kf_nest;

// Both take the bracket that comes next. `is_call` if it holds the arguments of a solution.
void kf_open_bracket(kf_nest *nest, bool is_call);
void kf_close_bracket(kf_nest *nest);

// Takes one field name, value or bracket inside an object.
void kf_step_in_object(kf_nest *nest);

// Refuses what is still open when the text ends.
void kf_end_nest(kf_nest *nest);

#endif
