// Somebody's solution, made ready to run. Their file is only read: the work is done on a copy in a
// scratch folder, which is also where their code runs.
#ifndef KF_SOLUTION_H
#define KF_SOLUTION_H

#include "process.h"

typedef struct kf_solution kf_solution;

typedef struct {
    const char *title;
    const char *endings;  // each between spaces
    const char *copy;     // the copy's name, as tools and drivers give it in their messages
    const char *brackets; // of its array literals
    bool compiled;        // into a sanitised program and an optimised one
    bool (*build)(kf_solution *solution); // sets its `program`, or else its `error`
} kf_language;

struct kf_solution {
    const char *name;            // the path or the command, as the user gave it
    const kf_language *language; // NULL for a command, and for a file of no known language
    bool is_command;
    char *source; // in UTF-8
    kf_text home; // the folder of the user's file
    kf_text folder;
    // A driver's arguments follow these words (process/server.h). In C and C++ the first is the
    // sanitised build; other languages have no second.
    kf_argv program, optimised;
    kf_text error; // why it cannot run; empty if it can
};

void kf_solution_free(kf_solution *solution);

// Sets `error`, and returns false.
KF_PRINTF(2) bool kf_solution_fails(kf_solution *solution, const char *format, ...);

// Writes a file into the solution's scratch folder.
void kf_solution_write(const kf_solution *solution, const char *name, const char *text);

// Runs a tool in that folder and frees `argv`. `output` gets what it printed, to be freed.
bool kf_solution_tool(const kf_solution *solution, kf_argv *argv, char **output);

#endif
