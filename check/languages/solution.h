// Somebody's solution, made ready to run. Their file is only read: the work is done on a copy in a
// scratch folder, which is also where their code runs.
#ifndef KF_SOLUTION_H
#define KF_SOLUTION_H

#include "base/process.h"

typedef struct kf_solution kf_solution;

// Something that older versions of a runtime lack. The last two are regular expressions.
typedef struct {
    const char *since; // the first version that has it; NULL ends a list
    const char *error; // matches what an older one says
    const char *code;  // must match the source, for the error to mean that; NULL if any will do
} kf_novelty;

typedef struct {
    const char *title;
    const char *endings;  // each between spaces
    const char *copy;     // the copy's name, as tools and drivers give it in their messages
    const char *brackets; // of its array literals

    // Regular expressions, with @ for a name.
    const char *entry;      // the start of a function that could be the entry point, up to its "("
    const char *definition; // one that other code can use
    const char *binding;    // anything that gives the name a meaning, such as a parameter

    // For a language whose `program` starts with its runtime.
    const kf_novelty *novelties;
    const char *environment, *runtime; // the current one, as kf_fetch names it

    bool hash_comments; // and strings in triple quotes, as in Python; otherwise they are as in C
    bool wide_chars;    // 'x' is exactly one character, of any script
    bool redefines;     // a later definition replaces an earlier one
    bool compiled;      // into a sanitised program and an optimised one
    bool profiles;      // its driver can find the hottest lines
    bool (*build)(kf_solution *solution); // sets its `program`, or else its `error`
} kf_language;

// Where a line of the copy is in the user's file. All count from 1, and are 0 if there is none.
typedef struct {
    int line;
    int cell, line_in_cell; // of a notebook
} kf_origin;

// What a driver, or else findings.h, sees in the source. Each list of globals holds only those that
// the entry point needs, and that no function sets.
typedef struct {
    char input_globals[200];   // standard input would set them
    char example_globals[200]; // they hold a puzzle that is written in the file, or come from one
    char entry[200];           // its name, if it is defined more than once
    int definitions, checked_line;
} kf_findings;

struct kf_solution {
    const char *name;            // the path or the command, as the user gave it
    const kf_language *language; // NULL for a command, and for a file of no known language
    bool is_command;
    int part;          // from 1, if the file holds several solutions; else 0
    kf_origin start;   // of that part
    const char *entry; // the function that the user named; NULL if none

    char *source;   // in UTF-8
    bool is_legacy; // the file is not (sources/legacy.h)
    int line_count;
    kf_origin *origins; // for each of its lines; NULL if it is the whole file

    kf_text home; // the folder of the user's file
    kf_text folder;
    // A driver's arguments follow these words (process/server.h). In C and C++ the first is the
    // sanitised build; other languages have no second.
    kf_argv program, optimised;
    bool has_sanitizers;  // in that first build
    double build_seconds; // fetching aside
    kf_text remark;       // for the report
    kf_findings findings;
    kf_text error; // why it cannot run; empty if it can
};

void kf_solution_free(kf_solution *solution);

// Sets `error`, and returns false.
KF_PRINTF(2) bool kf_solution_fails(kf_solution *solution, const char *format, ...);

// Writes a file into the solution's scratch folder.
void kf_solution_write(const kf_solution *solution, const char *name, const char *text);

// Runs a tool in that folder and frees `argv`. `output` gets what it printed, to be freed.
bool kf_solution_tool(kf_solution *solution, kf_argv *argv, char **output);

// The file's name, and which of its solutions this is.
kf_text kf_solution_label(const kf_solution *solution);

kf_origin kf_origin_of(const kf_solution *solution, int line);

#endif
