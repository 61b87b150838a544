// What the reader finds in a text, and whom it tells.
#ifndef KF_READ_RECORD_H
#define KF_READ_RECORD_H

#include "puzzle/grid.h"

// The fields in which a saved failure says how a call was made.
typedef enum {
    KF_FIELD_TIMES,
    KF_FIELD_VARIED,
    KF_FIELD_KEY_ADDRESS,
    KF_FIELD_LOCK_ADDRESS,
    KF_FIELD_SAME_GRID,
    KF_FIELD_STACK,
    KF_CALL_FIELDS
} kf_call_field;

// A field's value as it is written. The reader does not judge it, since a command that makes no
// use of the field must ignore it, like any other.
typedef struct {
    const char *name; // NULL if the object has no such field
    long line;
    bool repeated;
    char text[31]; // cut short if it is longer
} kf_value;

typedef struct {
    kf_puzzle puzzle;
    long line;             // where the puzzle starts, from 1
    bool is_stored;        // it is a line in the stored form
    bool has_opens, opens; // the answer that the text has stated so far
    bool has_call_fields;  // if not, `call_fields` is not set
    kf_value call_fields[KF_CALL_FIELDS];
} kf_record;

typedef struct {
    // Gets each puzzle as soon as it is whole. False ends the reading.
    bool (*on_puzzle)(const kf_record *record, void *context);
    // Gets the last puzzle again if the text states its answer, which may be on a later line.
    void (*on_answer)(const kf_record *record, void *context);
    // Is called before any wait for input, unless it is NULL.
    void (*before_read)(void);
    void *context;
} kf_listener;

#endif
