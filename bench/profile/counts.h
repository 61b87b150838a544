// What one build ran, by puzzle and by instruction.
#ifndef KF_COUNTS_H
#define KF_COUNTS_H

#include "bench/profile/frames.h"
#include "plugin/build.h"

typedef enum { KF_INSTRUCTIONS, KF_BRANCHES, KF_MISPREDICTED, KF_EVENTS } kf_event;

typedef struct {
    kf_build *build;
    const char *why_stepped;  // NULL if callgrind counts; single steps count only instructions
    bool threaded;            // it ran other threads, which are counted too
    double *costs[KF_EVENTS]; // of each call that is counted
    kf_instruction *code;     // by object and address
    int code_count;
    double total;   // instructions
    bool has_lines; // in the plug-in
    bool calls_a_library;
    char *record; // in callgrind's format, without the driver's functions
} kf_counts;

// A reason for single steps that follows from another build's.
#define KF_TO_MATCH "the other build is stepped, and valgrind would pick other library routines"

// Drops all but `build` and `why_stepped`, and makes room for the costs of that many puzzles.
void kf_clear_counts(kf_counts *counts, int puzzles);

// Takes over an array of kf_instruction, each with its object, address and count, in any order.
void kf_take_code(kf_counts *counts, GArray *code);

// How callgrind's file tells one puzzle's cost from the next.
typedef enum {
    KF_BY_DEPTH, // it is the cost of a call from that depth of kf_walk
    KF_BY_PART,  // it has a part of its own, after one for the start-up
} kf_division;

// Replaces the counts with those of such a file. The text is cut up.
void kf_read_counts(kf_counts *counts, char *text, int puzzles, kf_division division);

#endif
