// Running one build under callgrind, and reading what that counted.
#ifndef KF_CALLGRIND_H
#define KF_CALLGRIND_H

#include "build.h"
#include "script.h"

typedef struct {
    double instructions, branches, mispredicted;
} kf_cost;

// One instruction of the code, and how often it ran.
typedef struct {
    uint64_t address; // in its object
    bool in_plugin;
    const char *file; // NULL if it has no line number
    const char *function;
    int line;
    double count;
} kf_instruction;

typedef struct {
    kf_build *build;
    kf_cost *puzzles; // for each call that is counted
    kf_instruction *code;
    int code_count;
    double total; // instructions
    char *record; // callgrind's file, without our own functions
    char *text;   // holds the names in `code`
} kf_counts;

// The driver recurses once for each puzzle.
enum { KF_MOST_PROFILED = 8192 };

#define KF_NO_AVX512                                                                               \
    "valgrind does not run AVX-512. Profile a build without it, as with :-mno-avx512f"

// The first `warm_up` calls are not counted. Dies, naming the cause, if valgrind is missing or
// cannot run the build.
kf_counts kf_count(kf_build *build, const kf_script *script, int warm_up);
void kf_counts_free(kf_counts *counts);

#endif
