// Running other programs. Arguments go as a list; no shell ever reads them.
#ifndef KF_PROCESS_H
#define KF_PROCESS_H

#include "base/text.h"

#include <sys/types.h>

typedef struct {
    char **words; // copies, with NULL after the last
    int count;
} kf_argv;

void kf_argv_add(kf_argv *argv, const char *word);
bool kf_argv_has(const kf_argv *argv, const char *word);
void kf_argv_extend(kf_argv *argv, const kf_argv *more);
void kf_argv_split(kf_argv *argv, const char *flags); // our own flags, parted by spaces
void kf_argv_free(kf_argv *argv);

// The program's path, if it is on PATH (or is a path itself) and can be run.
bool kf_find_program(const char *name, kf_text *path);

// Forks a child that dies with this process. In the child, standard input is empty, and standard
// output and error go to `output`, or nowhere if that is -1.
pid_t kf_fork(int output);

// Waits for the child. Its exit status, or 128 plus the signal that killed it.
int kf_wait(pid_t child);

// One of our open files, and the number under which a new program finds it.
typedef struct {
    int ours, theirs;
} kf_passed_file;

enum { KF_MOST_PASSED_FILES = 5 };

typedef struct {
    const kf_argv *argv;
    int output;         // as for kf_fork
    const char *folder; // to run in; NULL for this one
    kf_passed_file files[KF_MOST_PASSED_FILES];
    int file_count;

    // Called in the child once it has its files, to set its limits and environment. May be NULL.
    void (*prepare)(const void *context);
    const void *context;
} kf_launch;

// Starts a program in a child of kf_fork. If it cannot be run, the child says why and exits 127.
pid_t kf_spawn(const kf_launch *launch);

// Runs the program to its end, with `output` as for kf_fork. Returns as kf_wait.
int kf_run(const kf_argv *argv, int output);

// The same, and `output` gets all that it printed, to be freed.
int kf_run_capturing(const kf_argv *argv, char **output);

// The first line that the program prints; empty if it fails.
kf_text kf_first_line(const kf_argv *argv);

// An unnamed file in memory, to collect a child's output; and all that it holds, to be freed.
int kf_memory_file(void);
char *kf_memory_file_text(int file);
kf_text kf_memory_file_path(int file); // by which a child can open it

// Zeroed memory that other processes can map too.
typedef struct {
    void *memory;
    size_t size;
    int file;
} kf_shared;

kf_shared kf_share(size_t size);
kf_shared kf_share_with_children(size_t size); // programs that we start inherit its `file`
void kf_unshare(kf_shared *shared);
void *kf_map(int file, size_t size);

// The memory that a process holds and does not share.
long kf_own_pages(pid_t process);
long kf_memory_mb(pid_t process);

// How many processors this process may use.
int kf_cores(void);

#endif
