// Running other programs. Arguments go as a list; no shell ever reads them.
#ifndef KF_SPAWN_H
#define KF_SPAWN_H

#include "base/process.h"
#include "base/text.h"

// A command whose words are all at hand. A GStrvBuilder makes any other.
#define KF_WORDS(...) ((GStrv)(const char *[]){__VA_ARGS__, NULL})

// Adds our own flags, which are parted by spaces.
void kf_add_words(GStrvBuilder *command, const char *flags);

// One of our open files, and the number under which a new program finds it.
typedef struct {
    int ours, theirs;
} kf_passed_file;

enum { KF_MOST_PASSED_FILES = 5 };

typedef struct {
    GStrv argv;
    int output;         // as for kf_fork
    const char *folder; // to run in; NULL for this one
    kf_passed_file files[KF_MOST_PASSED_FILES];
    int file_count;

    // Called in the child once it has its files, to set its limits and environment. May be NULL.
    void (*prepare)(const void *context);
    const void *context;
} kf_launch;

// Starts a program, which dies with this process. If it cannot be run, it says why and exits 127.
pid_t kf_spawn(const kf_launch *launch);

// Runs a program to its end, and returns as kf_wait.
int kf_run(const kf_launch *launch);

// The same, and `output` gets all that it printed, to be freed.
int kf_run_capturing(GStrv argv, char **output);

// Runs a program on that text, and returns what it prints on standard output, to be freed.
char *kf_filter(GStrv argv, const char *input);

// The name of LLVM's version of that tool, such as objdump, or else of GNU's. Dies if neither is on
// PATH.
const char *kf_binary_tool(const char *name);

// The first line that the program prints, interned; empty if it fails.
const char *kf_first_line(GStrv argv);

// All that a kf_memory_file holds, to be freed; and the path by which a child can open it.
char *kf_memory_file_text(int file);
const char *kf_memory_file_path(int file);

#endif
