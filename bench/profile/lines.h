// Counts by source line, and by instruction.
#ifndef KF_PROFILE_LINES_H
#define KF_PROFILE_LINES_H

#include "bench/profile/counts.h"

typedef struct {
    const kf_instruction *first; // names its file and line; or its function, if it has no file
    char file[256], text[100];   // as they are shown
    double count;
} kf_counted_line;

// Hottest first, to be freed.
kf_counted_line *kf_lines_of(const kf_counts *counts, int *count);

// The path of a source file as the user knows it, though it was read from a revision.
const char *kf_path_in_work_tree(const kf_build *build, const char *path);

// The instructions that ran, each with its count for one of that many puzzles.
void kf_print_assembly(const kf_counts *counts, int puzzles);

#endif
