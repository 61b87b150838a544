// What one build ran, by puzzle, by instruction and by line, read from text in callgrind's format.
#ifndef KF_COUNTS_H
#define KF_COUNTS_H

#include "base/text.h"
#include "plugin/build.h"

typedef enum { KF_INSTRUCTIONS, KF_BRANCHES, KF_MISPREDICTED, KF_EVENTS } kf_event;

// One instruction of the code, and how often it ran. Its names are interned, so == compares them.
typedef struct {
    const char *object;
    uint64_t address; // in that object
    bool in_plugin;
    const char *function;
    const char *file; // NULL if it has no line number
    int line;
    double count;
} kf_instruction;

typedef struct {
    kf_build *build;
    const char *why_stepped;  // NULL if callgrind counts; single steps count only instructions
    bool threaded;            // it ran other threads, which are counted too
    double *costs[KF_EVENTS]; // of each call that is counted
    kf_instruction *code;     // by object and address
    int code_count;
    double total; // instructions
    char *record; // the text as it came, without the driver's functions
} kf_counts;

// A reason for single steps that follows from another build's.
#define KF_TO_MATCH "the other build is stepped, and valgrind would pick other library routines"

// How the text tells one puzzle's cost from the next.
typedef enum {
    KF_BY_DEPTH, // it is the cost of a call from that depth of kf_walk
    KF_BY_PART,  // it has a part of its own, after one for the start-up
    KF_UNDIVIDED,
} kf_division;

// Both drop any earlier counts, and keep `build` and `why_stepped`. The text is cut up.
void kf_read_counts(kf_counts *counts, char *text, int puzzles, kf_division division);
void kf_clear_counts(kf_counts *counts);

// A line of source; or a whole function, where there are no line numbers. Its words are interned.
typedef struct {
    const kf_instruction *first;
    const char *place; // "skyline.c:52"
    const char *text;  // the start of the line; empty if its file cannot be read
    double count;
} kf_counted_line;

// An array of kf_counted_line, hottest first.
GArray *kf_counted_lines(const kf_counts *counts);

#endif
