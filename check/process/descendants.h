// Keeping track of every process that a solution starts, so that none is left behind.
#ifndef KF_DESCENDANTS_H
#define KF_DESCENDANTS_H

#include <stddef.h>
#include <sys/types.h>

// From here on a process whose parent ends becomes our child, even if it has left its group.
void kf_adopt_orphans(void);

// Kills and reaps every child gained since kf_adopt_orphans, and then their children.
void kf_kill_descendants(void);

// Bytes of memory that the processes of a group occupy.
size_t kf_group_memory(pid_t group);

#endif
