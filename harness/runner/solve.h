// `solve`: calling a build in keyfit's own process, as gdb needs, up to its first crash or hang.
#ifndef KF_SOLVE_H
#define KF_SOLVE_H

#include "base/text.h"

typedef struct {
    const char *build; // its word
    const char *path;  // NULL for standard input
    bool explain;
    double timeout;
} kf_solve_options;

// Makes the build's plug-in, and starts keyfit again on `argv` with that loaded. There it comes
// back here, and prints the answers. A crash or a hang is named with its puzzle's line, and exits
// with KF_EXIT_WRONG. What the build prints goes to standard error.
void kf_solve(const kf_solve_options *options, GStrv argv);

#endif
