// One running solution: its process group, its pipes, and the limits that stop it.
#ifndef KF_CHANNEL_H
#define KF_CHANNEL_H

#include "base/text.h"

enum { KF_SOLUTION_MEMORY_MB = 1024, KF_OUTPUT_LIMIT_MB = 256 };

typedef struct kf_channel kf_channel;

typedef enum {
    KF_GOT_LINE,
    KF_GOT_END, // the process has ended
    KF_GOT_TIMEOUT,
    KF_GOT_FLOOD,
    KF_GOT_MEMORY,
    KF_GOT_INTERRUPT,
} kf_channel_event;

// Puzzles and answers go over standard input and output, or else over descriptors 3 and 4, which
// leaves the standard ones for the solution to do with as it likes.
kf_channel *kf_channel_open(GStrv program, const char *folder, bool standard);

// Kills the whole group. Returns the leader's status, as waitpid gives it.
int kf_channel_close(kf_channel *channel);

// Begins a call: the count of output starts again. With `last`, the input ends after this text.
void kf_channel_send(kf_channel *channel, const char *text, bool last);

// Waits for the next line, until kf_watched_time reaches the deadline. The line lasts until the
// next is read.
kf_channel_event kf_channel_read(kf_channel *channel, double deadline, char **line);

// The end of what this call has written to standard error.
const char *kf_channel_errors(const kf_channel *channel);

#endif
