// What one build ran, read from text in callgrind's format.
#ifndef KF_COUNTS_H
#define KF_COUNTS_H

#include "plugin/build.h"

typedef struct {
    double instructions, branches, mispredicted;
} kf_cost;

// One instruction of the code, and how often it ran.
typedef struct {
    const char *object;
    uint64_t address; // in that object
    bool in_plugin;
    const char *file; // NULL if it has no line number
    const char *function;
    int line;
    double count;
} kf_instruction;

typedef struct {
    kf_build *build;
    const char *why_stepped; // NULL if callgrind counted; single steps count only instructions
    bool threaded;           // it ran other threads, which are counted too
    kf_cost *puzzles;        // for each call that is counted
    kf_instruction *code;    // by object and address
    int code_count;
    double total; // instructions
    char *record; // `text` as it came, without our own functions
    char *text;   // holds the names in `code`
} kf_counts;

// A reason for single steps that follows from another build's.
#define KF_TO_MATCH "the other build is stepped, and valgrind would pick other library routines"

// How the text tells one puzzle's cost from the next.
typedef enum {
    KF_BY_DEPTH, // it is the cost of a call from that depth of kf_walk
    KF_BY_PART,  // it has a part of its own, after one for the start-up
    KF_UNDIVIDED,
} kf_division;

// It keeps the text.
kf_counts kf_read_counts(kf_build *build, char *text, int puzzles, kf_division division);
void kf_counts_free(kf_counts *counts);

#endif
