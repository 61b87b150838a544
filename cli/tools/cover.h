#ifndef KF_COVER_H
#define KF_COVER_H

#include <stdint.h>

// Fuzzes impl/ from an empty corpus, and prints the branches that it took as a page of Markdown.
// Returns the exit status.
int kf_cover(uint64_t puzzles);

#endif
