// Somebody's solution, made ready to run. Their file is only read: the work is done on a copy in a
// scratch folder, which is also where their code runs.
#ifndef KF_SOLUTION_H
#define KF_SOLUTION_H

#include "base/text.h"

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
    void (*build)(kf_solution *solution); // sets its `program`, or else its `error`
} kf_language;

// Where a line of the copy is in the user's file. All count from 1, and are 0 if there is none.
typedef struct {
    int line;
    int cell, line_in_cell; // of a notebook
} kf_location;

// What a driver, or else findings.h, sees in the source. Each list of globals holds only those that
// the entry point needs, and that no function sets; it is NULL if there are none.
typedef struct {
    const char *input_globals;   // standard input would set them
    const char *example_globals; // they hold a puzzle that is written in the file, or come from one
    const char *entry;           // its name, if it is defined more than once
    int definitions, checked_line;
} kf_findings;

struct kf_solution {
    const char *name;            // the path or the command, as the user gave it
    const kf_language *language; // NULL for a command, and for a file of no known language
    bool is_command;
    int part;          // from 1, if the file holds several solutions; else 0
    kf_location start; // of its block, in a post or a notebook
    const char *entry; // the function that the user named; NULL if none

    char *source;      // in UTF-8
    bool is_legacy;    // the file is not, so its bytes are spelled out (kf_spell_out_bytes)
    GArray *locations; // of each line

    const char *home;   // the folder of the user's file
    const char *folder; // the scratch folder
    // A driver's arguments follow these words (process/server.h). In C and C++ the first is the
    // sanitised build; in other languages the second is NULL.
    GStrv program, optimised;
    bool has_sanitizers;  // in that first build
    double build_seconds; // fetching aside
    const char *remark;   // for the report; may be NULL
    kf_findings findings;
    const char *error; // why it cannot run; NULL if it can

    GStringChunk *texts; // see kf_keep_message
};

kf_solution *kf_solution_new(const char *name, const char *entry);
void kf_solution_free(kf_solution *solution);

// A text that lasts as long as the solution. All that is said about it is kept so, and replies and
// results can therefore be copied freely.
KF_PRINTF(2) const char *kf_keep_message(const kf_solution *solution, const char *format, ...);

// Sets `error`, and returns false.
KF_PRINTF(2) bool kf_solution_fails(kf_solution *solution, const char *format, ...);

// Runs a tool in the scratch folder. `output` gets what it printed, to be freed.
bool kf_solution_tool(kf_solution *solution, GStrvBuilder *command, char **output);

// The file's name, and which of its solutions this is.
const char *kf_solution_label(const kf_solution *solution);

kf_location kf_locate(const kf_solution *solution, int line);

// The first line of the copy that the message names, or 0. The message may be NULL.
int kf_line_named(const kf_solution *solution, const char *message);

#endif
