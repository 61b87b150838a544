// Subcommands, described as tables: one table gives the parser, the errors and --help.
#ifndef KF_OPTIONS_H
#define KF_OPTIONS_H

#include "base/console.h"

// Set exactly one of the pointers. What it points to beforehand is the default.
typedef struct {
    const char *name;  // "--seconds"
    const char *value; // "S" in the help; NULL for a flag
    const char *help;
    bool *flag;
    const char **text;
    int *integer;   // from `low` to `high`
    double *number; // from `low` to `high`
    uint64_t *count;
    double low, high;
} kf_option;

typedef struct kf_command {
    const char *name;
    const char *operands; // "[FILE]"
    const char *summary;  // one line
    const char *details;  // may be NULL
    const char *example;  // what follows "keyfit "
    int fewest, most;     // operands
    int (*run)(const struct kf_command *command, int argc, char **argv);
} kf_command;

// Reads the options, which end with a zeroed entry, from the words after the command's name. Moves
// the operands to the front of `argv` and returns their number. Exits on --help or a mistake.
int kf_parse_options(const kf_command *command, const kf_option *options, int argc, char **argv);

// A whole number for an operand; `what` names it in the error.
int kf_parse_integer(const char *what, const char *text, int low, int high);

// A program's main: picks from `commands`, which end with NULL, by the first argument.
int kf_dispatch(const char *about, const kf_command *const *commands, int argc, char **argv);

#endif
