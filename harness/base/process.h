// Child processes, and the memory that they share. Workers may use this: it needs no GLib.
#ifndef KF_PROCESS_H
#define KF_PROCESS_H

#include "base/console.h"

#include <sys/types.h>

// Forks a child that dies with this process. In the child, standard input is empty, and standard
// output and error go to `output`, or nowhere if that is -1.
pid_t kf_fork(int output);
void kf_die_with_parent(pid_t parent);

// Waits for the child. Its exit status, or 128 plus the signal that killed it.
int kf_wait(pid_t child);

// An unnamed file in memory, as for a child's output.
int kf_memory_file(void);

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
